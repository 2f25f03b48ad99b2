"""The first rows of a corpus, and the columns that would be read from them."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import polars as pl

from semgraph.corpus.dates.filenames import dates_in_names
from semgraph.corpus.index.language import language_fault
from semgraph.corpus.index.sentences import split_sentences
from semgraph.corpus.metadata import match_files
from semgraph.corpus.readers import columns
from semgraph.corpus.readers.cells import ROW, Table
from semgraph.corpus.readers.files import UnusableFile, find_files
from semgraph.corpus.readers.formats import DELIMITED, JSON, PARQUET, WORKBOOKS, read_file
from semgraph.corpus.readers.tei import Text
from semgraph.errors import settings_named
from semgraph.settings import Frozen, Reading

ROWS = 5
TRIED = 30  # files of each kind
LONGEST_CELL = 300  # characters
SAMPLE, SAMPLE_LENGTH = 200, 3000  # texts, and characters of each, to judge the language by
TABLES = DELIMITED | JSON | PARQUET | WORKBOOKS


class Preview(Frozen):
    files: int
    source: str | None  # the table that the rows are from, or None if each is a file
    columns: list[str]
    rows: list[list[str | None]]
    date_column: str | None
    text_column: str | None
    describes: bool = False  # the table lists text files, and has no texts of its own
    language: str
    sentence_length: float  # words


def preview(corpus: Path) -> Preview:
    """Return a preview of the first table, or else of the first texts. Raises `CorpusError`."""
    files = find_files([corpus])
    tabular = [file for file in files if file.suffix in TABLES]
    others = [file for file in files if file.suffix not in TABLES]
    tables: list[Table] = []
    texts: list[Text] = []
    faults = []
    for file in [*others[:: len(others) // TRIED + 1], *tabular[:TRIED]]:
        try:
            contents, _ = read_file(file, Reading())
        except UnusableFile as error:
            faults.append(error)
            continue
        texts += [text for text in contents if isinstance(text, Text)]
        tables += [t for t in contents if isinstance(t, Table) and t.height]
        if tables:
            break
    if not tables and not texts:
        raise faults[0] if faults else UnusableFile(files[0].name, "has no rows of data.")
    prose = pl.Series([text.text[:SAMPLE_LENGTH] for text in texts], dtype=pl.String)
    if not tables:
        dates = dates_in_names(file.name for file in others)
        rows = [(t.file, t.date or dates.get(t.file) or t.edition_date, t.text) for t in texts]
        names = dict.fromkeys(("File", "Date", "Text"), pl.String)
        cells = pl.DataFrame(rows[:ROWS], names, orient="row")
        return _preview(len(files), None, cells, "Date", "Text", prose)

    table, cells = tables[0], tables[0].cells
    describes = match_files(table, (file.name for file in others)) is not None
    date = _guess(lambda: columns.date_column(table.name, cells, Reading()))
    text = None
    if not describes:
        text = _guess(lambda: columns.text_column(table.name, cells, Reading(), date))
        prose = cells[text].drop_nulls() if text else prose
    found = _preview(len(files), table.name, next(table.parts()).drop(ROW), date, text, prose)
    return found.model_copy(update={"describes": describes})


def _guess(guess: Callable[[], str | None]) -> str | None:
    with suppress(UnusableFile):  # the user is about to be asked
        return guess()
    return None


def _preview(
    files: int,
    source: str | None,
    cells: pl.DataFrame,
    date: str | None,
    text: str | None,
    prose: pl.Series,
) -> Preview:
    prose = prose.gather_every(len(prose) // SAMPLE + 1).str.head(SAMPLE_LENGTH)
    language = settings_named(language_fault(prose, "en") or "").get("language", "en")
    sentences = split_sentences(prose.to_frame("text"), language)["text"]
    words = sum(len(sentence.split()) for sentence in sentences)
    shown = cells.head(ROWS).select(pl.all().str.head(LONGEST_CELL))
    return Preview(
        files=files, source=source, columns=cells.columns, rows=[*map(list, shown.rows())],
        date_column=date, text_column=text, language=language,
        sentence_length=words / len(sentences) if words else 20,
    )  # fmt: skip
