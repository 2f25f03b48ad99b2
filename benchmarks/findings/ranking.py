"""Where planted changes rank in a whole vocabulary, and how many other words are flagged.

`python -m benchmarks.findings.ranking shuffled|real SEED [SENSE_MODEL [HEADLINES SAMPLE]]`
reads the addresses, or a table of headlines from 2010 to 2021, with SAMPLE of them a period.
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
from semgraph.settings import ENGLISH, Reading, SampleSizes

PAIRS = 20
FINAL_SHARE = 0.3
TOP = 0.02
SEED = 101
HEADLINE_PERIODS = "2010-2012,2013-2015,2016-2018,2019-2021"


def shuffled(documents: Documents, periods: str | None, seed: int) -> Documents:
    """Deal the dates out at random, so that no word changes but by chance."""
    table = documents.table.select(pl.col("date").shuffle(seed), "text")
    return read_documents(table, Reading(periods=periods), seed)


def headlines(path: str, sample: int) -> pl.DataFrame:
    """Return the same sample whatever the seed of the planting."""
    reading = Reading(periods=HEADLINE_PERIODS, sample=sample)
    return read_documents(path, reading, 0).table.select("date", "text")


def measure(
    out: Path, corpus: pl.DataFrame, periods: str, dates: str, seed: int, model: str = ENGLISH
) -> dict[str, Any]:
    documents = read_documents(corpus, Reading(periods=periods), seed)
    if dates == "shuffled":
        documents = shuffled(documents, periods, seed)
    planting = plant(documents, PAIRS, seed, FINAL_SHARE)
    # The planted words are not targets: they get the same samples as all the others.
    study = senses_only(
        planting.corpus, out, words=["year"], periods=periods, sense_model=model,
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
    planted = changes.filter(pl.col("word").is_in([host for host, _ in planting.pairs]))
    flagged = others.select((pl.col("p", "q") < SIGNIFICANT).mean().round(4))
    return {
        "words": len(ranked),
        "planted": len(ranks),
        "in_top_2_percent": int((places <= TOP * len(ranked)).sum()),
        "in_top_10_percent": int((places <= len(ranked) / 10).sum()),
        "median_rank": float(np.median(places)),
        "other_words_below_5_percent": flagged.row(0, named=True),
        "other_words_with_good_odds": round(float(np.mean(others["odds"].to_numpy() >= 10)), 4),
        "planted_below_5_percent": planted.select((pl.col("p", "q") < SIGNIFICANT).sum()).row(0),
        "ranks": ranks,
    }


def run(
    dates: str = "shuffled",
    seed: int | str = SEED,
    model: str = ENGLISH,
    table: str | None = None,
    sample: str = "20000",
) -> dict[str, Any]:
    corpus = headlines(table, int(sample)) if table else recent_addresses()
    periods = HEADLINE_PERIODS if table else PERIODS
    with tempfile.TemporaryDirectory() as out:
        return measure(Path(out), corpus, periods, dates, int(seed), model)


if __name__ == "__main__":
    print(json.dumps(run(*sys.argv[1:]), indent=1))
