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
from semgraph.temporal.periods import KINDS, Space, read_space

ANCHORS = 400
SHUFFLE = 3  # the levelling was designed on shuffles 0 to 2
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
    time = np.where(np.isnan(lines), np.nan, np.arange(len(lines))[:, None])
    slopes = np.nansum((time - np.nanmean(time, 0)) * lines, 0)[(~np.isnan(lines)).sum(0) > 1]
    mean = np.nanmean(lines, 1)
    peaks = np.bincount(np.nanargmax(lines, 0), minlength=len(lines)) / lines.shape[1]
    return {
        "mean_by_period": mean.round(3).tolist(),
        "spread": round(float(np.ptp(mean)), 3),
        "rising": round(float((slopes > 0).mean()), 3),
        "peaks_by_period": peaks.round(2).tolist(),
    }


def _before_and_after(space: Space, lines: list[np.ndarray]) -> dict[str, Any]:
    cosines = np.hstack(lines)
    levelled = space.levels.level(cosines)
    return {"pairs": cosines.shape[1], "cosines": _trends(cosines), "levelled": _trends(levelled)}


def _kept(space: Space, related: np.ndarray, early: int) -> float:
    """Return how much levelling keeps of a real change: unrelated at first, and then related."""
    changed = related * (np.arange(len(related)) >= early)[:, None]
    before, after = space.levels.level(changed).mean(1)[[0, -1]]
    return round(float((after - before) / space.levels.level(related)[-1].mean()), 2)


def measure(space: Space) -> dict[str, Any]:
    """Follow pairs of words that should neither rise nor fall.

    Relatives (nation, national) are chosen without the vectors, so they show a model that improves
    with time. Neighbours are the rows without a gap in the heatmaps of random words. Those lean to
    a small period, whose top ten every period has, so `heatmap_rows` counts rows with gaps too.
    """
    always = np.asarray(space.present.all(0))
    terms = np.random.default_rng(0).permutation(np.flatnonzero(always)).tolist()
    relatives, neighbours, rows, solid = [], [], [], []
    for term in terms:
        longer = [space.ids.get(space.terms[term] + ending) for ending in ENDINGS]
        if found := [other for other in longer if other is not None and always[other]]:
            relatives.append(space.cosines(term)[:, found])
    for term in terms[:ANCHORS]:
        anchor = Anchor(space, term)
        near, cosines = np.array(anchor.neighbours()), space.cosines(term)
        neighbours.append(cosines[:, near[always[near]]])
        rows.append(cosines[:, near])
        solid.append(np.greater(*steps(anchor)[1:].T))
    return {
        "relatives": _before_and_after(space, relatives),
        "neighbours": _before_and_after(space, neighbours),
        "heatmap_rows": _before_and_after(space, rows),
        "change_kept": {
            "after_first_period": _kept(space, np.hstack(relatives), 1),
            "halfway": _kept(space, np.hstack(relatives), len(space.periods) // 2),
        },
        "solid_steps_by_period": np.mean(solid, 0).round(3).tolist(),
    }


def shuffled() -> pl.DataFrame:
    """Give each paragraph the date of another, which leaves the periods uneven."""
    corpus = addresses().select("year", "text")
    paragraphs = corpus.with_columns(pl.col("text").str.split("\n")).explode("text")
    paragraphs = paragraphs.filter(pl.col("text").str.contains(r"\w"))
    return paragraphs.with_columns(pl.col("year").shuffle(seed=SHUFFLE))


def run() -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as out:
        contents = train(shuffled(), Path(out), "40y")
        sizes = contents.texts.periods["words"].to_list()
        return {"words": sizes} | {kind: measure(read_space(contents, kind)) for kind in KINDS}


if __name__ == "__main__":
    print(json.dumps(run(), indent=1))
