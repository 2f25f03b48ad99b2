"""One sense's share with a column, such as genre, held constant."""

import plotly.graph_objects as go
import polars as pl

from semgraph.charts.findings.band import band
from semgraph.charts.palette import sense_palette
from semgraph.charts.shares import SYMBOLS
from semgraph.charts.style import GREY, file_title, new_figure, plain
from semgraph.charts.timeline import period_axis
from semgraph.words.history import History

DASHES = ("solid", "dash", "dot")


def held_chart(history: History, held: pl.DataFrame, sense: str, height: int = 400) -> go.Figure:
    """Return a line for each kind of text in a table from `Chronicle.held_constant`."""
    called = next(s.called for s in history.senses if s.id == sense)
    periods, own = [period.period for period in history.periods], sense_palette(history)(sense)
    figure = new_figure(
        height,
        xaxis=period_axis(periods),
        yaxis={"tickformat": ".0%", "range": [0, 1.02], "title": "Share of uses"},
        showlegend=True,
        meta=file_title(f"{history.word} {called}, with {held['column'][0]} held constant"),
    )
    for number, rows in enumerate(held.filter(sense=sense).partition_by("among")):
        if not rows["share"].count():
            continue
        name, colour = plain(rows["among"][0]), GREY if number == 1 else own
        if number < 2:  # the mix lies between the two
            lows, highs = (rows[end].to_list() for end in ("low", "high"))
            figure.add_trace(band(range(len(rows)), lows, highs, colour))
        figure.add_scatter(
            x=list(range(len(rows))), y=rows["share"].to_list(), name=name, mode="lines+markers",
            cliponaxis=False, line={"color": colour, "width": 2.5, "dash": DASHES[number]},
            marker={"size": 9, "symbol": SYMBOLS[number]}, hoverinfo="text",
            hovertext=[
                None if share is None else
                f"<b>{name}</b><br>{share:.0%} in {plain(period)} ({low:.0%} to {high:.0%})"
                for period, share, low, high in rows["period", "share", "low", "high"].rows()
            ],
        )  # fmt: skip
    return figure
