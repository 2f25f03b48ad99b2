"""Planted changes: how well each method recovers their shares."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import semgraph
from benchmarks.common import PERIODS, recent_addresses
from benchmarks.planting import Planting, plant
from semgraph.corpus.documents import read_documents
from semgraph.graphs.alignment import RESIDUAL
from semgraph.settings import Reading, SampleSizes, Tuning
from semgraph.words.assembly import ALIGNS
from semgraph.words.history import History

PAIRS = 20
SEED = 0
# Less tuning and smaller samples of neighbours than the default. Neither enters the usage method.
LIGHTER: dict[str, Any] = {
    "periods": PERIODS,
    "tuning": Tuning(tokens=20_000),
    "sample_sizes": SampleSizes(neighbour=20, leaf=1),
}


def share_error(history: History, planting: Planting) -> tuple[float, bool]:
    """Return the mean error of the new sense's share, and whether the sense was found.

    The new sense is the one with most planted uses, among senses in which they are the majority.
    If there is none, its share counts as 0.
    """
    planted = [place in planting.places for place in history.uses.select("text", "start").rows()]
    senses = (
        history.uses.with_columns(planted=pl.Series(planted))
        .filter(pl.col("sense") != RESIDUAL)
        .group_by("sense")
        .agg(held=pl.col("planted").sum(), part=pl.col("planted").mean())
        .filter(pl.col("part") > 0.5)
        .sort("held", "sense")
    )
    new = senses["sense"][-1] if len(senses) else None
    found = [sum(s.share for s in period.shares if s.sense == new) for period in history.periods]
    return float(np.abs(np.subtract(found, planting.shares[history.word])).mean()), new is not None


def measure(out: Path) -> dict[str, Any]:
    planting = plant(
        read_documents(recent_addresses(), Reading(periods=PERIODS), SEED), PAIRS, SEED
    )
    hosts = [host for host, _ in planting.pairs]
    study = semgraph.build(planting.corpus, out, words=hosts, vocabulary=0, **LIGHTER)
    result: dict[str, Any] = {"pairs": [f"{donor} as {host}" for host, donor in planting.pairs]}
    for method, aligns in ALIGNS.items():
        for align in aligns:
            errors, found = zip(
                *(share_error(study.history(host, method, align), planting) for host in hosts),
                strict=True,
            )
            result[f"{method}, {align}"] = {
                "share_error": round(float(np.mean(errors)), 3),
                "found": sum(found),
            }

    return result


def run() -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as out:
        return measure(Path(out))
