"""The first rows of what would be built from a corpus, and the columns that they come from."""

from pathlib import Path

import polars as pl

from semgraph.corpus.chunks import detached
from semgraph.corpus.dates.parsing import year_of
from semgraph.corpus.index.language import language_fault
from semgraph.corpus.index.sentences import split_sentences
from semgraph.corpus.readers import columns
from semgraph.corpus.readers.files import UnusableFile, find_files
from semgraph.corpus.readers.posts import without_markup
from semgraph.corpus.rows import FIRST_ROWS, Rows, Seen, gather_files
from semgraph.errors import CorpusError, settings_named
from semgraph.settings import Frozen, Reading

SHOWN = 3  # tables, each with other columns
LONGEST_CELL = 300  # characters
SAMPLE, SAMPLE_LENGTH = 200, 3000  # texts, and characters of each, to judge the language by


class Excerpt(Frozen):
    source: str | None  # the table that the rows are from, or None if each is a file
    columns: list[str]
    rows: list[list[str | None]]
    date_column: str | None
    text_column: str | None
    describes: bool = False  # the table lists text files, and has no texts of its own


class Preview(Frozen):
    files: int
    excerpts: list[Excerpt]
    columns: list[str]  # of all tables, to choose from
    has_folders: bool  # that could be the periods
    guessed_encoding: bool
    language: str
    sentence_length: float  # words


def preview(corpus: Path, encoding: str | None = None) -> Preview:
    """Return a preview of the corpus, as a build reads it. Raises `CorpusError`."""
    files = find_files([corpus])
    rows = gather_files(files, Reading(encoding=encoding))
    # A table that will be skipped is not shown, unless a choice would mend it.
    tables = [t for t in rows.tables if not t.fault or t.fault in rows.doubts]
    if not tables and not rows.dates:
        tables = sorted((t for t in rows.tables if t.head.height), key=lambda t: -t.head.width)
    tables = [table for table in tables if not _lacks_dates(table)] or tables
    kinds = {tuple(table.head.columns): table for table in reversed(tables)}
    excerpts = [_of_table(table) for table in tables if kinds[tuple(table.head.columns)] is table]
    texts, prose = _sample(rows)
    are_skipped = bool(rows.dates) and not texts["Date"].count()
    if texts.height and not are_skipped and not any(table.describes for table in tables):
        of_files = Excerpt(
            source=None, columns=texts.columns, rows=_cut(texts), date_column="Date",
            text_column="Text",
        )  # fmt: skip
        excerpts.insert(0 if texts["Date"].count() else len(excerpts), of_files)
    if not excerpts:
        raise rows.refusal() if rows.unusable else CorpusError("The corpus holds no documents.")
    if prose.is_empty():
        cells = [cell for shown in excerpts for row in shown.rows for cell in row if cell]
        prose = pl.Series([cell for cell in cells if " " in cell], dtype=pl.String)

    language = settings_named(language_fault(prose, "en") or "").get("language", "en")
    sentences = split_sentences(prose.to_frame("text"), language)["text"]
    words = sum(len(sentence.split()) for sentence in sentences)
    said: list[str | Exception] = [*rows.notes, *rows.unusable]
    return Preview(
        files=len(files),
        excerpts=excerpts[:SHOWN],
        columns=list(dict.fromkeys(name for table in tables for name in table.head.columns)),
        has_folders=len(rows.folders) > 1,
        guessed_encoding=any("encoding" in settings_named(remark) for remark in said),
        language=language,
        sentence_length=words / len(sentences) if words else 20,
    )


def _lacks_dates(table: Seen) -> bool:
    """Say whether a short table's dates are all unreadable, as in a sheet of notes."""
    if table.date is None or table.describes or table.head.height >= FIRST_ROWS:
        return False
    return not any(map(year_of, table.head[table.date].drop_nulls()))


def _of_table(table: Seen) -> Excerpt:
    head, text = table.head, table.text
    if table.fault and not table.describes:
        try:
            text = columns.text_column(table.name, head, Reading(), table.date)
        except UnusableFile:  # the user is about to be asked
            text = None
    if text:
        whole = head.select(columns.whole_texts(head, text)).to_series()
        head = head.with_columns(without_markup(whole).alias(text))
    return Excerpt(
        source=table.name, columns=head.columns, rows=_cut(head), date_column=table.date,
        text_column=text, describes=table.describes,
    )  # fmt: skip


def _sample(rows: Rows) -> tuple[pl.DataFrame, pl.Series]:
    """Return the first texts that are files, the dated ones first, and texts from all over."""
    tables = [table.name for table in rows.tables]
    is_file = ~pl.col("source").str.replace(r":\d+$", "").is_in(tables)
    texts = pl.DataFrame(schema=dict.fromkeys(("File", "Date", "Text"), pl.String))
    prose, step = pl.Series(dtype=pl.String), rows.height // SAMPLE + 1
    for part in rows.take():
        part = part.drop_nulls("text").with_columns(pl.col("text").str.head(SAMPLE_LENGTH))
        found = part.filter(is_file).select(File="source", Date="written", Text="text")
        texts = pl.concat([texts, found]).sort(pl.col("Date").is_null(), maintain_order=True)
        texts = detached(texts.head(FIRST_ROWS))
        prose = pl.concat([prose, detached(part.select("text").gather_every(step)).to_series()])
    return texts.drop_nulls("Date") if texts["Date"].count() else texts, prose


def _cut(cells: pl.DataFrame) -> list[list[str | None]]:
    return [*map(list, cells.select(pl.all().str.head(LONGEST_CELL)).rows())]
