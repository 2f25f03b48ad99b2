"""Each sense's share in the groups of a corpus, such as parties, period by period."""

from textwrap import shorten, wrap
from typing import Any

import plotly.graph_objects as go
import polars as pl

from semgraph.charts.palette import Palette
from semgraph.charts.style import GAP, GREY, file_title, new_figure, plain, sense_colour
from semgraph.charts.timeline import counted
from semgraph.graphs.alignment import RESIDUAL

WIDTH, ROW = 1100, 22  # pixels
LETTERS = 110  # that fit in one line across all the senses' titles
LONGEST = 36  # letters of a group's name
BETWEEN = 0.06  # of the width, about, between two senses
TICKS = {0: "0", 0.5: "50%", 1: "100%"}


def group_shares_chart(
    shares: pl.DataFrame, word: str, palette: Palette = sense_colour
) -> go.Figure:
    """Return a column for each sense, and a row for each period and group, from `split_shares`.

    A point's `customdata` is `[word, period, sense, group]`, by which a click finds its sentences.
    """
    cells = shares.unique(["period", "group"], keep="first", maintain_order=True).to_dicts()
    rows = dict.fromkeys((cell["period"], g) for cell in cells for g in (None, cell["group"]))
    ys = {row: y for y, row in enumerate(rows)}
    senses = shares.partition_by("sense")
    titles = [_title(part, LETTERS // len(senses)) for part in senses]
    top = 28 + 18 * max(map(len, titles), default=0)
    step = 1 + BETWEEN * len(senses)
    ticks = TICKS if len(senses) < 8 else {0: "0", 1: "100%"}

    traces, shapes, notes = [], [], []
    for k, (part, title) in enumerate(zip(senses, titles, strict=True)):
        colour = palette(part["sense"][0])
        traces += _points(part.drop_nulls("share").to_dicts(), ys, word, k * step, colour)
        above = {"y": 1, "yref": "paper", "yanchor": "bottom"}
        notes.append(above | {"x": k * step + 0.5, "yshift": 18, "text": "<br>".join(title)})
        # The axis beneath a long chart is off the screen.
        notes += [above | {"x": k * step + at, "text": text} for at, text in ticks.items()]
        zero = {"type": "line", "x0": k * step, "x1": k * step, "yref": "paper", "y0": 0, "y1": 1}
        shapes.append(zero | {"line": {"color": GREY, "width": 1}, "layer": "below"})
    across = {"xref": "paper", "x0": 0, "x1": 1, "layer": "below"}
    for (period, group), y in ys.items():
        if group is None:
            line = {"color": GREY, "width": 0.7}
            shapes.append(across | {"type": "line", "y0": y, "y1": y, "line": line})
            place = {"x": 0, "xref": "paper", "xanchor": "right", "xshift": -10, "y": y}
            notes.append(place | {"text": f"<b>{plain(period)}</b>"})
    for cell in cells:
        if cell["share"] is None:
            y, text = ys[cell["period"], cell["group"]], counted(cell["sampled"], "use")
            band = {"type": "rect", "fillcolor": GAP, "line": {"width": 0}}
            shapes.append(across | band | {"y0": y - 0.45, "y1": y + 0.45})
            place = {"x": 0.5, "xref": "paper", "y": y}
            notes.append(place | {"text": f"too few: {text}", "font": {"color": GREY}})
    figure = new_figure(
        top + ROW * len(rows) + 56,
        width=WIDTH,
        margin={"l": 120, "t": top, "r": 20, "b": 56},
        showlegend=False,
        meta=file_title(f"Senses of “{word}” by group"),
        xaxis={
            "tickvals": [k * step + at for k in range(len(senses)) for at in ticks],
            "ticktext": [*ticks.values()] * len(senses),
            "range": [-0.06, (len(senses) - 1) * step + 1.06],
            "title": "Share of the group’s sampled uses, with its 95% interval",
            "showgrid": True,
            "tickangle": 0,
        },
        yaxis={
            "tickvals": [ys[cell["period"], cell["group"]] for cell in cells],
            "ticktext": list(map(_row_name, cells)),
            "range": [len(rows) - 0.4, -0.6],
            "showgrid": False,
            "showline": False,
        },
        shapes=shapes,
        annotations=[note | {"showarrow": False} for note in notes],
    )
    return figure.add_traces(traces)


def _row_name(cell: dict[str, Any]) -> str:
    name = cell["group"] if len(cell["group"]) <= LONGEST else cell["group"][: LONGEST - 1] + "…"
    return f"{plain(name)} ({counted(cell['sampled'], 'use')})"


def _title(part: pl.DataFrame, letters: int) -> list[str]:
    label = RESIDUAL if part["sense"][0] == RESIDUAL else part["label"][0]
    letters = max(letters, 8)
    return [plain(line) for line in wrap(shorten(label, 3 * letters, placeholder="…"), letters)]


def _points(
    rows: list[dict[str, Any]],
    ys: dict[tuple[str, str | None], int],
    word: str,
    start: float,
    colour: str,
) -> list[go.Scatter]:
    if not rows:
        return []
    places = [ys[r["period"], r["group"]] for r in rows]
    intervals = go.Scatter(
        x=[x for row in rows for x in (start + row["low"], start + row["high"], None)],
        y=[y for place in places for y in (place, place, None)],
        mode="lines", line={"color": colour, "width": 2.5}, hoverinfo="skip",
    )  # fmt: skip
    points = go.Scatter(
        x=[start + row["share"] for row in rows], y=places, mode="markers",
        name=plain(rows[0]["label"]), marker={"color": colour, "size": 10}, cliponaxis=False,
        customdata=[[word, row["period"], row["sense"], row["group"]] for row in rows],
        hovertext=list(map(_hover, rows)), hoverinfo="text",
    )  # fmt: skip
    return [intervals, points]


def _hover(row: dict[str, Any]) -> str:
    return (
        f"<b>{plain(row['label'])}</b><br>{plain(row['group'])}, {plain(row['period'])}<br>"
        f"{row['share']:.0%} (95% interval {row['low']:.0%} to {row['high']:.0%})<br>"
        f"{counted(row['sampled'], 'sampled use')} in {counted(row['documents'], 'document')}"
    )
