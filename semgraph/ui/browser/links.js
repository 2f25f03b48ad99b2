// Markup whose links to words stay within the session. The server has escaped all text in it.

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".sg-links") ?? document.createElement("div");
  root.className = "sg-links";
  root.innerHTML = data.markup;
  root.onclick = (event) => {
    const link = event.target.closest("tr")?.querySelector("a");
    const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!link || elsewhere || !getSelection().isCollapsed) return;
    event.preventDefault();
    setTriggerValue("follow", Object.fromEntries(new URL(link.href).searchParams));
  };
  if (!root.isConnected) parentElement.appendChild(root);
}
