// Build the elements around a network. Text from the corpus reaches them only as textContent.

function add(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

function addButton(parent, className, text, name, action) {
  const button = Object.assign(add(parent, "button", className, text), { onclick: action });
  return named(button, name);
}

function named(button, name) {
  button.setAttribute("aria-label", name);
  return Object.assign(button, { title: name });
}

// `pick`, if given, is called with a sense whose entry is clicked.
function fillLegend(legend, keys, pick) {
  legend.replaceChildren();
  for (const { mark, colours, label, sense } of keys) {
    const key = add(legend, sense && pick ? "button" : "span");
    if (sense && pick) {
      Object.assign(key, { title: "Click for this sense's sentences", onclick: () => pick(sense) });
    }
    const swatch = add(key, "i", `sg-${mark}`);
    swatch.style.color = colours[0];
    if (mark === "scale") swatch.style.background = `linear-gradient(to right, ${colours})`;
    key.append(label);
  }
}
