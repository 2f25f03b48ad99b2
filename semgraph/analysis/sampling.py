"""Analyse words: sample their uses, sort them into senses, and fill in their neighbours.

The offline job and the on-demand path both come through here.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from semgraph.analysis.neighbours import Neighbours
from semgraph.analysis.reading import Reader
from semgraph.analysis.recording import record, with_senses
from semgraph.analysis.selection import Selection, uses_of, whole_word
from semgraph.corpus.index.sampling import sample_uses
from semgraph.models.hardware import one_thread
from semgraph.progress import Progress
from semgraph.settings import FEWEST_USES
from semgraph.store.contents import Contents
from semgraph.store.entries import Entries, Part
from semgraph.store.texts import Texts

SHARD = 10_000  # uses that the models read as one piece of work
MOST_NEIGHBOURS = 0.5  # of a sample's size, at the most


def sample(
    texts: Texts, words: Sequence[Selection], period: int, sample_size: int | None
) -> pl.DataFrame:
    """Return each word's sample of uses in one period, in the order of the text."""
    uses = uses_of(texts, words, period, sample_size).with_columns(
        sample_size=pl.lit(sample_size, pl.Int64)
    )
    return sample_uses(uses, texts.seed).sort("sentence", "start", "key")


def with_neighbours(reader: Reader, uses: pl.DataFrame, period: int) -> pl.DataFrame:
    """Add the period's other words to a sample that already covers most of them.

    They are the neighbours that graphs will need. Here they share sentences that are being read
    anyway, and later each would take a pass of its own.
    """
    texts, sample_size = reader.texts, reader.settings.sample_sizes.neighbour
    others = np.setdiff1d(reader.real_words(period), uses["word"].to_numpy())
    if texts.distinct[others, period].clip(max=sample_size).sum() > MOST_NEIGHBOURS * len(uses):
        return uses
    more = sample(texts, [whole_word(texts, word) for word in others.tolist()], period, sample_size)
    return pl.concat([uses, more]).sort("sentence", "start", "key")


def sort_words(
    texts: Texts, words: Sequence[Selection], seen: pl.DataFrame, progress: Progress
) -> Part:
    """Return the entries of words whose uses the models have seen."""
    return sort_placed(texts, words, in_sentences(texts, seen), progress)


def in_sentences(texts: Texts, uses: pl.DataFrame) -> pl.DataFrame:
    return uses.hstack(texts.sentences(uses["sentence"]))


def sort_placed(
    texts: Texts, words: Sequence[Selection], seen: pl.DataFrame, progress: Progress
) -> Part:
    """Do what `sort_words` does, for uses that have their sentences' columns."""
    by_key = seen.partition_by("key", as_dict=True)
    uses, changes = [], []
    with one_thread():
        for word in words:
            if (word.key,) in by_key:
                found, change = with_senses(texts, word, by_key[word.key,])
                uses.append(found)
                changes.append(change)
            progress.advance(1)
    if not uses:
        return Part.join([])
    table = pl.concat(uses)
    return record(table, table, changes)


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
        have = known.substitutes if inner else known.vector
        reached = set(_reached(Neighbours(contents, known, period), words, layers[:depth]))
        lacking = [
            whole_word(texts, texts.ids[w]) for w in sorted(reached) if have(w, period) is None
        ]
        few = sample(texts, lacking, period, sample_sizes.leaf)
        many = sample(texts, lacking, period, sample_sizes.neighbour) if inner else few.clear()
        if few.is_empty():
            progress.advance(1 / len(layers))
            continue

        def advance(uses: int, total: int = len(few) + len(many)) -> None:
            progress.advance(uses / total / len(layers))

        masked = reader.substitutes(many, period, advance) if inner else many
        parts.append(record(masked, reader.visible(few, advance)))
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
