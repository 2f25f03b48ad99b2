"""Where planted changes rank in a whole vocabulary, and how many other words are flagged.

`python -m benchmarks.findings.ranking shuffled|real SEED [CORPUS PERIODS SAMPLE]`
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from benchmarks.common import PERIODS, recent_addresses, senses_only
from benchmarks.planting import plant
from semgraph.corpus.documents import Documents, read_documents
from semgraph.senses.summary import SIGNIFICANT
from semgraph.settings import Reading, SampleSizes

PAIRS = 20
FINAL_SHARE = 0.3
TOP = 0.02
SEED = 101


def shuffled(documents: Documents, periods: str | None, seed: int) -> Documents:
    """Deal the dates out at random, so that no word changes but by chance."""
    table = documents.table.select(pl.col("date").shuffle(seed), "text")
    return read_documents(table, Reading(periods=periods), seed)


def measure(out: Path, corpus: Any, reading: Reading, dates: str, seed: int) -> dict[str, Any]:
    documents = read_documents(corpus, reading, seed)
    if dates == "shuffled":
        documents = shuffled(documents, reading.periods, seed)
    planting = plant(documents, PAIRS, seed, FINAL_SHARE)
    # The planted words are not targets: they get the same samples as all the others.
    study = senses_only(
        planting.corpus, out, words=["year"], periods=reading.periods,
        sample_sizes=SampleSizes(target=40),
    )  # fmt: skip
    changes = study.changes()
    ranked = changes["word"].to_list()
    ranks = {
        f"{donor} as {host}": ranked.index(host) + 1 if host in ranked else None
        for host, donor in planting.pairs
    }
    places = np.array([rank or len(ranked) for rank in ranks.values()])
    others = changes.filter(~pl.col("word").is_in([w for pair in planting.pairs for w in pair]))
    flagged = others.select((pl.col("p", "q") < SIGNIFICANT).mean().round(4))
    return {
        "words": len(ranked),
        "planted": len(ranks),
        "in_top_2_percent": int((places <= TOP * len(ranked)).sum()),
        "median_rank": float(np.median(places)),
        "other_words_below_5_percent": flagged.row(0, named=True),
        "ranks": ranks,
    }


def run(
    dates: str = "shuffled",
    seed: int | str = SEED,
    corpus: str | None = None,
    periods: str = PERIODS,
    sample: str = "0",
) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as out:
        reading = Reading(periods=periods, sample=int(sample) or None)
        return measure(Path(out), corpus or recent_addresses(), reading, dates, int(seed))


if __name__ == "__main__":
    print(json.dumps(run(*sys.argv[1:]), indent=1))
