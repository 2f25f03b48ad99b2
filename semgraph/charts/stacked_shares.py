"""Each period's shares as one bar, which stays readable with dozens of senses."""

import plotly.graph_objects as go

from semgraph.charts.palette import sense_palette
from semgraph.charts.style import new_figure, plain
from semgraph.charts.timeline import gaps, period_axis, sense_name, senses_title
from semgraph.graphs.alignment import RESIDUAL
from semgraph.words.history import History


def stacked_shares_chart(history: History, height: int = 400) -> go.Figure:
    """Return a bar for each period, divided among its senses and the residual."""
    bars, palette = [], sense_palette(history)
    for sense in history.senses:
        parts = [
            (t, share.share, f"{share.share:.0%} in {plain(period.period)}")
            for t, period in enumerate(history.periods)
            for share in period.shares
            if share.sense == sense.id and share.share
        ]
        bars.append(
            go.Bar(
                x=[t for t, _, _ in parts],
                y=[share for _, share, _ in parts],
                width=0.8,
                name="residual" if sense.id == RESIDUAL else plain(sense.label),
                marker={"color": palette(sense.id), "line": {"color": "white", "width": 0.5}},
                hovertext=[f"<b>{plain(sense_name(sense))}</b><br>{text}" for _, _, text in parts],
                hoverinfo="text",
                customdata=[
                    [history.key, history.periods[t].period, sense.id, None] for t, _, _ in parts
                ],
            )
        )
    # The bars have the same height whatever the legend's length, so that charts can be compared.
    figure = new_figure(
        height,
        barmode="stack",
        font={"size": 12},
        xaxis=period_axis([period.period for period in history.periods])
        | {"tickfont": {"size": 11}},
        yaxis={"tickformat": ".0%", "range": [0, 1], "domain": [0.45, 1]},
        showlegend=True,
        meta=senses_title(history),
        legend={
            "orientation": "v",
            "y": 0.3,
            "yanchor": "top",
            "maxheight": 0.3,
            "traceorder": "normal",
            "font": {"size": 12},
        },
        **gaps(history.periods),
    )
    figure.update_shapes(y0=0.45).update_annotations(y=0.72)
    return figure.add_traces(bars)
