"""How likely each use is to be of a sense, given its vector and how rare the sense then was."""

import numpy as np

from semgraph.senses.vectors import unit

SURE = 0.9
LIKELY = 0.5  # a use this likely keeps a later one from being called the earliest
POSSIBLE = 0.1
DOUBTFUL_KEPT, SURE_KEPT = 4, 2
AROUND = 25  # uses on either side in time, which show how common a sense then was
STRAY = 0.2  # uses of a sense that are granted to a time which shows none
TAILS = 6  # degrees of freedom: heavy tails, since a use may mislead however well it fits
MOST_EVIDENCE = 2000.0
UNSORTED = -2


def evidence(vectors: np.ndarray, senses: np.ndarray) -> np.ndarray:
    """Return, for each use and sense, how much likelier its vector is if it has that sense.

    A use must be nearer to the sense than to the others, and about as near as the sense's own
    uses are: one of a sense that was never found is nearest to something too. Uses that are
    `UNSORTED` are judged, and shape no sense.
    """
    member = senses[:, None] == np.arange(senses.max() + 1)
    sums = member.T.astype(np.float32) @ vectors
    fits = vectors @ unit(sums).T
    own = np.flatnonzero(senses >= 0)
    fits[own, senses[own]] = (vectors[own] * unit(sums[senses[own]] - vectors[own])).sum(1)
    found = np.empty(fits.shape)
    for sense, inside in enumerate(member.T):
        fit, others = fits[:, sense], (senses >= 0) & ~inside
        centre, spread = _usual(fit[inside])
        found[:, sense] = _density((fit - centre).clip(max=0) / spread)
        if not others.any():
            continue
        lead = fit - np.delete(fits, sense, 1).max(1)
        (ours, narrow), (theirs, wide) = _usual(lead[inside]), _usual(lead[others])
        spread = np.hypot(narrow, wide) / 2**0.5
        found[:, sense] *= _density((lead - ours).clip(max=0) / spread)
        found[:, sense] /= _density((lead - theirs).clip(0) / spread)
    return found.clip(1 / MOST_EVIDENCE, MOST_EVIDENCE)


def _usual(values: np.ndarray) -> tuple[float, float]:
    centre = float(np.median(values))
    return centre, max(0.02, 1.48 * float(np.median(abs(values - centre))))


def _density(z: np.ndarray) -> np.ndarray:
    return np.asarray((1 + z**2 / TAILS) ** (-(TAILS + 1) / 2))


def evidence_of_sorting(senses: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Return the same from a sorter's probability for each use's own sense."""
    member = senses[:, None] == np.arange(senses.max() + 1)
    rest = (1 - probabilities) / max(1, member.shape[1] - 1)
    chance, share = (
        x.clip(1e-4, 1 - 1e-4)
        for x in (np.where(member, probabilities[:, None], rest[:, None]), member.mean(0))
    )
    ratios = chance / (1 - chance) * (1 - share) / share
    return np.asarray(ratios.clip(1 / MOST_EVIDENCE, MOST_EVIDENCE))


def chances(ratios: np.ndarray, senses: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """Weigh each use's evidence against its sense's share among the uses around it in time.

    Uses are in the order of time. Those of one document do not vouch for each other, since what
    misleads in one of them is in the others too.
    """
    first, stop = (np.searchsorted(documents, documents, side) for side in ("left", "right"))
    since, until = (first - AROUND).clip(0), (stop + AROUND).clip(max=len(documents))
    around = (until - stop + first - since)[:, None]
    usual = (senses[senses > UNSORTED, None] == np.arange(ratios.shape[1])).mean(0)
    prior = usual.clip(0.01, 0.99)
    for _ in range(4):
        found = prior * ratios / (prior * ratios + 1 - prior)
        totals = np.vstack([0 * usual, found.cumsum(0)])
        near = totals[until] - totals[stop] + totals[first] - totals[since]
        prior = ((near + np.maximum(STRAY, usual)) / (around + 1)).clip(max=0.999)
    return np.asarray(prior * ratios / (prior * ratios + 1 - prior))


def shortlist(chance: np.ndarray) -> np.ndarray:
    """Return, in order, the first sure uses and the likeliest of those before them.

    >>> shortlist(np.array([0.01, 0.3, 0.95, 0.6, 0.99, 0.99])).tolist()
    [1, 2, 3, 4]
    """
    sure = np.flatnonzero(chance >= SURE)[:SURE_KEPT]
    before = chance[: sure[-1] if len(sure) else len(chance)]
    doubtful = np.flatnonzero((before >= POSSIBLE) & (before < SURE))
    # Those that could stand in the way of a sure use come first, and the earliest of them.
    order = np.argsort(-before[doubtful].clip(max=LIKELY), kind="stable")
    return np.sort(np.append(doubtful[order[:DOUBTFUL_KEPT]], sure))
