"""Read what a word's graphs need: its substitutes, and its neighbours' own."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from semgraph.analysis.neighbours import Neighbours
from semgraph.analysis.reading import Reader
from semgraph.analysis.recording import record
from semgraph.analysis.sampling import sample
from semgraph.analysis.selection import Selection, whole_word
from semgraph.progress import Progress
from semgraph.settings import FEWEST_USES, masked_uses, surely_masked
from semgraph.store.contents import Contents
from semgraph.store.entries import Entries, Part
from semgraph.store.texts import Texts

MOST_NEIGHBOURS = 1.0  # of a sample's size


def to_mask(
    texts: Texts, entries: Entries, words: Sequence[Selection], period: int, sample_size: int | None
) -> pl.DataFrame:
    """Return the uses that get substitutes: the first half of each word's sample.

    A sense that has few uses there gets its next ones too, so that it has neighbours of its own.
    """
    uses, count = sample(texts, words, period, sample_size), masked_uses(sample_size)
    return uses if count == sample_size else _first(texts, entries, uses, period, count)


def _first(
    texts: Texts, entries: Entries, uses: pl.DataFrame, period: int, count: int | None
) -> pl.DataFrame:
    """Return so many of each word's uses, and those that its minor senses need."""
    if count is None or uses.is_empty():
        return uses
    place = ("key", "sentence", "start")
    senses = pl.concat(
        entries.sorted_uses(key, period).with_columns(key=pl.lit(key))
        for key in uses["key"].unique()
    ).select(*place, "sense", "local")
    turn = pl.int_range(pl.len())
    wanted = turn.over("key") < count
    for column in ("sense", "local"):
        wanted |= (pl.col(column) >= 0) & (turn.over("key", column) < FEWEST_USES)
    in_turn = uses[np.argsort(texts.priority(uses["sentence"].to_numpy()), kind="stable")]
    kept = in_turn.join(senses, place, "left", maintain_order="left").filter(wanted)
    return kept.select(uses.columns).sort("sentence", "start", "key")


def to_mask_together(
    reader: Reader,
    entries: Entries,
    words: Sequence[Selection],
    period: int,
    sample_size: int | None,
) -> pl.DataFrame:
    """Return the uses `to_mask`. Where the words are most of the period's, they share sentences.

    The other words then join them: they are the neighbours that graphs will need, and later each
    would take a pass of its own. A sentence is read only for a word's first few uses, and its
    further ones are masked where they stand in such a sentence.
    """
    texts, size = reader.texts, reader.settings.sample_sizes.neighbour
    uses = to_mask(texts, entries, words, period, sample_size)
    others = np.setdiff1d(reader.real_words(period), uses["word"].to_numpy())
    if texts.distinct[others, period].clip(max=size).sum() > MOST_NEIGHBOURS * len(uses):
        return uses
    more = sample(texts, [whole_word(texts, word) for word in others.tolist()], period, size)
    needed = pl.concat(
        [
            _first(texts, entries, uses, period, surely_masked(sample_size)),
            _first(texts, entries, more, period, surely_masked(size)),
        ]
    )
    every = pl.concat([uses, more]).sort("sentence", "start", "key")
    return every.filter(pl.col("sentence").is_in(needed["sentence"].implode()))


def surround(
    reader: Reader,
    contents: Contents,
    entries: Entries,
    words: Sequence[Selection],
    period: int,
    progress: Progress,
) -> Part:
    """Return what the words' graphs in one period need and `entries` lacks.

    A neighbour that is expanded needs substitutes, and every neighbour needs a mean vector.
    The period advances by 1 in all.
    """
    texts, sample_sizes, layers = (
        contents.texts,
        contents.settings.sample_sizes,
        contents.settings.layers,
    )
    parts: list[Part] = []
    for depth in range(1, len(layers) + 1):
        known = Entries([*entries.parts, *parts])
        inner = depth < len(layers)
        reached = set(_reached(Neighbours(contents, known, period), words, layers[:depth]))
        near = [whole_word(texts, texts.ids[word]) for word in sorted(reached)]
        unmasked = [w for w in near if inner and known.substitutes(w.key, period) is None]
        unseen = [word for word in near if known.vector(word.key, period) is None]
        few = sample(texts, unseen, period, sample_sizes.leaf)
        # An indexed word is masked as the index would mask it, which then need not do so again.
        indexed = [word for word in unmasked if known.has_senses(word.key)]
        others = [word for word in unmasked if not known.has_senses(word.key)]
        many = pl.concat(
            [
                to_mask(texts, known, indexed, period, sample_sizes.indexed),
                sample(texts, others, period, sample_sizes.neighbour),
            ]
        )
        if few.is_empty() and many.is_empty():
            progress.advance(1 / len(layers))
            continue

        def advance(uses: int, total: int = len(few) + len(many)) -> None:
            progress.advance(uses / total / len(layers))

        masked = reader.substitutes(many, period, advance) if len(many) else many
        parts.append(record(masked, reader.vectors(few, advance) if len(few) else None))
    return Part.join(parts)


def _reached(neighbours: Neighbours, words: Sequence[Selection], layers: tuple) -> Iterator[str]:
    """Yield the outermost words of every graph that the words have, by either method."""
    entries, period = neighbours.entries, neighbours.period
    for word in words:
        substitutes = entries.substitutes(word.key, period)
        if substitutes is None or len(substitutes) < FEWEST_USES:
            continue
        graphs = [neighbours.graph(word, layers)]
        if (clusters := entries.clusters(word.key, period)) is not None:
            substitutes, pooled, local = clusters
            for members in [pooled] if np.array_equal(pooled, local) else [pooled, local]:
                graphs.append(neighbours.graph(word, layers, members, substitutes))
        for graph in graphs:
            yield from (name for name, layer in graph.nodes(data="layer") if layer == len(layers))
