"""The band of 95% intervals around a line."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import plotly.graph_objects as go

from semgraph.charts.style import translucent

Numbers = Sequence[float | None]


def band(
    xs: Sequence[float], lows: Numbers, highs: Numbers, colour: str, **more: Any
) -> go.Scatter:
    """Return one closed outline for each run of points without a gap."""
    x: list[float | None] = []
    y: list[float | None] = []
    for known, group in groupby(zip(xs, lows, highs, strict=True), lambda at: at[1] is not None):
        if known:
            run = list(group)
            if len(run) == 1:
                run = [(run[0][0] + side, *run[0][1:]) for side in (-0.08, 0.08)]
            x += [*(t for t, _, _ in run + run[::-1]), None]
            y += [*(low for _, low, _ in run), *(high for _, _, high in run[::-1]), None]
    return go.Scatter(
        x=x, y=y, mode="none", fill="toself", fillcolor=translucent(colour, 0.16),
        hoverinfo="skip", showlegend=False, **more,
    )  # fmt: skip
