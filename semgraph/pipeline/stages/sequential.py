"""The stage that trains word vectors through the periods in order."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from semgraph.analysis.selection import Selection
from semgraph.corpus.chunks import Chunks
from semgraph.models import sequential
from semgraph.pipeline.stages.streams import shuffled
from semgraph.progress import Progress, Step
from semgraph.settings import Settings
from semgraph.store.texts import Texts
from semgraph.store.vectors import write_sequential


def term_stream(
    texts: Texts, period: int, lemmas: bool, phrases: Sequence[Selection] = ()
) -> Chunks:
    """Return a period's `term`s by `sentence`, shuffled, with a phrase in place of its parts.

    `phrases` are those that the user asked for and the index does not list.
    """
    terms = texts.words["word"] if lemmas else texts.forms["form"]
    asked = [
        phrase.found.filter(period=period).with_columns(term=pl.lit(number, pl.UInt32))
        for number, phrase in enumerate(phrases, len(terms))
        if phrase.found is not None
    ]
    terms = pl.concat([terms, pl.Series([p.name for p in phrases], dtype=pl.String)], rechunk=True)
    stream = shuffled(texts, period, "word" if lemmas else "form", asked)
    return Chunks(part.with_columns(term=terms[part["term"]]) for part in stream)


def train_sequential(
    folder: Path, texts: Texts, phrases: Sequence[Selection], settings: Settings, progress: Progress
) -> None:
    tokens = texts.distinct.sum(0).tolist()
    work = [count * sequential.epochs(settings.sequential, count) for count in tokens]
    ahead = sequential.lead_in(len(tokens))
    order = [*ahead, *range(len(tokens))]
    progress.start(Step.SEQUENTIAL, sum(work[t] for t in order))
    streams = (term_stream(texts, period, settings.lemmas, phrases) for period in order)

    def advance(step: int, part: float) -> None:
        progress.advance(part * work[order[step]])

    for step, trained in enumerate(
        sequential.train(streams, settings.sequential, settings.seed, advance)
    ):
        if step >= len(ahead):
            write_sequential(folder, order[step], *trained)
