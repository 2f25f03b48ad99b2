"""Texts that come with their own sentences, lemmas and parts of speech.

Such a text has a sentence on each line. Its `tags` have a line for each sentence too, and on it,
for each word: what stands before the word, the word, its lemma and its part of speech.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import groupby
from typing import NamedTuple

import polars as pl

from semgraph.corpus.dates.evidence import Dated
from semgraph.corpus.dates.parsing import parse_date
from semgraph.corpus.index.sentences import FIELD, LONGEST, MARK
from semgraph.corpus.readers.columns import DATE_NAMES, plain
from semgraph.corpus.readers.decoding import whole_lines
from semgraph.corpus.readers.text import Text
from semgraph.errors import CorpusError
from semgraph.settings import Reading

LONGEST_TEXT = 5_000_000  # characters; a file that marks no documents is cut into such pieces
UNKNOWN = {"_", "", "<unknown>", "<UNKNOWN>", "unknown_lemma", "--"}
FUNCTION_WORDS = {"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"}
HAS_LETTER = re.compile(r"[^\W_]")
CLOSES = re.compile(r"[.,;:!?%)\]}”’…]+|['’](s|d|ll|re|ve|m)|n['’]t", re.IGNORECASE)
OPENS = "([{“„‘$£"
# Beside the names that a table's column may have: Korp's, the GUM corpus's and Sketch Engine's.
DATE_KEYS = (*DATE_NAMES, "datefrom", "datecreated", "pubyear", "publicationyear", "crawldate")


class Token(NamedTuple):
    form: str
    lemma: str
    pos: str
    glued: bool = False  # to the token before


class Sentence(NamedTuple):
    document: int  # changes where the file says that a document begins
    about: dict[str, str]
    tokens: list[Token]


def lines_of(name: str, blocks: Iterable[str]) -> Iterator[str]:
    for block in whole_lines(name, blocks):
        block = unicodedata.normalize("NFC", block).replace(FIELD, "").replace("\0", "")
        lines = block.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
        yield from (line.rstrip(" ") for line in lines)


def is_asked(key: str, reading: Reading) -> bool:
    """Say whether a sentence's own attribute matters enough to make a document of its own."""
    asked = (reading.date_column, reading.group_column, reading.period_column)
    return plain(key) in (*DATE_KEYS, "month", "day", *(plain(name) for name in asked if name))


def texts_of(name: str, sentences: Iterable[Sentence], reading: Reading) -> Iterator[Text]:
    """Yield a text for each run of sentences that share their document and its metadata."""
    for (_, about), run in groupby(sentences, lambda sentence: sentence[:2]):
        date = _date(about, reading)
        text = Text(name, "", (Dated(date),) if date else (), dict(about), id=about.get("id"))
        yield from tagged_texts(text, (sentence.tokens for sentence in run))


def tagged_texts(about: Text, sentences: Iterable[Sequence[Token]]) -> Iterator[Text]:
    """Yield `about` with these sentences as its text and tags, in pieces if it is too long."""
    texts, tags, size = list[str](), list[str](), 0
    for text, words in (line for tokens in sentences for line in _lines(tokens)):
        if size > LONGEST_TEXT:
            yield replace(about, text="\n".join(texts), tags="\n".join(tags))
            texts, tags, size = [], [], 0
        texts.append(text)
        tags.append(words)
        size += len(text)
    if texts:
        yield replace(about, text="\n".join(texts), tags="\n".join(tags))


def hugs(before: str, form: str) -> bool:
    """Say whether two tokens are usually written without a space between them."""
    return before in OPENS or bool(CLOSES.fullmatch(form))


def _date(about: dict[str, str], reading: Reading) -> str | None:
    values = {plain(key): value for key, value in about.items()}
    if reading.date_column:
        return values.get(plain(reading.date_column))
    if "year" in values and "month" in values:
        joined = "-".join(values[key] for key in ("year", "month", "day") if key in values)
        values["year"] = joined if parse_date(joined) else values["year"]
    dates = [values[key] for key in DATE_KEYS if key in values]
    readable = [date for date in dates if parse_date(date) or parse_date(date, "mdy")]
    return next(iter(readable or dates), None)


def _lines(tokens: Sequence[Token]) -> Iterator[tuple[str, str]]:
    """Yield a sentence's text and its tags, in several pieces if it is too long."""
    # Many files do not say where spaces were, and a language model reads "word ." badly.
    guess = not any(token.glued for token in tokens)
    text, gap, words, before = "", "", list[str](), ""
    for form, lemma, pos, glued in tokens:
        if not (form := " ".join(form.split())[:LONGEST]):
            continue
        if len(text) + len(form) >= LONGEST and text:
            yield text, "\t".join(words)
            text, gap, words = "", "", []
        glued = glued or not text or (guess and hugs(before, form))
        space, before = "" if glued else " ", form
        text += space + form
        if HAS_LETTER.search(form):
            lemma, pos = "" if lemma in UNKNOWN else lemma, "" if pos == "_" else pos
            words.append(FIELD.join((gap + space, form, lemma, pos)))
            gap = ""
        else:
            gap += space + form
    if text:
        yield text, "\t".join(words)


def tagged_words(sentences: pl.DataFrame) -> pl.DataFrame:
    """Return what `split_words` would, from each sentence's `tags`, and each word's `tag`."""
    gap, spelling, sentence = pl.col("gap"), pl.col("spelling"), pl.col("sentence")
    fields = pl.col("tags").str.splitn(FIELD, 3).struct.rename_fields(["gap", "spelling", "tag"])
    words = sentences.select(sentence, pl.col("tags").str.split("\t")).explode("tags")
    words = words.filter(pl.col("tags") != "").select(sentence, fields).unnest("tags")
    end = (gap.str.len_chars() + spelling.str.len_chars()).cum_sum().over(sentence)
    return words.select(
        sentence,
        spelling,
        start=(end - spelling.str.len_chars()).cast(pl.UInt16),
        end=end.cast(pl.UInt16),
        joined=gap == " ",
        marked=gap.str.contains(MARK),
        tag="tag",
    )


def check_pos(documents: Iterable[pl.DataFrame], asked: Sequence[str]) -> None:
    """Raise `CorpusError` unless --pos can be applied to all the documents alike."""
    found = set[str]()
    for part in documents if asked else ():
        tags = part.get_column("tags", default=pl.repeat("", len(part), eager=True)).fill_null("")
        ends = tags.str.extract_all(f"(?m){FIELD}[^{FIELD}\t\n]+(?:\t|$)")
        # A text of nothing but punctuation has no tags either, and no words to lose.
        bare = part.filter(ends.list.len() == 0, pl.col("text").str.contains(r"\p{L}"))
        if len(bare):
            raise CorpusError(
                f"--pos needs parts of speech, and {bare['source'][0]} has none. They come from "
                "tagged files, such as CoNLL-U. Leave out --pos, or tag all the texts first."
            )
        found.update(end.strip(FIELD + "\t") for end in ends.explode().drop_nulls().unique())
    matching(found, asked)


def matching(found: Collection[str], asked: Sequence[str]) -> list[str]:
    """Return the parts of speech that --pos names. A `*` stands for any letters.

    >>> matching(["NN", "NNS", "VB", "JJ"], ["nn*", "VB"])
    ['NN', 'NNS', 'VB']
    """
    kept = set()
    for pattern in asked:
        if not (tags := {tag for tag in found if fnmatchcase(tag.upper(), pattern.upper())}):
            names = sorted(found)
            raise CorpusError(
                f"No word has the part of speech {pattern} (found: {', '.join(names[:60])}"
                f"{', ...' * (len(names) > 60)}). Name those with --pos; a * stands for any "
                "letters, as in N*."
            )
        kept |= tags
    return sorted(kept)
