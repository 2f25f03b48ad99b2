"""`python -m benchmarks.speed WORK --earlier CHECKOUT`: the table of docs/benchmarks.md.

Each timing has a process and a cache of its own. It is kept in WORK, so the same command goes on
where it was stopped.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from precompute.demo import WORDS, addresses
from semgraph.corpus.documents import read_documents
from semgraph.models.hardware import has_vnni
from semgraph.settings import Reading
from semgraph.store.writing import fingerprint

HERE = Path(__file__).parents[2]
ROWS = ("default", "quick", "ranking", "sorting", "outside", "regroup", "growth")
PRECISIONS = ("auto", "float32")
SORTED_USES = 5000
MORE = 0.05  # of the text
Row = tuple[str, float, float | None, float | None]  # the work; ours, the earlier, a plain script


@dataclass
class Bench:
    options: argparse.Namespace
    precision: str

    def timed(self, checkout: Path, work: str, warm: bool = False, **given: Any) -> dict[str, Any]:
        """Return what a function of `timings.py` gives, run with the semgraph of a checkout.

        Its cache starts empty or, if `warm`, as the build of the given `study` left it.
        """
        precision = "auto" if work.startswith("plain") else self.precision
        if checkout != HERE and not has_vnni():  # the earlier version then has only float32
            precision = "float32"
        name = f"{work}-{precision}-{fingerprint(str(checkout), given)}"
        if not (kept := self.options.work / f"{name}.json").exists():
            out, cache = self.options.work / name, self.options.work / f"{name}-cache"
            for folder in (out, cache):
                shutil.rmtree(folder, ignore_errors=True)
            if warm:
                shutil.copytree(f"{given['study']}-cache", cache)
            script = Path(__file__).with_name("timings.py")
            variables = {"PYTHONPATH": str(checkout), "SEMGRAPH_CACHE": str(cache)}
            printed = subprocess.check_output(
                [sys.executable, script, work, out, json.dumps(given)],
                env=os.environ | variables | {"SEMGRAPH_PRECISION": precision},
            )
            kept.write_bytes(printed.splitlines()[-1])
        return dict(json.loads(kept.read_bytes()))

    def build(self, checkout: Path, preset: str) -> dict[str, Any]:
        options = self.options
        words = options.words.replace(",", " ").split()[:: options.part]
        return self.timed(
            checkout, "build", corpus=corpus(options), preset=preset, periods=options.periods,
            words=words, part=options.part, whole=preset == "default",
        )  # fmt: skip

    def earlier(self, preset: str, figure: str) -> float | None:
        return self.options.earlier and self.build(self.options.earlier, preset)[figure]

    def study(self, checkout: Path = HERE) -> str:
        if self.options.study and checkout == HERE:
            return str(self.options.study)
        return str(Bench(self.options, "auto").build(checkout, "default")["study"])

    def plain_reading(self, uses: int) -> float:
        return float(uses / self.timed(HERE, "plain_reading", study=self.study())["rate"])

    def default(self) -> Iterator[Row]:
        ours, figures = self.build(HERE, "default"), ("ready", "whole", "gigabytes")
        for work, figure in zip(("until Discover", "whole", "GB"), figures, strict=True):
            yield f"default, {work}", ours[figure], self.earlier("default", figure), None

    def quick(self) -> Iterator[Row]:
        ours = self.build(HERE, "quick")["ready"]
        yield "quick, until Discover", ours, self.earlier("quick", "ready"), None

    def ranking(self) -> Iterator[Row]:
        ours = self.build(HERE, "default")
        work = f"ranking from {ours['uses']:,} uses"
        yield work, ours["ready"], None, self.plain_reading(ours["uses"])

    def sorting(self) -> Iterator[Row]:
        ours = self.timed(HERE, "sort", study=self.study(), uses=SORTED_USES // self.options.part)
        plain = self.timed(HERE, "plain_reading", study=self.study(), word=ours["word"])
        yield f"sorting {ours['uses']:,} uses", ours["seconds"], None, ours["uses"] / plain["rate"]

    def outside(self) -> Iterator[Row]:
        ours, before = self.timed(HERE, "outside", study=self.study()), None
        if (earlier := self.options.earlier) and not self.options.study:
            given = {"study": self.study(earlier), "words": ours["words"]}
            before = self.timed(earlier, "outside", **given)["seconds"]
        rate = self.timed(HERE, "plain_masking", study=self.study())["rate"]
        yield "a word outside the index", ours["seconds"], before, ours["uses"] / rate

    def regroup(self) -> Iterator[Row]:
        first, periods = self.build(HERE, "default"), self.options.other_periods
        ours = self.timed(HERE, "other_periods", True, study=first["study"], periods=periods)
        yield "other periods, beside the first build", ours["ready"], first["whole"], None

    def growth(self) -> Iterator[Row]:
        first = self.build(HERE, "default")
        ours = self.timed(HERE, "grow", True, study=first["study"], corpus=grown(self.options))
        yield "5% more text, beside the first build", ours["whole"], first["whole"], None


def corpus(options: argparse.Namespace) -> str:
    """Write every so-manyth line of the corpus as one table, which any version can read."""
    name = fingerprint(str(options.corpus), options.periods, options.part)
    if not (path := options.work / f"corpus-{name}.csv").exists():
        source = options.corpus or addresses().select("year", "text")
        table = read_documents(source, Reading(periods=options.periods), 0).table
        lines = table.select("date", pl.col("text").str.extract_all(r"\S.*")).with_row_index()
        kept = lines.explode("text").gather_every(options.part)
        joined = kept.group_by("index", "date", maintain_order=True).agg(
            pl.col("text").str.join("\n\n")
        )
        joined.drop("index").write_csv(partial := path.with_suffix(".partial"))
        partial.replace(path)
    return str(path)


def grown(options: argparse.Namespace) -> str:
    """Write the corpus again, with the last texts of `--more` at its last date."""
    table = pl.read_csv(path := Path(corpus(options)), infer_schema=False)
    size = pl.col("text").str.len_chars()
    more = read_documents(options.more, Reading(), 0, least_periods=1).table.reverse()
    more = more.filter(size.cum_sum() <= MORE * table.select(size.sum()).item())
    more = more.select(pl.lit(table["date"].max()).alias("date"), "text")
    pl.concat([table, more]).write_csv(path := path.with_stem(f"{path.stem}-grown"))
    return str(path)


def arguments() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("work", type=path, help="a folder for the studies and the timings")
    add("--earlier", type=path, help="a checkout of commit 6a6665d")
    add("--corpus", type=path, help="by default, that of the demo")
    add("--periods", default="40y")
    add("--other-periods", default="30y")
    add("--more", type=path, help="another corpus, from which the first one grows")
    add("--words", default=WORDS, help="the target words, with commas")
    add("--part", type=int, default=1, help="divides the text, the words and the tuning")
    add("--study", type=path, help="for sorting and outside, in place of the one that is built")
    add("--rows", nargs="+", choices=ROWS, default=ROWS)
    add("--precision", nargs="+", choices=PRECISIONS, default=PRECISIONS)
    options = parser.parse_args()
    if not options.more:
        options.rows = [row for row in options.rows if row != "growth"]
    return options


if __name__ == "__main__":
    options = arguments()
    options.work.mkdir(parents=True, exist_ok=True)
    print("| CPU seconds | Precision | Now | Earlier | Plain script |\n|---|---|---|---|---|")
    for precision in options.precision:
        for name in options.rows:
            for work, ours, *others in getattr(Bench(options, precision), name)():
                cells = ("" if n is None else f"{n:,.1f} ({n / ours:.1f}x)" for n in others)
                print(f"| {work} | {precision} | {ours:,.1f} | {' | '.join(cells)} |", flush=True)
