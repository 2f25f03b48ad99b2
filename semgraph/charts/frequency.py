"""The relative frequency of several words or senses."""

from itertools import cycle

import plotly.graph_objects as go
import polars as pl

from semgraph.charts.findings.band import band
from semgraph.charts.palette import sense_palette
from semgraph.charts.shares import SYMBOLS
from semgraph.charts.style import PALETTE, file_title, new_figure, plain
from semgraph.charts.timeline import counted, period_axis
from semgraph.words.history import History


def frequency_chart(
    frequency: pl.DataFrame, height: int = 400, history: History | None = None
) -> go.Figure:
    """Return a line for each word of `Study.frequency`, or each word and sense of `Study.trends`.

    The senses of a `history` keep their colours.
    """
    if "name" not in frequency:
        frequency = frequency.with_columns(name="word", sense=None, low=None, high=None)
    words = ", ".join(f"“{word}”" for word in frequency["word"].unique(maintain_order=True))
    figure = new_figure(
        height,
        xaxis=period_axis(frequency["period"].unique(maintain_order=True).to_list()),
        yaxis={"rangemode": "tozero", "title": "Uses per million words"},
        showlegend=True,
        meta=file_title(f"Frequency of {words}"),
    )
    lines, own = frequency.partition_by("word", "sense"), dict[tuple[str, str], str]()
    if history and any(frequency.filter(word=history.key)["sense"]):
        own = {(history.key, s.id): sense_palette(history)(s.id) for s in history.senses}
    free = cycle([colour for colour in PALETTE if colour not in own.values()] or PALETTE)
    for number, rows in enumerate(lines):
        name, word, sense = plain(rows["name"][0]), rows["word"][0], rows["sense"][0]
        colour, about = own.get((word, sense)) or next(free), "about " * bool(sense)
        if sense:
            lows, highs = (rows[end].to_list() for end in ("low", "high"))
            figure.add_trace(band(range(len(rows)), lows, highs, colour))
        clicked = sense if (word, sense) in own else None
        figure.add_scatter(
            y=rows["per_million"].to_list(),
            name=name,
            mode="lines+markers",
            cliponaxis=False,
            line={"color": colour},
            marker={"color": colour, "size": 9, "symbol": SYMBOLS[number % len(SYMBOLS)]},
            hovertext=[
                None
                if rate is None
                else f"<b>{name}</b> in {plain(period)}<br>"
                f"{rate:,.1f} per million ({about}{counted(uses, 'use')})"
                for period, uses, rate in rows.select("period", "uses", "per_million").rows()
            ],
            hoverinfo="text",
            customdata=[[word, period, clicked, None] for period in rows["period"]],
        )
    return figure
