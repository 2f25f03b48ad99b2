"""Clean the words of scanned text. Sentences stay as scanned, and each use points into them."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from semgraph.corpus.chunks import detached
from semgraph.corpus.cleaning.breaks import broken_words, close_up
from semgraph.corpus.cleaning.misreadings import Speller
from semgraph.corpus.cleaning.noise import in_foreign_sentence, is_garbage
from semgraph.corpus.cleaning.report import CHANGES
from semgraph.corpus.index.lexicon import fold
from semgraph.corpus.index.scanning import Split
from semgraph.corpus.index.sentences import FIELD
from semgraph.settings import Settings


@dataclass(frozen=True)
class Cleaning:
    """Everything that decides how a corpus is cleaned. Raise `recipe` when the code would."""

    language: str
    ocr: bool
    spellings: tuple[tuple[str, str], ...] = ()
    recipe: int = 2

    @classmethod
    def of(cls, settings: Settings) -> "Cleaning | None":
        wanted = settings.ocr or settings.spellings
        return cls(settings.language, settings.ocr, settings.spellings) if wanted else None


class Cleaner:
    """Cleans a corpus chunk by chunk. For scans it first learns the words of all the `chunks`."""

    def __init__(self, how: Cleaning, split: Split, chunks: Iterable[pl.DataFrame]) -> None:
        self._how, self._split = how, split
        self._listed = {fold(old): fold(new) for old, new in how.spellings}
        self._speller = self._learn(chunks) if how.ocr else None
        self._readings: dict[str, tuple[str, str | None, str, str | None, bool]] = {}
        self._changes = pl.DataFrame(schema=CHANGES)

    def read(self, documents: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Return the documents' sentences and their cleaned words."""
        documents = self._closed_up(documents)
        sentences, uses = self._split(documents)
        if uses.is_empty():
            return sentences, uses
        uses = uses.with_columns(text="spelling", scanned="spelling", why=pl.lit(None, pl.String))
        if speller := self._speller:
            uses = _join(uses, broken_words(documents["text"], sentences["text"], uses, speller))
        uses = self._respell(uses, speller)
        kinds = ("scanned", "read", "why")
        changes = uses.rename({"text": "read"}).drop_nulls("why").group_by(kinds).len("uses")
        self._changes = detached(pl.concat([self._changes, changes]).group_by(kinds).sum())
        if "tag" in uses.columns:  # the tagger saw the word as it was, so its lemma will not do
            bare = pl.col("tag").str.replace(f"^[^{FIELD}]*", "")
            uses = uses.with_columns(
                tag=pl.when(pl.col("why").is_null()).then("tag").otherwise(bare)
            )
        uses = uses.drop_nulls("text").with_columns(spelling="text")
        return sentences, uses.drop("text", "scanned", "why")

    def changes(self) -> pl.DataFrame:
        """Return what was changed so far, commonest first."""
        return self._changes.sort("uses", "scanned", "why", descending=[True, False, False])

    def _closed_up(self, documents: pl.DataFrame) -> pl.DataFrame:
        if not self._how.ocr:
            return documents
        plain = pl.col("tags").is_null() if "tags" in documents.columns else pl.lit(True)
        closed = pl.when(plain).then(close_up(pl.col("text"))).otherwise("text")
        return documents.with_columns(text=closed)

    def _learn(self, chunks: Iterable[pl.DataFrame]) -> Speller:
        spellings, counts = Counter[str](), Counter[str]()
        for chunk in chunks:
            found = self._split(self._closed_up(chunk))[1]["spelling"]
            spellings.update(dict(found.value_counts().iter_rows()))
        for spelling, count in spellings.items():
            counts[fold(spelling)] += count
        lower_case = {fold(spelling) for spelling in spellings if spelling.islower()}
        return Speller(self._how.language, counts, lower_case)

    def _respell(self, uses: pl.DataFrame, speller: Speller | None) -> pl.DataFrame:
        """Put each use's cleaned spelling in `text`, or null if it is removed, and say `why`."""
        found = uses["text"].unique().to_list()
        for spelling in (text for text in found if text not in self._readings):
            read, why = _clean(spelling, self._listed, speller)
            # A capital may mark a name, which is kept even in a foreign sentence.
            safe = not spelling[0].islower() or fold(spelling) in self._listed
            self._readings[spelling] = (spelling, read or None, fold(read), why, safe)
        schema = dict.fromkeys(("text", "read", "form", "reason"), str) | {"safe": bool}
        table = pl.DataFrame([self._readings[text] for text in found], schema, orient="row")
        uses = uses.join(table, "text", "left", maintain_order="left")
        foreign = pl.lit(pl.Series(in_foreign_sentence(uses, speller)) if speller else False)
        foreign &= ~pl.col("safe")
        reason = pl.when(pl.col("reason") != "misread").then("reason")
        return uses.with_columns(
            text=pl.when(~foreign).then("read"),
            why=pl.coalesce(pl.when(foreign).then(pl.lit("foreign")), reason, "why", "reason"),
        ).drop("read", "form", "reason", "safe")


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
