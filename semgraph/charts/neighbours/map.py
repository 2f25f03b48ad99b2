"""The map of a word's neighbours, with the word's path through the periods."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import plotly.graph_objects as go
import polars as pl

from semgraph.charts.neighbours.colours import add_period_keys, period_colours
from semgraph.charts.neighbours.map_layout import CANVAS
from semgraph.charts.style import GREY, add_key, file_title, new_figure, plain, translucent


def map_figure(table: pl.DataFrame, periods: Sequence[str]) -> go.Figure:
    """Draw a `map_table`. A step is dotted unless it is longer than usual for words like it."""
    colours = period_colours(periods)
    path, near = table.filter(kind="path").to_dicts(), table.filter(kind="neighbour")
    figure = new_figure(
        CANVAS[1],
        width=CANVAS[0],
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        showlegend=False,
        meta=file_title(f"The path of “{path[0]['word']}”"),
        hoverdistance=40,  # from a word's centre
        xaxis={"visible": False, "range": [0, CANVAS[0]]},
        yaxis={"visible": False, "range": [CANVAS[1], 0]},
        annotations=[_stop(stop, colours[stop["period"]]) for stop in path],
    )
    for before, after in pairwise(path):
        far = after["moved"] > after["usual"]
        shade = translucent(GREY, 0.85)
        x, y = ([before[k], (before[k] + after[k]) / 2, after[k]] for k in "xy")
        figure.add_scatter(
            x=x, y=y, mode="lines+markers", hoverinfo="skip",
            line={"color": shade, "width": 3 if far else 1.5, "dash": "solid" if far else "dot"},
            marker={"symbol": "arrow", "angleref": "previous", "size": [0, 13, 0], "color": shade},
        )  # fmt: skip
    hover = [f"nearest in {plain(p)}: {s:.2f}" for p, s in near["period", "similarity"].rows()]
    figure.add_scatter(
        x=near["x"].to_list(), y=near["y"].to_list(), mode="text",
        text=[plain(word) for word in near["word"]],
        textfont={"size": near["size"].to_list(), "color": [colours[p] for p in near["period"]]},
        hovertext=hover, hoverinfo="text",
        customdata=[[word, period, None, None] for word, period in near["word", "period"].rows()],
    )  # fmt: skip
    # An annotation cannot be clicked as a point is, so each stop has a point behind it.
    figure.add_scatter(
        x=[stop["x"] for stop in path], y=[stop["y"] for stop in path], mode="markers",
        marker={"opacity": 0, "size": 40, "color": [colours[stop["period"]] for stop in path]},
        hovertext=[_hover(stop) for stop in path], hoverinfo="text",
        customdata=[[stop["word"], stop["period"], None, None] for stop in path],
    )  # fmt: skip
    add_period_keys(figure, periods, set(table["period"]))
    add_key(figure, "moved more than usual", "line", GREY)
    add_key(figure, "moved no more than usual", "dashes", GREY)
    return figure


def _hover(stop: dict[str, Any]) -> str:
    hover = f"{plain(stop['word'])} in {plain(stop['period'])}"
    if stop["moved"] is not None:
        hover += f": moved {stop['moved']:.2f}, where up to {stop['usual']:.2f} is usual"
    return hover


def _stop(stop: dict[str, Any], colour: str) -> dict[str, Any]:
    return {
        "x": stop["x"], "y": stop["y"], "text": f"<b>{plain(stop['period'])}</b>",
        "font": {"size": stop["size"], "color": "white"}, "bgcolor": colour, "borderpad": 3,
        "showarrow": False,
    }  # fmt: skip
