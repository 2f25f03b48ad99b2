"""The order in which a word's fine clusters join, from which coarser and finer senses are cut.

The clusters are numbered from left to right along the tree. `joins[i]` is the step at which
cluster i joins cluster i + 1, and those two lists are the whole tree.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from semgraph.settings import FEWEST_USES


@dataclass(frozen=True)
class Tree:
    """`fine` has each use's cluster."""

    fine: np.ndarray
    joins: np.ndarray

    def division(self, inside: np.ndarray) -> tuple[int, np.ndarray] | None:
        """Return the step at which the uses marked `inside` came together, and the smaller part.

        Both parts are large enough to be senses. If no division gives that, there is None.

        >>> tree = Tree(np.repeat([0, 1, 2], [6, 5, 7]), np.array([0, 1]))
        >>> step, smaller = tree.division(np.ones(18, bool))
        >>> step, set(tree.fine[smaller].tolist())
        (1, {2})
        """
        before = np.bincount(self.fine[inside], minlength=len(self.joins) + 1).cumsum()
        possible = np.flatnonzero(np.minimum(before, before[-1] - before)[:-1] >= FEWEST_USES)
        if not len(possible):
            return None
        cut = possible[self.joins[possible].argmax()]
        left = self.fine <= cut
        return int(self.joins[cut]), inside & (left if 2 * before[cut] < before[-1] else ~left)

    def nearest(self, groups: Mapping[int, np.ndarray]) -> tuple[int, ...]:
        """Return the two groups of uses that join first, each taken at its main cluster."""
        main = {key: np.bincount(self.fine[inside]).argmax() for key, inside in groups.items()}

        def step(pair: tuple[int, int]) -> int:
            return int(self.joins[slice(*sorted(map(main.__getitem__, pair)))].max(initial=-1))

        return min(combinations(main, 2), key=step, default=())
