"""Senses planted from a known year: the year that is found, and the earliest use that is named."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from benchmarks.common import PERIODS, recent_addresses, senses_only
from benchmarks.findings.ranking import shuffled
from benchmarks.planting import Planting, plant_from_years
from semgraph.analysis.descriptions import sense_id
from semgraph.corpus.documents import read_documents
from semgraph.settings import Reading
from semgraph.study import Study
from semgraph.words.assembly import Word

WORDS = 30
SHARE = 0.3
SEED = 1


def planted_sense(study: Study, host: str, planting: Planting) -> dict[str, Any] | None:
    """Return what is said of the sense with most planted uses, of those that mostly are planted."""
    word = Word(study.contents, study.contents.entries, study.select(host))
    planted = np.array([at in planting.places for at in word.uses["text", "start"].rows()])
    senses = word.uses["sense"].to_numpy()
    found = [s for s in set(senses.tolist()) - {-1} if planted[senses == s].mean() > 0.5]
    if not found:
        return None
    about = word.chronicle.about(sense_id(max(found, key=lambda s: planted[senses == s].sum())))
    every = study.concordance(host)["text", "start", "date"].rows()
    first = min(date for text, start, date in every if (text, start) in planting.places)
    rise, earliest, year = about["rise"], about["earliest"], planting.years[host]
    return {
        "error": rise and abs(rise.year - year),
        "covered": rise and rise.low <= year <= rise.high,
        "width": rise and rise.high - rise.low,
        "is_planted": earliest and (earliest.text, earliest.start) in planting.places,
        "has_first_date": earliest and earliest.date == first,
    }


def measure(out: Path, seed: int) -> dict[str, Any]:
    documents = read_documents(recent_addresses(), Reading(periods=PERIODS), seed)
    planting = plant_from_years(shuffled(documents, PERIODS, seed), WORDS, seed, SHARE)
    hosts = list(planting.years)
    study = senses_only(planting.corpus, out, words=hosts, periods=PERIODS, vocabulary=0)
    rows = pl.DataFrame([*filter(None, (planted_sense(study, host, planting) for host in hosts))])
    return {"planted": len(hosts), "found": len(rows)} | rows.select(
        dated=pl.col("error").count(),
        median_error=pl.col("error").median(),
        median_width=pl.col("width").median(),
        covered=pl.col("covered").sum(),
        named=pl.col("is_planted").count(),
        named_use_is_planted=pl.col("is_planted").sum(),
        named_use_has_first_date=pl.col("has_first_date").sum(),
    ).row(0, named=True)


def run() -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as out:
        return measure(Path(out), SEED)
