"""The similarity cloud, which plays through the periods."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go
import polars as pl

from semgraph.charts.neighbours.cloud_layout import CANVAS
from semgraph.charts.neighbours.colours import add_period_keys, period_colours
from semgraph.charts.style import GREY, file_title, new_figure, plain

MILLISECONDS = 1400  # a period
CONTROLS = 110  # pixels
NO_VECTOR = "Too few uses in this period"


def cloud_figure(table: pl.DataFrame, periods: Sequence[str]) -> go.Figure:
    """Draw a `cloud_table`, with a frame for each period. Colour is the period of a word's peak."""
    colours = period_colours(periods)
    frames = [_frame(table.filter(period=period), colours) for period in periods]
    first = next((n for n, frame in enumerate(frames) if any(frame[0]["text"])), 0)

    def go_to(names: list[str] | None, duration: int) -> dict[str, Any]:
        how = {"frame": {"duration": duration}, "transition": {"duration": 0}, "mode": "immediate"}
        return {"method": "animate", "args": [names, how]}

    figure = new_figure(
        CANVAS[1] + CONTROLS,
        width=CANVAS[0],
        margin={"l": 0, "r": 0, "t": 0, "b": CONTROLS},
        showlegend=False,
        meta=file_title(f"Words used like “{table['anchor'][0]}”"),
        hoverdistance=50,  # from a word's centre
        xaxis={"visible": False, "range": [0, CANVAS[0]], "fixedrange": True},
        yaxis={"visible": False, "range": [CANVAS[1], 0], "fixedrange": True},
        updatemenus=[{
            "type": "buttons", "showactive": False, "x": 0, "xanchor": "left", "y": -0.06,
            "yanchor": "top", "buttons": [{"label": "▶ Play", **go_to(None, MILLISECONDS)}],
        }],
        sliders=[{
            "active": first, "x": 0.13, "len": 0.82, "y": 0, "currentvalue": {"xanchor": "center"},
            "steps": [{"label": plain(p), **go_to([str(n)], 0)} for n, p in enumerate(periods)],
        }],
    )  # fmt: skip
    figure.add_traces(frames[first])
    add_period_keys(figure, periods, set(table["peak"]))
    figure.frames = [go.Frame(data=frame, name=str(n)) for n, frame in enumerate(frames)]
    return figure


def _frame(rows: pl.DataFrame, colours: dict[str, str]) -> list[dict[str, Any]]:
    words = {
        # A word that is absent has no place, so that it cannot be clicked instead of one nearby.
        "x": [x if size else None for x, size in rows["x", "size"].iter_rows()],
        "y": rows["y"].to_list(),
        "text": [plain(word) if size else "" for word, size in rows["word", "size"].iter_rows()],
        "textfont": {
            "size": rows["size"].fill_null(1).clip(1).to_list(),
            "color": [colours[peak] for peak in rows["peak"]],
        },
        "hovertext": [
            "" if value is None else f"{plain(word)}: {value:.2f}"
            for word, value in rows["word", "similarity"].iter_rows()
        ],
        "hoverinfo": "text",
        "customdata": [
            [word, period, None, None] for word, period in rows["word", "period"].rows()
        ],
    }
    message = {
        "x": [CANVAS[0] / 2],
        "y": [CANVAS[1] / 2],
        "text": ["" if rows["size"].count() else NO_VECTOR],
        "textfont": {"size": 20, "color": GREY},
        "hoverinfo": "skip",
    }
    return [{"type": "scatter", "mode": "text", **trace} for trace in (words, message)]
