"""The forms of a study, by their spelling or by their word, without a pass over all of them."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

import numpy as np
import polars as pl


class Form(NamedTuple):
    """A form of one word in one part of speech. Its `standard` is that of its other spellings."""

    id: int
    text: str
    word: int
    pos: str | None
    tag: str | None
    standard: str
    uses: int


class Forms:
    def __init__(self, table: pl.DataFrame) -> None:
        """`table` is `Texts.forms`, which is sorted by `form`."""
        self._rows = table.select(
            "id", "form", "word", "pos", pl.col("tag").str.to_lowercase(),
            pl.coalesce("standard", "form"), pl.col("uses").arr.sum(),
        )  # fmt: skip
        self._texts = table["form"]
        self._by_word = np.argsort(words := table["word"].to_numpy(), kind="stable")
        self._ends = np.bincount(words).cumsum()

    def spelt(self, text: str) -> list[Form]:
        first = bisect_left(self._texts, text)
        ids = range(first, bisect_right(self._texts, text, first))
        return [Form(*self._rows.row(number)) for number in ids]

    def of_word(self, word: int) -> list[Form]:
        ids = self._by_word[self._ends[word - 1] if word else 0 : self._ends[word]]
        return [Form(*self._rows.row(number)) for number in ids.tolist()]
