"""What other periods and 5% more text cost, in CPU seconds beside a first build's.

`python -m benchmarks.growing --preset quick --every 8` takes every eighth of the demo's addresses.
"""

import argparse
import json
import os
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from precompute.demo import WORDS, addresses
from semgraph.analysis.reading import Models
from semgraph.api import run_build
from semgraph.pipeline.updating import update_study
from semgraph.progress import Progress, Step
from semgraph.settings import choose

PERIODS, OTHER_PERIODS = "40y", "30y"
MORE = 0.05


class _Stopped(Exception):
    pass


class _Clock(Progress):
    """Adds up the seconds of each step, and stops the build at one of them."""

    def __init__(self, until: Step | None) -> None:
        self.seconds: Counter[str] = Counter()
        self._until, self._step, self._since = until, Step.READING, time.process_time()

    def start(self, step: Step, total: float | None = None) -> None:
        now = time.process_time()
        self.seconds[self._step.name.lower()] += now - self._since  # type: ignore[assignment]
        self._step, self._since = step, now
        if step is self._until:
            raise _Stopped


def _timed(build: Callable[[Progress], object], until: Step | None = None) -> dict[str, Any]:
    clock = _Clock(until)
    with suppress(_Stopped):
        build(clock)
        clock.start(Step.WAITING)
    steps = {step: round(seconds, 1) for step, seconds in clock.seconds.items() if seconds >= 0.05}
    return {"seconds": round(clock.seconds.total(), 1), "steps": steps}


def _texts(every: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return a corpus, and the same with the latest of the other addresses until it has grown."""
    table = addresses().select("year", "text").sort("year", maintain_order=True).with_row_index()
    size = pl.col("text").str.len_chars()
    taken = table.gather_every(every)
    if every == 1:
        taken = taken.filter(size.cum_sum() <= size.sum() / (1 + MORE))
    room = MORE * taken.select(size.sum()).item()
    rest = table.join(taken, "index", "anti").sort("index", descending=True)
    rest = rest.with_columns(pl.col("text").str.head((room - size.cum_sum() + size).clip(0)))
    return taken.drop("index"), pl.concat([taken, rest.filter(size > 0)]).drop("index")


def _measures(preset: str, every: int, folder: Path) -> Iterator[tuple[str, Any]]:
    settings = choose(preset=preset, periods=PERIODS, words=WORDS.split())
    corpus, grown = _texts(every)
    yield "words", [table["text"].str.count_matches(r"\S+").sum() for table in (corpus, grown)]
    Models(settings)  # so that no build pays for the imports
    study, other, fresh = (folder / name for name in ("study", "other", "fresh"))

    os.environ["SEMGRAPH_CACHE"] = str(cache := folder / "cache")
    yield "first", _timed(lambda clock: run_build(corpus, study, settings, clock))
    yield "cache_megabytes", round(sum(path.stat().st_size for path in cache.rglob("*")) / 1e6)

    os.environ["SEMGRAPH_CACHE"] = str(shutil.copytree(cache, folder / "other-cache"))
    ranked = _timed(lambda clock: update_study(study, clock, OTHER_PERIODS, other), Step.READY)
    yield "other_periods_until_ranked", ranked

    os.environ["SEMGRAPH_CACHE"] = str(cache)
    yield "more_text", _timed(lambda clock: run_build(grown, study, settings, clock))

    os.environ["SEMGRAPH_CACHE"] = str(folder / "fresh-cache")
    yield "fresh", _timed(lambda clock: run_build(grown, fresh, settings, clock))
    sums = [json.loads((out / "checksums.json").read_bytes()) for out in (study, fresh)]
    yield "same_bytes_as_fresh", sums[0] == sums[1]


def run(preset: str = "default", every: int = 1) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        return dict(_measures(preset, every, Path(folder)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--every", type=int, default=1)
    print(json.dumps(run(**vars(parser.parse_args())), indent=1))
