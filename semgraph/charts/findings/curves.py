"""Each sense's share year by year, with the periods' shares and the date of the finding."""

import plotly.graph_objects as go

from semgraph.charts.findings.band import band
from semgraph.charts.palette import sense_palette
from semgraph.charts.shares import SYMBOLS
from semgraph.charts.style import GREY, add_key, file_title, new_figure, plain, translucent
from semgraph.errors import SemgraphError
from semgraph.words.history import History


def curves_chart(history: History, height: int = 400) -> go.Figure:
    """Return a smooth curve for each sense. Marks show its share of each period."""
    if history.chronicle is None or history.chronicle.curves.is_empty():
        raise SemgraphError("Curves by year need pooled senses of uses, from several dates.")
    chronicle, palette = history.chronicle, sense_palette(history)
    figure = new_figure(
        height + 20 * max(0, len(history.senses) - 6),
        xaxis={"tickformat": ".10~g"},  # a year has no comma
        yaxis={"tickformat": ".0%", "range": [0, 1.02], "title": "Share of uses"},
        showlegend=True,
        legend={"tracegroupgap": 0},
        meta=file_title(f"Senses of “{history.word}”, year by year"),
    )
    for number, sense in enumerate(history.senses):
        if not len(curve := chronicle.curves.filter(sense=sense.id)):
            continue
        colour, name = palette(sense.id), plain(sense.label)
        years, shares, lows, highs = (column.to_list() for column in curve.drop("sense"))
        figure.add_trace(band(years, lows, highs, colour, legendgroup=sense.id))
        figure.add_scatter(
            x=years, y=shares, mode="lines", line={"color": colour, "width": 2.5},
            legendgroup=sense.id, showlegend=False,
            hovertemplate=f"<b>{name}</b><br>about %{{y:.0%}} in %{{x:.0f}}<extra></extra>",
        )  # fmt: skip
        points = [
            (period.period, share.share)
            for period in history.periods
            for share in period.shares
            if share.sense == sense.id and period.period in chronicle.middles
        ]
        figure.add_scatter(
            x=[chronicle.middles[period] for period, _ in points],
            y=[share for _, share in points],
            name=name, legendgroup=sense.id, mode="markers", cliponaxis=False,
            marker={"color": colour, "size": 10, "symbol": SYMBOLS[number % len(SYMBOLS)]},
            hovertext=[f"<b>{name}</b><br>{share:.0%} in {plain(p)}" for p, share in points],
            hoverinfo="text",
            customdata=[[history.key, period, sense.id, None] for period, _ in points],
        )  # fmt: skip
    if date := history.change and history.change.finding and history.change.finding["date"]:
        figure.add_scatter(
            x=[date["year"]] * 2, y=[0, 1], mode="lines", hoverinfo="skip",
            line={"color": GREY, "width": 1.5, "dash": "dot"},
            name=f"halfway in {date['year']} ({date['low']} to {date['high']})",
        )  # fmt: skip
    add_key(figure, "95% interval", "box", translucent(GREY, 0.3))
    return figure
