"""Each sense's share over time, as lines with their 95% intervals."""

from itertools import groupby

import plotly.graph_objects as go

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
            bands.append(_band(shares, colour).update(legendgroup=sense.id))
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
    if any(band.x for band in bands):
        add_key(figure, "95% interval", "box", translucent(GREY, 0.3))
    return figure


def _band(shares: list[Share | None], colour: str) -> go.Scatter:
    """One closed outline for each run of periods without a gap."""
    xs: list[float | None] = []
    ys: list[float | None] = []
    spans = [(float(t), s.low, s.high) if s else (t, None, None) for t, s in enumerate(shares)]
    for known, group in groupby(spans, lambda span: span[1] is not None):
        if known:
            run = list(group)
            if len(run) == 1:
                run = [(run[0][0] + side, *run[0][1:]) for side in (-0.08, 0.08)]
            xs += [*(t for t, _, _ in run + run[::-1]), None]
            ys += [*(low for _, low, _ in run), *(high for _, _, high in run[::-1]), None]
    return go.Scatter(
        x=xs, y=ys, mode="none", fill="toself", fillcolor=translucent(colour, 0.16),
        hoverinfo="skip", showlegend=False,
    )  # fmt: skip


def _hover(name: str, period: Period, share: Share) -> str:
    text = f"<b>{name}</b><br>{share.share:.0%} in {plain(period.period)}"
    if share.low is None:
        return text
    return f"{text} (95% interval {share.low:.0%} to {share.high:.0%})<br>{sample_note(period)}"
