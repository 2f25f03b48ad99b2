"""What the benchmarks share: a clock, the baseline pipeline, and the corpus for accuracy."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import polars as pl

import semgraph
from precompute.demo import addresses
from semgraph.api import run_build
from semgraph.progress import Progress, Step
from semgraph.settings import Vectors, choose
from semgraph.study import Study

Result = TypeVar("Result")
# Eighty years in one register, so that planted change stands against real, ordinary drift.
PERIODS = "1946-1965,1966-1985,1986-2005,2006-2026"


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def study() -> Study:
    """Return the study named by `SEMGRAPH_STUDY`, or else the demo."""
    return semgraph.open(os.environ.get("SEMGRAPH_STUDY"))


def recent_addresses() -> pl.DataFrame:
    return addresses().filter(pl.col("year") >= 1946).select("year", "text")


class _Ready(Exception):
    pass


class _UntilReady(Progress):
    def start(self, step: Step, total: float | None = None) -> None:
        if step is Step.READY:
            raise _Ready


def senses_only(corpus: Any, out: Path, **options: Any) -> Study:
    """Build as far as the senses and the ranking, which no word vector or graph enters."""
    with suppress(_Ready):
        run_build(corpus, out, choose(vectors=Vectors(epochs=1), **options), _UntilReady())
    return semgraph.open(out)


@cache
def _pipeline(model: str) -> Any:
    from transformers import pipeline

    from semgraph.models.hardware import device

    return pipeline("fill-mask", model=model, device=device())


def with_mask(fill: Any, text: str, start: int, end: int) -> str:
    """The pipeline fails on a sentence longer than the model's 512 tokens."""
    return f"{text[max(0, start - 700) : start]}{fill.tokenizer.mask_token}{text[end : end + 700]}"


def pipeline_rate(model: str, uses: pl.DataFrame) -> dict[str, float]:
    """Return the uses a second of the `fill-mask` pipeline, on all cores, called in two ways."""
    import torch

    from semgraph.models.hardware import workers

    fill = _pipeline(model)
    texts = [with_mask(fill, *use) for use in uses.select("text", "start", "end").iter_rows()]
    torch.set_num_threads(workers())
    fill(texts[:4])
    plain = timed(lambda: fill(texts))[1]
    batched = timed(lambda: fill(sorted(texts, key=len), batch_size=8))[1]
    return {"plain": round(len(texts) / plain, 1), "sorted_batches": round(len(texts) / batched, 1)}
