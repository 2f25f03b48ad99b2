"""Each sense's share over time, as lines with their 95% intervals."""

import plotly.graph_objects as go

from semgraph.charts.findings.band import band
from semgraph.charts.palette import sense_palette
from semgraph.charts.style import GREY, add_key, new_figure, plain, translucent
from semgraph.charts.timeline import gaps, period_axis, sample_note, sense_name, senses_title
from semgraph.graphs.alignment import RESIDUAL
from semgraph.words.history import History, Period, Share

# Senses differ in shape as well as colour, for print in black and white.
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "star", "cross")


def shares_chart(history: History, height: int = 380) -> go.Figure:
    """Return a line for each sense and for the residual. A period with too few uses is a gap."""
    periods, palette = history.periods, sense_palette(history)
    bands, lines = [], []
    for number, sense in enumerate(history.senses):
        shares = [next((s for s in p.shares if s.sense == sense.id), None) for p in periods]
        colour, name, residual = (
            palette(sense.id),
            plain(sense_name(sense)),
            sense.id == RESIDUAL,
        )
        if not residual:
            lows = [share.low if share else None for share in shares]
            highs = [share.high if share else None for share in shares]
            bands.append(band(range(len(periods)), lows, highs, colour, legendgroup=sense.id))
        lines.append(
            go.Scatter(
                x=list(range(len(periods))),
                y=[share and share.share for share in shares],
                name=name,
                legendgroup=sense.id,
                mode="lines+markers",
                cliponaxis=False,
                line={"color": colour, "width": 2.5, "dash": "dot" if residual else "solid"},
                marker={
                    "size": 9,
                    "symbol": "x" if residual else SYMBOLS[number % len(SYMBOLS)],
                    "line": {"color": GREY, "width": int(residual)},
                },
                hovertext=[s and _hover(name, p, s) for p, s in zip(periods, shares, strict=True)],
                hoverinfo="text",
                customdata=[[history.key, p.period, sense.id, None] for p in periods],
            )
        )
    highest = max((s.high or s.share for p in periods for s in p.shares), default=1.0)
    unit = "uses" if history.method == "usage" else "neighbours"
    figure = new_figure(
        height + 20 * max(0, len(history.senses) - 8),  # a long legend must not flatten the lines
        xaxis=period_axis([period.period for period in periods]),
        yaxis={
            "tickformat": ".0%",
            "range": [0, min(1.02, highest + 0.08)],
            "title": f"Share of {unit}",
        },
        showlegend=True,
        meta=senses_title(history),
        legend={"tracegroupgap": 0},
        **gaps(periods),
    )
    figure.add_traces(bands + lines)
    if any(outline.x for outline in bands):
        add_key(figure, "95% interval", "box", translucent(GREY, 0.3))
    return figure


def _hover(name: str, period: Period, share: Share) -> str:
    text = f"<b>{name}</b><br>{share.share:.0%} in {plain(period.period)}"
    if share.low is None:
        return text
    return f"{text} (95% interval {share.low:.0%} to {share.high:.0%})<br>{sample_note(period)}"
