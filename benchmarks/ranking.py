"""Planted changes: where they rank among a whole vocabulary that has real changes of its own.

`python -m benchmarks.ranking CORPUS PERIODS SAMPLE` plants them in another corpus.
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import semgraph
from benchmarks.common import PERIODS, recent_addresses
from benchmarks.planting import plant
from semgraph.corpus.documents import read_documents
from semgraph.settings import Reading, SampleSizes, Tuning

PAIRS = 20
SEED = 1
TOP = 0.02
# Neither the tuned tops nor the graphs enter the ranking, so both are kept small.
LIGHTER: dict[str, Any] = {
    "layers": ((1, 0),),
    "tuning": Tuning(layers=1, tokens=2000),
    "sample_sizes": SampleSizes(target=40, leaf=1),
}


def measure(out: Path, corpus: Any, reading: Reading) -> dict[str, Any]:
    documents = read_documents(corpus, reading, SEED)
    planting = plant(documents, PAIRS, SEED)
    # The planted words are not targets: they get the same samples as all the others.
    study = semgraph.build(planting.corpus, out, words=["year"], periods=reading.periods, **LIGHTER)
    ranked = study.changes()["word"].to_list()
    ranks = {
        f"{donor} as {host}": ranked.index(host) + 1 if host in ranked else None
        for host, donor in planting.pairs
    }
    found = sum(rank is not None and rank <= TOP * len(ranked) for rank in ranks.values())
    return {"words": len(ranked), "in_top_2_percent": found, "ranks": ranks}


def run(corpus: str | None = None, periods: str = PERIODS, sample: str = "0") -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as out:
        reading = Reading(periods=periods, sample=int(sample) or None)
        return measure(Path(out), corpus or recent_addresses(), reading)


if __name__ == "__main__":
    print(json.dumps(run(*sys.argv[1:]), indent=1))
