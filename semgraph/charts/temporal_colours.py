"""The colour of a period, in the cloud and on the map."""

from collections.abc import Sequence

from plotly.colors import sample_colorscale

# Blue through purple to orange: ordered for colour-blind readers, and legible on white and black.
EARLY_TO_LATE = ["rgb(30,140,200)", "rgb(135,110,215)", "rgb(200,85,145)", "rgb(215,120,0)"]


def period_colours(periods: Sequence[str]) -> dict[str, str]:
    parts = [number / max(1, len(periods) - 1) for number in range(len(periods))]
    return dict(zip(periods, sample_colorscale(EARLY_TO_LATE, parts), strict=True))
