"""Similarity to one word over time, as lines over the range of unrelated words."""

import plotly.graph_objects as go
import polars as pl

from semgraph.charts.style import GREY, colour, file_title, new_figure, plain, translucent
from semgraph.charts.timeline import period_axis
from semgraph.temporal.lines import Lines

SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x")


def lines_figure(lines: Lines) -> go.Figure:
    """Draw a line for each word. The band covers the unrelated range of every word shown."""
    places = list(range(len(lines.periods)))
    figure = new_figure(
        440,
        hovermode="closest",
        meta=file_title(f"Similarity to “{lines.word}”"),
        xaxis=period_axis(lines.periods),
        yaxis={"title": f"Similarity to {plain(lines.word)}"},
    )
    band = lines.table.group_by("period", maintain_order=True).agg(
        pl.col("low").min(), pl.col("high").max()
    )
    # Bars that touch, since a filled area would bridge gaps and vanish for a lone period.
    figure.add_bar(
        x=places, base=band["low"].to_list(), y=(band["high"] - band["low"]).to_list(), width=1,
        marker={"color": translucent(GREY, 0.22), "line": {"width": 0}}, hoverinfo="skip",
        name="unrelated words", legendrank=2000,
    )  # fmt: skip
    lows, highs = lines.by_word("low"), lines.by_word("high")
    for number, (word, values) in enumerate(lines.by_word("similarity").items()):
        figure.add_scatter(
            x=places, y=values, name=plain(word), mode="lines+markers",
            line={"color": colour(number), "width": 2.5},
            marker={"size": 9, "symbol": SYMBOLS[number % len(SYMBOLS)]},
            customdata=[[word, period, None, None] for period in lines.periods],
            hovertext=[
                "" if low is None else f" (unrelated: {low:.2f} to {high:.2f})"
                for low, high in zip(lows[word], highs[word], strict=True)
            ],
            hovertemplate="%{y:.2f}%{hovertext}",
        )  # fmt: skip
    return figure
