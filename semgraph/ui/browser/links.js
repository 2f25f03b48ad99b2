// Markup whose links stay within the session. The server has escaped all text in it.
// A row or a card with a single link is that link all over.

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".sg-links") ?? document.createElement("div");
  root.className = "sg-links";
  if (root.markup !== data.markup) root.innerHTML = root.markup = data.markup;
  root.onclick = (event) => {
    const button = event.target.closest("button");
    if (button) return setTriggerValue("press", { ...button.dataset });
    const link = event.target.closest("tr, article")?.querySelector("a");
    const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!link || elsewhere || !getSelection().isCollapsed) return;
    event.preventDefault();
    setTriggerValue("follow", Object.fromEntries(new URL(link.href).searchParams));
  };
  if (!root.isConnected) parentElement.appendChild(root);
}
