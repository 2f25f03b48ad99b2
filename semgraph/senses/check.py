"""What a blind check says of a sorter: how often it is right, and what the shares really are.

The shares are prediction-powered: the sorter's counts, set right by the errors that the checked
uses show in each of its senses. A period has few checked uses, so it leans on the others.
"""

import numpy as np

from semgraph.senses.intervals import wilson, worth

# A sorter is taken to err like this until checked uses show otherwise. docs/teaching.md has the
# simulation that these were chosen in.
FEARED_ERROR, FEARED_USES = 0.4, 2.0
BORROWED = 5.0  # checked uses of its own that all other periods are worth to a period, at most
EVERYWHERE = 0.15  # of a sense's overall share is taken to be at hand in every period
DRAWS = 1000


def agreement(one: np.ndarray, other: np.ndarray) -> tuple[float, float | None]:
    """Return how often two people's answers are the same, and Cohen's kappa if it is defined.

    >>> agreement(np.array([0, 0, 1, 1]), np.array([0, 0, 1, 0]))
    (0.75, 0.5)
    """
    same, chance = float((one == other).mean()), float((one[:, None] == other).mean())
    return same, None if chance == 1 else (same - chance) / (1 - chance)


def corrected_shares(
    machine: np.ndarray, periods: np.ndarray, known: np.ndarray, checked: np.ndarray,
    kept: np.ndarray, count: int,
) -> np.ndarray:  # fmt: skip
    """Return the shares of these very uses, with lows and highs, by sense and period.

    `machine` has the sorter's sense of each use. `known` has a row for each, with the part of
    people's answers that went to each sense, or else zeros. Only those that are `checked` were
    drawn at random. Shares are parts of the senses that are `kept`.

    >>> machine, known = np.repeat([0, 1], 50), np.zeros((100, 2))
    >>> known[:10, 0] = known[50:55, 0] = known[55:60, 1] = 1  # half of the second is the first
    >>> both = np.ones(2, bool)
    >>> corrected_shares(machine, machine * 0, known, known.any(1), both, 1)[0].round(2).tolist()
    [[0.72], [0.28]]
    """
    senses, unread = known.shape[1], ~known.any(1)
    seen, left = np.zeros((count, senses, senses)), np.zeros((count, senses), int)
    np.add.at(seen, (periods[checked], machine[checked]), known[checked])
    np.add.at(left, (periods[unread], machine[unread]), 1)
    sure = np.zeros((count, senses))
    np.add.at(sure, periods, known)
    overall = _parts((sure + left).sum(0) + 0.5)
    spans, rng = np.full((3, senses, count), np.nan), np.random.default_rng(0)
    for t in np.unique(periods):
        # Uses are mistaken for a sense mostly where that sense is.
        at_hand = (_parts(sure[t] + left[t]) / overall + EVERYWHERE) / (1 + EVERYWHERE)
        others = seen.sum(0) - seen[t]
        hoped = _rates(seen[t], others, np.eye(senses), at_hand)
        wrong = _parts((1 - np.eye(senses)) * overall)
        feared = (1 - FEARED_ERROR) * np.eye(senses) + FEARED_ERROR * wrong
        rates = _rates(seen[t], others, feared, at_hand)
        share = _parts((sure[t] + left[t] @ _parts(hoped)) * kept)
        drawn = rng.multinomial(left[t], _parts(rng.gamma(rates, size=(DRAWS, *rates.shape))))
        low, high = np.quantile(_parts((sure[t] + drawn.sum(1)) * kept), [0.025, 0.975], axis=0)
        spans[:, :, t] = share, np.minimum(low, share), np.maximum(high, share)
    return spans


def _rates(
    own: np.ndarray, others: np.ndarray, assumed: np.ndarray, at_hand: np.ndarray
) -> np.ndarray:
    """Return Dirichlet weights for what the uses in each of the sorter's senses really are."""
    pooled = others + FEARED_USES * assumed
    weight = 1 / (1 / pooled.sum(1, keepdims=True) + (others.any(1, keepdims=True)) / BORROWED)
    return np.asarray(own + weight * _parts(pooled * at_hand))


def _parts(weights: np.ndarray) -> np.ndarray:
    return np.asarray(weights / weights.sum(-1, keepdims=True).clip(1e-300))


def with_sampling(corrected: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """Widen corrected shares' intervals by the sampling that the `counted` ones' allow for."""
    share = np.where(np.isnan(counted[0]), np.nan, corrected[0])
    sampling = wilson(share, worth(counted))
    down, up = np.hypot(corrected[1:] - share, sampling[1:] - share)
    return np.array([share, (share - down).clip(0), (share + up).clip(max=1)])
