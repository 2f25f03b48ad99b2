// Networks under one period slider. Text from the corpus reaches the page only through
// textContent and the canvas.

const TELL_AFTER = 150; // ms that the slider rests before the rest of the page follows it
const MOST_TICKS = 9;

function add(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

function loadLibrary(path) {
  window.semgraphLibrary ??= new Promise((resolve, reject) => {
    Object.assign(add(document.head, "script"), { onload: resolve, onerror: reject, src: path });
  });
  return window.semgraphLibrary;
}

function themeOf(element) {
  const style = getComputedStyle(element);
  return { text: style.color, page: style.backgroundColor, font: style.fontFamily };
}

// Opaque, so that an edge does not show through a label.
function tint(hex, page, strength) {
  const behind = page.match(/[\d.]+/g);
  const mixed = [0, 1, 2].map((k) => {
    const own = parseInt(hex.substr(1 + 2 * k, 2), 16);
    return Math.round(strength * own + (1 - strength) * behind[k]);
  });
  return `rgb(${mixed})`;
}

function themed(node, theme, residual) {
  const target = node.layer === 0;
  const solid = node.color === residual;
  const strength = solid ? 1 : node.layer === 1 ? 0.42 : 0.12;
  const background = target ? theme.text : tint(node.color, theme.page, strength);
  const border = target ? theme.text : tint(node.color, theme.page, node.layer === 1 ? 1 : 0.6);
  const lit = { background, border: theme.text };
  const color = target ? theme.page : solid ? "#ffffff" : theme.text;
  return {
    ...node,
    color: { background, border, hover: lit, highlight: lit },
    font: { size: node.font.size, face: theme.font, color, vadjust: 1 },
  };
}

function replace(items, next) {
  const kept = new Set(next.map((item) => item.id));
  items.remove(items.getIds().filter((id) => !kept.has(id)));
  items.update(next);
}

class Panel {
  constructor(parent, open) {
    this.element = add(parent, "section", "sg-panel");
    this.title = add(this.element, "h3", "sg-heading");
    this.subtitle = add(this.element, "p", "sg-note");
    this.stage = add(this.element, "div", "sg-stage");
    this.canvas = add(this.stage, "div", "sg-canvas");
    this.canvas.setAttribute("role", "img");
    this.message = add(this.stage, "p", "sg-message");
    this.tooltip = add(this.stage, "div", "sg-tooltip");
    const tools = add(this.stage, "div", "sg-tools");
    this.legend = add(this.element, "div", "sg-legend");
    this.nodes = new vis.DataSet();
    this.edges = new vis.DataSet();
    this.network = new vis.Network(this.canvas, { nodes: this.nodes, edges: this.edges }, {
      physics: false,
      autoResize: false,
      layout: { improvedLayout: false },
      nodes: { labelHighlightBold: false, shapeProperties: { borderRadius: 5 } },
      // The wheel scrolls the page; it zooms only with Ctrl, which is also how a pinch arrives.
      interaction: { hover: true, dragNodes: false, zoomView: false, selectable: false },
    });
    for (const [sign, name, action] of [
      ["+", "Zoom in", () => this.zoom(1.3)],
      ["−", "Zoom out", () => this.zoom(1 / 1.3)],
      ["Fit", "Show the whole graph", () => this.fit()],
    ]) {
      const button = Object.assign(add(tools, "button", "", sign), { title: name, onclick: action });
      button.setAttribute("aria-label", name);
    }
    this.stage.addEventListener("wheel", (event) => {
      event.stopPropagation();
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.08 : 1 / 1.08);
    }, { capture: true, passive: false });
    this.network.on("dragEnd", () => (this.moved = true));
    this.network.on("click", ({ pointer }) => {
      const word = this.network.getNodeAt(pointer.DOM);
      if (word !== undefined && this.nodes.get(word).layer) open(word);
    });
    this.canvas.onmousemove = (event) => this.explain({ x: event.offsetX, y: event.offsetY });
    this.canvas.onmouseleave = () => (this.tooltip.textContent = "");
    this.resizing = new ResizeObserver(() => this.resize());
    this.resizing.observe(this.stage);
  }

  explain(point) {
    const word = this.network.getNodeAt(point);
    const node = word === undefined ? null : this.nodes.get(word);
    const edge = node ? undefined : this.network.getEdgeAt(point);
    const sense = this.labels[node?.sense];
    const lines = node?.layer ? [word, sense && `sense: ${sense}`, "Click for its own graph"] : [];
    if (edge !== undefined) lines.push(this.edges.get(edge).hint);
    this.tooltip.textContent = lines.filter(Boolean).join("\n");
    this.canvas.style.cursor = node?.layer ? "pointer" : "grab";
    const left = Math.min(point.x + 12, this.stage.clientWidth - this.tooltip.offsetWidth);
    Object.assign(this.tooltip.style, { left: `${left}px`, top: `${point.y + 18}px` });
  }

  zoom(factor) {
    this.moved = true;
    this.network.moveTo({ scale: this.network.getScale() * factor });
  }

  // The view holds every period's words, so that it stays still while the slider moves.
  fit() {
    this.moved = false;
    const { clientWidth: width, clientHeight: height } = this.stage;
    const scale = Math.min(width / this.extent.width, height / this.extent.height);
    if (scale > 0) this.network.moveTo({ position: { x: 0, y: 0 }, scale });
  }

  resize() {
    this.network.setSize("100%", "100%");
    if (!this.moved) this.fit();
    this.network.redraw();
  }

  load(panel, { canvas, word }) {
    this.title.textContent = panel.title;
    this.subtitle.textContent = panel.subtitle;
    this.labels = panel.labels;
    this.stage.style.aspectRatio = `${canvas.width} / ${canvas.height}`;
    let { width, height } = canvas;
    for (const node of panel.frames.flatMap((frame) => frame.nodes)) {
      width = Math.max(width, 2 * Math.abs(node.x) + 0.5 * node.font.size * node.label.length);
      height = Math.max(height, 2 * Math.abs(node.y) + node.font.size + 8);
    }
    const extent = { width: width + 8, height: height + 8, word };
    if (JSON.stringify(extent) === JSON.stringify(this.extent)) return;
    this.extent = extent;
    this.fit();
  }

  show(frame, theme, residual) {
    replace(this.nodes, frame.nodes.map((node) => themed(node, theme, residual)));
    replace(this.edges, frame.edges.map((e) => ({ ...e, id: JSON.stringify([e.from, e.to]) })));
    this.message.textContent = frame.message;
    this.tooltip.textContent = "";
    this.canvas.setAttribute("aria-label", `Graph of ${frame.nodes.map((n) => n.id).join(", ")}`);
    this.legend.replaceChildren();
    for (const { mark, colours, label } of frame.legend) {
      const key = add(this.legend, "span");
      const swatch = add(key, "i", `sg-${mark}`);
      swatch.style.color = colours[0];
      if (mark === "scale") swatch.style.background = `linear-gradient(to right, ${colours})`;
      key.append(label);
    }
  }

  destroy() {
    this.resizing.disconnect();
    this.network.destroy();
    this.element.remove();
  }
}

class View {
  constructor(root) {
    this.root = root;
    const head = add(root, "div", "sg-period");
    this.period = add(head, "strong");
    this.caption = add(head, "span", "sg-note");
    this.slider = Object.assign(add(root, "input", "sg-slider"), { type: "range", min: 0 });
    this.slider.setAttribute("aria-label", "Period");
    this.slider.oninput = () => this.move(this.slider.valueAsNumber);
    this.ticks = add(root, "div", "sg-ticks");
    this.row = add(root, "div", "sg-panels");
    this.panels = [];
    // A canvas does not follow the theme. The root's colours do, with a transition to say so.
    root.ontransitionend = (event) => event.target === root && this.draw();
  }

  move(place) {
    this.slider.value = place;
    this.draw();
    this.awaited = this.data.periods[place];
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.tell("period", this.awaited);
      if (this.awaited === this.data.period) this.awaited = undefined;
    }, TELL_AFTER);
  }

  load(data, tell) {
    // The answer to an earlier move must not pull the slider back.
    if (data.period === this.awaited || data.word !== this.data?.word) {
      if (data.word !== this.data?.word) clearTimeout(this.timer);
      this.awaited = undefined;
    }
    Object.assign(this, { data, tell });
    this.slider.max = data.periods.length - 1;
    this.slider.value = data.periods.indexOf(this.awaited ?? data.period);
    this.root.style.setProperty("--periods", data.periods.length);
    this.ticks.replaceChildren();
    const step = Math.ceil(data.periods.length / MOST_TICKS);
    data.periods.forEach((period, t) => {
      const tick = add(this.ticks, "span", "", t % step ? "·" : period);
      tick.classList.toggle("sg-gap", !data.panels[0].frames[t].nodes.length);
      Object.assign(tick, { title: period, onclick: () => this.move(t) });
    });
    while (this.panels.length > data.panels.length) this.panels.pop().destroy();
    while (this.panels.length < data.panels.length) {
      this.panels.push(new Panel(this.row, (word) => this.tell("word", word)));
    }
    this.panels.forEach((panel, k) => panel.load(data.panels[k], data));
    this.draw();
  }

  draw() {
    const { periods, captions, panels, residual } = this.data;
    const t = this.slider.valueAsNumber;
    const theme = themeOf(this.root);
    this.period.textContent = periods[t];
    this.caption.textContent = captions[t];
    this.slider.setAttribute("aria-valuetext", periods[t]);
    [...this.ticks.children].forEach((tick, k) => tick.classList.toggle("sg-now", k === t));
    this.panels.forEach((panel, k) => panel.show(panels[k].frames[t], theme, residual));
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".sg-network") ?? add(parentElement, "div", "sg-network");
  Promise.all([loadLibrary(data.library), document.fonts.ready]).then(() => {
    root.view ??= new View(root);
    root.view.load(data, setTriggerValue);
  });
  return () => setTimeout(() => root.isConnected || root.view?.panels.forEach((p) => p.destroy()));
}
