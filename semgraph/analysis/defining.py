"""Match a word's senses with a dictionary's entries."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from textwrap import shorten

import numpy as np
import polars as pl

from semgraph.corpus.index.lexicon import is_content
from semgraph.models.dictionaries.entries import Dictionary, Entry, entry_vectors
from semgraph.models.dictionaries.wordnet import WordNet
from semgraph.senses.findings import with_fits
from semgraph.store.texts import Texts

LONGEST_GLOSS = 34  # characters
PLAINLY = 0.75  # of a sense's uses
FAMILIAR = 10  # uses in the corpus, for a synonym to serve as a gloss


@dataclass(frozen=True)
class Listed:
    """A word's entries in the dictionary, and their vectors."""

    entries: list[Entry]
    vectors: np.ndarray


def look_up(
    dictionary: Dictionary | None,
    citations: Mapping[str, str],
    vectors: Callable[[pl.DataFrame], np.ndarray],
) -> dict[str, Listed]:
    """Return the entries of the words that a dictionary has. `citations` has each key's word."""
    if dictionary is None:
        return {}
    if isinstance(dictionary, WordNet):  # it lacks the senses of function words
        citations = {key: word for key, word in citations.items() if is_content(word.lower(), "en")}
    found = {key: own for key, word in citations.items() if (own := dictionary.entries(word))}
    if not found:
        return {}
    every = entry_vectors([entry for entries in found.values() for entry in entries], vectors)
    parts = np.split(every, np.cumsum([len(entries) for entries in found.values()])[:-1])
    return dict(zip(found, map(Listed, found.values(), parts), strict=True))


def fitted(seen: pl.DataFrame, listed: Mapping[str, Listed]) -> pl.DataFrame:
    """Add how the uses of several words, by their `key`, each `fits` their word's entries."""
    return pl.concat(
        with_fits(own, listed[key].vectors if key in listed else None)
        for (key,), own in seen.group_by("key", maintain_order=True)
    )


def contradicts(entry: Entry, parts: pl.Series) -> bool:
    """Say whether an entry is a noun's where the uses are verbs, or the other way round.

    Taggers confuse the other parts of speech too often to overrule a match.

    >>> contradicts(Entry("power", "supply force", pos="verb"), pl.Series(["noun"] * 9 + ["verb"]))
    True
    """
    other = {"noun": "verb", "verb": "noun"}.get(entry.pos or "")
    return other is not None and (parts == other).sum() >= PLAINLY * len(parts)


def gloss(entry: Entry, texts: Texts) -> str:
    """Return a meaning in a few words: a synonym that the corpus has, or the definition's start."""
    for synonym in entry.synonyms:
        number = texts.ids.get(synonym.lower())
        related = synonym.lower()[:4] == entry.word.lower()[:4]
        if number is not None and not related and texts.distinct[number].sum() >= FAMILIAR:
            return synonym
    return opening(entry.definition, texts.language)


def opening(definition: str, language: str) -> str:
    """Return a definition's first clause, without asides, cut to the length of a label.

    >>> opening("(law) a sum of money paid (usually) in advance; a deposit", "en")
    'a sum of money paid in advance'
    >>> opening("supply the force or power for the functioning of", "en")
    'supply the force or power…'
    """
    plain = re.sub(r"\([^()]*\)", "", definition).strip() or definition
    words = shorten(plain.split(";")[0], LONGEST_GLOSS, placeholder=" …").split()
    if words[-1:] != ["…"]:
        return " ".join(words)
    while len(words) > 1 and not is_content(words[-1].lower().strip(",:"), language):
        words.pop()
    return " ".join(words).rstrip(",:…") + "…"
