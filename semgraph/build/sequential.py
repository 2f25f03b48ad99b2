"""The stage that trains word vectors through the periods in order."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from semgraph.build.progress import Progress
from semgraph.corpus.sampling import priority
from semgraph.models import sequential
from semgraph.settings import Settings
from semgraph.store.texts import Texts
from semgraph.temporal.storage import write_period
from semgraph.words.selection import Selection


def term_stream(
    texts: Texts, period: int, lemmas: bool, phrases: Sequence[Selection] = ()
) -> pl.DataFrame:
    """Return a period's `term`s by `sentence`, shuffled, with a phrase in place of its parts.

    `phrases` are those that the user asked for and the index does not list.
    """
    uses = texts.uses(period=period)
    terms = texts.words["word"][uses["word"]] if lemmas else texts.forms["form"][uses["form"]]
    columns = ("sentence", "start", "end", "repeat")
    asked = [
        phrase.found.filter(period=period).select(*columns, term=pl.lit(phrase.name))
        for phrase in phrases
        if phrase.found is not None
    ]
    place = pl.col("sentence").cast(pl.Int64) * 2**16 + pl.col("end")
    kept = (
        pl.concat([*asked, uses.select(*columns, term=terms)])
        .filter(~pl.col("repeat"))
        .sort("sentence", "start", "end", descending=[False, False, True], maintain_order=True)
        .filter(place > place.cum_max().shift(fill_value=0))
    )
    turn = pl.Series(priority(kept["sentence"].to_numpy(), texts.seed))
    return kept.select("sentence", "term").sort(turn, maintain_order=True)


def train_sequential(
    folder: Path, texts: Texts, phrases: Sequence[Selection], settings: Settings, progress: Progress
) -> None:
    tokens = texts.distinct.sum(0).tolist()
    work = [count * sequential.epochs(settings.sequential, count) for count in tokens]
    ahead = sequential.lead_in(len(tokens))
    order = [*ahead, *range(len(tokens))]
    progress.start("Training word vectors through the periods", sum(work[t] for t in order))
    streams = (term_stream(texts, period, settings.lemmas, phrases) for period in order)
    for step, trained in enumerate(sequential.train(streams, settings.sequential, settings.seed)):
        if step >= len(ahead):
            write_period(folder, order[step], *trained)
        progress.advance(work[order[step]])
