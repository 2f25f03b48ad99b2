"""Nearest word vectors that a small period can be trusted with.

A vector learnt from a few dozen uses is mostly chance, and so are its nearest neighbours. Periods
are trained apart, so their chance differs while what they learn of the language agrees. A cosine
that rests on few uses therefore borrows from the same two words' cosines in the periods around.
"""

import numpy as np

from semgraph.store.contents import Contents
from semgraph.store.vectors import highest

RELIABLE = 50  # uses, at which a period's own cosine counts half
AROUND = 5  # the nearest other periods, which are borrowed from
DOUBT = 0.15  # the weight of a cosine of 0, which holds back pairs that no period knows well


class SteadyVectors:
    """One period's word vectors, with the help of the others'."""

    def __init__(self, contents: Contents, period: int) -> None:
        self._own, counts = contents.vectors(period), contents.texts.distinct
        order = sorted(range(len(contents.periods)), key=lambda t: abs(t - period))
        self._periods = []
        for t in order[: AROUND + 1]:
            rows = (vectors := contents.vectors(t)).rows(self._own.words)
            uses = np.where(rows >= 0, counts[self._own.words, t], 0).astype(np.float32)
            nearness = 0.5 ** abs(t - period) ** 0.5
            self._periods.append((vectors.vectors, rows, uses / (uses + RELIABLE), nearness))

    def nearest(self, word: int, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows of a word's nearest neighbours, nearest first, and their cosines."""
        (row,) = self._own.rows(np.array([word]))
        if row < 0:
            return np.empty(0, np.int64), np.empty(0, np.float32)
        own = np.minimum(self._periods[0][2], self._periods[0][2][row])
        total, weights = np.zeros_like(own), DOUBT * (1 - own)
        for number, (vectors, rows, reliable, nearness) in enumerate(self._periods):
            if rows[row] >= 0:
                weight = np.minimum(reliable, reliable[row]) * nearness * (1 - own if number else 1)
                total += weight * (vectors @ vectors[rows[row]])[rows]
                weights += weight
        return highest(total / weights, row, count)
