"""How much a word changed between periods."""

import numpy as np

from semgraph.senses.propose import centre_distances
from semgraph.settings import FEWEST_USES

USUAL_SPREAD = 1 / 3  # the cosine distance between two uses of an ordinary word


def change_scores(
    vectors: np.ndarray, senses: np.ndarray, periods: np.ndarray, count: int
) -> np.ndarray:
    """Return a score from 0 to 1 for each two of `count` periods, and NaN where one is a gap.

    It averages the Jensen-Shannon distance between the senses' shares with the shift of the mean
    vectors. Each has its bias in small samples taken off, so that rare words do not seem to change
    more. A shift counts for less where the uses stay close, since that is only a change of topic.
    """
    member = np.eye(count)[periods].T
    sizes = member.sum(1)
    n = sizes.clip(2)
    shares = member @ np.eye(senses.max() + 2)[senses] / n[:, None]
    entropy = _entropy(shares)
    pooled = (shares[:, None] + shares) / 2
    divergence = _entropy(pooled) - (entropy[:, None] + entropy) / 2
    bias = ((pooled > 0).sum(-1) - 1) * (1 / n[:, None] + 1 / n) / (8 * np.log(2))
    sums = member @ vectors
    products = sums @ sums.T
    spread = 1 - products / np.outer(n, n)
    shift = np.sqrt(centre_distances(products, sizes).clip(0, 1)) * spread / USUAL_SPREAD
    scores = (np.sqrt((divergence - bias).clip(0, 1)) + shift.clip(0, 1)) / 2
    np.fill_diagonal(scores, 0)
    enough = sizes >= FEWEST_USES
    return np.where(np.outer(enough, enough), scores, np.nan)


def _entropy(shares: np.ndarray) -> np.ndarray:
    return np.asarray(-(shares * np.log2(shares.clip(1e-12))).sum(-1))
