// One sentence at a time, answered by key or by click. All text reaches the page as text nodes.

const KEYS = "123456789abdefghijklmopqstuvwxyz"; // n is for a new sense, and Streamlit has c and r

function add(parent, tag, properties = {}) {
  return Object.assign(parent.appendChild(document.createElement(tag)), properties);
}

const percent = (share) => `${Math.round(100 * share)}%`;

class Asking {
  constructor(root) {
    this.root = root;
    const main = add(root, "div");
    this.sentence = add(main, "div", { className: "sg-asked", dir: "auto", ariaLive: "polite" });
    this.problem = add(main, "div", { className: "sg-notice sg-problem", role: "alert" });
    this.choices = add(main, "div", { className: "sg-choices" });
    this.form = add(main, "form", { hidden: true });
    this.name = add(this.form, "input", { maxLength: 80, required: true, autocomplete: "off" });
    this.name.ariaLabel = this.name.placeholder = "Name of the new sense";
    add(this.form, "button", { textContent: "Add it, for this sentence" });
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.send({ name: this.name.value });
    };
    this.name.addEventListener("keydown", ({ key }) => key === "Escape" && this.naming(false));
    this.others = add(main, "div", { className: "sg-choices sg-others" });
    const side = add(root, "aside");
    this.status = add(side, "p", { role: "status" });
    this.bars = add(side, "div", { className: "sg-bars" });
  }

  pressed(event) {
    const typing = event.target.closest?.("input, textarea, select, [role=dialog]");
    if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = this.keys[event.key.toLowerCase()];
    if (!action || !this.root.isConnected) return;
    event.preventDefault();
    action();
  }

  // A key that comes before the next sentence would answer one that nobody has read.
  send(answer) {
    if (this.root.ariaBusy === "true") return;
    this.root.ariaBusy = "true";
    this.tell("answer", { ...answer, of: this.data.question?.id, turn: this.data.turn });
  }

  naming(open) {
    this.form.hidden = !open;
    this.name.value = "";
    this.name[open ? "focus" : "blur"]();
  }

  load(data, tell) {
    const next = data.question?.id !== this.data?.question?.id;
    if (next || data.turn !== this.data?.turn) this.root.ariaBusy = "false";
    Object.assign(this, { data, tell, keys: {} });
    if (next) {
      this.naming(false);
      this.show(data.question);
    }
    Object.assign(this.problem, { textContent: data.problem, hidden: !data.problem });
    this.status.textContent = data.status;
    this.status.className = data.settled ? "sg-notice" : "";
    this.offer();
    this.draw();
  }

  show(question) {
    this.sentence.replaceChildren();
    this.root.dataset.question = question?.id ?? "";
    if (!question) return this.sentence.append("There is no use left to ask about.");
    const [before, left, word, right, after] = question.parts;
    const text = add(this.sentence, "p");
    add(text, "small", { textContent: before && `${before.length > 140 ? "…" : ""}${before.slice(-140)} ` });
    text.append(left);
    const mark = add(text, "mark", { textContent: word });
    text.append(right);
    add(text, "small", { textContent: after && ` ${after.slice(0, 140)}${after.length > 140 ? "…" : ""}` });
    if (question.citation) add(text, "cite", { textContent: question.citation });
    this.sentence.scrollTop = mark.offsetTop - this.sentence.clientHeight / 2;
  }

  offer() {
    const { senses, shares, adding } = this.data;
    const total = (rows) => rows.reduce((sum, row) => sum + row[3], 0);
    const choice = (parent, key, label, action) => {
      const button = add(parent, "button", { type: "button" });
      button.onclick = ({ detail }) => detail < 2 && action();
      add(button, "kbd", { textContent: { backspace: "⌫" }[key] ?? key.toUpperCase() });
      this.keys[key] = action;
      add(button, "span", { textContent: label });
      return button;
    };
    this.choices.replaceChildren();
    this.others.replaceChildren();
    senses.forEach(([sense, name, definition, colour], n) => {
      const button = choice(this.choices, KEYS[n] ?? "", name, () => this.send({ sense }));
      button.style.setProperty("--sense", colour);
      button.title = definition;
      if (definition && !definition.startsWith(name)) add(button.lastChild, "small", { textContent: ` ${definition}` });
      const own = shares?.filter((row) => row[1] === sense);
      if (shares?.length) add(button, "b", { textContent: percent(total(own) / total(shares)) });
    });
    this.choices.classList.toggle("sg-many", senses.length > 6);
    if (adding) choice(this.others, "n", "New sense", () => this.naming(true));
    choice(this.others, "0", "None of these", () => this.send({ sense: "residual" }));
    choice(this.others, "?", "Can't tell", () => this.send({ sense: null }));
    choice(this.others, "backspace", "Back", () => this.send({ back: true }));
  }

  draw() {
    const { senses, shares = [], residual } = this.data;
    const known = Object.fromEntries(senses.map(([sense, name, , colour]) => [sense, [name, colour]]));
    const bars = new Map();
    this.bars.replaceChildren();
    if (shares.length) add(this.bars, "h4", { textContent: "Shares, if every use were sorted now" });
    for (const [period, sense, share] of shares) {
      if (!bars.has(period)) {
        add(this.bars, "span", { textContent: period });
        bars.set(period, add(this.bars, "div"));
      }
      const [name, colour] = known[sense] ?? ["none of these", residual];
      const part = add(bars.get(period), "i", { title: `${name}: ${percent(share)}` });
      Object.assign(part.style, { width: `${100 * share}%`, background: colour });
      if (share >= 0.18 && known[sense]) part.textContent = percent(share);
    }
  }
}

export default telling(function ({ data, parentElement, tell }) {
  const root = parentElement.querySelector(".sg-asking") ?? add(parentElement, "div", { className: "sg-asking" });
  root.asking ??= new Asking(root);
  root.asking.load(data, tell);
  document.removeEventListener("keydown", document.sgAsking);
  const pressed = (document.sgAsking = (event) => root.asking.pressed(event));
  document.addEventListener("keydown", pressed);
  return () => document.removeEventListener("keydown", pressed);
});
