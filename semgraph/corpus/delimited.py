"""Read CSV and TSV.

Python's csv module does the parsing: unlike polars, it copes with titles, ragged rows, stray
quotation marks and old Mac line ends.
"""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import polars as pl

from semgraph.corpus.cells import HEAD, Table, find_header, from_grid, width
from semgraph.corpus.columns import is_header
from semgraph.corpus.files import UnusableFile
from semgraph.settings import Reading

SEPARATORS = "\t,;|"
BATCH = 50_000  # rows held as Python lists at once


def read_delimited(name: str, data: bytes, reading: Reading) -> Table:
    """Return the table in UTF-8 bytes, whatever separates its cells."""
    csv.field_size_limit(2**31 - 1)  # a cell may hold a whole book
    separator = max(SEPARATORS, key=lambda separator: _fit(_head(data, separator), reading))
    # R and MySQL write \" for a quotation mark, and many TSV files have no quoting at all.
    quotings: list[dict[str, Any]] = [{}, {"escapechar": "\\"}]
    if separator in "\t|":
        quotings.append({"quoting": csv.QUOTE_NONE})
    faults = []
    for quoting in quotings:
        try:
            return _table(name, _rows(data, separator, strict=True, **quoting), reading)
        except UnusableFile as fault:
            faults.append(fault)
    raise faults[0]


def starts_like_a_table(data: bytes, reading: Reading) -> bool:
    """Say whether a .txt file is a table, as Excel's "Unicode text" is."""
    first, *rest = data[:5000].decode(errors="replace").splitlines()
    return any(
        is_header(first.split(separator), reading) and separator in "".join(rest[:1])
        for separator in SEPARATORS
    )


def _rows(data: bytes, separator: str, **options: Any) -> Iterator[list[str]]:
    lines = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **options)


def _head(data: bytes, separator: str) -> list[list[str]]:
    return list(islice(_rows(data, separator), HEAD))


def _fit(head: list[list[str]], reading: Reading) -> tuple[bool, float]:
    """The right separator gives a header, and rows that are all as long as it."""
    start, header = find_header(head, reading)
    lengths = [len(row) for row in head[start - bool(header) :] if width(row)]
    if not lengths or lengths[0] < 2:
        return False, 0
    return is_header(header, reading), lengths.count(lengths[0]) / len(lengths)


def _table(name: str, rows: Iterator[list[str]], reading: Reading) -> Table:
    numbered = _numbered(name, rows)
    batch = list(islice(numbered, BATCH))
    head = [row for _, row in batch[:HEAD]]
    start, header = find_header(head, reading)
    if header and _has_row_names(header, head[start:]):
        header = head[start - 1][:] = ["", *header]
    size = max(1, len(header) or max(map(len, head[start : start + 1]), default=0))
    schema = {str(index): pl.String for index in range(size)}
    frames, broken = [], []
    while batch:
        for number, row in batch:
            if len(row) == size:
                continue
            if number > start and width(row) > size:
                broken.append((number, "more cells than the header: put the text in quotes"))
                row.clear()
            row[:] = [*row, *[""] * size][:size]
        columns = zip(*(row for _, row in batch), strict=True)
        frames.append(pl.DataFrame(dict(zip(schema, columns, strict=True)), schema))
        batch = list(islice(numbered, BATCH))
    grid = pl.concat([pl.DataFrame(schema=schema), *frames])
    return replace(from_grid(name, grid, reading), broken=broken)


def _has_row_names(header: Sequence[str], rows: list[list[str]]) -> bool:
    """R's write.table numbers its rows in a column that the header leaves out."""
    return all(len(row) == len(header) + 1 and row[0] == str(n) for n, row in enumerate(rows, 1))


def _numbered(name: str, rows: Iterator[list[str]]) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        for number, row in enumerate(rows, 1):
            yield number, row
    except csv.Error:
        # Reading on would join the rows that follow into one text, under one date.
        raise UnusableFile(
            name,
            f"has a quotation mark without its partner in row {number + 1}. "
            'Close it, and write "" for a quotation mark within a text.',
        ) from None
