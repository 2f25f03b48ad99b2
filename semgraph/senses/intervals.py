"""95% intervals for a share of uses, when many uses come from one document."""

import numpy as np

from semgraph.settings import FEWEST_USES

Z = 1.959964


def share_interval(
    inside: np.ndarray, units: np.ndarray | None = None
) -> tuple[float, float, float]:
    """Return the share of uses marked `inside`, and the ends of its Wilson interval.

    Uses with one value in `units` are not independent, so the sample's size is divided by the
    design effect, where that is above 1.

    >>> inside = np.arange(40) < 10
    >>> [round(x, 2) for x in share_interval(inside)]
    [0.25, 0.14, 0.4]
    >>> [round(x, 2) for x in share_interval(inside, np.arange(40) // 10)]
    [0.25, 0.04, 0.74]
    """
    size, share = float(len(inside)), float(inside.mean())
    if units is not None and 0 < share < 1:
        totals = np.bincount(np.unique(units, return_inverse=True)[1], inside - share)
        variance = (totals @ totals) * len(totals) / max(1, len(totals) - 1) / size**2
        size = min(size, share * (1 - share) / max(float(variance), 1e-12))
    centre = (share + Z * Z / (2 * size)) / (1 + Z * Z / size)
    reach = Z * (share * (1 - share) / size + Z * Z / (4 * size**2)) ** 0.5 / (1 + Z * Z / size)
    return share, float(np.clip(centre - reach, 0, share)), float(np.clip(centre + reach, share, 1))


def shares_by_period(
    senses: np.ndarray, periods: np.ndarray, units: np.ndarray | None, shape: tuple[int, int]
) -> np.ndarray:
    """Return the shares, their lows and their highs, each by sense and period. NaN marks a gap."""
    spans = np.full((3, *shape), np.nan)
    for t in np.flatnonzero(np.bincount(periods) >= FEWEST_USES):
        here = periods == t
        for s in range(shape[0]):
            spans[:, s, t] = share_interval(
                senses[here] == s, None if units is None else units[here]
            )
    return spans
