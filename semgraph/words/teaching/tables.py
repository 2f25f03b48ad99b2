"""Read a small table that the user made: their own senses, or a check's answers."""

import io
from pathlib import Path
from typing import Any

import polars as pl

from semgraph.corpus.chunks import Scratch
from semgraph.corpus.readers.cells import ROW, Table, from_frames, from_pandas
from semgraph.corpus.readers.files import File
from semgraph.corpus.readers.formats import contents_of
from semgraph.errors import SemgraphError
from semgraph.settings import Reading

MOST_ROWS = 100_000


def read_table(source: Any, needed: tuple[str, ...]) -> pl.DataFrame:
    """Return a table's cells as text, under its column names in lower case, with each `ROW`.

    `source` is a path, a file's name with its bytes, or a pandas or Polars DataFrame.
    """
    name, scratch = "The table", Scratch()
    if isinstance(source, str | Path | tuple):
        file = _file(source)
        name, found = (
            file.name,
            contents_of(
                file, Reading(text_column=needed[0], period_column=needed[-1]), scratch, []
            ),
        )
        table = next((part for part in found if isinstance(part, Table)), None)
    elif not hasattr(source, "columns"):
        raise SemgraphError(f"A table is a file or a DataFrame, not a {type(source).__name__}.")
    else:
        frame = source if isinstance(source, pl.DataFrame) else from_pandas(source)
        table = from_frames(name, [frame], scratch)
    columns = {column.lower(): column for column in table.filled} if table else {}
    if table is None or not set(needed) <= set(columns):
        raise SemgraphError(
            f"{name} needs a first row that names the column{'s' * (len(needed) > 1)} "
            f"{' and '.join(needed)} (found: {', '.join(columns) or 'none'})."
        )
    if table.height > MOST_ROWS:
        raise SemgraphError(f"{name} has {table.height:,} rows, and the limit is {MOST_ROWS:,}.")
    if table.broken:
        raise SemgraphError(f"{name}, row {table.broken[0][0]}: {table.broken[0][1]}.")
    return pl.concat(table.parts()).select(ROW, **{new: old for new, old in columns.items()})


def _file(source: str | Path | tuple[str, bytes]) -> File:
    if isinstance(source, tuple):
        return File(source[0], lambda: io.BufferedReader(io.BytesIO(source[1])), True)
    path = Path(source).expanduser()
    return File(path.name, lambda: path.open("rb"), True)
