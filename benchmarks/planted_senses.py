"""`python -m benchmarks.planted_senses [MODEL]`: the first row of `planted`, without a build."""

import json
import sys
from typing import Any

import numpy as np
import polars as pl

from benchmarks.common import PERIODS, recent_addresses
from benchmarks.planted import PAIRS, SEED
from benchmarks.planting import Planting, _indexed, plant
from semgraph.corpus.documents import read_documents
from semgraph.evaluation import dwug
from semgraph.progress import Progress
from semgraph.senses.findings import senses_of
from semgraph.settings import Reading, SenseSettings, Settings, choose


def observe(settings: Settings) -> tuple[Planting, pl.DataFrame]:
    reading = Reading(periods=PERIODS)
    planting = plant(read_documents(recent_addresses(), reading, SEED), PAIRS, SEED)
    index, uses = _indexed(read_documents(planting.corpus, reading, SEED))
    turn = pl.int_range(pl.len()).shuffle(SEED).over("word", "period")
    uses = (
        uses.with_columns(word=index.words["word"][uses["word"]])
        .filter(pl.col("word").is_in(planting.shares))
        .filter(turn < settings.sample_sizes.target)
        .with_columns(end=pl.col("start") + pl.col("length"))
    )
    planted = [place in planting.places for place in uses.select("text", "start").rows()]
    uses = uses.with_columns(planted=pl.Series(planted), key="word", citation="word")
    return planting, dwug.observe(uses.drop("unit", strict=False), settings, Progress())


def score(planting: Planting, seen: pl.DataFrame, settings: SenseSettings) -> dict[str, Any]:
    """The new sense has most planted uses, of those in which they are the majority."""
    errors, found = [], 0
    for host, shares in planting.shares.items():
        uses = seen.filter(word=host)
        sense, period = senses_of(uses, settings).sense + 1, uses["period"].to_numpy()
        held = np.bincount(sense, uses["planted"].to_numpy())
        held[0] = held[2 * held <= np.bincount(sense)] = 0
        inside = (sense == held.argmax()) & held.any()
        errors.append(np.abs(np.bincount(period, inside) / np.bincount(period) - shares).mean())
        found += bool(held.any())
    return {"share_error": round(float(np.mean(errors)), 3), "found": found, "of": len(errors)}


if __name__ == "__main__":
    chosen = choose(sense_model=sys.argv[1] if sys.argv[1:] else None)
    print(json.dumps(score(*observe(chosen), chosen.senses), indent=1))
