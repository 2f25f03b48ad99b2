// Panels under one period slider: playing, presenting, and talking to the server.

const TELL_AFTER = 150; // ms that the slider rests before the rest of the page follows it
const STAY = 2400; // ms from one period to the next, in play
const MOST_TICKS = 9;
const LETTER = 7.5; // pixels, in a tick's label
const STEPS = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 }; // a clicker sends pages

function loadLibrary(path) {
  window.semgraphLibrary ??= new Promise((resolve, reject) => {
    Object.assign(add(document.head, "script"), { onload: resolve, onerror: reject, src: path });
  });
  return window.semgraphLibrary;
}

function unpack(frame, styles) {
  const nodes = frame.nodes.map(([id, x, y, style]) => ({ ...styles[style], id, label: id, x, y }));
  const edges = frame.edges.map(([from, to, similarity, style]) => {
    const ends = [nodes[from], nodes[to]];
    const names = ends.map((end) => end.word ?? end.id).join(" – ");
    const hint = `${names}\n${styles[style].hint}\nsimilarity ${similarity}`;
    return { ...styles[style], from: ends[0].id, to: ends[1].id, hint };
  });
  return { ...frame, nodes, edges };
}

function covered() {
  return document.querySelector('[role="dialog"]') !== null;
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
    this.resizing = new ResizeObserver(() => this.labelTicks());
    this.resizing.observe(this.ticks);
    this.row = add(root, "div", "sg-panels");
    this.legend = add(root, "div", "sg-legend");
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
    this.root.classList.toggle("sg-several", data.panels.length > 1);
    this.root.style.setProperty("--periods", data.periods.length);
    this.root.style.setProperty("--columns", data.columns);
    this.ticks.replaceChildren();
    data.periods.forEach((period, t) => {
      const tick = add(this.ticks, "span");
      tick.classList.toggle("sg-gap", data.panels[0].frames[t].gap === true);
      Object.assign(tick, { title: period, onclick: () => this.choose(t) });
    });
    this.labelTicks();
    while (this.panels.length > data.panels.length) this.panels.pop().destroy();
    while (this.panels.length < data.panels.length) {
      const panel = this.panels.length;
      this.panels.push(new Panel(this.row, (event, what) => this.clicked(event, { ...what, panel })));
    }
    this.panels.forEach((panel, k) => panel.load(data.panels[k], data));
  }

  labelTicks() {
    const periods = this.data?.periods ?? [];
    const widest = LETTER * Math.max(...periods.map((period) => period.length + 1));
    const room = Math.max(1, Math.min(MOST_TICKS, Math.floor(this.ticks.clientWidth / widest)));
    const step = Math.ceil(periods.length / room);
    // The middle of each step, so that the first label does not hang over the edge.
    const labelled = (t) => t % step === (step >> 1) && t + (step >> 1) <= periods.length;
    periods.forEach((period, t) => (this.ticks.children[t].textContent = labelled(t) ? period : ""));
  }

  draw(smoothly = false) {
    const { periods, captions, legends, panels, residual, styles } = this.data;
    const t = this.slider.valueAsNumber;
    const theme = themeOf(this.root);
    this.period.textContent = periods[t] ?? "";
    this.caption.textContent = captions[t];
    this.slider.setAttribute("aria-valuetext", periods[t] ?? "");
    [...this.ticks.children].forEach((tick, k) => tick.classList.toggle("sg-now", k === t));
    this.panels.forEach((panel, k) => {
      panel.show(unpack(panels[k].frames[t], styles), theme, residual, smoothly);
    });
    this.panels[0].explainIn(this.legend, legends[t]);
  }

  destroy() {
    this.life.abort();
    this.resizing.disconnect();
    clearTimeout(this.timer);
    this.play(false);
    this.enlarge(false);
    this.panels.splice(0).forEach((panel) => panel.destroy());
  }
}

export default telling(function ({ data, parentElement, tell }) {
  const root = parentElement.querySelector(".sg-network") ?? add(parentElement, "div", "sg-network");
  Promise.all([loadLibrary(data.library), document.fonts.ready]).then(() => {
    if (!root.isConnected) return;
    root.view ??= new View(root);
    root.view.load(data, tell);
  });
  return () => setTimeout(() => root.isConnected || root.view?.destroy());
});
