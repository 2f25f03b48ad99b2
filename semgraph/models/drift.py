"""Compare the word vectors of different periods."""

import numpy as np
from scipy.linalg import orthogonal_procrustes


def drift(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Return how far each word moved: its cosine distance once the periods are rotated together.

    Both arguments have vectors of length 1 for the same words.
    """
    return np.asarray(1 - ((before @ orthogonal_procrustes(before, after)[0]) * after).sum(1))
