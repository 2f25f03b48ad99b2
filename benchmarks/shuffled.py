"""False alarms: a study whose documents' dates were shuffled before anything was trained."""

import tempfile
from pathlib import Path
from typing import Any

import polars as pl

import semgraph
from benchmarks.common import recent_addresses
from semgraph.settings import Tuning

VOCABULARY = 1000
# Very uneven, since a small period is masked more densely, and that must not look like change.
PERIODS = "1946-1955,1956-1975,1976-2026"


def measure(out: Path) -> dict[str, Any]:
    corpus = recent_addresses().with_columns(pl.col("year").shuffle(seed=0))
    # Neither the tuned tops nor the graphs enter the test, so both are kept small.
    study = semgraph.build(
        corpus, out, words=["year"], periods=PERIODS, vocabulary=VOCABULARY,
        layers=((1, 0),), tuning=Tuning(tokens=2000),
    )  # fmt: skip
    changes = study.changes()
    shares = changes.select(
        p_below_5_percent=(pl.col("p") < 0.05).mean(),
        q_below_5_percent=(pl.col("q") < 0.05).mean(),
        said_to_change=pl.any_horizontal(pl.col("rose", "fell").is_not_null()).mean(),
    )
    return {"words": len(changes), **shares.select(pl.all().round(4)).row(0, named=True)}


def run() -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as out:
        return measure(Path(out))
