"""Put the cosines of all periods on one scale.

A period's cosines run high or low with its size and, in sequential training, with its place in
the order. Left alone, every pair of words would seem to draw together or apart.
"""

from collections.abc import Sequence

import numpy as np

REFERENCE_TERMS = 1000
NEAREST = 10
FEWEST_TERMS = 100  # with fewer, the changes that users look for would set the scale
ALMOST_ONE = 1 - 1e-7


def level(cosines: np.ndarray, scale: np.ndarray | float) -> np.ndarray:
    """Stretch cosines by Fisher's z, which keeps their order, their sign and their limits.

    >>> level(np.array([-1, 0, 0.5, 1]), 1.2).round(2).tolist()
    [-1.0, 0.0, 0.58, 1.0]
    """
    return np.asarray(np.tanh(np.arctanh(cosines.clip(-ALMOST_ONE, ALMOST_ONE)) * scale))


def period_scales(vectors: Sequence[np.ndarray], rows: np.ndarray, uses: np.ndarray) -> np.ndarray:
    """Return the scale for each period that makes lasting neighbours as close as they usually are.

    The pairs are each widespread term and its nearest, by their mean over the periods.
    """
    present = rows >= 0
    terms = np.lexsort((-uses.sum(0), -present.sum(0)))[:REFERENCE_TERMS]
    terms = terms[present[:, terms].sum(0) > 1]
    scales = np.ones(len(vectors))
    if len(terms) < FEWEST_TERMS:
        return scales
    has = present[:, terms]
    filled = [np.zeros((len(terms), own.shape[1]), np.float32) for own in vectors]
    for period, own in enumerate(vectors):
        filled[period][has[period]] = own[rows[period, terms[has[period]]]]
    together = has.T.astype(np.float32) @ has
    mean = sum(own @ own.T for own in filled) / together.clip(1)
    mean[together < 2] = -1
    np.fill_diagonal(mean, -1)
    nearest = np.argpartition(-mean, NEAREST, axis=1)[:, :NEAREST]
    for period, own in enumerate(filled):
        both = has[period][:, None] & has[period][nearest]
        if both.sum() >= FEWEST_TERMS:
            here = np.einsum("id,ikd->ik", own, own[nearest])[both].mean()
            usual = np.take_along_axis(mean, nearest, 1)[both].mean()
            here, usual = np.arctanh(np.clip([here, usual], 0.01, 0.99))
            scales[period] = usual / here
    return scales
