// Networks under one period slider. Text from the corpus reaches the page only through
// textContent and the canvas.

const TELL_AFTER = 150; // ms that the slider rests before the rest of the page follows it
const SECOND_CLICK = 320; // ms within which a second click makes a double one
const FADE = 800; // ms
const STAY = 2400; // ms from one period to the next, in play
const MOST_TICKS = 9;
const STEPS = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 }; // a clicker sends pages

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
  const border = target || node.shared ? theme.text : tint(node.color, theme.page, node.layer === 1 ? 1 : 0.6);
  const lit = { background, border: theme.text };
  const color = target ? theme.page : solid ? "#ffffff" : theme.text;
  return {
    ...node,
    borderWidth: node.shared ? 2.5 : 1,
    shapeProperties: { borderDashes: node.change === "lost" && [4, 3] },
    color: { background, border, hover: lit, highlight: lit },
    font: { size: node.font.size, face: theme.font, color, vadjust: 1 },
  };
}

function covered() {
  return document.querySelector('[role="dialog"]') !== null;
}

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
    else if (node && before?.word === node.id) this.tell("open", { word: node.word ?? node.id });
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

  load(panel, { canvas, word }) {
    this.title.textContent = panel.title;
    this.subtitle.textContent = panel.subtitle;
    this.labels = panel.labels;
    this.readable = panel.readable;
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
    this.legend.replaceChildren();
    for (const { mark, colours, label, sense } of frame.legend) {
      const key = add(this.legend, sense && this.readable ? "button" : "span");
      if (sense && this.readable) {
        key.title = "Click for this sense's sentences";
        key.onclick = () => this.tell("pick", { period: frame.period, words: [], sense });
      }
      const swatch = add(key, "i", `sg-${mark}`);
      swatch.style.color = colours[0];
      if (mark === "scale") swatch.style.background = `linear-gradient(to right, ${colours})`;
      key.append(label);
    }
  }

  destroy() {
    clearTimeout(this.clicked?.timer);
    this.resizing.disconnect();
    this.network.destroy();
    this.element.remove();
  }
}

class View {
  constructor(root) {
    this.root = Object.assign(root, { tabIndex: -1 });
    const head = add(root, "div", "sg-period");
    this.player = addButton(head, "sg-play", "", "Play", () => this.play(!this.playing));
    this.word = add(head, "strong", "sg-subject");
    this.period = add(head, "strong", "sg-shown");
    this.caption = add(head, "span", "sg-note");
    this.sizer = add(head, "button", "sg-enlarge");
    this.sizer.onclick = () => this.enlarge(!this.large);
    this.slider = Object.assign(add(root, "input", "sg-slider"), { type: "range", min: 0 });
    this.slider.setAttribute("aria-label", "Period");
    this.slider.oninput = () => this.choose(this.slider.valueAsNumber);
    this.ticks = add(root, "div", "sg-ticks");
    this.row = add(root, "div", "sg-panels");
    this.panels = [];
    // A canvas does not follow the theme. The root's colours do, with a transition to say so.
    root.ontransitionend = (event) => event.target === root && this.draw();
    this.life = new AbortController();
    const { signal } = this.life;
    document.addEventListener("keydown", (event) => this.press(event), { signal, capture: true });
    // In full screen the browser keeps Escape to itself.
    const left = () => document.fullscreenElement || covered() || this.enlarge(false);
    document.addEventListener("fullscreenchange", left, { signal });
    this.enlarge(false);
  }

  press(event) {
    const { key, target } = event;
    const mine = this.large ? !covered() : this.root.contains(target);
    if (!mine || event.altKey || event.ctrlKey || event.metaKey) return;
    if (key === "Escape") this.enlarge(false);
    else if (this.data.periods.length < 2) return;
    else if (key === " " && !target.closest("button")) this.play(!this.playing);
    else if (key in STEPS && (this.large || key.startsWith("Arrow"))) {
      this.choose(this.slider.valueAsNumber + STEPS[key], this.large);
    } else return;
    event.preventDefault();
  }

  // The page goes full screen, and not the graph alone, so that sentences can open over it.
  enlarge(large) {
    if (large) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (this.large && document.fullscreenElement) document.exitFullscreen();
    this.large = large;
    this.root.classList.toggle("sg-large", large);
    this.sizer.textContent = large ? "Close" : "Present";
    this.sizer.title = large ? "Escape" : "Fill the screen. Space plays, and the arrows step.";
    if (large) this.root.focus({ preventScroll: true });
  }

  play(playing) {
    clearInterval(this.playing);
    this.playing = playing ? setInterval(() => this.advance(), STAY) : undefined;
    this.player.classList.toggle("sg-pause", playing);
    named(this.player, playing ? "Pause" : "Play");
    if (playing) this.advance();
  }

  advance() {
    const count = this.data.periods.length;
    const next = (this.slider.valueAsNumber + 1) % count;
    this.move(next, true);
    if (next === count - 1) this.play(false);
  }

  choose(place, smoothly = false) {
    this.play(false);
    this.move(place, smoothly);
  }

  move(place, smoothly) {
    this.slider.value = place;
    this.draw(smoothly && !matchMedia("(prefers-reduced-motion: reduce)").matches);
    this.awaited = this.data.periods[this.slider.valueAsNumber];
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.report(), TELL_AFTER);
  }

  report() {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.awaited === undefined) return;
    this.tell("period", this.awaited);
    if (this.awaited === this.data.period) this.awaited = undefined;
  }

  // A later move would run the page again, and so close the sentences.
  clicked(event, detail) {
    this.play(false);
    if (this.timer) this.report();
    this.tell(event, detail);
  }

  load(data, tell) {
    const { period, ...content } = data;
    // The answer to an earlier move must not pull the slider back.
    if (period === this.awaited) this.awaited = undefined;
    if (data.word !== this.data?.word) {
      clearTimeout(this.timer);
      this.play(false);
      this.awaited = undefined;
    }
    Object.assign(this, { data, tell });
    const [before, place] = [this.content, Math.max(0, data.periods.indexOf(this.awaited ?? period))];
    this.content = JSON.stringify(content);
    if (this.content !== before) this.build();
    else if (place === this.slider.valueAsNumber) return; // a fade or a tooltip goes on undisturbed
    this.slider.value = place;
    this.draw();
  }

  build() {
    const { data } = this;
    this.word.textContent = data.name;
    this.slider.max = Math.max(0, data.periods.length - 1);
    this.root.classList.toggle("sg-still", !data.periods.length);
    this.root.style.setProperty("--periods", data.periods.length);
    this.root.style.setProperty("--columns", data.columns);
    this.ticks.replaceChildren();
    const step = Math.ceil(data.periods.length / MOST_TICKS);
    data.periods.forEach((period, t) => {
      const tick = add(this.ticks, "span", "", t % step ? "·" : period);
      tick.classList.toggle("sg-gap", !data.panels[0].frames[t].nodes.length);
      Object.assign(tick, { title: period, onclick: () => this.choose(t) });
    });
    while (this.panels.length > data.panels.length) this.panels.pop().destroy();
    while (this.panels.length < data.panels.length) {
      const panel = this.panels.length;
      this.panels.push(new Panel(this.row, (event, what) => this.clicked(event, { ...what, panel })));
    }
    this.panels.forEach((panel, k) => panel.load(data.panels[k], data));
    if (!data.periods.length) this.root.append(this.panels[0].legend); // it serves all panels
  }

  draw(smoothly = false) {
    const { periods, captions, panels, residual } = this.data;
    const t = this.slider.valueAsNumber;
    const theme = themeOf(this.root);
    this.period.textContent = periods[t] ?? "";
    this.caption.textContent = captions[t];
    this.slider.setAttribute("aria-valuetext", periods[t] ?? "");
    [...this.ticks.children].forEach((tick, k) => tick.classList.toggle("sg-now", k === t));
    this.panels.forEach((panel, k) => panel.show(panels[k].frames[t], theme, residual, smoothly));
  }

  destroy() {
    this.life.abort();
    clearTimeout(this.timer);
    this.play(false);
    this.enlarge(false);
    this.panels.splice(0).forEach((panel) => panel.destroy());
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".sg-network") ?? add(parentElement, "div", "sg-network");
  Promise.all([loadLibrary(data.library), document.fonts.ready]).then(() => {
    if (!root.isConnected) return;
    root.view ??= new View(root);
    root.view.load(data, setTriggerValue);
  });
  return () => setTimeout(() => root.isConnected || root.view?.destroy());
}
