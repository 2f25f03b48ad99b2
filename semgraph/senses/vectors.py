"""Vectors of length 1."""

import numpy as np


def unit(rows: np.ndarray) -> np.ndarray:
    """Scale each row to length 1."""
    return np.asarray(rows / np.linalg.norm(rows, axis=-1, keepdims=True).clip(1e-9))
