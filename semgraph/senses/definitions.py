"""Match a word's senses with a dictionary's entries. A wrong definition is worse than none."""

from typing import NamedTuple

import numpy as np

from semgraph.senses.vectors import unit
from semgraph.settings import SenseSettings


class Defined(NamedTuple):
    """For each sense: its entry, or -1 where the match is not sure; and whether none fits it."""

    entry: np.ndarray
    unlisted: np.ndarray


def is_sure(best: np.ndarray, rival: np.ndarray | float, settings: SenseSettings) -> np.ndarray:
    """Say whether a match's cosine and its lead over the next entry add up to enough."""
    return np.asarray(2 * best - rival >= settings.sure)


def define(centres: np.ndarray, entries: np.ndarray, settings: SenseSettings) -> Defined:
    """Return the entries of senses, given the senses' centres and the vectors of all entries.

    Two senses with one entry lie too far apart to have been joined, so only the nearer gets it. A
    word that the dictionary lacks has no unlisted senses, since that says nothing of any one.

    >>> centres = np.array([[1, 0, 0], [0.9, 0, 0.4], [0, 0, 1]])
    >>> found = define(centres, np.eye(3)[:2], SenseSettings())
    >>> found.entry.tolist(), found.unlisted.tolist()
    ([0, -1, -1], [False, False, True])
    """
    entry = np.full(len(centres), -1)
    if not len(entries) or not len(centres):
        return Defined(entry, np.zeros(len(centres), bool))
    cosines = unit(centres.astype(np.float32)) @ entries.T
    nearest, best = cosines.argmax(1), cosines.max(1)
    # A dictionary may lack the right entry, so even a lone one has a rival.
    rivals = np.where(np.arange(len(entries)) == nearest[:, None], settings.rival, cosines).max(1)
    sure = is_sure(best, rivals, settings)
    for sense in np.argsort(-best, kind="stable"):
        if sure[sense] and nearest[sense] not in entry:
            entry[sense] = nearest[sense]
    return Defined(entry, best < settings.unlisted)
