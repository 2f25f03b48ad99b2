"""95% intervals for a share of uses, when many uses come from one document."""

import numpy as np

from semgraph.settings import FEWEST_USES

Z = 1.959964
# Two uses of one document tend to share a sense. These are intraclass correlations.
USUAL_LIKENESS = 0.3  # where it only weighs one document against another
FEARED_LIKENESS = 0.65  # what an interval assumes until the uses show otherwise
DOUBT = 4  # documents that an assumed likeness counts as, against those at hand


def wilson(share: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Return the shares, lows and highs, from so many independent uses."""
    spread = Z * Z / size
    centre = (share + spread / 2) / (1 + spread)
    reach = np.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return np.array([share, np.clip(centre - reach, 0, share), np.clip(centre + reach, share, 1)])


def worth(spans: np.ndarray) -> np.ndarray:
    """Return how many independent uses each interval is worth: the inverse of `wilson`.

    >>> float(worth(wilson(np.array(0.25), np.array(40))).round(3))
    40.0
    """
    share, low, high = map(np.asarray, spans)
    end = np.where(share < 0.5, high, low).clip(0.001, 0.999)
    return np.asarray(Z * Z * end * (1 - end) / ((end - share) ** 2).clip(1e-12))


def use_weights(units: np.ndarray) -> np.ndarray:
    """Return what each use is worth, as a part of a use that is alone in its unit."""
    _, unit, sizes = np.unique(units, return_inverse=True, return_counts=True)
    return np.asarray(1 / (1 + USUAL_LIKENESS * (sizes[unit] - 1)))


def shares_by_period(
    senses: np.ndarray, periods: np.ndarray, units: np.ndarray | None, shape: tuple[int, int]
) -> np.ndarray:
    """Return the shares, their lows and their highs, each by sense and period. NaN marks a gap.

    Uses with one value in `units` are not independent, which widens the interval.

    >>> senses, periods = (np.arange(40) >= 10).astype(int), np.zeros(40, int)
    >>> shares_by_period(senses, periods, None, (1, 1)).ravel().round(2).tolist()
    [0.25, 0.14, 0.4]
    >>> shares_by_period(senses, periods, np.arange(40) // 10, (1, 1)).ravel().round(2).tolist()
    [0.25, 0.05, 0.7]
    """
    spans = np.full((3, *shape), np.nan)
    shown = np.bincount(periods)[periods] >= FEWEST_USES
    if shown.any():
        inside = senses[shown] == np.arange(shape[0])[:, None]
        found = _spans(inside, periods[shown], None if units is None else units[shown])
        spans[:, :, np.unique(periods[shown])] = found
    return spans


def _spans(inside: np.ndarray, periods: np.ndarray, units: np.ndarray | None) -> np.ndarray:
    """Wilson's interval, with each period's uses divided by the design effect of its units."""
    units = np.arange(len(periods)) if units is None else units
    order = np.lexsort((units, periods))
    periods, units = periods[order].astype(np.int64), units[order].astype(np.int64)
    cells = np.flatnonzero(np.diff(periods, prepend=-1) | np.diff(units, prepend=-1))
    starts = np.flatnonzero(np.diff(periods[cells], prepend=-1))
    hits = np.add.reduceat(inside[:, order].astype(float), cells, axis=1)
    sizes = np.diff(cells, append=len(order)).astype(float)

    def total(values: np.ndarray) -> np.ndarray:
        return np.asarray(np.add.reduceat(values, starts, axis=-1))

    uses, count, found = total(sizes), total(np.ones(len(sizes))), total(hits)
    share, crowd = found / uses, total(sizes**2) / uses
    within = total(hits * (sizes - hits) / sizes)
    between = (found * (1 - share) - within) / (count - 1).clip(1)
    within = within / (uses - count).clip(1)
    typical = (uses - crowd) / (count - 1).clip(1)
    likeness = ((between - within) / (between + (typical - 1) * within).clip(1e-9)).clip(0, 1)
    # Few documents say little of their likeness, and a sense that is absent says nothing. So a
    # period leans on the sense's other periods, and those on the cautious assumption.
    known = np.minimum(np.minimum(count - 1, uses - count), np.minimum(found, uses - found) / 2)
    usual = ((known * likeness).sum(1) + DOUBT * FEARED_LIKENESS) / (known.sum(1) + DOUBT)
    likeness = (known * likeness + DOUBT * usual[:, None]) / (known + DOUBT)
    # An estimate from few units errs on the low side more often than not.
    likeness = (np.maximum(likeness, usual[:, None]) * (1 + 1 / count)).clip(max=1)
    return wilson(share, uses / (1 + (crowd - 1) * likeness))
