"""Compare the word vectors of different periods."""

import numpy as np


def procrustes(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Return the rotation R that brings the rows of `source @ R` closest to those of `target`."""
    left, _, right = np.linalg.svd(source.T @ target)
    return np.asarray(left @ right)


def drift(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Return how far each word moved: its cosine distance once the periods are rotated together.

    Both arguments have vectors of length 1 for the same words.
    """
    return np.asarray(1 - ((before @ procrustes(before, after)) * after).sum(1))
