"""An entry of a dictionary, and how a sense encoder reads it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import polars as pl

ENDING = 4  # letters by which a form in an example may be longer than its stem


@dataclass(frozen=True)
class Entry:
    """One sense of a word. `synonyms` are other words that mostly mean just that."""

    word: str
    definition: str
    example: str = ""
    synonyms: tuple[str, ...] = ()
    pos: str | None = None  # noun, verb, adjective or adverb


class Dictionary(Protocol):
    def entries(self, word: str) -> list[Entry]:
        """Return the senses of a word in its citation form, or none."""


def find_word(word: str, text: str) -> tuple[int, int] | None:
    """Return where a word, or a regular form of it, first stands in a text.

    >>> find_word("carry", "She carries it"), find_word("car", "a scar")
    ((4, 11), None)
    """
    stem = word[:-1] if len(word) > 3 and word[-1] in "ey" else word
    found = re.search(rf"\b{re.escape(stem)}\w{{0,{ENDING}}}\b", text, re.IGNORECASE)
    return found.span() if found else None


def as_use(word: str, definition: str) -> tuple[str, int, int]:
    """Return a definition as a sentence and the word's place in it, as the models were taught."""
    return f"{word}: {definition}", 0, len(word)


def entry_vectors(
    entries: Sequence[Entry], vectors: Callable[[pl.DataFrame], np.ndarray]
) -> np.ndarray:
    """Return a vector for each entry: the mean of its definition's, and its example's if any.

    `vectors` is that of a `SenseEncoder`. Pass the entries of many words at once.
    """
    rows = []
    for number, entry in enumerate(entries):
        rows.append((*as_use(entry.word, entry.definition), entry.word, number))
        if span := find_word(entry.word, entry.example):
            rows.append((entry.example, *span, entry.word, number))
    schema = {"text": str, "start": int, "end": int, "citation": str, "entry": int}
    uses = pl.DataFrame(rows, schema, orient="row")
    found = vectors(uses).astype(np.float32)
    sums = np.zeros((len(entries), found.shape[1]), np.float32)
    np.add.at(sums, uses["entry"].to_numpy(), found)
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-9))
