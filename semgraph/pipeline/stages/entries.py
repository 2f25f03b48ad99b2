"""The stages that hold words' entries, cut into pieces by period, by shard and by word."""

import json
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from semgraph.analysis import earliest
from semgraph.analysis.recording import record
from semgraph.analysis.sampling import in_sentences, sample, sort_words
from semgraph.analysis.selection import Selection
from semgraph.analysis.surrounding import surround, to_mask_together
from semgraph.models.hardware import cores
from semgraph.pipeline.context import Context
from semgraph.pipeline.runners.threads import Advance, Piece, Runner
from semgraph.progress import Parts, Step
from semgraph.store.entries import Entries, Part

AT_ONCE = 2  # one prepares its passages while the other's keep the cores busy
SHARD = 10_000  # uses that a model reads as one piece of work
SORTED_AT_ONCE = 5000  # uses, unless one word has more
USES = "uses.parquet"
REACH = "reach.json"


def count_uses(folder: Path) -> int:
    return int(pl.scan_parquet(folder / USES, glob=False).select(pl.len()).collect().item())


def senses_stage(
    folder: Path,
    scratch: Path,
    runner: Runner,
    words: Sequence[Selection],
    sample_size: int | None,
    steps: tuple[Step, Step, Step],
    least: int = 0,
) -> None:
    """Write the senses of words. `steps` are the reading, the sorting and the search.

    The search for earliest uses may always read `least` uses for each word.
    """
    samples = _samples(scratch, runner, _draw, words, sample_size)
    names = [*chain(*_in_shards(runner, steps[0], samples, _read))]
    words, periods = sorted(words, key=lambda word: word.key), runner.context.contents.periods
    step = max(1, SORTED_AT_ONCE // (sample_size * len(periods))) if sample_size else 1
    pieces = [
        Piece(scratch / f"senses-{at}-by-{step}", _sort, (names, words[at : at + step]))
        for at in range(0, len(words), step)
    ]
    sorted_ = runner.run(steps[1], pieces, cores())
    # The search has a budget for all words together, and reads a sentence once for all of them.
    (drawn,) = runner.run(None, [Piece(scratch / "early", _draw_early, (sorted_, words, least))], 1)
    names += _in_shards(runner, steps[2], [drawn], _read)[0]
    pieces = [Piece(scratch / f"weighed-{s.name}", _weigh, (names, s, drawn)) for s in sorted_]
    _joined(runner.run(None, pieces, cores())).write(folder)


def neighbours_stage(
    folder: Path,
    scratch: Path,
    runner: Runner,
    words: Sequence[Selection],
    sample_size: int | None,
    steps: tuple[Step, Step],
) -> None:
    """Write what the words' graphs need. `steps` are their substitutes and their neighbours."""
    samples = _samples(scratch, runner, _draw_unmasked, words, sample_size)
    pieces = [
        Piece(scratch / str(t), _surround, (shards, words, t))
        for t, shards in enumerate(_in_shards(runner, steps[0], samples, _mask))
    ]
    _joined(runner.run(steps[1], pieces, AT_ONCE)).write(folder)


def _samples(scratch: Path, runner: Runner, draw: Callable[..., None], *drawn: Any) -> list[Path]:
    """Draw each period's sample."""
    periods = range(len(runner.context.contents.periods))
    return runner.run(None, [Piece(scratch / f"sample-{t}", draw, (t, *drawn)) for t in periods], 1)


def _in_shards(
    runner: Runner, step: Step, samples: list[Path], read: Callable[..., None]
) -> list[list[str]]:
    """Have a model read samples, and return the names of each one's shards."""
    pieces = [
        [
            Piece(drawn.with_name(f"{drawn.name}-{at}"), read, (drawn, at), min(SHARD, size - at))
            for at in range(0, size, SHARD)
        ]
        for drawn, size in zip(samples, map(count_uses, samples), strict=True)
    ]
    runner.run(step, [*chain(*pieces)], AT_ONCE)
    return [[piece.folder.name for piece in own] for own in pieces]


def _shard(drawn: Path, at: int) -> pl.DataFrame:
    return pl.scan_parquet(drawn / USES, glob=False).slice(at, SHARD).collect()


def _scan(folder: Path, shards: list[str]) -> pl.LazyFrame:
    return pl.scan_parquet([folder.parent / shard / USES for shard in shards], glob=False)


def _joined(pieces: list[Path]) -> Part:
    return Part.join([Part.read(piece) for piece in pieces])


def _draw(
    context: Context,
    folder: Path,
    advance: Advance,
    period: int,
    words: Sequence[Selection],
    sample_size: int | None,
) -> None:
    uses = sample(context.texts, words, period, sample_size)
    uses.write_parquet(folder / USES, row_group_size=SHARD)


def _read(context: Context, folder: Path, advance: Advance, drawn: Path, at: int) -> None:
    uses = _shard(drawn, at)
    seen = context.reader.vectors(uses, lambda count: advance(count / len(uses)))
    # One period's sentences lie together, whereas one word's are all over a large corpus.
    seen = in_sentences(context.texts, seen).sort("key", maintain_order=True)
    seen.write_parquet(folder / USES, compression="uncompressed", row_group_size=250)


def _sort(
    context: Context, folder: Path, advance: Advance, shards: list[str], words: Sequence[Selection]
) -> None:
    between = pl.col("key").is_between(pl.lit(words[0].key), pl.lit(words[-1].key))
    seen = _scan(folder, shards).filter(between).collect()
    progress = Parts(lambda count: advance(count / len(words)))
    sort_words(context.reader, words, seen, progress).write(folder)


def _draw_early(
    context: Context,
    folder: Path,
    advance: Advance,
    sorted_: list[Path],
    words: Sequence[Selection],
    least: int,
) -> None:
    uses, until = earliest.to_search(context.texts, words, _joined(sorted_), least)
    uses.write_parquet(folder / USES, row_group_size=SHARD)
    (folder / REACH).write_text(json.dumps(until), "utf-8")


def _weigh(
    context: Context, folder: Path, advance: Advance, shards: list[str], sorted_: Path, drawn: Path
) -> None:
    part, until = Part.read(sorted_), json.loads((drawn / REACH).read_bytes())
    if keys := part.changes["key"].to_list():
        between = pl.col("key").is_between(pl.lit(keys[0]), pl.lit(keys[-1]))
        seen = _scan(folder, shards).filter(between).select(earliest.NEEDED).collect()
        part = earliest.with_search(part, seen, until)
    part.write(folder)


def _draw_unmasked(
    context: Context,
    folder: Path,
    advance: Advance,
    period: int,
    words: Sequence[Selection],
    sample_size: int | None,
) -> None:
    entries = context.contents.entries
    uses = to_mask_together(context.reader, entries, words, period, sample_size)
    done = [
        key
        for key, size in uses["key"].value_counts().iter_rows()
        if (masked := entries.substitutes(key, period)) is not None and len(masked) >= size
    ]
    uses.filter(~pl.col("key").is_in(done)).write_parquet(folder / USES, row_group_size=SHARD)


def _mask(context: Context, folder: Path, advance: Advance, drawn: Path, at: int) -> None:
    uses = _shard(drawn, at)
    period = uses["period"][0]
    masked = context.reader.substitutes(uses, period, lambda count: advance(count / len(uses)))
    masked.write_parquet(folder / USES)


def _surround(
    context: Context,
    folder: Path,
    advance: Advance,
    shards: list[str],
    words: Sequence[Selection],
    period: int,
) -> None:
    contents = context.contents
    masked = record(_scan(folder, shards).collect()) if shards else Part.join([])
    entries = Entries([*contents.entries.parts, masked])
    around = surround(context.reader, contents, entries, words, period, Parts(advance))
    Part.join([masked, around]).write(folder)
