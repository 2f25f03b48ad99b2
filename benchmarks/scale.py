"""Reading, indexing and both kinds of word vectors, at one size and at ten times that size.

`python -m benchmarks.scale --help` lists the choices of text, size and format.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import wraps
from multiprocessing import get_context
from pathlib import Path
from typing import Any, Literal

import numpy as np
import polars as pl
import pyarrow.parquet as pq
import typer

from precompute.demo import addresses
from semgraph.analysis.choosing import frequent_words
from semgraph.analysis.selection import Selection, select, uses_of, whole_word
from semgraph.corpus.documents import read_documents
from semgraph.corpus.index.sampling import sample_uses
from semgraph.pipeline.stages.corpus import corpus_fingerprint, index_corpus
from semgraph.pipeline.stages.sequential import train_sequential
from semgraph.pipeline.stages.vectors import train_period
from semgraph.progress import Progress
from semgraph.settings import Reading, Settings
from semgraph.store.texts import Texts

Format = Literal["jsonl", "csv", "parquet", "files"]
SWAPPED = 0.3  # of the words, in each copy but the first
RARE = 3  # uses in the real text; such a word may get a new spelling in each copy
RESPELT = 0.3
LOOKED_UP = 30  # words, from the most frequent on


def copies(source: Path | None, words: int, periods: int) -> Iterator[pl.DataFrame]:
    """Yield varied copies of real documents, with a year for each period, up to so many words.

    Words give way to others of like frequency, so that passages do not recur, and rare words get
    new endings, so that the vocabulary grows.
    """
    real = read_documents(source or addresses(), Reading(), 0, least_periods=1).table
    split = real["text"].str.split(" ")
    lengths, tokens = split.list.len().to_numpy().astype(np.int64), split.explode()
    kinds = tokens.value_counts().sort("count", "text", descending=True).with_row_index("rank")
    ranks = tokens.replace_strict(kinds["text"], kinds["rank"]).to_numpy()
    document = np.repeat(np.arange(len(real)), lengths)
    plain = kinds["text"].str.contains(r"^\p{L}+$").to_numpy()
    rng, copy = np.random.default_rng(0), 0
    while words > 0:
        ids, spellings = ranks, kinds["text"]
        if copy:
            other = ranks * rng.uniform(0.7, 1.4, len(ranks)) + rng.integers(0, 3, len(ranks))
            other = other.astype(np.int64).clip(max=len(kinds) - 1)
            swap = (rng.random(len(ranks)) < SWAPPED) & plain[ranks] & plain[other]
            ids = np.where(swap, other, ranks)
            new = plain & (kinds["count"].to_numpy() <= RARE) & (rng.random(len(kinds)) < RESPELT)
            ending = "".join(rng.choice(list("aeioulmnrt"), 3))
            spellings = (spellings + ending).zip_with(pl.Series(new), spellings)
        table = pl.DataFrame({"document": document, "text": spellings[ids]}).head(words)
        table = table.set_sorted("document").group_by("document", maintain_order=True).agg("text")
        year = 1900 + pl.col("document") * periods // table.height
        day = pl.duration(days=(pl.col("document") + copy) % 365)
        yield table.select(date=pl.date(year, 1, 1) + day, text=pl.col("text").list.join(" "))
        words, copy = words - len(ranks), copy + 1


def write_corpus(folder: Path, kind: Format, *how: Any) -> None:
    writer = None
    for number, table in enumerate(copies(*how)):
        if kind == "files":
            for part, rows in enumerate(table.iter_slices(len(table) // 100 + 1)):
                rows.write_ndjson(folder / f"{number}-{part}.jsonl")
        elif kind == "parquet":
            writer = writer or pq.ParquetWriter(folder / "corpus.parquet", table.to_arrow().schema)
            writer.write_table(table.to_arrow())
        else:
            with (folder / f"corpus.{kind}").open("ab") as file:
                if kind == "csv":
                    table.write_csv(file, include_header=not number)
                else:
                    table.write_ndjson(file)
    if writer:
        writer.close()


def measure(corpus: Path, out: Path, vectors: bool) -> dict[str, Any]:
    """Run the stages in this process, and return the CPU seconds and the peak after each."""
    import resource  # not on Windows

    settings, stages = Settings(reading=Reading(periods="1y")), dict[str, Any]()

    @contextmanager
    def stage(name: str) -> Iterator[None]:
        began = time.process_time()
        yield
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peak_gb = peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
        stages[name] = {"cpu": round(time.process_time() - began, 1), "peak_gb": round(peak_gb, 2)}
        print(name, stages[name], file=sys.stderr, flush=True)

    with stage("reading"):
        documents = read_documents(corpus, settings.reading, settings.seed)
        corpus_fingerprint(documents)
    with stage("index"):
        index_corpus(out, documents, settings, Progress())
    texts, periods = Texts(out, "en", settings.seed), range(len(documents.periods))
    found = {
        "documents": documents.parts.height,
        "words": texts.periods["words"].sum(),
        "vocabulary": len(texts.words),
        "repeats": round(float(1 - texts.distinct.sum() / texts.words["uses"].to_numpy().sum()), 3),
        "index_gb": round(sum(path.stat().st_size for path in out.iterdir()) / 1e9, 2),
        "look_up_ms": look_up(out, settings),
    }
    with stage("sampling"):
        words = [whole_word(texts, word) for word in frequent_words(texts, settings.vocabulary)]
        found["uses_for_the_masked_model"] = sum(
            len(sample(texts, words, period, settings.sample_sizes.indexed)) for period in periods
        )
    print(found, file=sys.stderr, flush=True)
    if vectors:
        with stage("vectors"):
            for period in periods:
                train_period(out, texts, settings, period, lambda part: None)
        with stage("sequential"):
            train_sequential(out, texts, (), settings, Progress())
    return found | stages | {"cpu": round(sum(figures["cpu"] for figures in stages.values()), 1)}


def sample(
    texts: Texts, words: list[Selection], period: int | None, sample_size: int | None
) -> pl.DataFrame:
    return sample_uses(
        uses_of(texts, words, period, sample_size).with_columns(sample_size=sample_size),
        texts.priority,
    )


def look_up(folder: Path, settings: Settings) -> dict[str, float]:
    """Time what a page asks of the corpus: once to open it, and then for each indexed word."""
    began = time.process_time()
    texts = Texts(folder, "en", settings.seed)
    frequent = frequent_words(texts, settings.vocabulary)
    uses_of(texts, [select(texts, texts.names[frequent[-1]])])
    assert texts.ids  # a page needs them too
    opening, times = time.process_time() - began, []
    for rank in np.geomspace(1, len(frequent), LOOKED_UP).astype(int):
        word = whole_word(texts, frequent[rank - 1])
        sampled = sample(texts, [word], None, settings.sample_sizes.target)
        began = time.process_time()
        select(texts, word.key)
        texts.sentences(sampled["sentence"])
        times.append(time.process_time() - began)
    found = {"opening": opening, "median": np.median(times), "most": max(times)}
    return {name: round(1000 * seconds) for name, seconds in found.items()}


def _apart(work: Callable[..., Any], *arguments: Any) -> Any:
    """Work in a new process, so that its peak memory is its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def run(
    source: Path | None = None,
    words: int = 20_000_000,
    periods: int = 2,
    kind: Format = "jsonl",
    vectors: bool = True,
) -> dict[str, Any]:
    """Measure at WORDS words and at ten times as many, from copies of SOURCE or the demo's text."""
    found = []
    for size in (words, 10 * words):
        with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as out:
            _apart(write_corpus, Path(corpus), kind, source, size, periods)
            found.append(_apart(measure, Path(corpus), Path(out), vectors))
    small, large = found
    return {"small": small, "large": large, "growth": round(large["cpu"] / small["cpu"], 1)}


if __name__ == "__main__":
    report = wraps(run)(lambda **options: print(json.dumps(run(**options), indent=1)))
    typer.run(report)
