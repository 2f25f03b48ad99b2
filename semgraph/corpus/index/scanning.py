"""One pass over the documents: their sentences, their words as numbers, and what is repeated."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

import numpy as np
import polars as pl

from semgraph.corpus.chunks import Chunks
from semgraph.corpus.grammar.segmenting import SEGMENTERS, segmenter
from semgraph.corpus.index.repeats import Repeats
from semgraph.corpus.index.sentences import FIELD, split_sentences, split_words
from semgraph.corpus.readers.tagged import tagged_words

CHUNK = 4_000_000  # bytes of text worked on at once
Split = Callable[[pl.DataFrame], tuple[pl.DataFrame, pl.DataFrame]]


def in_batches(parts: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Yield documents of one period at a time, divided by their sizes and by nothing else."""

    def pieces() -> Iterator[tuple[tuple[int, ...], pl.DataFrame]]:
        done = 0
        for part in parts:
            ends = done + part["text"].str.len_bytes().cast(pl.Int64).cum_sum()
            numbered = part.with_columns(chunk=ends // CHUNK)
            yield from numbered.partition_by("period", "chunk", as_dict=True).items()
            done = ends[-1] if len(ends) else done

    for _, found in groupby(pieces(), lambda piece: piece[0]):
        yield pl.concat(piece for _, piece in found).drop("chunk")


def split(documents: pl.DataFrame, language: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the documents' sentences and words. A word from a tagged file has a `tag`."""
    sentences = split_sentences(documents, language)
    if language in SEGMENTERS:
        lines = sentences.select("text", "tags").iter_rows()
        tags = [own or _segmented(text, language) for text, own in lines]
        sentences = sentences.with_columns(tags=pl.Series(tags, dtype=pl.String))
    words = split_words(sentences.filter(pl.col("tags").is_null()), language)
    if sentences["tags"].count():
        tagged = tagged_words(sentences.drop_nulls("tags"))
        words = pl.concat([words, tagged], how="diagonal").sort("sentence", maintain_order=True)
    return sentences.drop("tags"), words


def _segmented(text: str, language: str) -> str:
    """Return a sentence's words as a tagged file would give them."""
    words, end = [], 0
    for word, lemma, pos in segmenter(language)(text):
        if (
            any(map(str.isalnum, word))
            and FIELD not in word
            and (start := text.find(word, end)) >= 0
        ):
            words.append(FIELD.join((text[end:start], word, lemma, pos)))
            end = start + len(word)
    return "\t".join(words)


class Scan:
    """A corpus in chunks. Within a chunk's words, `sentence` counts from the chunk's first."""

    def __init__(self, periods: int) -> None:
        self.sizes = np.zeros((periods, 3), np.int64)  # documents, sentences, words
        self._sentences, self._words = Chunks(), Chunks()
        self._places: list[tuple[int, int]] = []  # each chunk's period and first sentence
        self._repeats: list[pl.Series] = []
        self._formulas: list[pl.Series] = []
        self._ids: dict[str, int] = {}

    def read(
        self, documents: Iterable[pl.DataFrame], split: Split, advance: Callable[[int], None]
    ) -> None:
        """Add documents that come in chunks, sorted by period."""
        for period, found in groupby(documents, lambda chunk: chunk["period"][0]):
            repeats, groups = Repeats(), dict[str, int]()
            for chunk in found:
                sentences, words = split(chunk)
                words = self._numbered(words)
                repeats.add(sentences["text"], words)
                self._places.append((period, self._sentences.height))
                self._sentences.append(self._described(sentences, chunk, groups))
                self._words.append(words.drop("marked"))
                self.sizes[period] += len(chunk), len(sentences), len(words)
                advance(len(chunk))
            done = len(self._repeats)
            for words, (again, copies) in zip(
                self._words.since(done), repeats.found(), strict=True
            ):
                sentence = words["sentence"].to_numpy()
                self._repeats.append(pl.Series(again[sentence] | copies))
                self._formulas.append(
                    pl.Series(np.bincount(sentence[copies], None, len(again)) > 0)
                )

    def _numbered(self, words: pl.DataFrame) -> pl.DataFrame:
        """Put a number in place of each spelling. With another tag it is another spelling."""
        spelt = pl.selectors.by_name("spelling", "tag", require_all=False)
        keys = words.select(pl.concat_str(spelt, separator=FIELD, ignore_nulls=True)).to_series()
        found = keys.unique().sort()
        ids = [self._ids.setdefault(key, len(self._ids)) for key in found.to_list()]
        numbers = keys.replace_strict(
            found, pl.Series(ids, dtype=pl.UInt32), return_dtype=pl.UInt32
        )
        return words.drop(spelt).with_columns(spelling=numbers.cast(pl.UInt32))

    def _described(
        self, sentences: pl.DataFrame, documents: pl.DataFrame, groups: dict[str, int]
    ) -> pl.DataFrame:
        about = documents.select("date", "source", "group")
        about = about.with_row_index("document", int(self.sizes[:, 0].sum()))
        # A unit is what the test of change moves as a whole: a document, or a group in a period.
        firsts = about.drop_nulls("group").group_by("group").agg(pl.col("document").min())
        units = {group: groups.setdefault(group, first) for group, first in firsts.iter_rows()}
        unit = pl.col("group").replace_strict(units, default=None, return_dtype=pl.UInt32)
        about = about.with_columns(unit=pl.coalesce(unit, "document"))[sentences["document"]]
        return about.select(
            sentences["sentence"] + self._sentences.height, "document", sentences["text"],
            "date", "source", "group", "unit",
        )  # fmt: skip

    def take_spellings(self) -> pl.DataFrame:
        """Return `id`, `spelling`, `count`, and the `lemma` and `tag` that a tagged file gave."""
        keys, self._ids = pl.Series(list(self._ids), dtype=pl.String), {}
        counts = np.zeros(len(keys), np.int64)
        for words in self._words:
            np.add.at(counts, words["spelling"].to_numpy(), 1)
        fields = keys.str.splitn(FIELD, 3).struct.rename_fields(["spelling", "lemma", "tag"])
        table = fields.struct.unnest().with_columns(pl.all().replace("", None), count=counts)
        return table.with_row_index("id")

    def take_words(self) -> Iterator[pl.DataFrame]:
        """Yield each chunk's words once, with `repeat`."""
        spool, self._words = self._words, Chunks()
        for words, repeat in zip(spool, self._repeats, strict=True):
            yield words.with_columns(repeat=repeat)

    def placed(self, uses: Iterable[pl.DataFrame]) -> Iterator[tuple[int, pl.DataFrame]]:
        """Yield the period of each chunk's uses, and the uses with the corpus's own `sentence`."""
        for (period, first), found in zip(self._places, uses, strict=True):
            yield period, found.with_columns(pl.col("sentence") + first)

    def sentences(self) -> Iterator[pl.DataFrame]:
        for sentences, formula in zip(self._sentences, self._formulas, strict=True):
            yield sentences.with_columns(formula=formula)
