"""The colour of a period, in the cloud and on the map."""

from collections.abc import Collection, Sequence

import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from semgraph.charts.style import add_key

# Blue through purple to orange: ordered for colour-blind readers, and legible on white and black.
EARLY_TO_LATE = ["rgb(30,140,200)", "rgb(135,110,215)", "rgb(200,85,145)", "rgb(215,120,0)"]


def period_colours(periods: Sequence[str]) -> dict[str, str]:
    parts = [number / max(1, len(periods) - 1) for number in range(len(periods))]
    return dict(zip(periods, sample_colorscale(EARLY_TO_LATE, parts), strict=True))


def add_period_keys(figure: go.Figure, periods: Sequence[str], used: Collection[str]) -> None:
    """Say in a figure's files what the colours of its words mean."""
    for period, colour in period_colours(periods).items():
        if period in used:
            add_key(figure, f"nearest in {period}", "box", colour)
