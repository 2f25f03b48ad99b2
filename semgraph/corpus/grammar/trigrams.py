"""Viterbi's algorithm for a trigram model, over all the sentences of a text at once."""

import numpy as np


def best_path(
    tags: np.ndarray, scores: np.ndarray, lengths: np.ndarray, follows: np.ndarray, start: int
) -> np.ndarray:
    """Return the likeliest tag of each token, for sentences of `lengths` that lie end to end.

    A token's row in `tags` has its candidates, and that in `scores` their log likelihoods.
    `follows[a, b, c]` is the log probability of c after a and b. Two `start`s precede a sentence.

    >>> follows = np.log(np.tile([[0.1, 0.9], [0.9, 0.1]], (2, 1, 1)))  # the two tags alternate
    >>> best_path(np.tile([0, 1], (4, 1)), np.zeros((4, 2)), np.array([1, 3]), follows, 0)
    array([1, 1, 0, 1])
    """
    size, width, flat = len(follows), tags.shape[1], follows.ravel()
    # With the longest first, the sentences that reach a place are always the first so many.
    firsts = (lengths.cumsum() - lengths)[np.argsort(-lengths, kind="stable")]
    reach = len(lengths) - np.bincount(lengths).cumsum()
    # Sentences are the last axis throughout, so that each operation runs along a long row.
    earlier = last = np.full((width, len(lengths)), start, np.int32)
    best = np.zeros((width, width, len(lengths)), np.float32)
    steps = []
    for place, count in enumerate(reach[:-1]):
        rows = firsts[:count] + place
        here, last = tags[rows].T.astype(np.int32, order="C"), last[:, :count]
        before = (earlier[:, None, :count] * size + last) * size
        paths = flat.take(before[:, :, None] + here)
        paths += best[:, :, None, :count]
        best = paths.max(0) + scores[rows].T
        steps.append((before, here, best))
        earlier, last = last, here

    found = np.empty(len(tags), tags.dtype)
    one, two = np.zeros((2, len(lengths)), np.int64)  # the candidates chosen before and at a place
    for place in reversed(range(len(steps))):
        (before, here, best), going, count = steps[place], reach[place + 1], reach[place]
        ending = best[:, :, going:].reshape(width * width, -1).argmax(0)
        one[going:count], two[going:count] = np.divmod(ending, width)
        each, previous = np.arange(count), one[:count].copy()
        found[firsts[:count] + place] = tag = here[two[:count], each]
        if place:
            paths = steps[place - 1][2][:, previous, each] + flat[before[:, previous, each] + tag]
            one[:count], two[:count] = paths.argmax(0), previous
    return found
