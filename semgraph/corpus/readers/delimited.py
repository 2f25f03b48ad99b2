"""Read CSV and TSV.

Python's csv module does the parsing: unlike polars, it copes with titles, ragged rows, stray
quotation marks and old Mac line ends.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import polars as pl

from semgraph.corpus import limits
from semgraph.corpus.chunks import PART, Scratch
from semgraph.corpus.readers.cells import HEAD, Table, find_header, from_grid, width
from semgraph.corpus.readers.columns import is_header
from semgraph.corpus.readers.decoding import Decoded, whole_lines
from semgraph.corpus.readers.files import UnusableFile
from semgraph.settings import Reading

SEPARATORS = "\t,;|"
BATCH = 50_000  # rows held as Python lists at once
ESCAPED_QUOTE = re.compile(r'\\"[^"\t,;|\r\n]')
QUOTED = re.compile(r' *"(?:[^"]|""|(?<=\\)")*"')
CLOSED = re.compile(r'(?! *").*| *"(?:\\"(?!"?$)|[^"]|"")*+".*')  # it does not run on
Numbered = tuple[int, list[str]]


def read_delimited(name: str, text: Decoded, reading: Reading, scratch: Scratch) -> Table:
    """Return the table in a text, whatever separates its cells."""
    csv.field_size_limit(2**31 - 1)  # with a wrong separator, a cell may run on and on
    heads = {separator: _head(text, separator) for separator in SEPARATORS}
    separator = max(heads, key=lambda separator: _fit(heads[separator], reading))
    csv.field_size_limit(limits.LONGEST_DOCUMENT)
    # R and MySQL write \" for a quotation mark. By the standard, no letter could follow that.
    is_escaped = any('\\"' in block and ESCAPED_QUOTE.search(block) for block in text)
    options = {"strict": True, "escapechar": "\\" if is_escaped else None}
    lines = _lines(whole_lines(name, text))
    if separator not in "\t|":
        return _table(name, _rows(lines, separator, **options), reading, scratch)
    start, header = find_header(heads[separator], reading)
    size = len(header or next(iter(heads[separator][start:]), []))
    return _table(name, _loose_rows(lines, separator, size, **options), reading, scratch)


def starts_like_a_table(text: Decoded, reading: Reading) -> bool:
    """Say whether a .txt file is a table, as Excel's "Unicode text" is."""
    first, *rest = text.head[:5000].splitlines()
    return any(
        is_header(first.split(separator), reading) and separator in "".join(rest[:1])
        for separator in SEPARATORS
    )


def _lines(blocks: Iterable[str]) -> Iterator[str]:
    return chain.from_iterable(io.StringIO(block, newline="") for block in blocks)


def _rows(lines: Iterable[str], separator: str, **options: Any) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **options)


def _loose_rows(
    lines: Iterable[str], separator: str, size: int, **options: Any
) -> Iterator[list[str]]:
    """Yield the rows of TSV, where a quotation mark may enclose a cell or be part of its text.

    One that is left open is text if this line and the next are whole rows of `size` cells already.
    """
    pairs = _with_following(lines)
    for line, following in pairs:
        cells = line.rstrip("\r\n").split(separator)
        if '"' not in line:
            yield cells
            continue
        if all(map(CLOSED.fullmatch, cells)):
            is_text = not all(QUOTED.fullmatch(c) for c in cells if c.lstrip().startswith('"'))
        else:
            next_is_row = following.count(separator) + 1 >= size and following[:1] != separator
            is_text = len(cells) == size > 1 and (next_is_row or not following)
        rest = (line for line, _ in pairs)
        yield cells if is_text else next(_rows(chain([line], rest), separator, **options))


def _with_following(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield each line with the next one that is not blank."""
    waiting = list[str]()
    for line in lines:
        if line.strip("\r\n"):
            yield from ((earlier, line) for earlier in waiting)
            waiting.clear()
        waiting.append(line)
    yield from ((earlier, "") for earlier in waiting)


def _head(text: Decoded, separator: str) -> list[list[str]]:
    return list(islice(_rows(_lines([text.head]), separator), HEAD))


def _fit(head: list[list[str]], reading: Reading) -> tuple[bool, float]:
    """The right separator gives a header, and rows that are all as long as it."""
    start, header = find_header(head, reading)
    lengths = [len(row) for row in head[start - bool(header) :] if width(row)]
    if not lengths or lengths[0] < 2:
        return False, 0
    return is_header(header, reading), lengths.count(lengths[0]) / len(lengths)


def _table(name: str, rows: Iterator[list[str]], reading: Reading, scratch: Scratch) -> Table:
    batches = _batches(name, rows)
    batch = next(batches)
    head = [row for _, row in batch[:HEAD]]
    start, header = find_header(head, reading)
    if header and _has_row_names(header, head[start:]):
        header = head[start - 1][:] = ["", *header]
    size = max(1, len(header) or max(map(len, head[start : start + 1]), default=0))
    schema = {str(index): pl.String for index in range(size)}
    broken = []

    def grid(batch: list[Numbered]) -> pl.DataFrame:
        for number, row in batch:
            if len(row) == size:
                continue
            if number > start and width(row) > size:
                broken.append((number, "more cells than the header: put the text in quotes"))
                row.clear()
            row[:] = [*row, *[""] * size][:size]
        return pl.DataFrame({c: [row[n] for _, row in batch] for n, c in enumerate(schema)}, schema)

    table = from_grid(name, map(grid, chain([batch], batches)), reading, scratch)
    table.broken = broken
    return table


def _has_row_names(header: Sequence[str], rows: list[list[str]]) -> bool:
    """R's write.table numbers its rows in a column that the header leaves out."""
    return all(len(row) == len(header) + 1 and row[0] == str(n) for n, row in enumerate(rows, 1))


def _batches(name: str, rows: Iterator[list[str]]) -> Iterator[list[Numbered]]:
    number, size, batch = 0, 0, []
    try:
        for number, row in enumerate(rows, 1):
            batch.append((number, row))
            size += sum(map(len, row))
            if number >= HEAD and (len(batch) >= BATCH or size >= PART):
                yield batch
                size, batch = 0, []
    except csv.Error as error:
        if "field limit" in str(error):
            advice = ", or close a quotation mark that is left open there"
            raise limits.too_long(f"{name}:{number + 1}", advice) from error
        # Reading on would join the rows that follow into one text, under one date.
        raise UnusableFile(
            name,
            f"has a quotation mark without its partner in row {number + 1}. "
            'Close it, and write "" for a quotation mark within a text.',
        ) from error
    yield batch
