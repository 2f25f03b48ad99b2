"""Analyse one word of a finished study, period by period."""

from collections.abc import Callable

import networkx as nx
import polars as pl

from semgraph.analysis.neighbours import Neighbours
from semgraph.analysis.reading import Reader
from semgraph.analysis.recording import record
from semgraph.analysis.sampling import sample, sort_words, surround
from semgraph.analysis.selection import Selection
from semgraph.errors import WordError
from semgraph.progress import Progress, Step
from semgraph.settings import FEWEST_USES
from semgraph.store.contents import Contents
from semgraph.store.entries import Entries, Part


class _Scaled(Progress):
    def __init__(self, progress: Progress, factor: float) -> None:
        self.progress, self.factor = progress, factor

    def advance(self, amount: float) -> None:
        self.progress.advance(amount * self.factor)


def analyse_word(
    reader: Reader,
    contents: Contents,
    word: Selection,
    sample_size: int | None,
    progress: Progress,
    ready: Callable[[int, nx.Graph | None], None],
) -> Part:
    """Return a word's entries, with whatever its neighbours need and the study lacks.

    `ready` gets each period's graph as soon as there is one, or None for a gap. Senses come
    last, because they are found in all periods together.
    """
    texts, periods, stored = contents.texts, range(len(contents.periods)), contents.entries.parts
    progress.start(Step.USES, 2 * len(periods))
    seen, around = [], list[Part]()
    for period in periods:
        uses, graph = sample(texts, [word], period, sample_size), None
        if len(uses):
            advance = _Scaled(progress, 0.5 / len(uses)).advance
            seen.append(reader.everything(uses, period, advance))
        else:
            progress.advance(1)
        if len(uses) >= FEWEST_USES:
            own = record(seen[-1], seen[-1])
            entries = Entries([own, *stored])
            around.append(
                surround(reader, contents, entries, [word], period, _Scaled(progress, 0.8))
            )
            neighbours = Neighbours(contents, Entries([own, *stored, around[-1]]), period)
            graph = neighbours.graph(word, contents.settings.layers)
            neighbours.add_similarity(graph, word)
        else:
            progress.advance(0.8)
        ready(period, graph)
    if not seen:
        raise WordError(f"{word.name!r} occurs only in repeated text.")
    own = sort_words(texts, [word], pl.concat(seen), Progress())
    entries = Entries([own, *stored, *around])
    around += [
        surround(reader, contents, entries, [word], t, _Scaled(progress, 0.2)) for t in periods
    ]
    return Part.join([own, *around])
