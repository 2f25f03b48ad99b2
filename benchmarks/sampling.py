"""What sampling costs: whether intervals cover the true shares, and whether senses recur."""

from typing import Any

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_rand_score

from benchmarks.common import study
from semgraph.analysis.defining import fitted, look_up
from semgraph.analysis.reading import Models, Reader
from semgraph.analysis.sampling import in_sentences, sample
from semgraph.corpus.index.sampling import priority
from semgraph.senses.findings import senses_of, vectors_of
from semgraph.senses.intervals import shares_by_period
from semgraph.senses.propose import sums_of
from semgraph.senses.vectors import unit
from semgraph.settings import SenseSettings

QUOTA = 40
DRAWS = 3


def _classify(uses: pl.DataFrame, taken: np.ndarray, settings: SenseSettings) -> np.ndarray:
    """Find senses in some uses, and give every other use the nearest of those."""
    points, found = vectors_of(uses), senses_of(uses.filter(taken), settings).sense
    senses = (points @ unit(sums_of(points[taken], found)).T).argmax(1)
    senses[taken] = found
    return np.asarray(senses)


def score(seen: pl.DataFrame, settings: SenseSettings) -> dict[str, Any]:
    covered, agreement, several = [], [], []
    for _, uses in seen.group_by("key", maintain_order=True):
        period, units = uses["period"].to_numpy(), uses["unit"].to_numpy()
        for draw in range(DRAWS):
            turn = priority(uses["sentence"].to_numpy(), draw + 1)
            early = pl.col("turn").rank("ordinal").over("period") <= QUOTA
            taken = uses.with_columns(turn=turn).select(early).to_series().to_numpy()
            senses = _classify(uses, taken, settings)
            for t in np.unique(period[~taken]) if senses.max() > 0 else ():
                rows = taken & (period == t)
                shape = (senses.max() + 1, t + 1)
                spans = shares_by_period(senses[rows], period[rows], units[rows], shape)
                for sense, (_, low, high) in enumerate(spans[:, :, t].T):
                    covered.append(low <= (senses[period == t] == sense).mean() <= high)
            third = turn % np.uint64(3)
            one, other = (_classify(uses, third == part, settings)[third == 2] for part in (0, 1))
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
    """Read every use of those target words that have no more uses than a target's sample."""
    opened = study()
    texts = opened.contents.texts
    sample_size = opened.settings.sample_sizes.target
    targets = [opened.select(key) for key in opened.targets]
    words = [
        word
        for word in targets
        if not sample_size or texts.distinct[word.word].max() <= sample_size
    ]
    seen = pl.concat(sample(texts, words, period, None) for period in range(len(opened.periods)))
    reader = Reader(opened.contents, Models.of_study(opened.contents))
    citations = {word.key: word.citation for word in words}
    listed = look_up(reader.dictionary, citations, reader.models.vectors)
    return fitted(in_sentences(texts, reader.vectors(seen)), listed)


def run() -> dict[str, Any]:
    return score(observe(), study().settings.senses)
