"""Clean the words of scanned text. Sentences stay as scanned, and each use points into them."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from semgraph.corpus.cleaning_breaks import broken_words, close_up
from semgraph.corpus.cleaning_misreadings import Speller
from semgraph.corpus.cleaning_noise import in_foreign_sentence, is_garbage
from semgraph.corpus.cleaning_report import CHANGES
from semgraph.corpus.lexicon import fold
from semgraph.settings import Settings

# Sentences, their words in order, and the spellings that the words' ids stand for.
Words = tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]


@dataclass(frozen=True)
class Cleaning:
    """Everything that decides how a corpus is cleaned. Raise `recipe` when the code would."""

    language: str
    ocr: bool
    spellings: tuple[tuple[str, str], ...] = ()
    recipe: int = 1

    @classmethod
    def of(cls, settings: Settings) -> "Cleaning | None":
        wanted = settings.ocr or settings.spellings
        return cls(settings.language, settings.ocr, settings.spellings) if wanted else None

    def read(
        self, documents: pl.DataFrame, split: Callable[[pl.DataFrame], Words]
    ) -> tuple[Words, pl.DataFrame]:
        """Return the cleaned words of the documents that `split` divides, and what was changed."""
        if self.ocr:
            documents = documents.with_columns(close_up(pl.col("text")))
        sentences, uses, spellings = split(documents)
        if uses.is_empty():
            return (sentences, uses, spellings), pl.DataFrame(schema=CHANGES)
        text = spellings["spelling"][uses["spelling"]]
        uses = uses.with_columns(text=text, scanned=text, why=pl.lit(None, pl.String))
        speller = _speller(text, self.language) if self.ocr else None
        if speller:
            uses = _join(uses, broken_words(documents["text"], sentences["text"], uses, speller))
        uses = self._respell(uses, speller)
        lengths = np.bincount(uses["sentence"].to_numpy(), minlength=len(sentences))

        changes = (
            uses.drop_nulls("why")
            .group_by("scanned", pl.col("text").alias("read"), "why")
            .len("uses")
            .sort("uses", "scanned", "why", descending=[True, False, False])
        )
        uses = uses.drop_nulls("text")
        spellings = uses.select(spelling=pl.col("text").unique().sort()).with_row_index("id")
        ids = pl.col("text").replace_strict(spellings["spelling"], spellings["id"])
        uses = uses.with_columns(spelling=ids.cast(pl.UInt32)).drop("text", "scanned", "why")
        return (sentences.with_columns(words=lengths), uses, spellings), changes

    def _respell(self, uses: pl.DataFrame, speller: Speller | None) -> pl.DataFrame:
        """Put each use's cleaned spelling in `text`, or null if it is removed, and say `why`."""
        listed = {fold(old): fold(new) for old, new in self.spellings}
        rows = []
        for spelling in uses["text"].unique():
            read, why = _clean(spelling, listed, speller)
            # A capital may mark a name, which is kept even in a foreign sentence.
            safe = not spelling[0].islower() or fold(spelling) in listed
            rows.append((spelling, read or None, fold(read), why, safe))
        schema = dict.fromkeys(("text", "read", "form", "reason"), str) | {"safe": bool}
        table = pl.DataFrame(rows, schema, orient="row")
        uses = uses.join(table, "text", "left", maintain_order="left")
        foreign = pl.lit(pl.Series(in_foreign_sentence(uses, speller)) if speller else False)
        foreign &= ~pl.col("safe")
        reason = pl.when(pl.col("reason") != "misread").then("reason")
        return uses.with_columns(
            text=pl.when(~foreign).then("read"),
            why=pl.coalesce(pl.when(foreign).then(pl.lit("foreign")), reason, "why", "reason"),
        ).drop("read", "form", "reason", "safe")


def _speller(spellings: pl.Series, language: str) -> Speller:
    counts: dict[str, int] = {}
    lower_case = set()
    for spelling, count in spellings.value_counts().iter_rows():
        form = fold(spelling)
        counts[form] = counts.get(form, 0) + count
        if spelling.islower():
            lower_case.add(form)
    return Speller(language, counts, lower_case)


def _join(uses: pl.DataFrame, broken: pl.DataFrame) -> pl.DataFrame:
    """Make each broken word one use, which reaches over both halves."""
    rows = broken["row"]
    return uses.with_columns(
        uses["text"].scatter(rows, broken["whole"]),
        uses["scanned"].scatter(rows, broken["scanned"]),
        uses["why"].scatter(rows, "broken"),
        uses["end"].scatter(rows, uses["end"][rows + 1]),
    ).filter(~pl.int_range(pl.len(), dtype=pl.UInt32).is_in((rows + 1).implode()))


def _clean(
    spelling: str, listed: dict[str, str], speller: Speller | None
) -> tuple[str, str | None]:
    """Return a spelling as it is to be read, which is "" if not at all, and why it changed."""
    form = fold(spelling)
    read = speller.repair(form) if speller and form not in listed else form
    if listed.get(read, read) != read:
        return _cased(listed[read], spelling), "list"
    if not speller or form in listed:
        return spelling, None
    # A capital F is no long s.
    if read != form and not (form[0] != read[0] and spelling[0] == "F"):
        return _cased(read, spelling), "misread"
    if is_garbage(spelling, speller):
        return "", "garbage"
    if any(letter == "ſ" or "ﬀ" <= letter <= "ﬆ" for letter in spelling):
        return unicodedata.normalize("NFKC", spelling), "misread"
    return spelling, None


def _cased(form: str, like: str) -> str:
    if like.isupper() and len(like) > 1:
        return form.upper()
    return form.capitalize() if like[0].isupper() else form
