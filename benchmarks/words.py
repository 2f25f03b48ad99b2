"""Opening a word, in the library and by command, against computing it with the pipeline."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import numpy as np
import polars as pl

import semgraph
from benchmarks.common import pipeline_rate, study, timed
from semgraph.analysis.reading import with_text
from semgraph.analysis.sampling import sample
from semgraph.analysis.selection import whole_word
from semgraph.settings import FEWEST_USES
from semgraph.study import Study

WORDS = 5
BASELINE_USES = 100


def run() -> dict[str, Any]:
    opened, rng = study(), np.random.default_rng(0)
    texts, sample_sizes = opened.contents.texts, opened.settings.sample_sizes
    indexed = rng.permutation(opened.indexed())[:WORDS].tolist()
    known = set(opened.indexed())
    rare = [
        w
        for w in np.flatnonzero((texts.distinct >= FEWEST_USES).sum(1) >= 2)
        if texts.names[w] not in known
    ]
    outside = [texts.names[word] for word in rng.permutation(rare)[:WORDS]]

    def each(work: Callable[[str], object]) -> list[float]:
        return [timed(partial(work, word))[1] for word in indexed]

    cold = each(lambda word: semgraph.open(opened.path).history(word))
    opened.history(opened.targets[0])
    warm = each(opened.history)
    command = [sys.executable, "-m", "semgraph", "show", "--study", str(opened.path), "--json"]
    commands = each(lambda word: subprocess.check_output([*command, word]))

    with tempfile.TemporaryDirectory() as cache:
        os.environ["SEMGRAPH_CACHE"] = cache
        firsts, wholes = zip(*(_on_demand(opened, word) for word in outside), strict=True)
        needed = [_graph_uses(opened, word, sample_sizes.indexed) for word in indexed]
        needed_outside = [_graph_uses(opened, word, sample_sizes.on_demand) for word in outside]
    trial = pl.concat(needed + needed_outside).sample(BASELINE_USES, seed=0)
    rate = max(pipeline_rate(opened.settings.model, with_text(texts, trial)).values())
    return {
        "pipeline_uses_per_second": rate,
        "indexed": {
            "library_seconds_with_opening": round(median(cold), 3),
            "library_seconds": round(median(warm), 3),
            "command_seconds": round(median(commands), 2),
            "pipeline_seconds": round(median(map(len, needed)) / rate),
            "times_the_pipeline": round(sum(map(len, needed)) / rate / sum(cold)),
        },
        "outside_the_index": {
            "first_period_seconds_loading_models": round(firsts[0], 1),
            "first_period_seconds": round(median(firsts[1:]), 1),
            "all_periods_seconds": round(median(wholes[1:]), 1),
            "pipeline_seconds": round(median(map(len, needed_outside)) / rate),
            "times_the_pipeline": round(sum(map(len, needed_outside)) / rate / sum(wholes), 1),
        },
    }


def _on_demand(opened: Study, word: str) -> tuple[float, float]:
    """Return the seconds until the first graph, and until the whole history."""
    began, task = time.perf_counter(), opened.start(word)
    while not task.future.done() and not any(list(task.graphs.values())):
        time.sleep(0.02)
    first = time.perf_counter() - began
    opened.history(word)
    return first, time.perf_counter() - began


def _graph_uses(opened: Study, word: str, sample_size: int | None) -> pl.DataFrame:
    """Return the uses that must be masked for a word's graphs: its own, and its first layer's."""
    texts, parts = opened.contents.texts, []
    for t, period in enumerate(opened.history(word, "components").periods):
        layers = period.graph.nodes(data="layer") if period.graph else ()
        near = [whole_word(texts, texts.ids[name]) for name, layer in layers if layer == 1]
        parts.append(sample(texts, [opened.select(word)], t, sample_size))
        parts.append(sample(texts, near, t, opened.settings.sample_sizes.neighbour))
    return pl.concat(parts)
