"""Opening an indexed word, in the library and by command, against the pipeline."""

import subprocess
import sys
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
from semgraph.study import Study

WORDS = 5
BASELINE_USES = 100


def run() -> dict[str, Any]:
    opened, rng = study(), np.random.default_rng(0)
    texts, sample_sizes = opened.contents.texts, opened.settings.sample_sizes
    indexed = rng.permutation(opened.indexed())[:WORDS].tolist()

    def each(work: Callable[[str], object]) -> list[float]:
        return [timed(partial(work, word))[1] for word in indexed]

    cold = each(lambda word: semgraph.open(opened.path).history(word))
    opened.history(opened.targets[0])
    warm = each(opened.history)
    command = [sys.executable, "-m", "semgraph", "show", "--study", str(opened.path), "--json"]
    commands = each(lambda word: subprocess.check_output([*command, word]))

    needed = [_graph_uses(opened, word, sample_sizes.indexed) for word in indexed]
    trial = pl.concat(needed).sample(BASELINE_USES, seed=0)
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
    }


def _graph_uses(opened: Study, word: str, sample_size: int | None) -> pl.DataFrame:
    """Return the uses that must be masked for a word's graphs: its own, and its first layer's."""
    texts, parts = opened.contents.texts, []
    for t, period in enumerate(opened.history(word, "components").periods):
        layers = period.graph.nodes(data="layer") if period.graph else ()
        near = [whole_word(texts, texts.ids[name]) for name, layer in layers if layer == 1]
        parts.append(sample(texts, [opened.select(word)], t, sample_size))
        parts.append(sample(texts, near, t, opened.settings.sample_sizes.neighbour))
    return pl.concat(parts)
