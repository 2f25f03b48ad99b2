"""The index of a corpus: its sentences, its words and forms, and where each use stands."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
import polars as pl

from semgraph.corpus.cleaning import Cleaning
from semgraph.corpus.lexicon import CASED, lemmatise, name_words
from semgraph.corpus.phrases import phrase_uses
from semgraph.corpus.repeats import boilerplate
from semgraph.corpus.sentences import split_sentences, split_words
from semgraph.errors import CorpusError

CHUNK = 4_000_000  # characters worked on at once
TELLING = 0.1  # the part of a word's uses that must show its case for case to mark a name


@dataclass(frozen=True)
class Index:
    """The tables of a corpus. docs/architecture.md lists their columns."""

    periods: pl.DataFrame
    sentences: pl.DataFrame
    words: pl.DataFrame
    forms: pl.DataFrame
    uses: pl.DataFrame
    cleaning: pl.DataFrame | None = None


def index_documents(
    documents: pl.DataFrame,
    periods: list[str],
    language: str,
    phrases: bool,
    advance: Callable[[int], None] = lambda documents: None,
    cleaning: Cleaning | None = None,
) -> Index:
    """Return the index of documents that are sorted by period."""
    read = partial(_read, language=language, advance=advance)
    found, changes = cleaning.read(documents, read) if cleaning else (read(documents), None)
    sentences, uses, spellings = found
    source = pl.coalesce(pl.lit("group ") + pl.col("group"), pl.col("document").cast(pl.String))
    about = documents.select("period", "date", "source", "group").with_row_index("document")
    # A unit is what the test of change moves as a whole: a document, or a group within a period.
    about = about.with_columns(unit=pl.col("document").min().over("period", source))
    sentences = sentences.hstack(about.drop("document")[sentences["document"]])
    repeat = ~sentences.select(pl.struct("period", "text").is_first_distinct()).to_series()
    if uses.is_empty():
        raise CorpusError(
            "The corpus's texts hold no words. Name the right one with --text-column."
        )
    ends = sentences["period"].gather(uses["sentence"]).rle().struct.field("len").cum_sum()
    slices = pairwise([0, *ends])
    copies = np.concatenate([boilerplate(uses[start:stop]) for start, stop in slices])
    uses = uses.with_columns(repeat=repeat.gather(uses["sentence"]) | pl.Series(copies))

    formula = np.bincount(uses["sentence"].to_numpy()[copies], minlength=len(sentences)) > 0
    sentences = sentences.with_columns(formula=formula)

    counts = np.bincount(uses["spelling"].to_numpy(), minlength=len(spellings))
    lexicon = lemmatise(spellings.with_columns(count=counts), language).join(spellings, "spelling")
    lexicon = lexicon.with_columns(
        lemma_id=pl.col("lemma").rank("dense"), capital=pl.col("spelling").str.contains(r"^\p{Lu}")
    )
    uses = uses.with_columns(lemma=_look_up(lexicon, "lemma_id", uses["spelling"], len(spellings)))
    uses = uses.drop_nulls("lemma")
    if uses.is_empty():
        raise CorpusError("The corpus's texts hold only stop words and numerals.")
    capitals = _capitals(uses, lexicon, len(spellings))
    parts = [uses.select("sentence", "start", "end", "repeat", "spelling")]
    lexicon = lexicon.join(capitals, on="id", how="left").drop("spelling", "lemma_id")
    if phrases:
        more_uses, more_lexicon = _phrases(phrase_uses(uses), lexicon, len(spellings))
        parts.append(more_uses)
        lexicon = pl.concat([lexicon, more_lexicon], how="diagonal_relaxed")
    uses = pl.concat(parts)

    lexicon = lexicon.join(name_words(lexicon), on="lemma").with_columns(
        word_id=pl.col("word").rank("dense") - 1,
        form_id=pl.struct("form", "word").rank("dense") - 1,
    )
    size = int(lexicon["id"].to_numpy().max(initial=0)) + 1
    uses = uses.select(
        _look_up(lexicon, "word_id", uses["spelling"], size).alias("word"),
        _look_up(lexicon, "form_id", uses["spelling"], size).alias("form"),
        "sentence",
        "start",
        (pl.col("end") - pl.col("start")).cast(pl.UInt8).alias("length"),
        "repeat",
    ).sort("word", "sentence", "start")
    period = sentences["period"].gather(uses["sentence"]).to_numpy()

    def by_period(column: str, rows: np.ndarray | slice = slice(None)) -> pl.Series:
        shape = (lexicon[f"{column}_id"].n_unique(), len(periods))
        cells = uses[column].to_numpy()[rows].astype(np.int64) * len(periods) + period[rows]
        table = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
        return pl.Series(table.astype(np.uint32))

    words = _words(lexicon, language).with_columns(
        uses=by_period("word"), distinct=by_period("word", ~uses["repeat"].to_numpy())
    )
    forms = lexicon.unique("form_id").sort("form_id").select("form", word="word_id")
    return Index(
        _periods(periods, about, sentences),
        sentences.drop("period", "words"),
        words,
        forms.with_columns(uses=by_period("form")),
        uses,
        changes,
    )


def _read(
    documents: pl.DataFrame, language: str, advance: Callable[[int], None]
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """Return sentences, words and spellings, in chunks so that words are never all strings."""
    spellings = pl.DataFrame(schema={"spelling": pl.String})
    all_sentences, all_words = [], []
    first_document = first_sentence = 0
    chunk = (documents["text"].str.len_bytes().cast(pl.Int64).cum_sum() // CHUNK).rle()
    for size in chunk.struct.field("len"):
        sentences = split_sentences(documents.slice(first_document, size), language)
        words = split_words(sentences, language)
        fresh = words.select(pl.col("spelling").unique()).join(spellings, "spelling", how="anti")
        spellings = pl.concat([spellings, fresh.sort("spelling")])
        ids = words.join(spellings.with_row_index("id"), "spelling", "left", maintain_order="left")
        lengths = np.bincount(words["sentence"].to_numpy(), minlength=len(sentences))
        moved = pl.col("sentence") + first_sentence
        all_words.append(ids.select(moved, "start", "end", "joined", "marked", spelling="id"))
        all_sentences.append(
            sentences.with_columns(moved, pl.col("document") + first_document, words=lengths)
        )
        first_document += size
        first_sentence += len(sentences)
        advance(size)
    return pl.concat(all_sentences), pl.concat(all_words), spellings.with_row_index("id")


def _look_up(lexicon: pl.DataFrame, column: str, ids: pl.Series, size: int) -> pl.Series:
    table = pl.Series(dtype=lexicon[column].dtype).extend_constant(None, size)
    return table.scatter(lexicon["id"], lexicon[column]).gather(ids)


def _capitals(uses: pl.DataFrame, lexicon: pl.DataFrame, size: int) -> pl.DataFrame:
    """Count each spelling where a capital means something: inside a sentence not in Title Case."""
    capital = _look_up(lexicon, "capital", uses["spelling"], size).to_numpy()
    sentence = uses["sentence"].to_numpy()
    part = np.bincount(sentence, capital) / np.bincount(sentence).clip(1)
    telling = (part[sentence] < 0.6) & (uses["start"].to_numpy() > 1)
    spelling = uses["spelling"].to_numpy()
    return pl.DataFrame(
        {
            "telling": np.bincount(spelling[telling], minlength=size),
            "capitals": np.bincount(spelling[telling & capital], minlength=size),
        }
    ).with_row_index("id")


def _phrases(
    uses: pl.DataFrame, lexicon: pl.DataFrame, first_id: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    def joined(column: str) -> pl.Expr:
        return pl.col(column) + " " + pl.col(f"{column}_right")

    pairs = uses.group_by("first", "second").len().sort("first", "second")
    pairs = pairs.with_row_index("spelling", first_id)
    entries = (
        pairs.join(lexicon, left_on="first", right_on="id")
        .join(lexicon, left_on="second", right_on="id")
        .select(
            id="spelling", count="len", form=joined("form"), lemma=joined("lemma"),
            listed=pl.col("listed") & pl.col("listed_right"),
            telling=pl.col("len") * (pl.col("telling_right") >= TELLING * pl.col("count_right")),
            capitals=pl.col("len") * (pl.min_horizontal("capitals", "capitals_right") > 0),
        )
    )  # fmt: skip
    found = uses.join(pairs, on=["first", "second"], maintain_order="left")
    return found.select("sentence", "start", "end", "repeat", "spelling"), entries


def _words(lexicon: pl.DataFrame, language: str) -> pl.DataFrame:
    telling, count = pl.col("telling").sum(), pl.col("count")
    unlisted = (count * ~pl.col("listed")).sum() > 0.5 * count.sum()
    by_case = (telling >= TELLING * count.sum()) & (language not in CASED)
    name = pl.when(by_case).then(pl.col("capitals").sum() > 0.7 * telling).otherwise(unlisted)
    table = lexicon.group_by("word").agg(pl.col("lemma").first(), name=name)
    return table.sort("word")


def _periods(periods: list[str], documents: pl.DataFrame, sentences: pl.DataFrame) -> pl.DataFrame:
    def total(table: pl.DataFrame, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(table["period"].to_numpy(), weights, len(periods)).astype(np.int64)

    return pl.DataFrame(
        {
            "period": periods,
            "documents": total(documents),
            "sentences": total(sentences),
            "words": total(sentences, sentences["words"].to_numpy()),
        }
    )
