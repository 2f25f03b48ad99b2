"""Which words a build analyses: the targets, and the frequent vocabulary."""

import numpy as np

from semgraph.models.drift import drift
from semgraph.senses.ranking import among_like_frequency
from semgraph.settings import FEWEST_USES
from semgraph.store.contents import Contents
from semgraph.store.texts import Texts

SUGGESTED = 12
CANDIDATES = 1500


def frequent_words(texts: Texts, count: int, fewest: int = FEWEST_USES) -> list[int]:
    """Return the ids of the most frequent words that have `fewest` uses in some period.

    Periods weigh the same whatever their size, so that a small period's words are not left out.
    """
    enough = texts.distinct * (texts.distinct >= fewest)
    rate = (enough / texts.periods["words"].to_numpy().clip(1)).sum(1)
    best = np.argsort(-rate, kind="stable")[:count]
    return list(best[rate[best] > 0].tolist())


def suggest_targets(contents: Contents) -> list[int]:
    """Return frequent words whose vectors drifted most, for their frequency, from first to last."""
    texts = contents.texts
    frequent = np.array(frequent_words(texts, CANDIDATES), int)
    trained = [v for v in map(contents.vectors, range(len(contents.periods))) if len(v.words)]
    if len(trained) < 2 or len(shared := np.intersect1d(trained[0].words, trained[-1].words)) < 2:
        return list(frequent[:SUGGESTED].tolist())
    moved = drift(*(period.vectors[period.rows(shared)] for period in (trained[0], trained[-1])))
    wanted = np.isin(shared, frequent) & ~texts.words["name"].to_numpy()[shared]
    words = shared[wanted]
    # A vector is as noisy as the word is rare in the thinner of the two periods.
    rarer = texts.distinct[words][:, [0, -1]].min(1)
    ranked = words[np.argsort(-among_like_frequency(moved[wanted], rarer), kind="stable")]
    return list(dict.fromkeys([*ranked.tolist(), *frequent.tolist()]))[:SUGGESTED]
