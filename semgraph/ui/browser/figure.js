// Tell the server which point of the chart beside this element was clicked. Streamlit's own
// selections skip heatmaps, dim the other points, and take a second click as undoing the first.

export default function ({ parentElement, setTriggerValue }) {
  const frame = parentElement.closest('[class*="st-key-chart-"]');
  const rowOf = ({ points }) => points.map((p) => p.customdata).find((row) => row?.length === 4);
  const point = (plot, cursor) =>
    plot.querySelectorAll(".nsewdrag").forEach((area) => (area.style.cursor = cursor));
  frame.semgraphTell = setTriggerValue;
  // The chart is drawn later than this runs, and drawn anew whenever it changes.
  frame.onpointerover = ({ target }) => {
    const plot = target.closest(".js-plotly-plot");
    if (!plot?.on || plot.semgraphHeard === plot._ev) return;
    plot.semgraphHeard = plot._ev;
    plot.on("plotly_click", (event) => rowOf(event) && frame.semgraphTell("point", rowOf(event)));
    plot.on("plotly_hover", (event) => point(plot, rowOf(event) ? "pointer" : "default"));
    plot.on("plotly_unhover", () => point(plot, "default"));
  };
}
