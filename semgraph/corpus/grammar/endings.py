"""Guess the tags of a word from the words that end as it does (Brants 2000)."""

import numpy as np
import polars as pl

LONGEST = 8  # letters
TRUST = 2.0  # words that the guess from a shorter ending weighs as much as


class Endings:
    """Learns from `words`, each with a row of `shares` for its tags.

    >>> endings = Endings(pl.Series(["walked", "talked", "table"]), np.eye(2)[[0, 0, 1]])
    >>> endings.guess(pl.Series(["stalked", "cable"])).argmax(1)
    array([0, 1])
    """

    def __init__(self, words: pl.Series, shares: np.ndarray) -> None:
        self._overall, self._tables = shares.mean(0), []
        for length in range(1, LONGEST + 1):
            ends = _ends(words, length)
            known = ends.unique().sort()
            sums = np.zeros((len(known), shares.shape[1]), np.float32)
            np.add.at(sums, known.search_sorted(ends).to_numpy(), shares)
            self._tables.append((known, sums))

    def guess(self, words: pl.Series) -> np.ndarray:
        """Return the share of each tag, trusting a longer ending the more words have it."""
        shares = np.tile(self._overall.astype(np.float32), (len(words), 1))
        for length, (known, sums) in enumerate(self._tables, 1):
            ends = _ends(words, length)
            met = ends.is_in(known.implode())
            rows, found = met.to_numpy(), sums[known.search_sorted(ends.filter(met)).to_numpy()]
            shares[rows] = (found + TRUST * shares[rows]) / (found.sum(1, keepdims=True) + TRUST)
        return shares


def _ends(words: pl.Series, length: int) -> pl.Series:
    """Words with a hyphen or a digit are kinds of their own."""
    kinds = words.str.replace_all(r"[^-\d]", "").str.replace(r"^\d.*", "0").str.head(1)
    return kinds + " " + words.str.tail(length)
