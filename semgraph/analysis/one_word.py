"""Analyse one word of a finished study, period by period."""

from collections.abc import Callable
from dataclasses import replace

import networkx as nx
import polars as pl

from semgraph.analysis import earliest
from semgraph.analysis.neighbours import Neighbours
from semgraph.analysis.reading import Reader
from semgraph.analysis.recording import record
from semgraph.analysis.sampling import in_sentences, sample, sort_words
from semgraph.analysis.selection import Selection
from semgraph.analysis.surrounding import surround, to_mask
from semgraph.errors import ModelError, WordError
from semgraph.progress import Parts, Progress, Step
from semgraph.settings import FEWEST_USES
from semgraph.store.contents import Contents
from semgraph.store.entries import CHANGES, Entries, Part


def analyse_word(
    reader: Reader,
    contents: Contents,
    word: Selection,
    sample_size: int | None,
    progress: Progress,
    ready: Callable[[int, nx.Graph | None], None],
) -> Part:
    """Return what the study lacks of a word's senses and graphs, from so many uses a period.

    `ready` gets each period's graph as soon as there is one, or None for a gap.
    """
    texts, periods, stored = contents.texts, range(len(contents.periods)), contents.entries.parts
    samples = [sample(texts, [word], period, sample_size) for period in periods]
    if not (total := sum(map(len, samples))):
        raise WordError(f"{word.name!r} occurs only in repeated text.")
    own = Part.join([])
    if contents.entries.sizes([word.key], len(periods)).sum() != total:
        try:
            _ = reader.dictionary
        except ModelError:  # a study that was sent to someone without WordNet
            reader.dictionary = None
        progress.start(Step.USES, total)
        seen = in_sentences(texts, reader.vectors(pl.concat(samples), progress.advance))
        own = sort_words(reader, [word], seen, Progress())
        further, until = earliest.to_search(texts, [word], own, earliest.ON_DEMAND)
        if len(further):
            progress.start(Step.EARLIEST, len(further))
            further = in_sentences(texts, reader.vectors(further, progress.advance))
            seen = pl.concat(part.select(earliest.NEEDED) for part in (seen, further))
        own = earliest.with_search(own, seen, until)
        if contents.manifest.dictionary and reader.dictionary is None:
            # The word's history then says that its senses were never looked up.
            unknown = pl.lit(None, CHANGES["definitions"])
            own = replace(own, changes=own.changes.with_columns(definitions=unknown))

    progress.start(Step.GRAPHS, 2 * len(periods))
    masked, around = list[Part](), list[Part]()
    for period in periods:
        graph, uses = None, to_mask(texts, Entries([own, *stored]), [word], period, sample_size)
        if len(uses):
            (part := Parts(progress.advance)).start(Step.GRAPHS, len(uses))
            masked.append(record(reader.substitutes(uses, period, part.advance)))
        if len(uses) >= FEWEST_USES:
            entries = Entries([own, masked[-1], *stored])
            around.append(surround(reader, contents, entries, [word], period, progress))
            neighbours = Neighbours(contents, Entries([*entries.parts, around[-1]]), period)
            graph = neighbours.graph(word, contents.settings.layers)
            neighbours.add_similarity(graph, word)
        else:
            progress.advance(1 if len(uses) else 2)
        ready(period, graph)
    found = Part.join(masked)
    if len(own.changes):
        found = replace(own, uses=Entries([own, found]).senses(word.key, len(periods))[0])
    return Part.join([found, *around])
