"""What sampling costs: whether intervals cover the true shares, and whether senses recur."""

from typing import Any

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_rand_score

from benchmarks.common import study
from semgraph.build.analysing import sample
from semgraph.build.observing import Models, Observer
from semgraph.build.progress import Progress
from semgraph.corpus.sampling import priority
from semgraph.senses.findings import senses_of, views
from semgraph.senses.intervals import share_interval
from semgraph.senses.sorting import joint_view, nearest_sense
from semgraph.senses.space import unit

WORDS = 12
FEWEST, MOST = 500, 1000  # uses in all, every one of which is read
QUOTA = 40
DRAWS = 3


def _classify(uses: pl.DataFrame, fitted: np.ndarray) -> np.ndarray:
    """Find senses in some uses, and give every other use the sense of its nearest among those."""
    points, found = unit(joint_view(*views(uses))), senses_of(uses.filter(fitted)).sense
    senses = nearest_sense(points, points[fitted], found)
    senses[fitted] = found
    return senses


def score(seen: pl.DataFrame) -> dict[str, Any]:
    covered, agreement, several = [], [], []
    for _, uses in seen.group_by("key", maintain_order=True):
        period, units = uses["period"].to_numpy(), uses["unit"].to_numpy()
        for draw in range(DRAWS):
            turn = priority(uses["sentence"].to_numpy(), draw + 1)
            place = uses.select(pl.lit(pl.Series(turn)).rank("ordinal").over("period")).to_series()
            taken = (place <= QUOTA).to_numpy()
            senses = _classify(uses, taken)
            for t in np.unique(period[~taken]) if senses.max() > 0 else ():
                rows = taken & (period == t)
                for sense in range(senses.max() + 1):
                    _, low, high = share_interval(senses[rows] == sense, units[rows])
                    covered.append(low <= (senses[period == t] == sense).mean() <= high)
            third = turn % np.uint64(3)
            one, other = (_classify(uses, third == part)[third == 2] for part in (0, 1))
            agreement.append(adjusted_rand_score(one, other))
            several.append(max(one.max(), other.max()) > 0)
    return {
        "words": seen["key"].n_unique(),
        "intervals": len(covered),
        "coverage": round(float(np.mean(covered)), 3),
        "agreement_of_two_samples": round(float(np.mean(agreement)), 3),
        "agreement_where_either_has_several_senses": round(
            float(np.mean(agreement, where=several)), 3
        ),
    }


def observe() -> pl.DataFrame:
    opened = study()
    texts = opened.contents.texts
    observer = Observer(opened.contents, Models.of_study(opened.contents))
    totals = texts.distinct.sum(1)
    fitting = np.flatnonzero(
        (totals >= FEWEST) & (totals <= MOST) & ~texts.words["name"].to_numpy()
    )
    words = [
        opened.select(texts.names[w]) for w in np.random.default_rng(0).permutation(fitting)[:WORDS]
    ]
    seen = pl.concat(
        observer.everything(sample(texts, words, period, None), period, Progress().advance)
        for period in range(len(opened.periods))
    )
    return seen.hstack(texts.sentences(seen["sentence"]))


def run() -> dict[str, Any]:
    return score(observe())
