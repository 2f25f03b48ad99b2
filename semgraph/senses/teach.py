"""Learn a word's senses from a few examples, and choose which use to ask about next.

The sorter is a Gaussian process on the uses' vectors. It starts from what is already known, the
senses that the machine drew or their definitions, and learns where the examples depart from that.
docs/teaching.md gives the measurements.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from semgraph.senses.vectors import unit

NOISE = 0.1  # of an answer, against a prior variance of 1
DRAWN, DEFINED = 0.7, 0.4  # what a drawn sense and a definition count for, against an example
FADING = 30  # examples after which those count half
DEFINITION_SHARPNESS = 12
# So much of what all uses have in common is not learnt from examples that correct a drawing.
# Otherwise five examples of a new sense would claim the whole word.
LOCAL = 0.8
CURIOSITY = 1.0  # the weight of a use's being unlike any example, against its lying between senses
BALANCE = 0.15  # how far a sense with few examples is helped against one with many
SHARPNESS = 5.0  # turns scores into probabilities
OTHER = 0.3  # the odds of a sense that has no example yet
LANDMARKS = 300
AT_ONCE = 5000


class Material:
    """A pool of a word's uses, and what is known of its senses before any example.

    `drawn` has the sense that each use was drawn into, or -1. `anchors` has the vector of each
    sense that has a definition and no drawn uses.
    """

    def __init__(
        self,
        vectors: np.ndarray,
        drawn: np.ndarray | None = None,
        anchors: Mapping[int, np.ndarray] | None = None,
    ) -> None:
        self.vectors, self._centre = vectors, vectors.mean(0)
        self.points = self.place(vectors)
        self._spread = max(1e-3, 1 - float((self.points.mean(0) ** 2).sum()))
        drawn = np.full(len(vectors), -1) if drawn is None else drawn
        self._drawn, own = self.points[drawn >= 0], drawn[drawn >= 0]
        self._anchors = {s: vector for s, vector in (anchors or {}).items() if s not in own}
        self.known = sorted({*own.tolist(), *self._anchors})
        alike = self._alike(self._drawn, self._drawn) + NOISE / 10 * np.eye(len(own))
        self._weights = np.linalg.solve(alike, own[:, None] == self.known)
        self._landmarks = self.points[:: -(-len(vectors) // LANDMARKS)]
        self._usual = LOCAL * bool(len(own)) / self._alike(self._landmarks, self._landmarks).mean()
        self.common, self.prior = self.common_of(self.points), self.prior_of(vectors)

    def place(self, vectors: np.ndarray) -> np.ndarray:
        """What all uses of a word share says nothing of its senses."""
        return unit(vectors - self._centre)

    def _alike(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        return np.asarray(np.exp((one @ other.T - 1) / self._spread))

    def common_of(self, points: np.ndarray) -> np.ndarray:
        return np.asarray(self._alike(points, self._landmarks).mean(1) * self._usual**0.5)

    def kernel(self, points: np.ndarray, common: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Return the covariance of some points with rows of the pool."""
        own = self._alike(points, self.points[rows]) - np.outer(common, self.common[rows])
        return np.asarray(own / self.variance.mean())

    @cached_property
    def variance(self) -> np.ndarray:
        return np.asarray(1 - self.common**2)

    def prior_of(self, vectors: np.ndarray) -> np.ndarray:
        """Return each use's score for each of the `known` senses."""
        prior = DRAWN * self._alike(self.place(vectors), self._drawn) @ self._weights
        if self._anchors:
            fits = np.exp(DEFINITION_SHARPNESS * vectors @ np.array([*self._anchors.values()]).T)
            columns = np.searchsorted(self.known, list(self._anchors))
            # Beside drawn senses, one definition alone must not take every use.
            rest = np.exp(DEFINITION_SHARPNESS * (vectors @ unit(self._centre))) * bool(
                len(self._drawn)
            )
            prior[:, columns] = DEFINED * fits / (fits.sum(1) + rest)[:, None]
        return np.asarray(prior)


class Sorter:
    """What is learnt when `rows` of the pool are examples of `senses`, out of `count`.

    >>> vectors = unit(np.array([[1, 0.1, 0], [1, 0, 0.1], [0, 1, 0.1], [0.1, 1, 0], [1, 1, 0]]))
    >>> sorter = Sorter(Material(vectors), np.array([0, 2]), np.array([0, 1]), 2)
    >>> sorter.senses[:4].tolist(), sorter.most_useful(np.array([0, 1, 0, 1, 1], bool))
    ([0, 0, 1, 1], 4)
    """

    def __init__(
        self, material: Material, rows: np.ndarray, senses: np.ndarray, count: int
    ) -> None:
        self._material, self._rows, self._count = material, rows, count
        self.knows = np.isin(np.arange(count), [*material.known, *senses.tolist()])
        examples = np.bincount(senses, minlength=count)
        self._help = np.where(examples, examples.max() / examples.clip(1), 1) ** BALANCE
        self._alike = material.kernel(material.points, material.common, rows)
        self._inverse = np.linalg.inv(self._alike[rows] + NOISE * np.eye(len(rows)))
        prior = self._faded(material.prior)
        self._weights = self._inverse @ (np.eye(count)[senses] - prior[rows])
        self._scores = self._of_known(prior + self._alike @ self._weights)
        # Until anything is known, every use is in the last sense, which is “none of these”.
        self.senses = np.where(self.knows.any(), self._scores.argmax(1), count - 1)
        self.senses[rows] = senses

    def _faded(self, prior: np.ndarray) -> np.ndarray:
        scores = np.zeros((len(prior), self._count))
        scores[:, self._material.known] = prior / (1 + len(self._rows) / FADING)
        return scores

    def _of_known(self, scores: np.ndarray) -> np.ndarray:
        return np.where(self.knows, scores * self._help, -np.inf)

    def most_useful(self, allowed: np.ndarray) -> int:
        """Return the use that lies most between senses, or is least like any example."""
        material = self._material
        if not len(self._rows):  # the user begins with the plainest case
            landmarks = np.arange(0, len(allowed), -(-len(allowed) // LANDMARKS))
            worth = np.exp(material.points @ material.points[landmarks].T).mean(1)
        else:
            padded = np.column_stack([self._scores, np.zeros((len(allowed), 2))])
            second, best = np.sort(padded, axis=1)[:, -2:].T
            explained = ((self._alike @ self._inverse) * self._alike).sum(1)
            unexplained = (material.variance / material.variance.mean() - explained).clip(0)
            worth = second - best + CURIOSITY * np.sqrt(unexplained)
        return int(np.where(allowed, worth, -np.inf).argmax())

    def chances_of(self, vectors: np.ndarray) -> np.ndarray:
        """Return each use's probability of each sense. What is left is that of some other."""
        material, found = self._material, []
        for at in range(0, len(vectors), AT_ONCE):
            points = material.place(some := vectors[at : at + AT_ONCE])
            learnt = material.kernel(points, material.common_of(points), self._rows) @ self._weights
            scores = self._of_known(self._faded(material.prior_of(some)) + learnt)
            odds = np.exp(SHARPNESS * scores)
            found.append(odds / (odds.sum(1, keepdims=True) + OTHER))
        return np.concatenate(found)


def typicality(vectors: np.ndarray, senses: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Return 0 to 255 for each use. A typical one is surely sorted, and near its sense's centre."""
    centres = unit((senses == np.arange(senses.max() + 1)[:, None]) @ vectors)
    return np.asarray(255 * (chances * (vectors * centres[senses]).sum(1)).clip(0, 1), np.uint8)
