// A keyword-in-context table. Text from the corpus reaches the page only as text nodes.

const AT_ONCE = 60; // rows; scrolling adds more
const REACH = 110; // characters of context in a row
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const words = (text) => text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

function add(parent, tag, properties = {}) {
  return Object.assign(parent.appendChild(document.createElement(tag)), properties);
}

class Table {
  constructor(root) {
    const tools = add(root, "div", { className: "sg-kwic-tools" });
    this.search = add(tools, "input", { type: "search", placeholder: "Search these sentences" });
    this.search.ariaLabel = "Search these sentences";
    this.search.oninput = () => this.draw();
    this.count = add(tools, "span", { className: "sg-note", role: "status" });
    this.mover = add(tools, "select", { ariaLabel: "Move the ticked uses to" });
    this.mover.onchange = () => {
      const uses = this.ticked().map((row) => [row.sentence, row.start]);
      this.tell("move", { uses, to: this.mover.value });
      this.chosen.clear();
    };
    this.scroller = add(root, "div", { className: "sg-kwic-rows" });
    this.scroller.onscroll = () => {
      const { scrollTop, scrollHeight, clientHeight } = this.scroller;
      if (scrollTop + 2 * clientHeight > scrollHeight) this.extend(AT_ONCE);
    };
    const table = add(this.scroller, "table");
    this.head = add(add(table, "thead"), "tr");
    this.body = add(table, "tbody");
    this.chosen = new Set();
  }

  load(data, tell) {
    Object.assign(this, { data, tell });
    const names = Object.keys(data.rows);
    const first = this.rows?.[0]?.id;
    this.rows = data.rows.word.map((_, r) => {
      const row = Object.fromEntries(names.map((name) => [name, data.rows[name][r]]));
      row.id = `${row.sentence} ${row.start}`;
      row.label = data.senses[row.sense]?.[0] ?? "";
      row.date ??= row.period;
      const shown = [row.left + row.word + row.right, row.label, row.date, row.source];
      row.all = [...shown, ...Object.keys(data.columns).map((c) => row[c])].join("\n").toLowerCase();
      return row;
    });
    this.movable = Object.keys(data.targets).length > 0;
    this.columns = [
      ["left", "Before"], ["word", "Word"], ["right", "After"],
      ...(new Set(data.rows.sense).size > 1 ? [["label", "Sense"]] : []),
      ["date", "Date"], ["source", "Source"],
    ];
    this.draw(first === this.rows[0]?.id);
  }

  ticked() {
    return this.rows.filter((row) => this.chosen.has(row.id));
  }

  // What comes before the word sorts from the word outwards, as in any concordance.
  sorted(rows) {
    if (!this.order) return rows;
    const { by, sign } = this.order;
    const key = (row) => {
      if (by === "left") return words(row.left).reverse().join(" ");
      return by === "right" ? words(row.right).join(" ") : row[by];
    };
    const keyed = rows.map((row) => [key(row), row]);
    return keyed.sort((a, b) => sign * collator.compare(a[0], b[0])).map(([, row]) => row);
  }

  draw(inPlace = false) {
    const wanted = this.search.value.trim().toLowerCase();
    const [top, drawn] = inPlace ? [this.scroller.scrollTop, this.drawn] : [0, 0];
    this.matching = this.sorted(this.rows.filter((row) => row.all.includes(wanted)));
    this.head.replaceChildren();
    if (this.movable) {
      const all = add(add(this.head, "th", { className: "sg-tick" }), "input", { type: "checkbox" });
      all.ariaLabel = "Tick all";
      all.checked = this.matching.length > 0 && this.matching.every((row) => this.chosen.has(row.id));
      all.onchange = () => {
        for (const row of this.matching) this.chosen[all.checked ? "add" : "delete"](row.id);
        this.draw(true);
      };
    }
    for (const [by, title] of this.columns) {
      const sign = this.order?.by === by ? this.order.sign : 0;
      const cell = add(this.head, "th", { className: `sg-${by}` });
      cell.ariaSort = ["descending", "none", "ascending"][sign + 1];
      add(cell, "button", { textContent: title + [" ▼", "", " ▲"][sign + 1] }).onclick = () => {
        this.order = sign < 0 ? null : { by, sign: sign ? -1 : 1 };
        this.draw();
      };
    }
    this.body.replaceChildren();
    this.drawn = 0;
    this.extend(Math.max(AT_ONCE, drawn ?? 0));
    if (!this.matching.length) {
      const textContent = this.rows.length ? "No sentence matches." : this.data.empty;
      add(add(this.body, "tr"), "td", { colSpan: this.head.children.length, textContent });
    }
    this.scroller.scrollTop = top;
    this.tally();
  }

  tally() {
    const [all, matching, ticked] = [this.rows, this.matching, this.ticked()].map((r) => r.length);
    const of = matching < all ? `${matching.toLocaleString("en")} of ` : "";
    this.count.textContent =
      `${of}${all.toLocaleString("en")} ${all === 1 ? "use" : "uses"}. Click one for its passage.`;
    const title = ticked ? `Move ${ticked} to…` : "Tick uses to move them";
    const options = [["", title], ...Object.entries(this.data.targets)];
    this.mover.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
    Object.assign(this.mover, { hidden: !this.movable, disabled: !ticked });
  }

  extend(count) {
    for (const row of this.matching.slice(this.drawn, (this.drawn += count))) {
      const line = add(this.body, "tr", { className: "sg-use", tabIndex: 0 });
      line.style.setProperty("--sense", this.data.senses[row.sense]?.[1] ?? "#8a93a0");
      if (this.movable) {
        const tick = add(add(line, "td", { className: "sg-tick" }), "input", { type: "checkbox" });
        Object.assign(tick, { checked: this.chosen.has(row.id), ariaLabel: "Tick this use" });
        tick.onchange = () => {
          this.chosen[tick.checked ? "add" : "delete"](row.id);
          this.tally();
        };
      }
      const cut = { left: row.left.slice(-REACH), right: row.right.slice(0, REACH) };
      for (const [name] of this.columns) {
        const cell = add(add(line, "td", { className: `sg-${name}` }), "div");
        add(cell, name === "word" ? "mark" : "span", { textContent: cut[name] ?? row[name] });
        if (name === "label" || name === "source") cell.title = row[name];
      }
      line.onclick = ({ target }) => target.closest(".sg-tick") || this.open(row);
      line.onkeydown = ({ key, target }) => key === "Enter" && target === line && this.open(row);
      if (row.id === this.opened) this.passage(row);
    }
  }

  open(row) {
    if (!getSelection().isCollapsed) return;
    this.opened = this.opened === row.id ? null : row.id;
    this.draw(true);
    if (this.opened) this.tell("passage", row.sentence);
  }

  passage(row) {
    const line = add(this.body, "tr", { className: "sg-passage" });
    const cell = add(line, "td", { colSpan: this.head.children.length });
    const facts = add(cell, "dl");
    const text = add(cell, "p", { dir: "auto" });
    const known = this.data.passage?.of === row.sentence;
    for (const [sentence, written] of known ? this.data.passage.rows : [[row.sentence]]) {
      if (sentence !== row.sentence) add(text, "span", { textContent: `${written} ` });
      else {
        text.append(row.left);
        add(text, "mark", { textContent: row.word });
        text.append(`${row.right} `);
      }
    }
    for (const [name, title] of Object.entries({ source: "Source", period: "Period", ...this.data.columns })) {
      if (!row[name] || (name !== "source" && row[name] === row.source)) continue;
      const fact = add(facts, "div");
      add(fact, "dt", { textContent: title });
      add(fact, "dd", { textContent: row[name] });
    }
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".sg-kwic") ?? add(parentElement, "div", { className: "sg-kwic" });
  root.table ??= new Table(root);
  root.table.load(data, setTriggerValue);
}
