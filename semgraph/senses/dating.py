"""A share by year: its smooth curve, the year of a rise or fall, and when it passed a half."""

from dataclasses import dataclass
from math import ceil, floor

import numpy as np

from semgraph.senses.intervals import use_weights, wilson
from semgraph.settings import FEWEST_USES

POINTS = 120  # at which a curve is drawn, and at most as many years are tried for a move
# How long a move takes, as a part of the time that there is for it, and how likely that is.
PACES = {0.0: 0.4, 0.1: 0.15, 0.25: 0.15, 0.5: 0.15, 1.0: 0.15}
WIDTHS = (0.015, 0.025, 0.04, 0.06)  # of the smoothing, as parts of the whole span
STEADY = 9  # uses within one such width, on average; fewer make a curve follow each text
FEWEST_DATES = 4  # for a curve to say more than the periods do
VAGUE = 0.5  # of the word's whole span; an interval wider than this dates nothing


@dataclass(frozen=True)
class Dated:
    """A year, with its 95% interval."""

    year: int
    low: int
    high: int

    @property
    def interval(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low} to {self.high}"


def date_move(
    inside: np.ndarray, years: np.ndarray, units: np.ndarray, rises: bool, span: float
) -> Dated | None:
    """Return the first year in which a share was past halfway, or None if the uses cannot say.

    The share goes from one level to another, at once or along a straight line. Every year and
    pace is tried, and weighed by how well it fits. `span` is the years that the word's uses cover.

    >>> years = np.repeat(np.arange(1950, 2000), 20)
    >>> date_move(years >= 1972, years, np.arange(1000), True, 50)
    Dated(year=1972, low=1972, high=1972)
    """
    dates, at = np.unique(np.floor(years), return_inverse=True)
    if len(dates) < 2:
        return None
    weights = use_weights(units)
    sizes = np.bincount(at, weights).astype(np.float32)
    hits = np.bincount(at, weights * (inside == rises)).astype(np.float32)
    since, length = (dates - dates[0]).astype(np.float32), dates[-1] - dates[0]
    step = ceil(length / POINTS)
    edges = np.append(np.arange(0, length, step), length)
    middles = (edges[:-1] + np.diff(edges) // 2 + 0.5).astype(np.float32)
    takes = np.outer(list(PACES), 2 * np.minimum(middles, length - middles)).astype(np.float32)
    done = (0.5 + (since - middles[:, None]) / takes.clip(0.01)[..., None]).clip(0, 1)
    fits = _fit(done, hits, sizes)
    chances = np.array(list(PACES.values())) @ np.exp(fits - fits.max()) * np.diff(edges)
    reached = np.append(0, chances.cumsum()) / chances.sum()
    low, year, high = (ceil(x) for x in dates[0] + np.interp([0.025, 0.5, 0.975], reached, edges))
    return None if high - low > VAGUE * span else Dated(year, low, high)


def _fit(done: np.ndarray, hits: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The log-likelihood of a rise that is so far `done` at each date, with the best levels."""
    parts, misses = (1 - done, done), (sizes - hits).clip(0)
    levels = [((part @ hits + 0.25) / (part @ sizes + 0.5))[..., None] for part in parts]
    for _ in range(3):  # expectation-maximisation, as if each use came from one of the levels
        share = levels[0] + (levels[1] - levels[0]) * done
        surprises = hits / share, misses / (1 - share)
        for n, part in enumerate(parts):
            yes, no = (np.einsum("...t,...t->...", part, s)[..., None] for s in surprises)
            yes, no = yes * levels[n] + 0.25, no * (1 - levels[n]) + 0.25
            levels[n] = yes / (yes + no)
    levels[1] = np.maximum(*levels)
    share = (levels[0] + (levels[1] - levels[0]) * done).clip(1e-6, 1 - 1e-6)
    return np.asarray(np.log(share) @ hits + np.log1p(-share) @ misses, float)


def curves(
    inside: np.ndarray, years: np.ndarray, units: np.ndarray, stands_for: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return years, and the moving average of each row of `inside` with its lows and highs.

    The average is as wide as best predicts each date's uses from those of the other dates. It is
    NaN where there are too few uses nearby. A use `stands_for` so many uses of the corpus.
    """
    span = years.max() - years.min()
    count = int(span) + 1 if POINTS / 6 <= span <= 2 * POINTS else POINTS
    grid = np.linspace(years.min(), years.max(), count)
    at = np.rint((years - grid[0]) / span * (count - 1)).astype(int)
    stands_for, worth = np.ones(len(at)) if stands_for is None else stands_for, use_weights(units)
    sizes = np.bincount(at, stands_for, count)
    hits = np.array([np.bincount(at, stands_for * row, count) for row in inside])
    noise = np.bincount(at, stands_for**2 / worth, count)
    apart = (grid[:, None] - grid) / span
    widths = [width for width in WIDTHS if width * len(years) >= STEADY] or WIDTHS[-1:]
    kernels = {w: np.exp(-((apart / w) ** 2) / 2) * (abs(apart) < 3 * w) for w in widths}

    def error(width: float) -> float:
        others, doubt = kernels[width] - np.eye(count), stands_for.mean()
        usual = doubt * hits.sum(1)[:, None] / sizes.sum()
        guess = (hits @ others + usual) / (sizes @ others + doubt)
        return float(((hits - guess * sizes) ** 2 / noise.clip(1e-9)).sum())

    kernel = kernels[width := min(widths, key=error)]
    enough = np.bincount(at, minlength=count) @ kernel >= FEWEST_USES / 2
    kernel = kernel / (sizes @ kernel).clip(1e-9)
    # Where the uses lie to one side, a plain average lags behind a trend. So a line is fitted.
    centre = sizes @ (kernel * apart)
    spread = sizes @ (kernel * (apart - centre) ** 2) + (width / 3) ** 2
    kernel = kernel * (1 - centre * (apart - centre) / spread)
    spans = wilson((hits @ kernel).clip(0, 1), 1 / (noise @ kernel**2).clip(1e-12))
    return grid, np.where(enough, spans, np.nan)


def overtaking(grid: np.ndarray, spans: np.ndarray) -> tuple[bool, Dated] | None:
    """Return whether a curve last passed a half upwards, and when. It must be sure on both sides.

    >>> share = np.linspace(0, 1, 101)
    >>> overtaking(np.arange(1900, 2001), np.array([share, share - 0.105, share + 0.105]))
    (True, Dated(year=1951, low=1940, high=1961))
    """
    share, low, high = spans
    side = (low > 0.5).astype(int) - (high < 0.5)
    sure = np.flatnonzero(side)
    if not len(turns := np.flatnonzero(np.diff(side[sure]))):
        return None
    last, first = sure[turns[-1] : turns[-1] + 2]
    upwards = bool(side[first] > 0)
    past = share[last : first + 1] > 0.5 if upwards else share[last : first + 1] < 0.5
    year = floor(grid[first + 1 - past.sum()])
    return upwards, Dated(year, floor(grid[last + 1]), floor(grid[first]))
