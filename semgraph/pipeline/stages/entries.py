"""The stages that hold words' entries, cut into pieces by period, by shard and by word."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from semgraph.analysis.recording import record
from semgraph.analysis.sampling import (
    SHARD,
    in_sentences,
    sample,
    sort_placed,
    surround,
    with_neighbours,
)
from semgraph.analysis.selection import Selection
from semgraph.models.hardware import cores
from semgraph.pipeline.context import Context
from semgraph.pipeline.runners.threads import Advance, Piece, Runner
from semgraph.progress import Parts, Step
from semgraph.store.entries import Part

AT_ONCE = 2  # one prepares its passages while the other's keep the cores busy
SORTED_AT_ONCE = 5000  # uses, unless one word has more
USES = "uses.parquet"


def count_uses(folder: Path) -> int:
    return int(pl.scan_parquet(folder / USES, glob=False).select(pl.len()).collect().item())


def senses_stage(
    folder: Path,
    scratch: Path,
    runner: Runner,
    words: Sequence[Selection],
    sample_size: int | None,
    steps: tuple[Step, Step],
) -> None:
    """Write the entries of words, with senses. `steps` are the reading and the sorting."""
    periods = range(len(runner.context.contents.periods))
    pieces = [Piece(scratch / f"sample-{t}", _draw, (words, t, sample_size)) for t in periods]
    samples = runner.run(None, pieces, 1)

    pieces = [
        Piece(scratch / f"seen-{t}-{at}", _read, (samples[t], t, at), min(SHARD, size - at))
        for t, size in enumerate(map(count_uses, samples))
        for at in range(0, size, SHARD)
    ]
    shards = [shard.name for shard in runner.run(steps[0], pieces, AT_ONCE)]

    words = sorted(words, key=lambda word: word.key)
    step = max(1, SORTED_AT_ONCE // (sample_size * len(periods))) if sample_size else 1
    groups = [words[at : at + step] for at in range(0, len(words), step)]
    edges = [None, *(group[0].key for group in groups[1:]), None]
    pieces = [
        Piece(scratch / f"senses-{n}-of-{step}", _sort, (shards, group, *edges[n : n + 2]))
        for n, group in enumerate(groups)
    ]
    done = runner.run(steps[1], pieces, cores())
    parts = [Part.read(piece / name) for name in ("neighbours", "words") for piece in done]
    Part.join(parts).write(folder)


def _draw(
    context: Context,
    folder: Path,
    advance: Advance,
    words: Sequence[Selection],
    period: int,
    sample_size: int | None,
) -> None:
    uses = with_neighbours(
        context.reader, sample(context.texts, words, period, sample_size), period
    )
    uses.write_parquet(folder / USES, row_group_size=SHARD)


def _read(
    context: Context, folder: Path, advance: Advance, drawn: Path, period: int, at: int
) -> None:
    uses = pl.scan_parquet(drawn / USES, glob=False).slice(at, SHARD).collect()
    seen = context.reader.everything(uses, period, lambda count: advance(count / 2 / len(uses)))
    # One period's sentences lie together, whereas one word's are all over a large corpus.
    seen = in_sentences(context.texts, seen).sort("key", maintain_order=True)
    seen.write_parquet(folder / USES, compression="uncompressed", row_group_size=250)


def _sort(
    context: Context,
    folder: Path,
    advance: Advance,
    shards: list[str],
    words: Sequence[Selection],
    first: str | None,
    stop: str | None,
) -> None:
    """Write the entries of `words`, and of neighbours whose keys are from `first` to `stop`."""
    shown = pl.scan_parquet([folder.parent / shard / USES for shard in shards], glob=False)
    if first is not None:
        shown = shown.filter(pl.col("key") >= first)
    if stop is not None:
        shown = shown.filter(pl.col("key") < stop)
    seen, own = shown.collect(), pl.col("key").is_in([word.key for word in words])
    neighbours, progress = seen.filter(~own), Parts(lambda count: advance(count / len(words)))
    parts = {
        "neighbours": record(neighbours, neighbours),
        "words": sort_placed(context.texts, words, seen.filter(own), progress),
    }
    for name, part in parts.items():
        (folder / name).mkdir()
        part.write(folder / name)


def neighbours_stage(
    folder: Path, scratch: Path, runner: Runner, words: Sequence[Selection], step: Step
) -> None:
    """Write what the words' graphs need and the earlier stages lack."""
    periods = range(len(runner.context.contents.periods))
    pieces = [Piece(scratch / str(t), _surround, (words, t)) for t in periods]
    done = runner.run(step, pieces, AT_ONCE)
    Part.join([Part.read(piece) for piece in done]).write(folder)


def _surround(
    context: Context, folder: Path, advance: Advance, words: Sequence[Selection], period: int
) -> None:
    contents = context.contents
    part = surround(context.reader, contents, contents.entries, words, period, Parts(advance))
    part.write(folder)
