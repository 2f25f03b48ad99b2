"""Planted changes: where they rank among a whole vocabulary that has real changes of its own."""

import tempfile
from pathlib import Path
from typing import Any

import semgraph
from benchmarks.common import PERIODS, recent_addresses
from benchmarks.planting import plant
from semgraph.corpus.documents import read_documents
from semgraph.settings import Quotas, Reading, Tuning

PAIRS = 20
SEED = 1
TOP = 0.02
# Neither the tuned tops nor the graphs enter the ranking, so both are kept small.
LIGHTER: dict[str, Any] = {
    "periods": PERIODS,
    "layers": ((1, 0),),
    "tuning": Tuning(layers=1, tokens=2000),
    "quotas": Quotas(target=40, leaf=1),
}


def measure(out: Path) -> dict[str, Any]:
    documents = read_documents(recent_addresses(), Reading(periods=PERIODS), SEED)
    planting = plant(documents, PAIRS, SEED)
    # The planted words are not targets: they get the same samples as all the others.
    study = semgraph.build(planting.corpus, out, words=["year"], **LIGHTER)
    ranked = study.changes()["word"].to_list()
    ranks = {
        f"{donor} as {host}": ranked.index(host) + 1 if host in ranked else None
        for host, donor in planting.pairs
    }
    found = sum(rank is not None and rank <= TOP * len(ranked) for rank in ranks.values())
    return {"words": len(ranked), "in_top_2_percent": found, "ranks": ranks}


def run() -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as out:
        return measure(Path(out))
