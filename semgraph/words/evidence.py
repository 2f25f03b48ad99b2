"""The sentences behind a sense, a period or a link, as keywords in context."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from semgraph.analysis.descriptions import sense_id
from semgraph.analysis.selection import Selection, uses_of
from semgraph.errors import SemgraphError
from semgraph.store.entries import Entries
from semgraph.store.texts import OWN, Texts
from semgraph.words.history import History
from semgraph.words.own.placing import Placed

AROUND = 3  # sentences on either side make a passage
MOST_LINKS = 1000  # sentences of each kind
DOUBTFUL = 0.7  # a use whose sense is less likely than this
Only = Literal["hidden", "doubtful", "examples", "repeats"]
PLACE = ("text", "start", "end", "document", "sentence")


@dataclass(frozen=True)
class Links:
    """Concordances. `forward` has uses of the word where the model offers the neighbour.

    `backward` is the other way round, and `together` has the sentences that hold both.
    """

    forward: pl.DataFrame
    backward: pl.DataFrame
    together: pl.DataFrame
    totals: tuple[int, ...]  # of those three, each of which may be a sample


def every_use(
    texts: Texts, chosen: Selection, period: int | None, most: int | None = None
) -> pl.DataFrame:
    """Return a word's uses with their sentences, or a seeded sample of `most` of them."""
    return _with_sentences(texts, uses_of(texts, [chosen], period), most)


def _with_sentences(texts: Texts, uses: pl.DataFrame, most: int | None) -> pl.DataFrame:
    if most is not None and len(uses) > most:
        uses = uses[np.argsort(texts.priority(uses["sentence"].to_numpy()))[:most]]
    uses = uses.sort("sentence", "start").select("period", "sentence", "start", "end")
    named = uses.with_columns(texts.periods["period"].gather(uses["period"]))
    return named.hstack(texts.sentences(uses["sentence"]))


def concordance(texts: Texts, uses: pl.DataFrame) -> pl.DataFrame:
    """Return uses as `left`, `word` and `right`, with their documents' columns as `column:NAME`."""
    text, start, end = pl.col("text"), pl.col("start").cast(pl.Int64), pl.col("end")
    return uses.select(
        text.str.slice(0, start).alias("left"),
        text.str.slice(start, end - start).alias("word"),
        text.str.slice(end).alias("right"),
        *(name for name in ("sense", "label", "probability") if name in uses.columns),
        "period", "date", "source", *texts.own_columns(uses["document"]), *PLACE,
    )  # fmt: skip


def of_history(
    texts: Texts, history: History, period: str | None, only: Only | None = None
) -> pl.DataFrame:
    """Return the concordance of the sampled uses, with each one's `sense` and its `label`."""
    uses, labels = history.uses, {sense.id: sense.label for sense in history.senses}
    if only and history.placed is None:
        uses = uses.clear()
    elif only and history.placed:
        uses = _only(history.placed, only)
        uses = uses.with_columns(
            texts.periods["period"].gather(uses["period"]),
            pl.Series("sense", map(sense_id, uses["sense"]), pl.String),
        )
        labels = {sense_id(n): own.title for n, own in history.placed.senses.items()} | labels
    label = pl.col("sense").replace_strict(labels, default=None, return_dtype=pl.String)
    uses = uses if period is None else uses.filter(period=period)
    return concordance(texts, uses.with_columns(label=label))


def _only(placed: Placed, only: Only) -> pl.DataFrame:
    if only == "hidden":
        return placed.rows.filter(hidden=True, repeat=False)
    if only == "repeats":
        return placed.rows.filter(hidden=False, repeat=True)
    if only == "examples":
        return placed.examples
    if only != "doubtful":
        raise SemgraphError(f"There is no such list of uses as {only!r}.")
    if not placed.sorted:
        return placed.uses.clear()
    return placed.uses.filter(pl.col("probability") < DOUBTFUL).sort("probability", "sentence")


def narrowed(uses: pl.DataFrame, search: str, values: Mapping[str, str]) -> pl.DataFrame:
    """Return the uses whose sentence has `search`, in any case, and whose columns have `values`."""
    found = pl.col("text").str.contains(f"(?i){pl.escape_regex(search)}")
    return uses.filter(found, *(uses[name].cast(pl.String) == values[name] for name in values))


def for_spreadsheet(uses: pl.DataFrame) -> pl.DataFrame:
    """Return a concordance with its documents' columns under their own names, if those are free."""
    names = {name: name.removeprefix(OWN) for name in uses.columns}
    return uses.rename({old: new for old, new in names.items() if new not in names})


def links(
    texts: Texts, entries: Entries, word: Selection, neighbour: Selection, period: int | None
) -> Links:
    def offered(instead: Selection, of: Selection) -> pl.DataFrame:
        periods = range(len(texts.periods)) if period is None else [period]
        uses = pl.concat(entries.sampled(of.key, t) for t in periods)
        wanted = -2 if instead.word is None else instead.word  # a phrase is never offered
        return uses.filter(pl.col("substitutes").arr.contains(wanted))

    own, other = (uses_of(texts, [chosen], period) for chosen in (word, neighbour))
    together = own.filter(~pl.col("repeat")).join(other, on="sentence", how="semi")
    found = offered(neighbour, word), offered(word, neighbour), together
    a, b, c = (concordance(texts, _with_sentences(texts, uses, MOST_LINKS)) for uses in found)
    return Links(a, b, c, tuple(map(len, found)))


def passage(texts: Texts, sentence: int) -> pl.DataFrame:
    if not 0 <= sentence < texts.bounds[-1]:
        raise SemgraphError(f"There is no sentence {sentence}.")
    first, stop = max(0, sentence - AROUND), min(int(texts.bounds[-1]), sentence + AROUND + 1)
    ids = pl.Series("sentence", range(first, stop), pl.UInt32)
    around = texts.sentences(ids).with_columns(ids)
    return around.filter(document=around["document"][sentence - first]).select("sentence", "text")
