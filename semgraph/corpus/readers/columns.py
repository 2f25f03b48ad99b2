"""Decide which columns of a table hold the date and the text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import polars as pl

from semgraph.corpus.dates.parsing import parse_date
from semgraph.corpus.readers.files import UnusableFile
from semgraph.settings import Reading

# The likeliest first.
DATE_NAMES = (
    *("date", "datum", "publicationdate", "pubdate", "published", "publishedat", "datetime"),
    *("created", "createdat", "createdutc", "timestamp", "year", "jahr", "decade", "jahrzehnt"),
)
TEXT_NAMES = (
    *("text", "fulltext", "volltext", "content", "contents", "inhalt", "body", "transcript"),
    *("article", "speech", "abstract", "sentence", "satz", "tweet", "message", "headline"),
    "selftext",
)
FILE_NAMES = ("file", "filename", "path", "datei", "dateiname")
# Where Twitter keeps the whole of a tweet whose "text" is cut short, the best first.
WHOLE_TWEETS = (
    *("retweeted_status.extended_tweet.full_text", "retweeted_status.full_text"),
    *("retweeted_status.text", "note_tweet.text", "extended_tweet.full_text", "full_text"),
)
POSTS = ("body", "selftext")
COUNTER = re.compile(r"(id|no|nr|number|index|count|words|tokens|length|pages?)$")
SAMPLE = 200  # values looked at in each column
SHORTEST_PROSE = 20  # characters, on average


class SeveralColumns(UnusableFile):
    """A table that can be read once the user has named one of its columns."""


def plain(name: str) -> str:
    """Return a column's name without case, spaces or punctuation.

    >>> plain(" Pub_Date ")
    'pubdate'
    """
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def is_header(cells: Sequence[str], reading: Reading) -> bool:
    """Say whether a row names at least two of the columns that are looked for."""
    asked = (reading.date_column, reading.text_column, reading.period_column)
    roles = [DATE_NAMES, TEXT_NAMES, FILE_NAMES, *([plain(name)] for name in asked if name)]
    names = {plain(cell) for cell in cells if len(cell) < 100}
    found = [names.intersection(role) for role in roles]
    return sum(map(bool, found)) >= 2 and len(set().union(*found)) >= 2


def named_column(where: str, cells: pl.DataFrame, name: str, setting: str) -> str:
    """Return the column that the user named, whatever its case."""
    if name in cells.columns:
        return name
    for column in cells.columns:
        if plain(column) == plain(name):
            return column
    raise UnusableFile(
        where, f"has no column {name} {_found(cells)}.", f"Name another with {{{setting}}}."
    )


def date_column(where: str, cells: pl.DataFrame, reading: Reading) -> str | None:
    """Return the column of dates: by its name, else the only one that holds dates."""
    if reading.date_column:
        return named_column(where, cells, reading.date_column, "date_column")
    usual = _with_names(cells, DATE_NAMES)
    if usual:
        # A tidy "year" is better than a "date" that is mostly blank or unreadable.
        return max(usual, key=lambda column: round(_share_of_dates(cells[column]), 1))
    hinted = [c for c in cells.columns if re.search("date|datum|year|jahr|time|zeit", plain(c))]
    dated = [column for column in hinted if _share_of_dates(cells[column]) >= 0.5] or [
        column for column in cells.columns if _looks_dated(cells[column])
    ]
    if len(dated) > 1:
        raise SeveralColumns(
            where,
            f"has dates in several columns ({', '.join(dated)}).",
            "Name one with {date_column}.",
        )
    return dated[0] if dated else None


def written_dates(cells: pl.DataFrame, column: str) -> pl.Expr:
    """Return the dates as written, with the month and day where those have their own columns."""
    months, days = _with_names(cells, ("month", "monat")), _with_names(cells, ("day", "tag"))
    if plain(column) not in ("year", "jahr") or not months:
        return pl.col(column)
    year, *rest = (pl.col(c).str.strip_suffix(".0") for c in (column, months[0], *days[:1]))
    joined = pl.concat_str(year, *rest, separator="-", ignore_nulls=True)
    is_whole = year.str.contains(r"^\d{4}$") & rest[0].str.contains(r"^(0?\d|1[0-2]|\D+)$")
    return pl.when(is_whole).then(joined).otherwise(year)


def text_column(where: str, cells: pl.DataFrame, reading: Reading, date: str | None) -> str:
    """Return the column of texts: by its name, else the one with by far the longest prose."""
    if reading.text_column:
        return named_column(where, cells, reading.text_column, "text_column")
    if "text" in cells.columns and set(WHOLE_TWEETS) & set(cells.columns) - {"full_text"}:
        return "text"
    usual = _with_names(cells, TEXT_NAMES)
    if len(usual) == 1 and plain(usual[0]) == "text":
        return usual[0]
    lengths = {column: _prose_length(cells[column]) for column in cells.columns if column != date}
    ranked = sorted(lengths, key=lambda column: -lengths[column])
    prose = [column for column in ranked if lengths[column] >= SHORTEST_PROSE]
    # "speech" and "article" may hold only a number or a title.
    rivals = [column for column in prose if 3 * lengths[column] > lengths[prose[0]]]
    for candidates in (rivals, ranked if not prose else []):
        if chosen := [column for column in usual if column in candidates and lengths[column]]:
            return chosen[0]
    if len(rivals) > 1:
        raise SeveralColumns(
            where,
            f"has text in several columns ({', '.join(rivals)}).",
            "Name one with {text_column}.",
        )
    if not rivals:
        raise no_column(where, cells, "text")
    return rivals[0]


def whole_texts(cells: pl.DataFrame, column: str) -> pl.Expr:
    """Return the texts, with each tweet in full, and Reddit's posts beside its comments."""
    if column in POSTS and "created_utc" in cells.columns:
        return pl.coalesce(column, *(name for name in POSTS if name in cells.columns))
    fuller = [name for name in WHOLE_TWEETS if name in cells.columns]
    if column not in ("text", "full_text") or not fuller:
        return pl.col(column)
    whole = pl.coalesce(*fuller, *(["text"] if "text" in cells.columns else []))
    if "created_at" in cells.columns:
        return whole
    return pl.when(pl.col(column).str.contains("…")).then(whole).otherwise(column)


def has_column(names: Iterable[str], name: str) -> bool:
    return plain(name) in map(plain, names)


def no_column(where: str, cells: pl.DataFrame, role: str) -> UnusableFile:
    return UnusableFile(
        where, f"has no {role} column {_found(cells)}.", f"Name one with {{{role}_column}}."
    )


def _with_names(cells: pl.DataFrame, names: Sequence[str]) -> list[str]:
    # Nested JSON gives names such as meta.date.
    known = {c: (plain(c), plain(c.rpartition(".")[2])) for c in sorted(cells.columns, key=len)}
    return list(dict.fromkeys(c for name in names for c in known if name in known[c]))


def _found(cells: pl.DataFrame) -> str:
    names = [column[:30] for column in cells.columns[:20]] + ["..."] * (cells.width > 20)
    return f"(found: {', '.join(names)})"


def _sample(values: pl.Series) -> list[str]:
    filled = values.drop_nulls()
    return filled.gather_every(len(filled) // SAMPLE + 1).to_list()


def _share_of_dates(values: pl.Series) -> float:
    sample = _sample(values)
    read = sum(bool(parse_date(value) or parse_date(value, "mdy")) for value in sample)
    return read / len(sample) * values.count() / len(values) if sample else 0


def _looks_dated(values: pl.Series) -> bool:
    """With no name to go by, only a year in plain sight counts, and not one within a title."""
    if COUNTER.search(plain(values.name)):
        return False
    sample = _sample(values)
    dated = [
        value
        for value in sample
        if (date := parse_date(value) or parse_date(value, "mdy"))
        and date >= "1000"
        and date[:4] in value
        and len(re.findall(r"[^\W\d]{3,}", value)) <= 2
        and not re.search(r"\.[a-z]{2,4}$", value)
    ]
    return len(dated) > 0.8 * len(sample)


def _prose_length(values: pl.Series) -> float:
    sample = _sample(values)
    # Links and identifiers are long too, but have no spaces. Nor has Chinese, which is not ASCII.
    worded = [v for v in sample if re.search(r"[^\W\d]", v) and (" " in v or not v.isascii())]
    return sum(map(len, worded)) / len(sample) + 0.1 if sample else 0
