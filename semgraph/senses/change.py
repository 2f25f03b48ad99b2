"""Whether chance could account for a word's change between periods."""

import numpy as np
from scipy.special import gammaincc

from semgraph.settings import FEWEST_USES

PERMUTATIONS = 2000
COUNTED = 20  # with fewer permutations than this as extreme as the data, the tail is fitted
AXES = 16
SMALLEST_P = 1e-12


def change_p(vectors: np.ndarray, periods: np.ndarray, units: np.ndarray, seed: int) -> float:
    """Return the chance of periods this unlike if whole units had been dealt to them at random.

    The test reads the uses' vectors and not their senses, which were found with the dates known.
    Beyond what the permutations can resolve, a gamma tail with their moments gives the value.
    """
    shown = np.bincount(periods)[periods] >= FEWEST_USES
    _, first, unit = np.unique(units[shown], return_index=True, return_inverse=True)
    period = np.unique(periods[shown][first], return_inverse=True)[1]
    if len(first) < 3 or period.max() == 0:
        return 1.0
    points = vectors[shown] - vectors[shown].mean(0)
    # A unit counts as the root of its uses: more than one use, and less than so many strangers.
    weights = np.sqrt(np.bincount(unit))[:, None]
    sums: np.ndarray = np.zeros((len(first), points.shape[1]), np.float32)
    np.add.at(sums, unit, points)
    sums = sums / weights
    sums -= weights * (weights.T @ sums) / (weights.T @ weights)
    wide = len(sums) <= sums.shape[1]
    axes = np.linalg.eigh(sums @ sums.T if wide else sums.T @ sums)[1]
    axes = axes[:, -int(np.clip(len(sums) // 4, 1, AXES)) :]
    places = (axes if wide else sums @ axes).astype(np.float32)
    places -= places.mean(0)
    places /= places.std(0).clip(1e-9)

    rng = np.random.default_rng(seed)
    deals = np.vstack([period, rng.permuted(np.tile(period, (PERMUTATIONS, 1)), axis=1)])
    lengths = (places**2).sum(1)
    statistics = np.zeros(len(deals))
    for t, size in enumerate(np.bincount(period)):
        inside = (deals == t).astype(np.float32)
        # Only products of different units count, so that their sizes alone make no difference.
        statistics += (((inside @ places) ** 2).sum(1) - inside @ lengths) / size
    return _tail(statistics[0], statistics[1:], floor=_rarest_deal(np.bincount(period)))


def _rarest_deal(sizes: np.ndarray) -> float:
    """No test can give less than the chance of one particular way to deal the units."""
    logs = np.concatenate([[0], np.log(np.arange(1, sizes.sum() + 1)).cumsum()])
    return max(SMALLEST_P, float(np.exp(logs[sizes].sum() - logs[-1])))


def _tail(observed: float, null: np.ndarray, floor: float) -> float:
    beyond = int((null >= observed - 1e-4 * (1 + abs(observed))).sum())
    counted = (beyond + 1) / (len(null) + 1)
    if beyond >= COUNTED:
        return counted
    standard = (null - null.mean()) / null.std().clip(1e-9)
    # The skew is raised by two standard errors, which errs towards a heavier tail.
    skew = max(float((standard**3).mean()), 0.0) + 2 * np.sqrt(6 / len(null))
    shape, z = 4 / skew**2, (observed - null.mean()) / null.std().clip(1e-9)
    fitted = float(gammaincc(shape, shape + z * np.sqrt(shape)))
    return max(fitted, floor, beyond / len(null))
