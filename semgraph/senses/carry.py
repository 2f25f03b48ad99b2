"""Carry the user's senses over to uses that were not in view when they were made."""

import numpy as np

from semgraph.senses.tree import Tree
from semgraph.settings import FEWEST_USES

UNKNOWN, BESIDE = -1, -2  # a use that was not in view, and one that was in no sense of the user's
VOTERS = 3  # known uses that decide for a cluster, at the least
REMNANT = 0.2  # a found sense with less than this left of it is the user's sense


def carry_over(known: np.ndarray, found: np.ndarray, tree: Tree) -> np.ndarray:
    """Return each use's sense of the user's, or -1 where the machine's own sense stands.

    `known` has the user's sense of some uses, and `found` the machine's sense of all. Any other
    use follows the known ones that are nearest in the tree, within its found sense.

    >>> tree = Tree(np.repeat([0, 1, 2], 5), np.array([0, 1]))
    >>> known = np.array([7, 7, 7, -1, -1, -2, -2, -2, -1, -1, -1, -1, -1, -1, -1])
    >>> carry_over(known, np.repeat([0, 0, 1], 5), tree).tolist()
    [7, 7, 7, 7, 7, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]
    """
    carried = known.copy()
    for sense in np.unique(found[(found >= 0) & (known >= 0)]):
        inside = found == sense
        voters = np.flatnonzero(inside & (known != UNKNOWN))
        for cluster in np.unique(tree.fine[inside & (known == UNKNOWN)]):
            apart = _steps_from(tree, cluster)[tree.fine[voters]]
            near = apart <= np.sort(apart)[:VOTERS][-1]
            # The cluster's own uses outweigh those that were only added to make up the number.
            votes = np.bincount(known[voters[near]] - BESIDE, 1 + 1.5 * (apart[near] < 0))
            carried[inside & (tree.fine == cluster) & (known == UNKNOWN)] = votes.argmax() + BESIDE
        left, taken = inside & (carried < 0), inside & (carried >= 0)
        if left.sum() < max(REMNANT * inside.sum(), min(FEWEST_USES, taken.sum())):
            carried[left] = np.bincount(carried[taken]).argmax()
    return carried.clip(-1)


def _steps_from(tree: Tree, cluster: int) -> np.ndarray:
    """Return the step at which each cluster joins this one, and -1 for itself."""
    before = np.maximum.accumulate(tree.joins[:cluster][::-1])[::-1]
    return np.concatenate([before, [-1], np.maximum.accumulate(tree.joins[cluster:])])
