// One network on its canvas: zooming, fading, tooltips and clicks.

const SECOND_CLICK = 320; // ms within which a second click makes a double one
const FADE = 800; // ms

class Panel {
  constructor(parent, tell) {
    this.tell = tell;
    this.element = add(parent, "section", "sg-panel");
    this.title = add(this.element, "h3", "sg-heading");
    this.subtitle = add(this.element, "p", "sg-note");
    this.stage = add(this.element, "div", "sg-stage");
    this.canvas = add(this.stage, "div", "sg-canvas");
    this.canvas.setAttribute("role", "img");
    this.ghost = add(this.stage, "canvas", "sg-ghost");
    this.message = add(this.stage, "p", "sg-message");
    this.tooltip = add(this.stage, "div", "sg-tooltip");
    const tools = add(this.stage, "div", "sg-tools");
    this.legend = add(this.element, "div", "sg-own-legend");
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
      addButton(tools, "", sign, name, action);
    }
    this.stage.addEventListener("wheel", (event) => {
      event.stopPropagation();
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.08 : 1 / 1.08);
    }, { capture: true, passive: false });
    this.network.on("dragEnd", () => (this.moved = true));
    this.network.on("click", ({ pointer }) => this.click(this.under(pointer.DOM)));
    this.canvas.onmousemove = (event) => this.explain({ x: event.offsetX, y: event.offsetY });
    this.canvas.onmouseleave = () => (this.tooltip.textContent = "");
    this.resizing = new ResizeObserver(() => this.resize());
    this.resizing.observe(this.stage);
  }

  under(point) {
    const word = this.network.getNodeAt(point);
    if (word !== undefined) return { node: this.nodes.get(word) };
    const edge = this.network.getEdgeAt(point);
    return edge === undefined ? {} : { edge: this.edges.get(edge) };
  }

  click({ node, edge }) {
    const [before, period] = [this.clicked, this.frame.period];
    clearTimeout(before?.timer);
    this.clicked = undefined;
    const pick = (...words) => this.readable && this.tell("pick", { period, words });
    if (edge) pick(edge.from, edge.to);
    else if (node?.layer === 0) pick(node.id);
    else if (node && before?.word === node.id) this.tell("open", { period, word: node.word ?? node.id });
    else if (node) {
      // Sentences would cover the graph, and take the second click.
      const timer = setTimeout(() => ((this.clicked = undefined), pick(node.id)), SECOND_CLICK);
      this.clicked = { word: node.id, timer };
    }
  }

  explain(point) {
    const { node, edge } = this.under(point);
    const [about, sense] = [node ?? edge, this.labels[node?.sense]];
    const actions = [
      this.readable && about && `Click for sentences from ${about.period ?? this.frame.period}`,
      node?.layer && "Double-click for its own graph",
    ].filter(Boolean);
    const facts = [node?.word ?? node?.id, edge?.hint, sense && `sense: ${sense}`, about?.change].filter(Boolean);
    this.tooltip.textContent = facts.join("\n");
    if (actions.length) add(this.tooltip, "small", "", actions.join("\n"));
    this.canvas.style.cursor = actions.length ? "pointer" : "grab";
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

  load(panel, { canvas, word, styles }) {
    this.title.textContent = panel.title;
    this.labels = panel.labels;
    this.readable = panel.readable;
    this.stage.style.aspectRatio = `${canvas.width} / ${canvas.height}`;
    let { width, height } = canvas;
    for (const [label, x, y, style] of panel.frames.flatMap((frame) => frame.nodes)) {
      const { size } = styles[style].font;
      width = Math.max(width, 2 * Math.abs(x) + 0.5 * size * label.length);
      height = Math.max(height, 2 * Math.abs(y) + size + 8);
    }
    const extent = { width: width + 8, height: height + 8, word };
    if (JSON.stringify(extent) === JSON.stringify(this.extent)) return;
    this.extent = extent;
    this.fit();
  }

  // A picture of the old period fades over the new one, so what both have stays as it is.
  fade(theme) {
    const drawn = this.canvas.querySelector("canvas");
    const { width, height } = drawn;
    const context = Object.assign(this.ghost, { width, height }).getContext("2d");
    context.fillStyle = theme.page;
    context.fillRect(0, 0, width, height);
    context.drawImage(drawn, 0, 0);
    this.ghost.animate({ opacity: [1, 0] }, { duration: FADE, easing: "ease-in-out" });
  }

  show(frame, theme, residual, smoothly) {
    this.ghost.getAnimations().forEach((animation) => animation.cancel());
    if (smoothly) this.fade(theme);
    this.frame = frame;
    this.edges.clear();
    this.nodes.clear();
    this.nodes.add(frame.nodes.map((node) => themed(node, theme, residual)));
    this.edges.add(frame.edges.map((e) => ({ ...e, id: JSON.stringify([e.from, e.to]) })));
    this.message.textContent = frame.message;
    this.tooltip.textContent = "";
    this.canvas.setAttribute("aria-label", `Graph of ${frame.nodes.map((n) => n.id).join(", ")}`);
    this.subtitle.textContent = frame.subtitle;
    this.explainIn(this.legend, frame.legend);
  }

  explainIn(legend, keys) {
    const pick = (sense) => this.tell("pick", { period: this.frame.period, words: [], sense });
    fillLegend(legend, keys, this.readable && pick);
  }

  destroy() {
    clearTimeout(this.clicked?.timer);
    this.resizing.disconnect();
    this.network.destroy();
    this.element.remove();
  }
}
