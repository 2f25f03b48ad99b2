"""Gather every table and text of a corpus into one table of rows, with their dates as written."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from semgraph.corpus import limits
from semgraph.corpus.chunks import PART, Chunks, Scratch, batched, detached
from semgraph.corpus.dates.filenames import dates_in_names
from semgraph.corpus.dates.folders import FOLDER, series, top_folders
from semgraph.corpus.file_texts import FileTexts
from semgraph.corpus.listing import listed
from semgraph.corpus.metadata import Catalogue
from semgraph.corpus.readers import columns
from semgraph.corpus.readers.cells import ROW, Table
from semgraph.corpus.readers.files import File, UnusableFile
from semgraph.corpus.readers.formats import contents_of
from semgraph.corpus.readers.posts import without_markup
from semgraph.corpus.readers.published.semeval import second_copies
from semgraph.errors import CorpusError, Message, as_message
from semgraph.settings import Reading

CORE = ("source", "written", "text", "group", "named_period", "undated")
ABOUT = re.compile(r"(^|/)(read[-_ ]?me|licen[cs]e)(\.\w+)?$", re.IGNORECASE)
FIRST_ROWS = 5
MOST_NAMED = 10  # files in one error
MANY_DATES = 100  # in one part
DAY = 86_400  # seconds
TEN_DIGITS = 11_575 * DAY  # the first midnight whose Unix time has so many


@dataclass
class Seen:
    """A table, and what was made of it."""

    name: str
    head: pl.DataFrame  # its first rows
    date: str | None = None  # the columns that were used
    text: str | None = None
    describes: bool = False  # text files, rather than holding texts
    fault: UnusableFile | None = None


class Rows:
    """Rows with the `CORE` columns and the corpus's own, and what was met on the way."""

    def __init__(self) -> None:
        self.skipped: list[tuple[str, str]] = []
        self.unusable: list[UnusableFile] = []
        self.notes: list[str] = []
        self.dates: set[str] = set()  # as written
        self.filled: set[str] = set()  # the columns that have a value
        self.height = 0
        self.tables: list[Seen] = []
        self.folders: list[str] = []  # those that could be periods
        self._periods = pl.col("named_period")
        self._parts, self._columns = Chunks(), set[str]()

    def add(self, frame: pl.DataFrame) -> None:
        large = frame.filter(pl.col("text").str.len_bytes() > limits.LONGEST_DOCUMENT)
        for source, length in large.select("source", pl.col("text").str.len_chars()).rows():
            if length > limits.LONGEST_DOCUMENT:
                raise limits.too_long(source)
        text = without_markup(frame["text"])
        if "tags" in frame.columns:  # tags count their text's characters
            text = frame["text"].zip_with(frame["tags"].is_not_null(), text)
        frame = frame.with_columns(text=text)
        if frame["written"].n_unique() > MANY_DATES:
            frame = frame.with_columns(written=_at_midnight(pl.col("written")))
        self.dates.update(frame["written"].drop_nulls().unique())
        self.filled.update(column.name for column in frame if column.count())
        self.height += frame.height
        self._columns.update(frame.columns)
        self._parts.append(frame)

    def name_periods(self, reading: Reading) -> Reading:
        """Return the reading, with the folders or a column as periods if nothing has a date."""
        column, folders = reading.period_column, self.folders
        if not column and not self.dates:
            named = [c for c in sorted(self.filled) if columns.plain(c) == "columnperiod"]
            if named:
                column, self._periods = named[0].removeprefix("column:"), pl.col(named[0])
            elif folders := series(folders):
                column = FOLDER
            if column:
                used = "the folders are the periods" if not named else f"{column} names the periods"
                self.notes.append(f"No text has a date, so {used}.")
                self.filled |= {"named_period"} if named else set()
        if column == FOLDER and folders and "named_period" not in self.filled:
            path = pl.col("source").str.extract(f"^({'|'.join(map(pl.escape_regex, folders))})")
            self._periods = path.str.extract("([^/]+)/$")
            self.filled.add("named_period")
        return reading.model_copy(update={"period_column": column})

    @property
    def doubts(self) -> list[UnusableFile]:
        """The tables that lack only the user's choice among their columns."""
        return [error for error in self.unusable if isinstance(error, columns.SeveralColumns)]

    def refusal(self) -> CorpusError:
        """Return the error for a corpus of which no file could be read."""
        # A table that could not be read says more than the picture beside it.
        errors = sorted(self.unusable, key=lambda error: "column" not in error.why)
        if len(errors) == 1 or self.doubts:
            return (self.doubts or errors)[0]
        facts = [as_message(error).fact for error in errors[:MOST_NAMED]]
        rest = [f"{len(errors) - MOST_NAMED:,} more cannot be read."] * (len(errors) > MOST_NAMED)
        return CorpusError(Message(" ".join(facts + rest), *errors[0].advice))

    def take(self) -> Iterator[pl.DataFrame]:
        """Yield the rows once, in parts that have the same columns."""
        names = [*CORE, *sorted(self._columns - set(CORE))]
        blank = pl.DataFrame(schema=dict.fromkeys(names, pl.String))
        parts, self._parts = self._parts, Chunks()
        for part in batched(parts, PART):
            yield pl.concat([blank, part], how="diagonal").with_columns(named_period=self._periods)


def _at_midnight(written: pl.Expr) -> pl.Expr:
    """Drop the time of day, or millions of rows would each have a date of their own to be read."""
    number = written.cast(pl.Int64, strict=False)
    seconds = pl.when(number.is_between(TEN_DIGITS, 10**10 - 1)).then(DAY)
    day = seconds.when(number.is_between(1000 * TEN_DIGITS, 10**13 - 1)).then(1000 * DAY)
    clock = written.str.replace(r"([T ])\d\d?:\d\d(:\d\d([.,]\d+)?)?", "${1}0:00")
    return pl.coalesce((number - number % day).cast(pl.String), clock)


def gather_files(files: Sequence[File], reading: Reading) -> Rows:
    """Read the files. One that the user named must be usable; one found in a folder need not."""
    rows, texts = Rows(), FileTexts()
    tables = _read(files, reading, rows, texts)
    rows.folders = top_folders([*texts.files, *(table.name for _, table in tables)])
    name_dates = dates_in_names([table.name for _, table in tables])
    if len(set(name_dates.values())) < 2:  # a year that all have is more often that of an export
        name_dates = {}
    catalogue, described = Catalogue(texts.files, texts.ids), []
    known = {column for _, table in tables for column in table.filled}
    for file, table in tables:
        # A column that the user names for one table leaves the others to be worked out.
        asked = {"date_column": reading.date_column, "text_column": reading.text_column}
        own = reading.model_copy(
            update={
                setting: None
                for setting, name in asked.items()
                if name and columns.has_column(known, name)
                if not columns.has_column(table.filled, name)
            }
        )
        try:
            if matches := catalogue.match(table):
                described.append(_describe(rows, table, matches, own))
            else:
                add_table(rows, table, own, name_dates.get(table.name))
        except UnusableFile as error:
            if file.named and table.name == file.name:
                raise
            rows.unusable.append(error)
            rows.tables[-1].fault = error
    for frame in texts.rows(described, reading):
        rows.add(frame)
    rows.notes += _table_notes(rows.tables) + texts.dating.notes()
    return rows


def _read(
    files: Sequence[File], reading: Reading, rows: Rows, texts: FileTexts
) -> list[tuple[File, Table]]:
    """Add the files' texts to `texts`, and return their tables."""
    scratch, tables, remarked = Scratch(), [], defaultdict(list)
    copies = second_copies({file.name for file in files})
    for file in files:
        remarks, found = list[str](), list[Table]()
        if file.name in copies or (ABOUT.search(file.name) and not file.named):
            why = (
                "a lemmatised copy of its token file" if file.name in copies else "about the corpus"
            )
            rows.skipped.append((file.name, why))
            continue
        try:
            for content in contents_of(file, reading, scratch, remarks):
                if isinstance(content, Table):
                    found.append(content)
                else:
                    texts.add(content)
        except UnusableFile as error:
            # *.txt names many texts, and one blank or scan among them is no reason to stop.
            if file.named and file.suffix not in (".txt", ".pdf", ".docx"):
                raise
            rows.unusable.append(error)
            del texts.files[file.name]
            continue
        tables += [(file, table) for table in found]
        for remark in remarks:
            remarked[remark].append(file.name)
    for remark, names in remarked.items():
        said = as_message(remark)
        rows.notes.append(Message(f"{listed(names)}: {said.fact}", *said.advice))
    return tables


def add_table(rows: Rows, table: Table, reading: Reading, name_date: str | None = None) -> None:
    """Add a table that has a document in each row."""
    name, seen = table.name, _see(rows, table)
    if not table.height:
        why = " (row {}: {})".format(*table.broken[0]) if table.broken else ""
        raise UnusableFile(name, f"has no rows of data{why}.")
    cells = table.cells
    date = seen.date = columns.date_column(name, cells, reading)
    in_series = name.startswith(tuple(series(rows.folders)))
    if not (date or name_date or reading.period_column or in_series):
        raise columns.no_column(name, cells, "date")
    text = seen.text = columns.text_column(name, cells, reading, date)
    details = _details(name, cells, reading, date, text)
    whole = pl.col(text) if reading.text_column else columns.whole_texts(cells, text)
    for part in table.parts():
        frame = part.select(*details, source=pl.format("{}:{}", pl.lit(name), ROW), text=whole)
        rows.add(frame if date else frame.with_columns(written=pl.lit(name_date, pl.String)))
    rows.skipped += [(f"{name}:{number}", why) for number, why in table.broken]
    dates = f"the column {date}" if date else "the names of files or sheets"
    rows.notes.append(
        f"Texts come from the column {text}"
        + (f", and dates from {dates}." if date or name_date else ".")
    )


def _see(rows: Rows, table: Table) -> Seen:
    head = detached(next(table.parts()).head(FIRST_ROWS).drop(ROW))
    rows.tables.append(Seen(table.name, head))
    return rows.tables[-1]


def _details(
    name: str, cells: pl.DataFrame, reading: Reading, date: str | None, text: str | None
) -> list[pl.Expr]:
    details = [pl.col(c).alias(f"column:{c}") for c in cells.columns if c not in (date, text)]
    written = columns.written_dates(cells, date) if date else pl.lit(None, pl.String)
    for role, asked, setting in (
        ("group", reading.group_column, "group_column"),
        ("named_period", reading.period_column, "period_column"),
    ):
        if asked and (asked != FOLDER or columns.has_column(cells.columns, asked)):
            details.append(pl.col(columns.named_column(name, cells, asked, setting)).alias(role))
    return [written.alias("written"), *details]


def _describe(rows: Rows, table: Table, files: list[str | None], reading: Reading) -> pl.DataFrame:
    whole = pl.concat(table.parts())
    cells = whole.drop(ROW)
    seen = _see(rows, table)
    date = seen.date = columns.date_column(table.name, cells, reading)
    seen.describes = True
    details = _details(table.name, cells, reading, date, None)
    frame = cells.select(*details, about=pl.Series(files, dtype=pl.String))
    faults = list(table.broken)
    done = set()
    for number, file in zip(whole[ROW], files, strict=True):
        if file is None or file in done:
            faults.append((number, "its file is listed twice" if file else "its file is missing"))
        done.add(file)
    rows.skipped += [(f"{table.name}:{number}", why) for number, why in faults]
    return frame


def _table_notes(tables: Sequence[Seen]) -> list[str]:
    by_date = defaultdict(list)
    for table in tables:
        if table.describes and not table.fault:
            by_date[table.date].append(table.name)
    return [
        f"{listed(names)} describe{'s' * (len(names) == 1)} the text files"
        + (f", and dates come from the column {date}." if date else ".")
        for date, names in by_date.items()
    ]
