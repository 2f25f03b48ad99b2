"""The index of a corpus: its sentences, its words and forms, and where each use stands."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import polars as pl

from semgraph.corpus import chunks
from semgraph.corpus.chunks import Chunks, buckets
from semgraph.corpus.cleaning.cleaner import Cleaner, Cleaning
from semgraph.corpus.index.compounds import also_spaced, join_spellings, part_uses, solid_compounds
from semgraph.corpus.index.lexicon import CASED, lexicon_of, with_forms
from semgraph.corpus.index.naming import name_words
from semgraph.corpus.index.phrases import count_pairs, phrase_uses, with_halves
from semgraph.corpus.index.readings import read_words
from semgraph.corpus.index.scanning import Scan, Split, in_batches, split
from semgraph.corpus.readers.tagged import matching
from semgraph.errors import CorpusError, Message

TELLING = 0.1  # the part of a word's uses that must show its case for case to mark a name
USE_BYTES = 16
Parts = Callable[[], Iterator[pl.DataFrame]]


@dataclass(frozen=True)
class Index:
    """The tables of a corpus. docs/architecture.md lists their columns.

    The two that grow with the corpus come in parts. `sentences` and `uses` bring them into memory.
    """

    periods: pl.DataFrame
    words: pl.DataFrame
    forms: pl.DataFrame
    sentence_parts: Parts
    use_parts: Parts
    cleaning: pl.DataFrame | None = None

    @cached_property
    def sentences(self) -> pl.DataFrame:
        return pl.concat(self.sentence_parts())

    @cached_property
    def uses(self) -> pl.DataFrame:
        return pl.concat(self.use_parts())


def index_documents(
    documents: pl.DataFrame | Chunks,
    periods: list[str],
    language: str,
    phrases: bool,
    advance: Callable[[int], None] = lambda documents: None,
    cleaning: Cleaning | None = None,
    pos: Sequence[str] = (),
    stop_words: Sequence[str] | None = None,
) -> Index:
    """Return the index of documents that are sorted by period, keeping the words that are `pos`.

    `stop_words` replace the language's own.
    """
    parts = chunks.parts_of(documents)
    read: Split = partial(split, language=language)
    cleaner = Cleaner(cleaning, read, in_batches(parts)) if cleaning else None
    scan = Scan(len(periods))
    scan.read(in_batches(parts), cleaner.read if cleaner else read, advance)
    spellings = scan.take_spellings()
    if spellings.is_empty():
        raise CorpusError(
            Message("The corpus's texts hold no words.", "Name the right one with {text_column}.")
        )
    tagged, readings = read_words(scan.take_words(), with_forms(spellings, language), language)
    size = len(readings)
    lexicon = with_halves(_lexicon(readings, language, pos, stop_words), language)
    uses, lexicon = _indexed(tagged, lexicon, size)
    sources, lexicon = _with_pairs(uses, lexicon, size, language, phrases)
    lexicon = name_words(lexicon, language).with_columns(
        word_id=pl.col("word").rank("dense") - 1,
        form_id=pl.struct("form", "word", pl.col("pos", "tag").fill_null("")).rank("dense") - 1,
    )
    ids = _by_id(
        lexicon, max(size, lexicon["id"].to_numpy().max() + 1), word="word_id", form="form_id"
    )

    def located() -> Iterator[tuple[int, pl.DataFrame]]:
        length = (pl.col("end") - pl.col("start")).cast(pl.UInt8).alias("length")
        for source in sources:
            for period, found in scan.placed(source):
                places = found.select("sentence", "start", length, "repeat")
                yield period, ids[found["spelling"]].hstack(places)

    words, forms = _counted(lexicon, language, located(), len(periods))
    totals = words["uses"].arr.sum().cast(pl.Int64)
    bucket = (totals.cum_sum() - totals) * USE_BYTES // chunks.BUCKET

    def use_parts() -> Iterator[pl.DataFrame]:
        for part in buckets((uses for _, uses in located()), pl.lit(bucket).gather(pl.col("word"))):
            # No two uses of a word start at the same place, so one number gives their order.
            yield part.sort("word", pl.col("sentence").cast(pl.UInt64) * 2**16 + pl.col("start"))

    sizes = pl.DataFrame(scan.sizes, ["documents", "sentences", "words"], orient="row")
    return Index(
        pl.DataFrame({"period": periods}).hstack(sizes),
        words,
        forms,
        scan.sentences,
        use_parts,
        cleaner.changes() if cleaner else None,
    )


def _lexicon(
    readings: pl.DataFrame, language: str, pos: Sequence[str], stop_words: Sequence[str] | None
) -> pl.DataFrame:
    if pos:
        kept = matching(readings["tag"].drop_nulls().unique().to_list(), pos)
        readings = readings.filter(pl.col("tag").is_in(kept))
    lexicon = lexicon_of(readings, language, stop_words)
    if lexicon["stop"].all():
        what = "The words that --pos keeps are" if pos else "The corpus's texts hold"
        raise CorpusError(f"{what} only stop words and numerals.")
    return lexicon


def _by_id(lexicon: pl.DataFrame, size: int, **columns: str | pl.Expr) -> pl.DataFrame:
    """Return a row for every id, null where the lexicon lacks it."""
    every = pl.select(id=pl.int_range(size, dtype=pl.UInt32))
    found = lexicon.select(pl.col("id").cast(pl.UInt32), **columns)
    return every.join(found, "id", "left", maintain_order="left").drop("id").rechunk()


def _indexed(
    words: Iterable[pl.DataFrame], lexicon: pl.DataFrame, size: int
) -> tuple[Chunks, pl.DataFrame]:
    """Return the uses of the lexicon's words, and the lexicon with each spelling's `capitals`.

    A capital is `telling` inside a sentence that is not in Title Case.
    """
    halves = {side: pl.when(~pl.col("stop")).then(side) for side in ("left", "right")}
    known = _by_id(lexicon, size, capital="capital", **halves)
    spooled, telling = Chunks(), np.zeros(size, np.int64)
    for found in words:
        uses = found.hstack(known[found["spelling"]]).drop_nulls("capital")
        content = uses.drop_nulls("left")
        sentence = content["sentence"].to_numpy()
        part = np.bincount(sentence, content["capital"].to_numpy()) / np.bincount(sentence).clip(1)
        tells = (part[sentence] < 0.6) & (content["start"].to_numpy() > 1)
        np.add.at(telling, content["spelling"].to_numpy()[tells], 1)
        spooled.append(uses.drop("capital"))
    told = pl.Series(telling)[lexicon["id"]]
    return spooled, lexicon.with_columns(telling=told, capitals=told * lexicon["capital"])


def _with_pairs(
    uses: Chunks, lexicon: pl.DataFrame, size: int, language: str, phrases: bool
) -> tuple[list[Chunks], pl.DataFrame]:
    """Return all uses, and the lexicon with the phrases and the compounds that are also spaced."""
    solids = solid_compounds(lexicon, language)
    if not phrases:
        return [uses], join_spellings(
            lexicon, solids.clear().select("lemma", phrase="lemma"), language
        )
    found, spaced = count_pairs(uses, 2 * size + 1, solids["pair"])
    solids = solids.join(spaced, "pair")
    found = pl.concat([found, also_spaced(solids)])
    more_uses, entries = _phrases(Chunks(phrase_uses(uses, found)), lexicon, size)
    spelt_apart = solids.join(entries.select("pair", phrase="lemma").unique(), "pair")
    lexicon = pl.concat([lexicon, entries], how="diagonal_relaxed")
    sources = [uses, more_uses, Chunks(part_uses(uses, solids))]
    return sources, join_spellings(lexicon, spelt_apart, language)


def _phrases(uses: Chunks, lexicon: pl.DataFrame, first_id: int) -> tuple[Chunks, pl.DataFrame]:
    def joined(column: str, second: str | None = None) -> pl.Expr:
        return pl.col(column) + " " + pl.col(f"{second or column}_2")

    pairs = pl.concat(part.group_by("first", "second").len() for part in uses)
    pairs = pairs.group_by("first", "second").sum().sort("first", "second")
    pairs = pairs.with_row_index("spelling", first_id)
    halves = lexicon.drop("spelling")
    finite = (pl.col("pos") == "verb") & ~pl.col("modern").str.contains("(ed|ing)$")
    entries = (
        pairs.join(halves, left_on="first", right_on="id")
        .join(halves, left_on="second", right_on="id", suffix="_2")
        .select(
            id="spelling", count="len", form=joined("form"), modern=joined("modern"),
            lemma=joined("left_lemma", "right_lemma"),
            pair=pl.col("left").cast(pl.UInt64) * 2**32 + pl.col("right_2"),
            pos=pl.when(finite).then("pos").otherwise("pos_2"),
            listed=pl.col("listed") & pl.col("listed_2"),
            stop=False,
            telling=pl.col("len") * (pl.col("telling_2") >= TELLING * pl.col("count_2")),
            capitals=pl.col("len") * (pl.min_horizontal("capitals", "capitals_2") > 0),
        )
    )  # fmt: skip
    found = (part.join(pairs, on=["first", "second"]) for part in uses)
    return Chunks(part.drop("first", "second", "len") for part in found), entries


def _counted(
    lexicon: pl.DataFrame, language: str, uses: Iterable[tuple[int, pl.DataFrame]], periods: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the tables of words and of forms, with their uses in each period."""
    words = _words(lexicon, language)
    forms = lexicon.unique("form_id").sort("form_id")
    respelt = pl.when(pl.col("standard") != pl.col("form")).then("standard")
    forms = forms.select("form", "pos", "tag", standard=respelt, word="word_id")
    of_words, distinct = (np.zeros((len(words), periods), np.uint32) for _ in range(2))
    of_forms, one = np.zeros((len(forms), periods), np.uint32), np.uint32(1)
    for period, found in uses:
        word = found["word"].to_numpy()
        np.add.at(of_words[:, period], word, one)
        np.add.at(distinct[:, period], word[~found["repeat"].to_numpy()], one)
        np.add.at(of_forms[:, period], found["form"].to_numpy(), one)
    return (
        words.with_columns(uses=pl.Series(of_words), distinct=pl.Series(distinct)),
        forms.with_columns(uses=pl.Series(of_forms)),
    )


def _words(lexicon: pl.DataFrame, language: str) -> pl.DataFrame:
    telling, count = pl.col("telling").sum(), pl.col("count")
    unlisted = (count * ~pl.col("listed")).sum() > 0.5 * count.sum()
    by_case = (telling >= TELLING * count.sum()) & (language not in CASED)
    name = pl.when(by_case).then(pl.col("capitals").sum() > 0.7 * telling).otherwise(unlisted)
    stop = (count * pl.col("stop")).sum() > 0.5 * count.sum()
    table = lexicon.group_by("word").agg(pl.col("lemma").first(), name=name, stop=stop)
    return table.sort("word")
