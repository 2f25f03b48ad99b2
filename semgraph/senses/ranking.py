"""Rank a vocabulary by change."""

import numpy as np

BAND = 200  # words of like frequency that a word is compared with


def strength(moved: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return what words are ranked by: how far a sense surely `moved`, and how unlike it is.

    The word's score grows with the distance between its senses, so that a move between two
    topics counts for less than one between two meanings.
    """
    return np.asarray(moved * np.sqrt(np.nan_to_num(scores)))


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
