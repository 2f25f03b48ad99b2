"""How much a word changed between periods."""

import numpy as np

from semgraph.senses.propose import centre_distances
from semgraph.settings import FEWEST_USES

USUAL_SPREAD = 0.5  # the cosine distance between two uses of an ordinary word


def change_scores(vectors: np.ndarray, periods: np.ndarray, count: int) -> np.ndarray:
    """Return a score from 0 to 1 for each two of `count` periods, and NaN where one is a gap.

    It is the shift of the periods' mean vectors, with its bias in small samples taken off, so that
    rare words do not seem to change more. A shift counts for less where the uses stay close, since
    that is only a change of topic. The senses play no part, so a doubtful one cannot move it.
    Large shifts come near 1 without reaching it, and so keep their order.
    """
    member = np.eye(count)[periods].T
    sizes, sums = member.sum(1), member @ vectors
    products = sums @ sums.T
    spread = 1 - products / np.outer(sizes, sizes).clip(1)
    scores = np.sqrt(centre_distances(products, sizes).clip(0, 1)) * spread / USUAL_SPREAD
    np.fill_diagonal(scores, 0)
    enough = sizes >= FEWEST_USES
    return np.where(np.outer(enough, enough), np.tanh(scores), np.nan)
