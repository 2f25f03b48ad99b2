// A keyword-in-context table. Text from the corpus reaches the page only as text nodes.

const AT_ONCE = 60; // rows; scrolling adds more
const REACH = 110; // characters of context in a row
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const words = (text) => text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

function add(parent, tag, properties = {}) {
  return Object.assign(parent.appendChild(document.createElement(tag)), properties);
}

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

// Write the part of a sentence from `from` to `to`, with the search's matches in it marked.
function write(parent, text, matches, from, to) {
  for (const [start, end] of matches) {
    if (end <= from || start >= to) continue;
    parent.append(text.slice(from, Math.max(from, start)));
    const last = Math.min(end, to);
    add(parent, "u", { className: "sg-match", textContent: text.slice(Math.max(from, start), last) });
    from = last;
  }
  parent.append(text.slice(from, to));
}

class Table {
  constructor(root) {
    this.root = root;
    const tools = add(root, "div", { className: "sg-kwic-tools" });
    this.search = add(tools, "input", { type: "search", placeholder: "Search these sentences" });
    this.search.ariaLabel = "Search these sentences";
    this.search.oninput = () => this.narrow();
    this.filters = add(tools, "span", { className: "sg-kwic-filters" });
    const below = add(root, "div", { className: "sg-kwic-tools" });
    this.count = add(below, "span", { className: "sg-note", role: "status" });
    // Choosing a sense moves nothing, since the arrow keys choose each in turn.
    this.moving = add(below, "form", { className: "sg-kwic-move" });
    this.mover = add(this.moving, "select", { ariaLabel: "Move the ticked uses to", required: true });
    this.mover.onchange = () => this.tally();
    this.name = add(this.moving, "input", { placeholder: "Its name", ariaLabel: "Name of the new sense", maxLength: 80 });
    this.move = add(this.moving, "button");
    this.moving.onsubmit = (event) => {
      event.preventDefault();
      const uses = this.ticked().map((row) => [row.sentence, row.start]);
      this.tell("move", { uses, to: this.mover.value, name: this.name.value });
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
    const before = this.data;
    Object.assign(this, { data, tell });
    const names = Object.keys(data.rows);
    const first = this.rows?.[0]?.id;
    this.rows = data.rows.word.map((_, r) => {
      const row = Object.fromEntries(names.map((name) => [name, data.rows[name][r]]));
      row.id = `${row.sentence} ${row.start}`;
      row.text = row.left + row.word + row.right;
      row.label ??= row.sense ?? "";
      row.date ??= row.period;
      row.chance = row.probability?.toFixed(2) ?? "";
      return row;
    });
    if (data.moved !== before?.moved) {
      this.chosen.clear();
      this.name.value = "";
    }
    const changed = (name) => JSON.stringify(data[name]) !== JSON.stringify(before?.[name]);
    if (changed("filters")) this.offerFilters();
    if (changed("targets")) {
      const options = [["", "Move to…"], ...Object.entries(data.targets)];
      this.mover.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
    }
    this.movable = Object.keys(data.targets).length > 0;
    this.columns = [
      ["left", "Before"], ["word", "Word"], ["right", "After"],
      ...(new Set(data.rows.sense).size > 1 ? [["label", "Sense"]] : []),
      ...(data.rows.probability ? [["chance", "Probability"]] : []),
      ["date", "Date"], ["source", "Source"],
    ];
    this.draw(first === this.rows[0]?.id);
    this.report();
  }

  offerFilters() {
    const { filters } = this.narrowing();
    const titles = { label: "sense", source: "source", ...this.data.columns };
    this.filters.replaceChildren();
    for (const [name, values] of Object.entries(this.data.filters)) {
      const select = add(this.filters, "select", { name, ariaLabel: `Only this ${titles[name]}` });
      select.append(new Option(`Any ${titles[name]}`, ""), ...values.map((value) => new Option(value, value)));
      select.value = values.includes(filters[name]) ? filters[name] : "";
      select.onchange = () => this.narrow();
    }
  }

  narrowing() {
    const chosen = [...this.filters.children].filter(({ value }) => value);
    return { search: this.search.value.trim(), filters: Object.fromEntries(chosen.map((s) => [s.name, s.value])) };
  }

  narrow() {
    this.draw();
    this.report();
  }

  // The server searches the rows beyond these, and saves those shown. Until it knows, Save waits.
  report() {
    const pending = JSON.stringify(this.narrowing()) !== JSON.stringify(this.data.narrowing);
    this.root.classList.toggle("sg-pending", pending);
    clearTimeout(this.timer);
    if (pending) this.timer = setTimeout(() => this.root.isConnected && this.tell("narrow", this.narrowing()), 300);
  }

  ticked() {
    return this.matching.filter((row) => this.chosen.has(row.id));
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
    const { search, filters } = this.narrowing();
    this.pattern = search && new RegExp(escaped(search), "giu");
    const fits = (row) => Object.entries(filters).every(([name, value]) => `${row[name]}` === value);
    const [top, drawn] = inPlace ? [this.scroller.scrollTop, this.drawn] : [0, 0];
    this.matching = this.sorted(this.rows.filter((row) => fits(row) && (!search || row.text.search(this.pattern) >= 0)));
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
    const [all, matching, ticked] = [this.data.total, this.matching.length, this.ticked().length];
    const of = matching < all ? `${matching.toLocaleString("en")} of ` : "";
    const hint = ticked ? "" : ` Click one for its passage${this.movable ? ", or tick it to move it" : ""}.`;
    this.count.textContent = `${of}${all.toLocaleString("en")} ${all === 1 ? "use" : "uses"}.${hint}`;
    this.moving.hidden = !this.movable || !ticked;
    this.name.hidden = this.mover.value !== "new";
    this.move.textContent = `Move ${ticked.toLocaleString("en")}`;
  }

  extend(count) {
    for (const row of this.matching.slice(this.drawn, (this.drawn += count))) {
      const line = add(this.body, "tr", { className: "sg-use", tabIndex: 0 });
      line.style.setProperty("--sense", this.data.colours[row.sense] ?? "#8a93a0");
      if (this.movable) {
        const tick = add(add(line, "td", { className: "sg-tick" }), "input", { type: "checkbox" });
        Object.assign(tick, { checked: this.chosen.has(row.id), ariaLabel: "Tick this use" });
        tick.onchange = () => {
          this.chosen[tick.checked ? "add" : "delete"](row.id);
          this.tally();
        };
      }
      const found = this.pattern ? [...row.text.matchAll(this.pattern)] : [];
      const matches = found.map((match) => [match.index, match.index + match[0].length]);
      const [start, end] = [row.left.length, row.left.length + row.word.length];
      const parts = { left: [Math.max(0, start - REACH), start], word: [start, end], right: [end, end + REACH] };
      // A match may lie anywhere in the sentence, so all of it is shown.
      if (this.pattern) {
        const whole = add(line, "td", { className: "sg-whole", colSpan: 3, dir: "auto" });
        write(whole, row.text, matches, 0, start);
        write(add(whole, "mark"), row.text, matches, start, end);
        write(whole, row.text, matches, end, Infinity);
      }
      for (const [name] of this.columns.slice(this.pattern ? 3 : 0)) {
        const cell = add(add(line, "td", { className: `sg-${name}` }), "div");
        const textContent = parts[name] ? row.text.slice(...parts[name]) : row[name];
        add(cell, name === "word" ? "mark" : "span", { textContent });
        if (name === "label" || name === "source") cell.title = row[name];
      }
      line.onclick = ({ target }) => target.closest(".sg-tick") || this.open(row);
      line.addEventListener("keydown", ({ key, target }) => key === "Enter" && target === line && this.open(row));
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

export default telling(function ({ data, parentElement, tell }) {
  const root = parentElement.querySelector(".sg-kwic") ?? add(parentElement, "div", { className: "sg-kwic" });
  root.table ??= new Table(root);
  root.table.load(data, tell);
});
