"""The table of strings that every format is read into."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import polars as pl

from semgraph.corpus.chunks import Chunks, Scratch, detached, in_parts
from semgraph.corpus.dates.parsing import parse_date
from semgraph.corpus.readers.columns import is_header
from semgraph.settings import Reading

if TYPE_CHECKING:
    import pandas

HEAD = 40  # rows searched for the header
ROW = "*row"  # the number that the user sees beside a row; no column of theirs has such a name
REPLACEMENTS = {"\r\n": "\n", "\r": "\n", "\0": "", "\ufeff": "", "\u00a0": " "}


class Table:
    """Tidy strings, null where a cell is blank. `broken` has the rows left out, and why."""

    def __init__(self, name: str, scratch: Scratch) -> None:
        self.name, self.broken = name, list[tuple[int, str]]()
        self.filled = dict[str, bool]()  # the columns, and whether each has a value
        self._parts = Chunks(scratch=scratch)

    @property
    def height(self) -> int:
        return self._parts.height

    def add(self, frame: pl.DataFrame, rows: int | Sequence[int]) -> None:
        """Add cells of any types, with the number of each row or the first. Blank rows are lost."""
        columns = [flat for column in frame for flat in _flatten(column)]
        if not columns:
            return
        names = _unique([column.name for column in columns])
        cells = pl.DataFrame([tidy(c).alias(n) for c, n in zip(columns, names, strict=True)])
        self.filled |= {c.name: self.filled.get(c.name) or bool(c.count()) for c in cells}
        numbers = range(rows, rows + cells.height) if isinstance(rows, int) else rows
        filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
        self._parts.append(cells.with_columns(pl.Series(ROW, numbers, pl.Int64)).filter(filled))

    def parts(self) -> Iterator[pl.DataFrame]:
        """Yield the rows, with every column and `ROW`."""
        blank = pl.DataFrame(schema=dict.fromkeys(self.filled, pl.String) | {ROW: pl.Int64})
        for part in self._parts or [blank]:
            yield pl.concat([blank, part], how="diagonal").select(blank.columns)

    @property
    def cells(self) -> pl.DataFrame:
        """Cells from all over the table, to tell its columns by: all of a small one."""
        step = max(1, len(self._parts))
        return pl.concat(detached(part.gather_every(step)) for part in self.parts()).drop(ROW)


def tidy(texts: pl.Series) -> pl.Series:
    """Make the same text the same string, whichever system saved it. Blanks become null."""
    # Normalising is slow, and plain ASCII has no need of it.
    unusual = texts.str.contains(r"[^\n -~]").arg_true()
    mended = (
        texts.gather(unusual).str.replace_many(REPLACEMENTS, leftmost=True).str.normalize("NFC")
    )
    return texts.clone().scatter(unusual, mended).str.strip_chars().replace("", None)


def from_frames(name: str, frames: Iterable[pl.DataFrame], scratch: Scratch) -> Table:
    table, row = Table(name, scratch), 1
    for part in (part for frame in frames for part in in_parts(frame)):
        table.add(part, row)
        row += part.height
    return table


def from_pandas(frame: "pandas.DataFrame") -> pl.DataFrame:
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    elif frame.index.inferred_type in ("datetime64", "date", "period"):
        frame = frame.reset_index(names="date", allow_duplicates=True)
    # Through strings, because a pandas column may mix types.
    frame = frame.astype("string").set_axis(_unique([str(c) for c in frame.columns]), axis=1)
    return pl.from_pandas(frame)


def from_grid(
    name: str, grids: Iterable[pl.DataFrame], reading: Reading, scratch: Scratch
) -> Table:
    """Return the table in a sheet of strings, which may have a title above its header.

    The sheet may come in parts, of which the first holds at least `HEAD` rows.
    """
    table, done, names, unnamed = Table(name, scratch), 0, list[str](), set[str]()
    for grid in grids:
        start = 0
        if not done:
            head = [[cell or "" for cell in row] for row in grid.head(HEAD).rows()]
            start, header = find_header(head, reading)
            names = _unique([*header, *[""] * grid.width][: grid.width])
            unnamed = set(names) - {cell.strip() for cell in header}
        body = grid.slice(start).rename(dict(zip(grid.columns, names, strict=True)))
        table.add(body, done + start + 1)
        done += grid.height
    table.filled = {c: filled for c, filled in table.filled.items() if filled or c not in unnamed}
    return table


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
