// Tell the server what is done to the chart beside this element. Streamlit's own selections skip
// heatmaps, dim the other points, and take a second click as undoing the first.

const rowOf = ({ points }) => points.map((p) => p.customdata).find((row) => row?.length === 4);

function tellClicks(frame, tell) {
  frame.semgraphTell = tell;
  // The chart is drawn later than this runs, and drawn anew whenever it changes.
  frame.onpointerover = ({ target }) => {
    const plot = target.closest(".js-plotly-plot");
    if (!plot?.on || plot.semgraphHeard === plot.on) return;
    plot.semgraphHeard = plot.on;
    plot.on("plotly_click", (event) => rowOf(event) && frame.semgraphTell("point", rowOf(event)));
    plot.on("plotly_hover", (event) => plot.toggleAttribute("data-pointing", !!rowOf(event)));
    plot.on("plotly_unhover", () => plot.removeAttribute("data-pointing"));
  };
}

// Only the browser knows how far an animation has played. Telling draws the buttons anew, and a
// click in that moment fails, so it is not done without need.
function tellFrame(frame, tell, known) {
  frame.onclick = ({ target }) => {
    const shown = frame.querySelector(".js-plotly-plot")?.layout?.sliders[0].active ?? known;
    if (shown !== known && target.closest('[data-testid="stPopover"]')) tell("frame", shown);
  };
}

export default telling(function ({ parentElement, data, tell }) {
  const frame = parentElement.closest('[class*="st-key-chart-"]');
  (data.of === "frame" ? tellFrame : tellClicks)(frame, tell, data.known);
});
