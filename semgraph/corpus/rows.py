"""Gather every table and text of a corpus into one table of rows, with their dates as written."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import polars as pl

from semgraph.corpus import limits
from semgraph.corpus.chunks import PART, Chunks, Scratch, batched
from semgraph.corpus.dates.filenames import dates_in_names
from semgraph.corpus.file_texts import FileTexts
from semgraph.corpus.metadata import match_files
from semgraph.corpus.readers import columns
from semgraph.corpus.readers.cells import ROW, Table
from semgraph.corpus.readers.files import File, UnusableFile
from semgraph.corpus.readers.formats import contents_of
from semgraph.settings import Reading

CORE = ("source", "written", "text", "group", "named_period")
MANY_DATES = 100  # in one part
DAY = 86_400  # seconds
TEN_DIGITS = 11_575 * DAY  # the first midnight whose Unix time has so many


class Rows:
    """Rows with the `CORE` columns and the corpus's own, and what was met on the way."""

    def __init__(self) -> None:
        self.skipped: list[tuple[str, str]] = []
        self.unusable: list[UnusableFile] = []
        self.notes: list[str] = []
        self.dates: set[str] = set()  # as written
        self.filled: set[str] = set()  # the columns that have a value
        self.height = 0
        self._parts, self._columns = Chunks(), set[str]()

    def add(self, frame: pl.DataFrame) -> None:
        large = frame.filter(pl.col("text").str.len_bytes() > limits.LONGEST_DOCUMENT)
        for source, length in large.select("source", pl.col("text").str.len_chars()).rows():
            if length > limits.LONGEST_DOCUMENT:
                raise limits.too_long(source)
        if frame["written"].n_unique() > MANY_DATES:
            frame = frame.with_columns(written=_at_midnight(pl.col("written")))
        self.dates.update(frame["written"].drop_nulls().unique())
        self.filled.update(column.name for column in frame if column.count())
        self.height += frame.height
        self._columns.update(frame.columns)
        self._parts.append(frame)

    def take(self) -> Iterator[pl.DataFrame]:
        """Yield the rows once, in parts that have the same columns."""
        names = [*CORE, *sorted(self._columns - set(CORE))]
        blank = pl.DataFrame(schema=dict.fromkeys(names, pl.String))
        parts, self._parts = self._parts, Chunks()
        return (pl.concat([blank, part], how="diagonal") for part in batched(parts, PART))


def _at_midnight(written: pl.Expr) -> pl.Expr:
    """Drop the time of day, or millions of rows would each have a date of their own to be read."""
    number = written.cast(pl.Int64, strict=False)
    seconds = pl.when(number.is_between(TEN_DIGITS, 10**10 - 1)).then(DAY)
    day = seconds.when(number.is_between(1000 * TEN_DIGITS, 10**13 - 1)).then(1000 * DAY)
    clock = written.str.replace(r"([T ])\d\d?:\d\d(:\d\d([.,]\d+)?)?", "${1}0:00")
    return pl.coalesce((number - number % day).cast(pl.String), clock)


def gather_files(files: Sequence[File], reading: Reading) -> Rows:
    """Read the files. One that the user named must be usable; one found in a folder need not."""
    rows, scratch, texts = Rows(), Scratch(), FileTexts()
    tables: list[tuple[File, Table]] = []
    remarked = defaultdict(list)
    for file in files:
        remarks, found = list[str](), list[Table]()
        try:
            for content in contents_of(file, reading, scratch, remarks):
                if isinstance(content, Table):
                    found.append(content)
                else:
                    texts.add(content)
        except UnusableFile as error:
            # *.txt names many texts, and one blank among them is no reason to stop.
            if file.named and file.suffix != ".txt":
                raise
            rows.unusable.append(error)
            del texts.files[file.name]
            continue
        tables += [(file, table) for table in found]
        for remark in remarks:
            remarked[remark].append(file.name)

    # The year in the name of a lone table is more often that of its export.
    name_dates = dates_in_names([table.name for _, table in tables]) if len(tables) > 1 else {}
    described = []
    for file, table in tables:
        try:
            if matches := match_files(table, texts.files):
                described.append(_describe(rows, table, matches, reading))
            else:
                add_table(rows, table, reading, name_dates.get(table.name))
        except UnusableFile as error:
            if file.named and table.name == file.name:
                raise
            rows.unusable.append(error)
    _add_texts(rows, texts, described, reading)
    rows.notes += [f"{listed(names)}: {remark}" for remark, names in remarked.items()]
    return rows


def add_table(rows: Rows, table: Table, reading: Reading, name_date: str | None = None) -> None:
    """Add a table that has a document in each row."""
    name = table.name
    if not table.height:
        why = " (row {}: {})".format(*table.broken[0]) if table.broken else ""
        raise UnusableFile(name, f"has no rows of data{why}.")
    cells = table.cells
    date = columns.date_column(name, cells, reading)
    if not (date or name_date or reading.period_column):
        raise columns.no_column(name, cells, "date")
    text = columns.text_column(name, cells, reading, date)
    details = _details(name, cells, reading, date, text)
    for part in table.parts():
        frame = part.select(*details, source=pl.format("{}:{}", pl.lit(name), ROW), text=text)
        rows.add(frame if date else frame.with_columns(written=pl.lit(name_date, pl.String)))
    rows.skipped += [(f"{name}:{number}", why) for number, why in table.broken]
    dates = f"the column {date}" if date else "the names of files or sheets"
    rows.notes.append(
        f"Texts come from the column {text}"
        + (f", and dates from {dates}." if date or name_date else ".")
    )


def listed(names: Sequence[str], most: int = 3) -> str:
    """Return a list short enough for a sentence.

    >>> listed(["a", "b", "c", "d", "e"])
    'a, b, c and 2 more'
    """
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def _details(
    name: str, cells: pl.DataFrame, reading: Reading, date: str | None, text: str | None
) -> list[pl.Expr]:
    details = [pl.col(c).alias(f"column:{c}") for c in cells.columns if c not in (date, text)]
    written = columns.written_dates(cells, date) if date else pl.lit(None, pl.String)
    for role, asked, setting in (
        ("group", reading.group_column, "group_column"),
        ("named_period", reading.period_column, "period_column"),
    ):
        if asked:
            details.append(pl.col(columns.named_column(name, cells, asked, setting)).alias(role))
    return [written.alias("written"), *details]


def _describe(rows: Rows, table: Table, files: list[str | None], reading: Reading) -> pl.DataFrame:
    whole = pl.concat(table.parts())
    cells = whole.drop(ROW)
    date = columns.date_column(table.name, cells, reading)
    details = _details(table.name, cells, reading, date, None)
    frame = cells.select(*details, file=pl.Series(files, dtype=pl.String))
    faults = list(table.broken)
    seen = set()
    for number, file in zip(whole[ROW], files, strict=True):
        if file is None or file in seen:
            faults.append((number, "its file is listed twice" if file else "its file is missing"))
        seen.add(file)
    rows.skipped += [(f"{table.name}:{number}", why) for number, why in faults]
    rows.notes.append(
        f"{table.name} describes the text files"
        + (f", and dates come from its column {date}." if date else ".")
    )
    return frame


def _add_texts(
    rows: Rows, texts: FileTexts, described: Sequence[pl.DataFrame], reading: Reading
) -> None:
    for frame in texts.rows(described, reading):
        rows.add(frame)
    if texts.by_name:
        file, date = texts.by_name
        rows.notes.append(f"Dates come from the names of files and folders: {date} for {file}.")
    if late := texts.by_edition:
        rows.notes.append(
            f"{listed(late)}: dated by publicationStmt, which may be the digital edition's date."
        )
