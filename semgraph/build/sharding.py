"""The stages that hold words' entries, cut into pieces by period, by shard and by word."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from semgraph.build.analysing import SHARD, in_sentences, sample, sort_placed, surround, with_riders
from semgraph.build.bench import Bench
from semgraph.build.crew import Advance, Crew, Piece
from semgraph.build.progress import Parts
from semgraph.build.recording import record
from semgraph.models.hardware import cores
from semgraph.store.entries import Part
from semgraph.words.selection import Selection

READERS = 2  # one prepares its passages while the other's keep the cores busy
SORTED_AT_ONCE = 5000  # uses, unless one word has more
USES = "uses.parquet"


def count_uses(folder: Path) -> int:
    return int(pl.scan_parquet(folder / USES, glob=False).select(pl.len()).collect().item())


def senses_stage(
    folder: Path,
    scratch: Path,
    crew: Crew,
    words: Sequence[Selection],
    quota: int | None,
    what: str,
) -> None:
    """Write the entries of words, with senses."""
    periods = range(len(crew.bench.contents.periods))
    pieces = [Piece(scratch / f"sample-{t}", _draw, (words, t, quota)) for t in periods]
    samples = crew.run(None, pieces, 1)

    pieces = [
        Piece(scratch / f"seen-{t}-{at}", _read, (samples[t], t, at), min(SHARD, size - at))
        for t, size in enumerate(map(count_uses, samples))
        for at in range(0, size, SHARD)
    ]
    shards = [shard.name for shard in crew.run(f"Reading the uses of {what}", pieces, READERS)]

    words = sorted(words, key=lambda word: word.key)
    step = max(1, SORTED_AT_ONCE // (quota * len(periods))) if quota else 1
    groups = [words[at : at + step] for at in range(0, len(words), step)]
    edges = [None, *(group[0].key for group in groups[1:]), None]
    pieces = [
        Piece(scratch / f"senses-{n}-of-{step}", _sort, (shards, group, *edges[n : n + 2]))
        for n, group in enumerate(groups)
    ]
    done = crew.run(f"Finding the senses of {what}", pieces, cores())
    parts = [Part.read(piece / name) for name in ("riders", "words") for piece in done]
    Part.join(parts).write(folder)


def _draw(
    bench: Bench,
    folder: Path,
    advance: Advance,
    words: Sequence[Selection],
    period: int,
    quota: int | None,
) -> None:
    uses = with_riders(bench.observer, sample(bench.texts, words, period, quota), period)
    uses.write_parquet(folder / USES, row_group_size=SHARD)


def _read(bench: Bench, folder: Path, advance: Advance, drawn: Path, period: int, at: int) -> None:
    uses = pl.scan_parquet(drawn / USES, glob=False).slice(at, SHARD).collect()
    seen = bench.observer.everything(uses, period, lambda count: advance(count / 2 / len(uses)))
    # One period's sentences lie together, whereas one word's are all over a large corpus.
    seen = in_sentences(bench.texts, seen).sort("key", maintain_order=True)
    seen.write_parquet(folder / USES, compression="uncompressed", row_group_size=250)


def _sort(
    bench: Bench,
    folder: Path,
    advance: Advance,
    shards: list[str],
    words: Sequence[Selection],
    first: str | None,
    stop: str | None,
) -> None:
    """Write the entries of `words`, and of the riders whose keys are from `first` up to `stop`."""
    shown = pl.scan_parquet([folder.parent / shard / USES for shard in shards], glob=False)
    if first is not None:
        shown = shown.filter(pl.col("key") >= first)
    if stop is not None:
        shown = shown.filter(pl.col("key") < stop)
    seen, own = shown.collect(), pl.col("key").is_in([word.key for word in words])
    riders, progress = seen.filter(~own), Parts(lambda count: advance(count / len(words)))
    parts = {
        "riders": record(riders, riders),
        "words": sort_placed(bench.texts, words, seen.filter(own), progress),
    }
    for name, part in parts.items():
        (folder / name).mkdir()
        part.write(folder / name)


def neighbours_stage(folder: Path, scratch: Path, crew: Crew, words: Sequence[Selection]) -> None:
    """Write what the words' graphs need and the earlier stages lack."""
    periods = range(len(crew.bench.contents.periods))
    pieces = [Piece(scratch / str(t), _surround, (words, t)) for t in periods]
    done = crew.run("Reading the uses of their neighbours", pieces, READERS)
    Part.join([Part.read(piece) for piece in done]).write(folder)


def _surround(
    bench: Bench, folder: Path, advance: Advance, words: Sequence[Selection], period: int
) -> None:
    contents = bench.contents
    part = surround(bench.observer, contents, contents.entries, words, period, Parts(advance))
    part.write(folder)
