"""Rank a vocabulary by change. docs/findings.md gives the reasons and the measurements."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from scipy.special import betaln

BAND = 200  # words of like frequency that a word is compared with

MOST_USES = 400  # evenly spread, that are searched for a group
LAST_JOINS = 12  # of the uses' tree, whose two sides are the groups that are tried
SMALLEST_GROUP, SMALLEST_SHARE = 3, 0.05
HALF_TRUSTED = 40  # uses, at which a distance between two groups of them counts half
UNLIKE = 3  # the power of that distance, which lets a meaning outrank a surer topic

STEPS = 12  # of the word's time, each with as many units
ANGLES = np.linspace(0, np.pi / 2, 21)
SHARES = 0.004 + 0.992 * np.sin(ANGLES) ** 2  # even an absent group is given a stray use or two
LIKENESS = np.array([0.02, 0.08, 0.2, 0.45])  # of two uses in one unit; each is tried
USUAL_MOVE = 0.4  # of the way from no use to all, on the scale of ANGLES
FROM_NOTHING = 20  # how much more a course is looked for if it starts or ends with no use
# A share's way from one level to another, as times and parts of the way, each with its weight.
WAYS = (
    *((3, (start, start + length), (0, 1)) for length in (1, 0.75, 0.5)
      for start in np.arange(0, 1.01 - length, 0.25)),
    *((1, (middle - 0.05, middle + 0.05), (0, 1)) for middle in (0.25, 0.5, 0.75)),
    *((1, (peak - 0.3, peak, peak + 0.3), (0, 1, 0)) for peak in (0.35, 0.65)),
)  # fmt: skip


@dataclass(frozen=True)
class Lead:
    """What speaks for a change in a word, whether or not its senses show one.

    `odds` is a Bayes factor: how much likelier the uses are if some group of them came or went
    than if none did. `promise` also grows with the distance between that group and the others.
    """

    odds: float = 1.0
    promise: float = 0.0


def lead(vectors: np.ndarray, times: np.ndarray, units: np.ndarray) -> Lead:
    """Try each large branch of the uses' tree as a sense that came or went.

    A small new sense is often sorted together with a few old uses, or not set apart at all, and
    that hides its rise. The branches are found without the dates, so chance earns odds of 1.
    """
    trust = len(vectors) / (len(vectors) + HALF_TRUSTED)
    kept = np.linspace(0, len(vectors) - 1, min(len(vectors), MOST_USES)).astype(int)
    cosines, times, units = vectors[kept] @ vectors[kept].T, times[kept], units[kept]
    if times.min() == times.max() or not len(groups := _branches(cosines)):
        return Lead()
    weights = (trust * _distances(cosines, groups).clip(0.01, 1)) ** UNLIKE
    weighed = weights * odds_of_change(groups, times, units)
    return Lead(float(weighed.sum() / weights.sum()), float(weighed.mean()))


def _branches(cosines: np.ndarray) -> np.ndarray:
    """Mark the uses of each group, taking the smaller part where a branch has most of them."""
    count = len(cosines)
    joins = linkage(squareform((1 - cosines).clip(0), checks=False), "average")[:, :2].astype(int)
    nodes = list(np.eye(count, dtype=bool))
    for one, other in joins:
        nodes.append(nodes[one] | nodes[other])
    groups = np.array([nodes[node] for node in joins[-LAST_JOINS:].ravel()])
    groups ^= groups.mean(1, keepdims=True) > 0.5
    return np.asarray(groups[groups.sum(1) >= max(SMALLEST_GROUP, SMALLEST_SHARE * count)])


def _distances(cosines: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The cosine distance of each group's centre from that of the other uses, without bias."""
    sides = np.stack([groups, ~groups]).astype(np.float32)
    sizes, sums = sides.sum(2), sides @ cosines
    within = ((sums * sides).sum(2) - sizes) / (sizes * (sizes - 1))
    between = (sums[0] * sides[1]).sum(1) / sizes.prod(0)
    return np.asarray(1 - between / np.sqrt(within.clip(0.02).prod(0)))


def odds_of_change(groups: np.ndarray, times: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Return, for each row that marks some uses, the Bayes factor of a moving share over a steady.

    A unit's count is beta-binomial, so that many uses in one document say little more than one.

    >>> times = np.arange(80)
    >>> late, even = (times >= 40) & (times % 3 == 0), times % 6 == 0
    >>> odds = odds_of_change(np.array([late, even]), times, times // 2)
    >>> bool(odds[0] > 100), bool(odds[1] < 0.2)
    (True, True)
    """
    _, unit, sizes = np.unique(units, return_inverse=True, return_counts=True)
    hits = np.array([np.bincount(unit, group) for group in groups])
    # Units of one date share a step.
    when = (np.bincount(unit, times) / sizes).round(6)
    ends = [np.searchsorted(np.sort(when), when, side) for side in ("left", "right")]
    step = (ends[0] + ends[1]) * STEPS // (2 * len(when))

    counts, place = np.unique(hits + 1j * (sizes - hits), return_inverse=True)
    yes, no = (np.outer(1 / LIKENESS - 1, share).ravel() for share in (SHARES, 1 - SHARES))
    fits = betaln(yes + counts.real[:, None], no + counts.imag[:, None]) - betaln(yes, no)
    fits = (step == np.arange(STEPS)[:, None]) @ fits[place.reshape(hits.shape)]
    fits = fits.reshape(len(groups), STEPS, len(LIKENESS), -1).transpose(0, 2, 1, 3)
    fits = (fits - fits.max(3, keepdims=True)).astype(np.float32)

    courses, prior = _courses()
    moving = (fits.reshape(-1, len(courses)) @ courses).reshape(*fits.shape[:2], -1)
    gain = _log_mean(moving, prior) - _log_mean(fits.sum(2), np.full(len(SHARES), 1 / len(SHARES)))
    return np.asarray(np.exp(gain.clip(max=100).astype(float)))


def _log_mean(logs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    top = logs.max((1, 2))
    # The floor keeps float32 clear of its slow, denormal numbers.
    return np.asarray(
        top + np.log((np.exp((logs - top[:, None, None]).clip(-60)) @ weights).mean(1))
    )


@cache
def _courses() -> tuple[np.ndarray, np.ndarray]:
    """A column for each course, which marks its level at each step, and the courses' weights."""
    levels, middles = np.arange(0, len(SHARES), 2), (np.arange(STEPS) + 0.5) / STEPS
    columns, weights = [], []
    for first, last in ((a, b) for a in levels for b in levels if a != b):
        size = np.exp(-0.5 * ((last - first) / levels[-1] / USUAL_MOVE) ** 2)
        extreme = bool({first, last} & {0, levels[-1]})
        for weight, times, parts in WAYS:
            shares = SHARES[first] + (SHARES[last] - SHARES[first]) * np.interp(
                middles, times, parts
            )
            nearest = abs(np.arcsin(np.sqrt([shares])).T - np.arcsin(np.sqrt(SHARES))).argmin(1)
            columns.append(np.eye(len(SHARES), dtype=np.float32)[nearest].ravel())
            weights.append(weight * size * (FROM_NOTHING if extreme else 1))
    return np.array(columns).T, np.array(weights, np.float32) / sum(weights)


def strength(moved: np.ndarray, apart: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return what sure changes are ranked by: how far a sense surely `moved`, and how unlike it is.

    `apart` is its distance from the sense that it displaced, so that a move between two topics
    counts for less than one between two meanings. Where that is NaN, the word's score stands in.

    >>> strength(np.array([0.5, 0.5]), np.array([0.8, np.nan]), np.array([1, 0.25])).tolist()
    [0.4, 0.25]
    """
    return np.asarray(moved * np.where(np.isnan(apart), np.sqrt(np.nan_to_num(scores)), apart))


def among_like_frequency(scores: np.ndarray, frequencies: np.ndarray) -> np.ndarray:
    """Return each score less the median score of the words nearest to it in frequency.

    With fewer words than one band, all are compared with the same median.

    >>> among_like_frequency(np.array([0.1, 0.2, 0.6]), np.array([5, 50, 500])).round(1).tolist()
    [-0.1, 0.0, 0.4]
    """
    if not len(scores):
        return scores
    order = np.argsort(frequencies, kind="stable")
    width = min(BAND, len(scores))
    medians = np.median(np.lib.stride_tricks.sliding_window_view(scores[order], width), axis=1)
    usual = np.empty(len(scores))
    usual[order] = medians[(np.arange(len(scores)) - width // 2).clip(0, len(medians) - 1)]
    return np.asarray(scores - usual)
