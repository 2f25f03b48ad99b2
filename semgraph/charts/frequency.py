"""The relative frequency of several words."""

import plotly.graph_objects as go
import polars as pl

from semgraph.charts.shares import SYMBOLS
from semgraph.charts.style import colour, file_title, new_figure, plain
from semgraph.charts.timeline import counted, period_axis


def frequency_chart(frequency: pl.DataFrame, height: int = 400) -> go.Figure:
    """Return a line for each word of a table from `Study.frequency`."""
    words = ", ".join(f"“{word}”" for word in frequency["word"].unique(maintain_order=True))
    figure = new_figure(
        height,
        xaxis=period_axis(frequency["period"].unique(maintain_order=True).to_list()),
        yaxis={"rangemode": "tozero", "title": "Uses per million words"},
        showlegend=True,
        meta=file_title(f"Frequency of {words}"),
    )
    for number, rows in enumerate(frequency.partition_by("word")):
        word = plain(rows["word"][0])
        figure.add_scatter(
            y=rows["per_million"].to_list(),
            name=word,
            mode="lines+markers",
            cliponaxis=False,
            marker={"color": colour(number), "size": 9, "symbol": SYMBOLS[number % len(SYMBOLS)]},
            hovertext=[
                f"<b>{word}</b> in {plain(period)}<br>"
                f"{rate:,.1f} per million ({counted(uses, 'use')})"
                for period, uses, rate in rows.select("period", "uses", "per_million").rows()
            ],
            hoverinfo="text",
            customdata=[[key, period, None, None] for key, period in rows["word", "period"].rows()],
        )
    return figure
