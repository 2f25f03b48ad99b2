"""Rank the words that the masked model puts in a word's place."""

import numpy as np

from semgraph.settings import SUBSTITUTES

RANK_WEIGHTS = 1 / np.arange(1, SUBSTITUTES + 1)
POINTS = np.sqrt(RANK_WEIGHTS)


def tally(substitutes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return word ids, their votes and their support, with the most voted first.

    Each use is a row of ids, best first, and votes for its first. Support counts every rank at
    1/rank, and breaks ties.

    >>> words, votes, _ = tally(np.array([[7, 3, -1, -1, -1], [3, 8, -1, -1, -1]]))
    >>> words.tolist(), votes.tolist()
    ([3, 7, 8], [1, 1, 0])
    """
    words, which = np.unique(substitutes, return_inverse=True)
    which = which.reshape(substitutes.shape)
    votes = np.bincount(which[:, 0], minlength=len(words))
    support = np.bincount(which.ravel(), np.tile(RANK_WEIGHTS, len(which)), len(words))
    order = np.lexsort((-support, -votes))
    order = order[words[order] >= 0]
    return words[order], votes[order], support[order]


def by_points(substitutes: np.ndarray) -> list[int]:
    """Return word ids, best first, where each use gives a word 1/√rank points.

    That ranks as well from 20 uses as one vote each does from 40 (docs/benchmarks.md).

    >>> by_points(np.array([[7, 3, -1, -1, -1], [8, 3, -1, -1, -1], [-1, -1, -1, -1, -1]]))
    [3, 7, 8]
    """
    offered = substitutes >= 0
    words, which = np.unique(substitutes[offered], return_inverse=True)
    points = np.bincount(which, np.broadcast_to(POINTS, substitutes.shape)[offered])
    return list(words[np.argsort(-points, kind="stable")].tolist())


def telling(
    substitutes: np.ndarray, inside: np.ndarray, count: int, rarity: np.ndarray
) -> list[int]:
    """Return the substitutes that are common in the uses marked `inside`, and rare in the rest.

    The model offers a corpus's commonest words for any gap, so each counts by its `rarity`.
    """
    masked = substitutes[:, 0] >= 0
    substitutes, inside = substitutes[masked], inside[masked]
    words, _, support = tally(substitutes[inside])
    others, _, other_support = tally(substitutes[~inside])
    elsewhere = dict(zip(others.tolist(), other_support.tolist(), strict=True))
    here = support / max(1, inside.sum())
    there = np.array([elsewhere.get(word, 0) for word in words.tolist()]) / max(1, (~inside).sum())
    scores = here * here / (here + there) * rarity[words] ** 2
    return list(words[np.argsort(-scores, kind="stable")[:count]].tolist())
