// Markup whose buttons tell the server their data attributes. The server has escaped all its text.

export default telling(function ({ data, parentElement, tell }) {
  const root = parentElement.querySelector(".sg-actions") ?? document.createElement("div");
  root.className = "sg-actions";
  if (root.markup !== data.markup) root.innerHTML = root.markup = data.markup;
  root.onclick = ({ target, detail }) => {
    const button = target.closest("button");
    // The second click of a double click would act on whatever the first had left there.
    if (button && detail < 2) tell("act", { ...button.dataset });
  };
  if (!root.isConnected) parentElement.appendChild(root);
});
