"""Put the cosines of all periods on one scale.

A cosine is part signal and part noise, and the noise grows as a period shrinks. Left alone,
related words seem to draw together in large periods, and to peak by chance in small ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

REFERENCE_TERMS = 1000  # at least so many of the most widespread terms are paired at random
PAIRS = 20_000
FEWEST_TERMS = 100  # with fewer, the changes that users look for would set the scale
# These three were chosen on corpora with shuffled dates.
NEARNESS = 0.35  # a period lends this much less for each step that it is further away
STEADYING = 0.7  # 0.5 would even out normal noise, but a small period has more outliers than that
FINER = 1.25  # random pairs show broad topics, and the tie between two related words is noisier
CAUTION = 0.1  # where noise cannot be told from real change, as with two periods, it is noise
ALMOST_ONE = 1 - 1e-7


@dataclass(frozen=True)
class Levels:
    """For each period, the `scale` on its cosines' Fisher z, and the variance of their `noise`.

    `change` is the variance that time adds from one period to the next. Both variances are in
    units of the variance between pairs of words.
    """

    scale: np.ndarray
    noise: np.ndarray
    change: float = 0

    def level(self, cosines: np.ndarray) -> np.ndarray:
        """Return similarities from cosines with a row for each period. A gap is NaN in both.

        Scaling makes up for a small period's weak signal, but enlarges its noise too. So it is
        blended with the periods beside it, until it strays no more than the large periods do.

        >>> levels = Levels(scale=np.array([2, 1, 1]), noise=np.array([4, 1, 1]))
        >>> levels.level(np.array([[0.1, 0.2], [0.2, 0.2], [0.2, 0.2]])).round(2).tolist()
        [[0.2, 0.27], [0.2, 0.2], [0.2, 0.2]]
        """
        known = ~np.isnan(cosines)
        scaled = np.where(known, _fisher(cosines) * self.scale[:, None], 0)
        times = np.arange(len(cosines))
        # The lower quartile, but never a single huge period, which would flatten all the others.
        usual = np.sort(self.noise)[: max(2, len(times) // 4 + 1)][-1]
        lending = NEARNESS ** abs(times[:, None] - times) / self.noise
        np.fill_diagonal(lending, 0)
        lent = lending @ known
        beside = np.divide(lending @ scaled, lent, out=scaled.copy(), where=lent > 0)
        own = ((usual + self.change) / (self.noise + self.change)).clip(max=1) ** STEADYING
        blended = beside + own[:, None] * (scaled - beside)
        # A pair that only small periods have cannot be steadied, and must not outshine the rest.
        left = 1 / ((1 / self.noise) @ known).clip(1e-9)
        blended *= np.sqrt((1 + usual) / (1 + left)).clip(max=1)
        return np.where(known, np.tanh(blended), np.nan)


def period_levels(
    vectors: Sequence[np.ndarray], rows: np.ndarray, sizes: np.ndarray, echo: float = 0
) -> Levels:
    """Return the levels of periods with so many tokens, from how well they agree on random pairs.

    `echo` is the correlation between one period's noise and the next one's.
    """
    cosines = _random_cosines(vectors, rows)
    known, values = (~np.isnan(cosines)).astype(float), np.nan_to_num(cosines)
    squares = values**2 @ known.T  # of each period, over the pairs that another has too
    compared = known @ known.T >= FEWEST_TERMS
    one, other = np.triu(compared, 1).nonzero()
    if not len(one):
        return Levels(np.ones(len(rows)), np.ones(len(rows)))
    agreement = (values @ values.T)[one, other] / np.sqrt(squares * squares.T)[one, other]
    noise, change = _fit_noise(agreement, one, other, sizes.clip(1), echo)
    ratios = np.divide(squares, squares.T, out=np.ones(squares.shape), where=compared)
    spread = np.exp(np.log(ratios).sum(1) / compared.sum(1).clip(1) / 2)
    signal = spread / np.sqrt(1 + noise)
    measured = compared.sum(1) > 1
    usual = np.median(signal[measured])
    # A period that shares too few terms to be measured stays as it is.
    return Levels(np.where(measured, usual / signal, 1), noise, change)


def _fisher(cosines: np.ndarray) -> np.ndarray:
    return np.asarray(np.arctanh(cosines.clip(-ALMOST_ONE, ALMOST_ONE)))


def _random_cosines(vectors: Sequence[np.ndarray], rows: np.ndarray) -> np.ndarray:
    """Return each period's Fisher z for the same random pairs of widespread terms."""
    periods = (rows >= 0).sum(0)
    least = np.sort(periods)[-REFERENCE_TERMS:].min(initial=len(rows))
    terms = np.flatnonzero(periods >= max(2, least))
    if len(terms) < FEWEST_TERMS:
        return np.empty((len(rows), 0))
    pairs = np.random.default_rng(0).choice(terms, (2, PAIRS))
    pairs = pairs[:, pairs[0] != pairs[1]]
    cosines = np.full((len(rows), pairs.shape[1]), np.nan)
    for period, own in enumerate(vectors):
        both = (rows[period, pairs] >= 0).all(0)
        cosines[period, both] = np.einsum("id,id->i", *own[rows[period, pairs[:, both]]])
    return _fisher(cosines)


def _fit_noise(
    agreement: np.ndarray, one: np.ndarray, other: np.ndarray, sizes: np.ndarray, echo: float
) -> tuple[np.ndarray, float]:
    """Return each period's noise and the change of a step, from the correlations of periods.

    Noise falls as one over the size. Real change grows with the distance between two periods.
    """
    from scipy.optimize import least_squares  # slow to import

    sizes = sizes + echo * np.append(0, sizes[:-1])  # signal is inherited as noise is
    smallness, apart = np.median(sizes[one]) / sizes, other - one

    def misfit(guess: np.ndarray) -> np.ndarray:
        noise, drift = guess[0] * smallness, guess[1]
        shared = np.exp(-drift * apart) + echo**apart * np.sqrt(noise[one] * noise[other])
        expected = shared / np.sqrt((1 + noise[one]) * (1 + noise[other]))
        return np.append(expected - agreement, CAUTION * drift)

    noise, drift = least_squares(misfit, [1, 0.01], bounds=(1e-6, 100)).x
    return FINER * noise * smallness, float(1 - np.exp(-drift))
