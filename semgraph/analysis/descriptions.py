"""What a sense is called, and what it means."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from semgraph.analysis.context import context_words
from semgraph.analysis.phrases import typical_phrases
from semgraph.analysis.selection import Selection
from semgraph.corpus.index.lexicon import is_content
from semgraph.graphs.alignment import RESIDUAL
from semgraph.senses.substitutes import telling
from semgraph.store.texts import Texts

SENSE_WORDS = 10
LABEL_WORDS = 3
RESIDUAL_LABELS = {"usage": "uses that fit no sense", "components": "short-lived clusters"}


@dataclass(frozen=True)
class Description:
    label: str
    substitutes: tuple[str, ...]
    context: tuple[str, ...]
    phrase: str = ""
    definition: str | None = None
    unlisted: bool = False  # it plainly fits none of the dictionary's entries
    named: bool = False  # its label is a name, and not a phrase that gives an example


def sense_id(number: int) -> str:
    return f"s{number + 1}" if number >= 0 else RESIDUAL


def phrases_of(texts: Texts, uses: pl.DataFrame) -> dict[str, str]:
    return typical_phrases(uses, lambda word: is_content(word, texts.language))


def label(phrase: str, gloss: str | None) -> str:
    """Return what a sense is called.

    >>> label("want of funds", "lack"), label("post office", None)
    ('want of funds (lack)', 'post office')
    """
    return f"{phrase} ({gloss})" if gloss else phrase


def describe(
    texts: Texts,
    chosen: Selection,
    uses: pl.DataFrame,
    substitutes: np.ndarray,
    stored: Mapping[str, Any] | None = None,
) -> dict[str, Description]:
    """Describe each `sense` of `uses`, which also have `typical` and their sentences' columns.

    `stored` is the word's row of changes, if these are the senses that it names and defines.
    """
    context, phrases = context_words(texts, chosen, uses), phrases_of(texts, uses)
    labels, definitions, unlisted, named = (
        {sense_id(s): value for s, value in enumerate((stored or {}).get(column) or ())}
        for column in ("labels", "definitions", "unlisted", "named")
    )
    senses, found = uses["sense"].to_numpy(), {}
    for sense, phrase in phrases.items():
        best = telling(substitutes, senses == sense, SENSE_WORDS, texts.rarity)
        found[sense] = Description(
            labels.get(sense, phrase),
            tuple(texts.names[word] for word in best),
            tuple(context.get(sense, ())),
            phrase,
            definitions.get(sense),
            unlisted.get(sense, False),
            named.get(sense, False),
        )
    return found
