"""The heatmap of a word's neighbours through the periods."""

from collections.abc import Sequence
from html import escape
from math import ceil

import numpy as np
import plotly.graph_objects as go
import polars as pl

from semgraph.charts.labelling import label_box
from semgraph.charts.style import GREY, IN_FILES, file_title, new_figure, plain

ROW, COLUMN, WIDEST = 17, 56, 900  # pixels; sixty rows of six periods fill a printed page
SCALE, LONGEST_WORD = 130, 220  # pixels
# Normalised colours end at this many times a row's mean. Were they to reach the highest value of
# any row, a word that is near in every period would look far in all of them.
BRIGHTEST = 1.5
MOST_LEVEL, MOST_UPRIGHT, MOST_ON_A_PHONE = 12, 40, 12  # periods' labels in a page


def heatmap_figure(
    table: pl.DataFrame, periods: Sequence[str], normalised: bool = True
) -> go.Figure:
    """Draw a `heatmap_table`. A dot marks a period's top ten, and a dash a gap."""
    terms, anchor = table["word"].unique(maintain_order=True).to_list(), table["anchor"][0]
    words = [plain(term) for term in terms]
    labels = [plain(period) for period in periods]
    raw, shares, top = (
        table[name].to_numpy().reshape(len(words), len(periods))
        for name in ("similarity", "normalised", "top_ten")
    )
    left = min(LONGEST_WORD, max(label_box(term, 14)[0] for term in terms))
    figure = new_figure(
        max(220, 60 + ROW * len(words)),
        width=left + np.clip(COLUMN * len(periods), 4 * COLUMN, WIDEST) + SCALE,
        margin={"l": left, "r": SCALE, "t": 50},
        meta=file_title(f"The top ten neighbours of “{anchor}”"),
        xaxis={
            "type": "category", "side": "top", "showline": False, "tickvals": labels,
            "ticktext": [label.replace("-", "–<br>", 1) for label in labels],
            "range": [-0.5, len(labels) - 0.5],
        },
        yaxis={"type": "category", "showgrid": False, "dtick": 1},
        yaxis_range=[len(words) - 0.5, -0.5],
    )  # fmt: skip
    title, ticks = _scale(raw, normalised)
    unknown = np.isnan(raw).all(0)  # the periods that lack the anchor itself
    figure.add_heatmap(
        x=labels, y=words, z=shares if normalised else raw, zmin=min(ticks), zmax=max(ticks),
        colorscale="Viridis", xgap=2, ygap=2, hoverinfo="text",
        customdata=[[[term, period, None, None] for period in periods] for term in terms],
        text=[
            [
                f"{word}, {label}: " + _about(value, best, plain(anchor) if lacks else word)
                for label, value, best, lacks in zip(labels, values, bests, unknown, strict=True)
            ]
            for word, values, bests in zip(words, raw, top, strict=True)
        ],
        colorbar={
            "title": title, "lenmode": "pixels", "len": 200, "y": 1, "yanchor": "top",
            "tickvals": list(ticks), "ticktext": list(ticks.values()),
        },
    )  # fmt: skip
    dot = {"color": "black", "size": 6, "line": {"color": "white", "width": 1}}
    for marked, style in (
        (top, {"name": "among the period’s top ten", "mode": "markers", "marker": dot}),
        (np.isnan(raw), {"name": "–  too few uses", "mode": "text", "text": "–"}),
    ):
        rows, columns = np.nonzero(marked)
        # A mark that could be pointed at would take the clicks of the cells around it.
        figure.add_scatter(
            x=[labels[column] for column in columns], y=[words[row] for row in rows],
            textfont={"color": GREY}, showlegend=False, meta=IN_FILES, hoverinfo="skip", **style,
        )  # fmt: skip
    return figure


def _scale(raw: np.ndarray, normalised: bool) -> tuple[str, dict[float, str]]:
    if normalised:
        even = 1 / raw.shape[1]
        ticks = {0: "0%", even: f"{even:.0%}: even", BRIGHTEST * even: f"≥ {BRIGHTEST * even:.0%}"}
        return "Part of the<br>row’s sum", ticks
    least, most = min(0, np.nanmin(raw)), np.nanmax(raw)
    return "Similarity", {value: f"{value:.2f}" for value in np.linspace(least, most, 3).tolist()}


def _about(similarity: float, top: bool, lacking: str) -> str:
    if np.isnan(similarity):
        return f"too few uses of “{lacking}”"
    return f"similarity {similarity:.2f}" + ", in the top ten" * bool(top)


def split_head(figure: go.Figure, periods: Sequence[str]) -> tuple[str, go.Figure]:
    """Return a heatmap's scale and periods as HTML, which a page keeps in sight, and its rows."""
    cells = figure.data[0]
    shades = ", ".join(colour for _, colour in cells.colorscale)
    ticks = "".join(
        f'<span style="left:{(value - cells.zmin) / (cells.zmax - cells.zmin):.0%}">{text}</span>'
        for value, text in zip(cells.colorbar.tickvals, cells.colorbar.ticktext, strict=True)
    )
    step = ceil(len(periods) / MOST_UPRIGHT)
    wider = step * ceil(len(periods) / step / MOST_ON_A_PHONE)
    labels = "".join(
        f'<span class="{"sg-spare" * bool(t % wider)}">{"" if t % step else escape(period)}</span>'
        for t, period in enumerate(periods)
    )
    head = (
        f'<div class="sg-heat-head" style="--left:{figure.layout.margin.l}px">'
        f"<small>{cells.colorbar.title.text.replace('<br>', ' ')}</small>"
        f'<div class="sg-heat-scale" style="background:linear-gradient(to right, {shades})">{ticks}'
        f'</div><div class="sg-heat-periods{" sg-upright" * (len(periods) > MOST_LEVEL)}">{labels}'
        "</div></div>"
    )
    rows = go.Figure(figure).update_traces(showscale=False, selector={"type": "heatmap"})
    rows.update_layout(
        height=(ROW + 2) * len(cells.y), margin={"r": 0, "t": 0, "b": 0, "autoexpand": False},
        xaxis={"visible": False},
    )  # fmt: skip
    rows.layout.width = None
    return head, rows
