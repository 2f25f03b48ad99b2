"""The corpus as a study keeps it: sentences, words, forms and the index of uses."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from semgraph.corpus.lexicon import CASED
from semgraph.store.manifest import read_table

if TYPE_CHECKING:
    from semgraph.corpus.index import Index

CASE_TRIAL = 200  # sentences that show whether a corpus is in Title Case
IN_MEMORY = 200_000  # sentences; a corpus up to this size is read once and kept


def write_texts(folder: Path, index: "Index", documents: pl.DataFrame) -> None:
    """Write the index, and the documents' own further columns."""
    tables = vars(index) | {"documents": documents.select("source", pl.col("^column:.*$"))}
    # Small row groups, so that a look-up decodes little more than it needs.
    rows = {"sentences": 2048, "uses": 32768}
    for name, table in tables.items():
        if table is None:
            continue
        path = folder / f"{name}.parquet"
        table.rechunk().write_parquet(path, compression_level=7, row_group_size=rows.get(name))


class Texts:
    """Reads a corpus stage. A word's or a form's id is its row in `words` or `forms`."""

    def __init__(self, folder: Path, language: str, seed: int) -> None:
        self.folder, self.language, self.seed = folder, language, seed

    def _table(self, name: str, where: pl.Expr | None = None) -> pl.DataFrame:
        return read_table(self.folder / f"{name}.parquet", where)

    @cached_property
    def periods(self) -> pl.DataFrame:
        return self._table("periods")

    @cached_property
    def words(self) -> pl.DataFrame:
        return self._table("words").rechunk()

    @cached_property
    def forms(self) -> pl.DataFrame:
        return self._table("forms").rechunk().with_row_index("id")

    @cached_property
    def names(self) -> list[str]:
        return self.words["word"].to_list()

    @cached_property
    def ids(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def distinct(self) -> np.ndarray:
        """For each word and period, its uses in sentences that are not repeats."""
        return self.words["distinct"].to_numpy()

    @cached_property
    def rarity(self) -> np.ndarray:
        """For each word, the logarithm of how many words of the corpus come to one use of it."""
        return np.asarray(np.log(1 + self.distinct.sum() / self.distinct.sum(1).clip(1)))

    @cached_property
    def bounds(self) -> np.ndarray:
        """Period t has the sentences from `bounds[t]` up to `bounds[t + 1]`."""
        return np.concatenate([[0], self.periods["sentences"].cum_sum().to_numpy()])

    @cached_property
    def _all_sentences(self) -> pl.DataFrame:
        return self._table("sentences").rechunk()

    def period_of(self, sentences: pl.Series) -> pl.Series:
        periods = np.searchsorted(self.bounds, sentences.to_numpy(), "right") - 1
        return pl.Series("period", periods, pl.UInt16)

    def sentences(self, ids: pl.Series) -> pl.DataFrame:
        """Return a row of the sentences' table for each id."""
        if self.bounds[-1] <= IN_MEMORY:
            return self._all_sentences[ids].drop("sentence")
        found = self._table("sentences", pl.col("sentence").is_in(ids.unique().implode()))
        return found[found["sentence"].search_sorted(ids)].drop("sentence")

    @cached_property
    def _in_title_case(self) -> bool:
        spread = np.linspace(0, self.bounds[-1] - 1, CASE_TRIAL).astype(np.uint32)
        texts = self.sentences(pl.Series(spread))["text"]
        upper, lower = (
            texts.str.count_matches(rf" \p{{{case}}}\p{{L}}{{3}}") for case in ("Lu", "Ll")
        )
        return self.language not in CASED and bool((upper > 4 * lower).sum() > CASE_TRIAL / 4)

    def for_models(self, ids: pl.Series) -> pl.Series:
        """Return sentences as the models read them: as written, unless the corpus is in capitals.

        A model knows few words in Title Case, and offers only the commonest of them. So a corpus
        of headlines is read in lower case, all of it, to keep its periods alike.
        """
        texts = self.sentences(ids)["text"]
        if not self._in_title_case:
            return texts
        # The one letter whose lower case is longer would move the uses after it.
        return texts.str.replace_all("İ", "i").str.to_lowercase()

    def uses(self, words: Sequence[int] | None = None, period: int | None = None) -> pl.DataFrame:
        """Return `word`, `form`, `sentence`, `start`, `end`, `repeat` and `period`."""
        where = pl.lit(True) if words is None else pl.col("word").is_in(list(words))
        if period is not None:
            first, stop = map(int, self.bounds[period : period + 2])
            where &= pl.col("sentence").is_between(first, stop, "left")
        uses = self._table("uses", where)
        end = pl.col("start") + pl.col("length")
        return uses.with_columns(self.period_of(uses["sentence"]), end=end).drop("length")

    @cached_property
    def cleaning(self) -> pl.DataFrame | None:
        """What cleaning changed, or None if the corpus was not cleaned."""
        return self._table("cleaning") if (self.folder / "cleaning.parquet").exists() else None

    def documents(self) -> pl.DataFrame:
        """Return each document's `source` and the corpus's further columns, as `column:NAME`."""
        return self._table("documents")
