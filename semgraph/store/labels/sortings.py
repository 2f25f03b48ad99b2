"""The sense that the sorter gave each use of a word. A file is written once and never changed."""

import io
import re
from pathlib import Path

import polars as pl

from semgraph.store.atomic import replacing
from semgraph.store.writing import fingerprint

FOLDER = "labels-sorted"
# `fine` is a use's cluster, and `join` the step at which that cluster joins the next.
SORTING = pl.Schema(
    {
        "id": pl.String(), "sense": pl.String(), "probability": pl.Float32(),
        "typical": pl.UInt8(), "fine": pl.UInt16(), "join": pl.UInt16(),
    }
)  # fmt: skip


def write_sorting(folder: Path, table: pl.DataFrame) -> str:
    """Keep a sorting beside the labels in `folder`, and return its name."""
    buffer = io.BytesIO()
    table.select(SORTING.names()).cast(SORTING).write_parquet(buffer, compression_level=9)
    name = fingerprint(buffer.getvalue().hex())
    (folder / FOLDER).mkdir(parents=True, exist_ok=True)
    with replacing(folder / FOLDER / f"{name}.parquet") as partial:
        partial.write_bytes(buffer.getvalue())
    return name


def read_sorting(folder: Path, name: str) -> pl.DataFrame | None:
    """Return None if the file is missing or damaged. The examples can then sort the word again."""
    if not re.fullmatch(r"[0-9a-f]+", name):
        return None
    try:
        data = (folder / FOLDER / f"{name}.parquet").read_bytes()
    except OSError:
        return None
    return pl.read_parquet(data) if fingerprint(data.hex()) == name else None
