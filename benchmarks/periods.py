"""How soon a stored word opens as a study has more periods, through Python and in the page.

Every period has as many uses as the index reads, so 100 periods have 17 times the uses of 6.
The models have random weights, which makes the studies cheap and their senses meaningless.
They are kept in `SEMGRAPH_PERIOD_STUDIES`, if that names a folder.
"""

import os
import tempfile
import time
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import semgraph
from benchmarks import pages
from precompute.demo import addresses
from semgraph.charts.network import layout
from semgraph.charts.network.figure import placed_first
from semgraph.charts.network.panels import Scene, panel_of
from semgraph.settings import SampleSizes, Tuning, Vectors
from semgraph.store.manifest import MANIFEST
from semgraph.study import Study

COUNTS = (6, 25, 100)  # periods
WORDS = ("state", "government", "year", "congress", "people", "country", "nation")
USES = 40  # of each word in a period
FIRST_YEAR, YEARS = 1800, 300
ROUNDS = 2


def corpus(count: int) -> pl.DataFrame:
    """Return sentences of the addresses in their order, with dates that spread them evenly."""
    split = pl.col("text").str.extract_all(r"[A-Z][^.\n]{20,400}\.")
    sentences = addresses().sort("year").select("president", split).explode("text")
    parts = []
    for word in WORDS:
        own = sentences.filter(pl.col("text").str.contains(f"(?i){word.removesuffix('y')}"))
        own = own[[n * len(own) // (USES * count) for n in range(USES * count)]]
        parts.append(own.with_columns(year=FIRST_YEAR + pl.int_range(pl.len()) * YEARS // pl.len()))
    rows = pl.concat(parts).unique(maintain_order=True)
    return rows.group_by("year", "president", maintain_order=True).agg(pl.col("text").str.join(" "))


def made(count: int, folder: Path) -> Study:
    if (folder / str(count) / MANIFEST).exists():
        return semgraph.open(folder / str(count))
    if not (model := folder / "model").exists():
        import_module("tests.tiny")._save_bert(model, " ".join(corpus(COUNTS[0])["text"]))
    return semgraph.build(
        corpus(count), folder / str(count), words=WORDS, vocabulary=0, model=model, quiet=True,
        periods=f"{YEARS // count}y", tuning=Tuning(layers=1, tokens=200),
        vectors=Vectors(epochs=3), sequential=Vectors(dimensions=8, epochs=1),
        sample_sizes=SampleSizes(target=USES, neighbour=3, leaf=1),
    )  # fmt: skip


def run() -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(os.environ.get("SEMGRAPH_PERIOD_STUDIES", scratch))
        studies = [made(count, folder) for count in COUNTS]
        timings = {
            "python_cpu": [_in_python(study.path) for study in studies],
            "page_cpu": [pages.on_server(study.path.resolve(), WORDS) for study in studies],
        }
    return {way: dict(zip(COUNTS, found, strict=True)) for way, found in timings.items()}


def _in_python(path: Path) -> dict[str, int]:
    """Return the milliseconds until the first graph is placed, and until all are."""
    times = []
    for _ in range(ROUNDS):
        study = semgraph.open(path)
        for word in WORDS:
            began = time.process_time()
            history = study.history(word)
            Scene([panel_of(history, only=placed_first(history))])
            first = time.process_time() - began
            Scene([panel_of(history)])
            if word != WORDS[0]:  # which also reads the study's files
                times.append((first, time.process_time() - began))
        layout._place.cache_clear()
    medians = np.median(times, axis=0) * 1000
    return dict(zip(("first_graph", "all_graphs"), map(round, medians), strict=True))
