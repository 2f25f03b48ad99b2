"""Whether chance could account for the change in the shares of a word's senses."""

from collections.abc import Callable

import numpy as np
from scipy.special import gammaincc, gammaln

from semgraph.senses.intervals import USUAL_LIKENESS

PERMUTATIONS = 1000
FIRST_LOOK = 100  # permutations that settle a p-value which is plainly large
COUNTED = 20  # with fewer permutations than this as extreme as the data, the tail is fitted
WAVES = 6  # the first is a steady trend, the second a rise and fall, and so on
MOST_UNITS = 600  # beyond this, neighbours in time move together
SMALLEST_P = 1e-12


def change_p(
    senses: np.ndarray,
    times: np.ndarray,
    units: np.ndarray,
    seed: int,
    strata: np.ndarray | None = None,
) -> float:
    """Return the chance of senses this ordered in time if the units' dates were dealt at random.

    That holds for senses found from these very uses, as long as they were found without the
    dates. With `strata`, units change places only within their own. Beyond what the permutations
    can resolve, a gamma tail with their moments gives the value.
    """
    kinds = np.unique(senses[senses >= 0])
    if not len(kinds) or senses.min() == senses.max():
        return 1.0
    _, first, unit, sizes = np.unique(
        units, return_index=True, return_inverse=True, return_counts=True
    )
    shares = np.array([np.bincount(unit, senses == sense) for sense in kinds]).T / sizes[:, None]
    weights = sizes / (1 + USUAL_LIKENESS * (sizes - 1))
    when = (np.bincount(unit, times) / sizes).round(6)
    layer = np.zeros(len(sizes), int) if strata is None else strata[first]
    layer = np.unique(layer, return_inverse=True)[1]
    if when.min() == when.max():
        return 1.0

    usual = np.array([np.bincount(layer, weights * share) for share in shares.T]).T
    expected = (usual / np.bincount(layer, weights)[:, None])[layer]
    scores = (shares - expected) * np.sqrt(weights[:, None] * weights.sum() / usual.sum(0))
    order = np.lexsort((when, layer))
    scores, when, layer = _fewer(scores[order], when[order], layer[order])
    scores, waves = scores.astype(np.float32), _waves(when)
    squares, own = (scores**2).sum(1), (waves**2).sum(1)

    def statistic(deals: np.ndarray) -> np.ndarray:
        # Only products of different units count, so that their sizes alone make no difference.
        fits = sum(((score[deals] @ waves) ** 2).sum(1) for score in scores.T.copy())
        return np.asarray(fits - squares[deals] @ own)

    unusual = int((shares[:, shares.sum(0).argmax()] < 1).sum())
    return _permuted(statistic, layer, seed, _rarest_deal(len(when), unusual))


def _permuted(
    statistic: Callable[[np.ndarray], np.ndarray], layer: np.ndarray, seed: int, floor: float
) -> float:
    rng, observed = np.random.default_rng(seed), statistic(np.arange(len(layer))[None])[0]
    null = statistic(_deals(layer, FIRST_LOOK, rng))
    if _beyond(observed, null) < COUNTED:
        null = np.append(null, statistic(_deals(layer, PERMUTATIONS - FIRST_LOOK, rng)))
    return _tail(observed, null, floor)


def _fewer(
    scores: np.ndarray, when: np.ndarray, layer: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if len(when) <= MOST_UNITS:
        return scores, when, layer
    block = np.arange(len(when)) * MOST_UNITS // len(when) + layer
    starts, sizes = np.unique(block, return_index=True, return_counts=True)[1:]
    sums = np.add.reduceat(scores, starts) / np.sqrt(sizes)[:, None]
    return sums, when[starts + sizes // 2], layer[starts]


def _waves(when: np.ndarray) -> np.ndarray:
    """Cosines over the units' order in time, the slow ones strongest. One date has one value."""
    _, date, tied = np.unique(when, return_inverse=True, return_counts=True)
    turns = np.arange(1, WAVES + 1)
    waves = np.cos(np.pi * np.outer(np.arange(len(when)) + 0.5, turns) / len(when))
    means = np.add.reduceat(waves, tied.cumsum() - tied) / tied[:, None]
    return np.asarray(means[date] / np.sqrt(turns * len(when)), np.float32)


def _deals(layer: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    if layer.any():
        return np.argsort(layer + rng.random((count, len(layer))), axis=1)
    return rng.permuted(np.tile(np.arange(len(layer)), (count, 1)), axis=1)


def _rarest_deal(units: int, unusual: int) -> float:
    """No test can give less than the chance of one particular place for the unusual units."""
    few = min(unusual, units // 2)
    ways = gammaln(units + 1) - gammaln(few + 1) - gammaln(units - few + 1)
    return max(SMALLEST_P, float(np.exp(-ways)))


def _beyond(observed: float, null: np.ndarray) -> int:
    return int((null >= observed - 1e-4 * (1 + abs(observed))).sum())


def _tail(observed: float, null: np.ndarray, floor: float) -> float:
    beyond = _beyond(observed, null)
    if beyond >= COUNTED:
        return (beyond + 1) / (len(null) + 1)
    standard = (null - null.mean()) / null.std().clip(1e-9)
    # The skew is raised by two standard errors, which errs towards a heavier tail.
    skew = max(float((standard**3).mean()), 0.0) + 2 * np.sqrt(6 / len(null))
    shape, z = 4 / skew**2, (observed - null.mean()) / null.std().clip(1e-9)
    fitted = float(gammaincc(shape, shape + z * np.sqrt(shape)))
    return max(fitted, floor, beyond / len(null))
