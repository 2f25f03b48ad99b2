"""The user's own dictionary: a table of word, definition and, optionally, an example."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from semgraph.corpus.index.lexicon import fold
from semgraph.corpus.readers.decoding import Decoded
from semgraph.corpus.readers.files import find_files
from semgraph.errors import CorpusError
from semgraph.models.dictionaries.entries import Entry

COLUMNS = ("word", "definition", "example")
SEPARATORS = "\t;,"


class Table:
    """A `Dictionary`. A word is found whatever its case."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        for entry in dict.fromkeys(entries):
            self._entries[fold(entry.word)].append(entry)

    def entries(self, word: str) -> list[Entry]:
        return [replace(entry, word=word) for entry in self._entries.get(fold(word), ())]


def read_table(path: str | Path) -> list[Entry]:
    """Return the entries of a CSV or TSV file, whose first row names the columns.

    Raises `CorpusError` if it is no such table.
    """
    name, files = Path(path).name, find_files([path])
    if len(files) != 1 or files[0].suffix in (".xlsx", ".xls", ".ods"):
        raise CorpusError(f"The dictionary {name} must be one CSV or TSV file. Save it as CSV.")
    text = "".join(Decoded(files[0], None))
    first = text.lstrip().partition("\n")[0]
    separator = max(SEPARATORS, key=first.count)
    rows = csv.reader(io.StringIO(text.lstrip(), newline=""), delimiter=separator, strict=True)
    entries = []
    try:
        header = [cell.strip().lower() for cell in next(rows, [])]
        if not {*COLUMNS[:2]} <= {*header}:
            raise CorpusError(
                f"The dictionary {name} needs a first row that names the columns word and "
                f"definition, and perhaps example (found: {', '.join(header)[:80]})."
            )
        for row in filter(any, rows):
            cells = dict(zip(header, (" ".join(cell.split()) for cell in row), strict=False))
            word, definition, example = (cells.get(column, "") for column in COLUMNS)
            if not word or not definition or any(row[len(header) :]):
                raise CorpusError(
                    f"{name}, line {rows.line_num}: give a word and its definition, with "
                    f"quotation marks around a cell that holds {separator!r}."
                )
            entries.append(Entry(word, definition, example))
    except csv.Error as error:
        raise CorpusError(f"{name}, line {rows.line_num}: {error}.") from None
    if not entries:
        raise CorpusError(f"The dictionary {name} has no entries.")
    return entries
