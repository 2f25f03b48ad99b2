"""Gather every table and text of a corpus into one table of rows, with their dates as written."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from semgraph.corpus import columns
from semgraph.corpus.cells import Table, tidy
from semgraph.corpus.filenames import dates_in_names
from semgraph.corpus.files import File, UnusableFile
from semgraph.corpus.formats import read_file
from semgraph.corpus.metadata import match_files
from semgraph.corpus.tei import Text
from semgraph.settings import Reading

CORE = ("source", "written", "text", "group", "named_period")


@dataclass
class Rows:
    """Frames with the `CORE` columns and the corpus's own, and what was met on the way."""

    frames: list[pl.DataFrame] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    unusable: list[UnusableFile] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def table(self) -> pl.DataFrame:
        blank = pl.DataFrame(schema=dict.fromkeys(CORE, pl.String))
        table = pl.concat([blank, *self.frames], how="diagonal")
        return table.select(*CORE, *sorted(set(table.columns) - set(CORE)))


def gather_files(files: Sequence[File], reading: Reading) -> Rows:
    """Read the files. One that the user named must be usable; one found in a folder need not."""
    rows = Rows()
    tables: list[tuple[File, Table]] = []
    texts: list[Text] = []
    encodings = defaultdict(list)
    for file in files:
        try:
            contents, encoding = read_file(file, reading)
        except UnusableFile as error:
            # *.txt names many texts, and one blank among them is no reason to stop.
            if file.named and file.suffix != ".txt":
                raise
            rows.unusable.append(error)
            continue
        tables += [(file, table) for table in contents if isinstance(table, Table)]
        texts += [text for text in contents if isinstance(text, Text)]
        encodings[encoding].append(file.name)

    names = [text.file for text in texts]
    # The year in the name of a lone table is more often that of its export.
    name_dates = dates_in_names([table.name for _, table in tables]) if len(tables) > 1 else {}
    described = []
    for file, table in tables:
        try:
            if matches := match_files(table, dict.fromkeys(names)):
                described.append(_describe(rows, table, matches, reading))
            else:
                add_table(rows, table, reading, name_dates.get(table.name))
        except UnusableFile as error:
            if file.named and table.name == file.name:
                raise
            rows.unusable.append(error)
    if texts:
        _add_texts(rows, texts, described, reading)
    for encoding, found in encodings.items():
        if not encoding.startswith("utf"):
            rows.notes.append(
                f"{listed(found)}: not UTF-8, so read as {encoding}. "
                "If accents look wrong, save as UTF-8."
            )
    return rows


def add_table(rows: Rows, table: Table, reading: Reading, name_date: str | None = None) -> None:
    """Add a table that has a document in each row."""
    name, cells = table.name, table.cells
    if cells.is_empty():
        why = " (row {}: {})".format(*table.broken[0]) if table.broken else ""
        raise UnusableFile(name, f"has no rows of data{why}.")
    date = columns.date_column(name, cells, reading)
    if not (date or name_date or reading.period_column):
        raise columns.no_column(name, cells, "date")
    text = columns.text_column(name, cells, reading, date)
    frame = cells.select(
        *_details(table, reading, date, text),
        source=pl.format("{}:{}", pl.lit(name), pl.lit(table.rows)),
        text=pl.col(text),
    )
    if not date:
        frame = frame.with_columns(written=pl.lit(name_date, pl.String))
    rows.frames.append(frame)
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


def _details(table: Table, reading: Reading, date: str | None, text: str | None) -> list[pl.Expr]:
    cells = table.cells
    details = [pl.col(c).alias(f"column:{c}") for c in cells.columns if c not in (date, text)]
    written = columns.written_dates(cells, date) if date else pl.lit(None, pl.String)
    for role, asked, option in (
        ("group", reading.group_column, "--group-column"),
        ("named_period", reading.period_column, "--period-column"),
    ):
        if asked:
            details.append(
                pl.col(columns.named_column(table.name, cells, asked, option)).alias(role)
            )
    return [written.alias("written"), *details]


def _describe(rows: Rows, table: Table, files: list[str | None], reading: Reading) -> pl.DataFrame:
    date = columns.date_column(table.name, table.cells, reading)
    details = _details(table, reading, date, None)
    frame = table.cells.select(*details, file=pl.Series(files, dtype=pl.String))
    faults = list(table.broken)
    seen = set()
    for number, file in zip(table.rows, files, strict=True):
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
    rows: Rows, texts: Sequence[Text], described: Sequence[pl.DataFrame], reading: Reading
) -> None:
    """A date from a metadata table beats one in a TEI header, which beats one in a name."""
    name_dates = dates_in_names(text.file for text in texts)
    records = [
        {
            "file": text.file,
            "text": text.text,
            "own": text.date,
            "name": name_dates[text.file],
            "edition": text.edition_date,
            **{f"column:{key}": value for key, value in text.details.items()},
        }
        for text in texts
    ]
    schema = {key: pl.String for record in records for key in record}
    frame = pl.DataFrame(records, schema)
    frame = frame.with_columns(tidy(column) for column in frame.drop("file"))
    if described:
        details = pl.concat(described, how="diagonal").unique("file", keep="first")
        frame = frame.drop(set(details.columns) - {"file"}, strict=False)
        frame = frame.join(details, on="file", how="left", maintain_order="left")
    else:
        frame = frame.with_columns(written=pl.lit(None, pl.String))
        for role, asked in (
            ("group", reading.group_column),
            ("named_period", reading.period_column),
        ):
            if asked and (column := f"column:{columns.plain(asked)}") in frame.columns:
                frame = frame.with_columns(pl.col(column).alias(role))
    undated = frame.filter(pl.col("written").is_null(), pl.col("own").is_null())
    if not (named := undated.drop_nulls("name")).is_empty():
        file, date = named.select("file", "name").row(0)
        rows.notes.append(f"Dates come from the names of files and folders: {date} for {file}.")
    if late := undated.filter(pl.col("name").is_null()).drop_nulls("edition")["file"].to_list():
        rows.notes.append(
            f"{listed(late)}: dated by publicationStmt, which may be the digital edition's date."
        )
    numbered = pl.format("{}:{}", "file", pl.col("file").cum_count().over("file"))
    rows.frames.append(
        frame.with_columns(
            source=pl.when(pl.col("file").is_duplicated()).then(numbered).otherwise("file"),
            written=pl.coalesce("written", "own", "name", "edition"),
        ).drop("file", "own", "name", "edition")
    )
