"""Similarity over time, beside what unrelated words reach."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from semgraph.analysis.selection import Selection
from semgraph.errors import WordError
from semgraph.store.texts import Texts
from semgraph.temporal.anchor import Anchor, find_term

LINES = 6  # neighbours shown when no other word is given
PEERS = 200
RANGE = (2.5, 97.5)  # percentiles


@dataclass(frozen=True)
class Lines:
    """`table` has `word`, `period`, `similarity`, and the `low` and `high` of unrelated words.

    `notes` say why a word has no similarity in any period.
    """

    word: str
    periods: list[str]
    table: pl.DataFrame
    notes: list[str]

    def by_word(self, column: str) -> dict[str, list[float | None]]:
        return dict(self.table.group_by("word", maintain_order=True).agg(column).iter_rows())

    def cells(self) -> list[list[str]]:
        """Return a row of text for each word, with * where it is above the unrelated range."""
        highs = self.by_word("high")
        return [
            [word, *map(_cell, values, highs[word])]
            for word, values in self.by_word("similarity").items()
        ]

    def to_json(self) -> dict[str, Any]:
        """Return what `semgraph similar --json` prints."""
        columns = {name: self.by_word(name) for name in ("similarity", "low", "high")}
        return {"word": self.word, "periods": self.periods, **columns, "notes": self.notes}


def _cell(similarity: float | None, high: float | None) -> str:
    if similarity is None:
        return "    -"
    return f"{similarity:5.2f}" + "*" * (high is not None and similarity > high)


def peers(uses: np.ndarray, term: int, among: np.ndarray) -> np.ndarray:
    """Return the other terms, of those marked in `among`, whose `uses` are most like a term's."""
    others = np.flatnonzero(among)
    others = others[others != term]
    unlike = np.abs(np.log(uses[others] / uses[term]))
    # Ties are many, and alphabetical order would fill the sample with relatives.
    mixed = np.random.default_rng(0).permutation(len(others))
    return others[np.lexsort((mixed, unlike))[:PEERS]]


def unrelated_range(anchor: Anchor, term: int) -> np.ndarray:
    """Return, by period, the range of the anchor's similarity to words as frequent as a term."""
    found = np.full((len(anchor.periods), 2), np.nan)
    for period, row in enumerate(anchor.similarities):
        among = ~np.isnan(row)
        if among[term]:
            among[anchor.term] = False
            if len(alike := peers(anchor.space.uses[period], term, among)):
                found[period] = np.percentile(row[alike], RANGE)
    return found.round(4)


def similarity_lines(anchor: Anchor, texts: Texts, others: Sequence[Selection]) -> Lines:
    """Compare the anchor with other words, or if there are none with its nearest neighbours."""

    def line(term: int) -> pl.DataFrame:
        low, high = unrelated_range(anchor, term).T
        return anchor.table([term]).with_columns(low=low, high=high).fill_nan(None)

    gaps = line(anchor.term).with_columns(
        pl.lit(None, pl.Float64).alias(name) for name in ("similarity", "low", "high")
    )
    tables, notes = [] if others else [line(term) for term in anchor.neighbours(LINES)], []
    for chosen in {other.name: other for other in others}.values():
        try:
            table = line(find_term(anchor.space, texts, chosen))
            if not table["similarity"].count():
                notes.append(f"No period has vectors for both {anchor.name!r} and {chosen.name!r}.")
        except WordError as error:
            table = gaps
            notes.append(str(error))
        tables.append(table.with_columns(word=pl.lit(chosen.name)))
    return Lines(anchor.name, anchor.periods, pl.concat([gaps.clear(), *tables]), notes)
