"""Rank a vocabulary by change."""

import numpy as np

BAND = 200  # words of like frequency that a word is compared with


def q_values(p: np.ndarray) -> np.ndarray:
    """Correct p-values for their number (Benjamini and Hochberg's false discovery rate).

    >>> q_values(np.array([0.01, 0.04, 0.03, 0.5])).round(3).tolist()
    [0.04, 0.053, 0.053, 0.5]
    """
    order = np.argsort(-p, kind="stable")
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return q.clip(0, 1)


def among_like_frequency(scores: np.ndarray, frequencies: np.ndarray) -> np.ndarray:
    """Return each score less the median score of the words nearest to it in frequency.

    With fewer words than one band, all are compared with the same median.

    >>> among_like_frequency(np.array([0.1, 0.2, 0.6]), np.array([5, 50, 500])).round(1).tolist()
    [-0.1, 0.0, 0.4]
    """
    if not len(scores):
        return scores
    order = np.argsort(frequencies, kind="stable")
    width = min(BAND, len(scores))
    medians = np.median(np.lib.stride_tricks.sliding_window_view(scores[order], width), axis=1)
    usual = np.empty(len(scores))
    usual[order] = medians[(np.arange(len(scores)) - width // 2).clip(0, len(medians) - 1)]
    return np.asarray(scores - usual)
