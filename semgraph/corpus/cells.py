"""The table of strings that every format is read into."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import polars as pl

from semgraph.corpus.columns import is_header
from semgraph.corpus.dates import parse_date
from semgraph.settings import Reading

if TYPE_CHECKING:
    import pandas

HEAD = 40  # rows searched for the header
REPLACEMENTS = {"\r\n": "\n", "\r": "\n", "\0": "", "\ufeff": "", "\u00a0": " "}


@dataclass(frozen=True)
class Table:
    name: str
    cells: pl.DataFrame  # tidy strings; null where a cell is blank
    rows: pl.Series  # the number that the user sees beside each row
    broken: list[tuple[int, str]] = field(default_factory=list)  # rows left out, and why


def tidy(texts: pl.Series) -> pl.Series:
    """Make the same text the same string, whichever system saved it. Blanks become null."""
    # Normalising is slow, and plain ASCII has no need of it.
    unusual = texts.str.contains(r"[^\n -~]").arg_true()
    mended = (
        texts.gather(unusual).str.replace_many(REPLACEMENTS, leftmost=True).str.normalize("NFC")
    )
    return texts.clone().scatter(unusual, mended).str.strip_chars().replace("", None)


def from_frame(
    name: str,
    frame: pl.DataFrame,
    rows: Sequence[int] | pl.Series | None = None,
    broken: Sequence[tuple[int, str]] = (),
) -> Table:
    """Return a table of any types as strings, without its blank rows."""
    columns = [flat for column in frame for flat in _flatten(column)]
    names = _unique([column.name for column in columns])
    cells = pl.DataFrame([tidy(c).alias(n) for c, n in zip(columns, names, strict=True)])
    numbers = pl.int_range(1, cells.height + 1, eager=True) if rows is None else pl.Series(rows)
    if not cells.is_empty():
        filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
        cells, numbers = cells.filter(filled), numbers.filter(filled)
    return Table(name, cells, numbers, list(broken))


def from_pandas(name: str, frame: "pandas.DataFrame") -> Table:
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    elif frame.index.inferred_type in ("datetime64", "date", "period"):
        frame = frame.reset_index(names="date", allow_duplicates=True)
    # Through strings, because a pandas column may mix types.
    frame = frame.astype("string").set_axis(_unique([str(c) for c in frame.columns]), axis=1)
    return from_frame(name, pl.from_pandas(frame))


def from_grid(name: str, grid: pl.DataFrame, reading: Reading) -> Table:
    """Return the table in a sheet of strings, which may have a title above its header."""
    head = [[cell or "" for cell in row] for row in grid.head(HEAD).rows()]
    start, header = find_header(head, reading)
    names = _unique([*header, *[""] * grid.width][: grid.width])
    body = grid.slice(start).rename(dict(zip(grid.columns, names, strict=True)))
    table = from_frame(name, body, pl.int_range(start + 1, grid.height + 1, eager=True))
    unnamed = set(names) - {cell.strip() for cell in header}
    padding = [c.name for c in table.cells if c.name in unnamed and not c.count()]
    return Table(name, table.cells.drop(padding), table.rows)


def find_header(head: Sequence[Sequence[str]], reading: Reading) -> tuple[int, Sequence[str]]:
    """Return the index of the first row of data, and the header, which is empty if there is none.

    >>> find_header([["My letters"], [], ["when", "words"], ["1850", "Dear Sir"]], Reading())
    (3, ['when', 'words'])
    """
    for index, row in enumerate(head):
        if is_header(row, reading):
            return index + 1, row
    widths = Counter(width(row) for row in head if width(row))
    usual = max(widths, key=lambda n: (widths[n], n), default=0)
    for index, row in enumerate(head):
        if width(row) >= usual:
            is_data = any(parse_date(cell) or parse_date(cell, "mdy") for cell in row)
            return (index, []) if is_data else (index + 1, row)
    return 0, []


def width(row: Sequence[str]) -> int:
    """Return the length of a row without the blank cells at its end."""
    return max((index for index, cell in enumerate(row, 1) if cell.strip()), default=0)


def _flatten(column: pl.Series) -> list[pl.Series]:
    if column.dtype == pl.Struct:
        fields = column.struct.unnest()
        return [flat for f in fields for flat in _flatten(f.alias(f"{column.name}.{f.name}"))]
    if column.dtype == pl.List(pl.String):
        return [column.list.join(" ")]
    if column.dtype.is_float():  # one blank turns a column of years into 1990.0
        return [column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")]
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary, pl.Duration):
        return [pl.Series(column.name, map(as_string, column.to_list()), pl.String)]
    return [column.cast(pl.String)]


def as_string(value: object) -> str | None:
    """Return any value as the string that a cell would hold."""
    if value is None or value != value:
        return None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = " ".join(value)
    if isinstance(value, list | dict | bool):
        value = json.dumps(value, ensure_ascii=False, default=str)
    text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    return text.encode(errors="replace").decode()  # JSON may hold half of an emoji


def _unique(names: Sequence[str]) -> list[str]:
    unique: list[str] = []
    for number, name in enumerate(names, 1):
        # polars reads "*" and "^...$" as patterns rather than names.
        name = name.replace("\0", "").strip().strip("\ufeff").lstrip("^*") or f"column {number}"
        while name in unique:
            name = f"{name} {number}"
        unique.append(name)
    return unique
