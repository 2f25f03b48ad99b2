"""Rank a vocabulary by change."""

import numpy as np

BAND = 200  # words of like frequency that a word is compared with
THIN = 20  # a score counts half where 1/n of its two periods add up to 1/THIN
SCORE_WEIGHT = 0.5


def least_moves(lows: np.ndarray, highs: np.ndarray) -> np.ndarray:
    """Return how far each row's share must have moved, given its intervals in each period.

    The scale is the arcsine's, from 0 to 1, on which a move from nothing counts for more than
    one of as many points around a half. NaN marks a gap.

    >>> lows, highs = np.array([[0, 0.5], [0.1, 0.3]]), np.array([[0, 0.7], [0.4, 0.6]])
    >>> least_moves(lows, highs).round(2).tolist()
    [0.5, 0.0]
    """
    top, bottom = np.nan_to_num(lows).max(1), np.nan_to_num(highs, nan=1).min(1)
    return np.asarray((np.arcsin(top**0.5) - np.arcsin(bottom**0.5)).clip(0) * 2 / np.pi)


def strength(
    moved: np.ndarray, scores: np.ndarray, one: np.ndarray, other: np.ndarray
) -> np.ndarray:
    """Return how much change each word's evidence shows at the least.

    `moved` is its senses' largest least move. It has `scores` for pairs of periods, whose samples
    have `one` and `other` uses. The highest scores come from the thinnest samples, where one
    document can fill a period, so a score alone would put those words first.
    """
    trusted = np.nan_to_num(scores) / (1 + THIN * (1 / one.clip(1) + 1 / other.clip(1)))
    return np.asarray(moved + SCORE_WEIGHT * trusted.max(1, initial=0))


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
