"""False drift: do word vectors show change when the documents' dates are shuffled?"""

import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from precompute.demo import addresses
from semgraph.charts.neighbours.map_layout import steps
from semgraph.corpus.documents import read_documents
from semgraph.corpus.index.building import index_documents
from semgraph.pipeline.stages.sequential import train_sequential
from semgraph.pipeline.stages.training import train_vectors
from semgraph.progress import Progress
from semgraph.settings import choose
from semgraph.store.contents import Contents
from semgraph.store.manifest import Manifest
from semgraph.store.texts import write_texts
from semgraph.temporal.anchor import Anchor
from semgraph.temporal.levelling import level
from semgraph.temporal.periods import KINDS, Space, read_space

ANCHORS = 400
ENDINGS = ("s", "ed", "ing", "ly", "al", "ment", "er", "ion", "ity", "ship")


def train(corpus: pl.DataFrame, out: Path, periods: str) -> Contents:
    """Build only the stages that word vectors need."""
    settings = choose(periods=periods)
    documents = read_documents(corpus, settings.reading, settings.seed)
    stages = {name: f"{name}-{0:012}" for name in ("corpus", "vectors", "sequential")}
    manifest = Manifest(
        settings=settings, periods=tuple(documents.periods), corpus="", revisions={},
        libraries={}, stages=stages, targets=(),
    )  # fmt: skip
    contents = Contents(out, manifest)
    for name in stages:
        contents.path(name).mkdir(parents=True)
    index = index_documents(documents.table, documents.periods, "en", settings.phrases)
    write_texts(contents.path("corpus"), index, documents.table)
    train_vectors(contents.path("vectors"), contents.texts, settings, Progress())
    train_sequential(contents.path("sequential"), contents.texts, (), settings, Progress())
    return contents


def _trends(lines: np.ndarray) -> dict[str, Any]:
    """Describe similarity lines, a column each. With no drift, half of them rise."""
    time = np.arange(len(lines)) - (len(lines) - 1) / 2
    mean = lines.mean(1)
    peaks = np.bincount(lines.argmax(0), minlength=len(lines)) / lines.shape[1]
    return {
        "mean_by_period": mean.round(3).tolist(),
        "spread": round(float(np.ptp(mean)), 3),
        "rising": round(float((time @ lines > 0).mean()), 3),
        "peaks_by_period": peaks.round(2).tolist(),
    }


def _before_and_after(space: Space, lines: list[np.ndarray]) -> dict[str, Any]:
    cosines = np.hstack(lines)
    levelled = level(cosines, space.scales[:, None])
    return {"pairs": cosines.shape[1], "cosines": _trends(cosines), "levelled": _trends(levelled)}


def measure(space: Space) -> dict[str, Any]:
    """Follow two kinds of pairs that all periods have.

    Relatives (nation, national) are chosen without the vectors, so they show a model that improves
    with time. Neighbours are what the heatmaps of random words show.
    """
    always = np.asarray(space.present.all(0))
    terms = np.random.default_rng(0).permutation(np.flatnonzero(always)).tolist()
    relatives, neighbours, solid = [], [], []
    for term in terms:
        longer = [space.ids.get(space.terms[term] + ending) for ending in ENDINGS]
        if found := [other for other in longer if other is not None and always[other]]:
            relatives.append(space.cosines(term)[:, found])
    for term in terms[:ANCHORS]:
        anchor = Anchor(space, term)
        near = [other for other in anchor.neighbours() if always[other]]
        neighbours.append(space.cosines(term)[:, near])
        solid.append(np.greater(*steps(anchor)[1:].T))
    return {
        "relatives": _before_and_after(space, relatives),
        "neighbours": _before_and_after(space, neighbours),
        "solid_steps_by_period": np.mean(solid, 0).round(3).tolist(),
    }


def shuffled() -> pl.DataFrame:
    """Give each paragraph the date of another, which leaves the periods uneven."""
    corpus = addresses().select("year", "text")
    paragraphs = corpus.with_columns(pl.col("text").str.split("\n")).explode("text")
    paragraphs = paragraphs.filter(pl.col("text").str.contains(r"\w"))
    return paragraphs.with_columns(pl.col("year").shuffle(seed=0))


def run() -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as out:
        contents = train(shuffled(), Path(out), "40y")
        sizes = contents.texts.periods["words"].to_list()
        return {"words": sizes} | {kind: measure(read_space(contents, kind)) for kind in KINDS}


if __name__ == "__main__":
    print(json.dumps(run(), indent=1))
