"""The sequential vectors as a study keeps them: one byte a number."""

from pathlib import Path

import numpy as np
import polars as pl

from semgraph.store.manifest import intact, read_table

LEVELS = 47  # either side of zero; more would move a cosine by under 0.01, and compress worse


def write_period(folder: Path, period: int, terms: pl.DataFrame, vectors: np.ndarray) -> None:
    """Write each `term` with its `uses` and `vector`. Only a vector's direction is kept."""
    largest = np.abs(vectors).max(1, keepdims=True).clip(1e-9)
    packed = pl.Series("vector", (LEVELS * vectors / largest).round().astype(np.int8))
    terms.with_columns(packed).write_parquet(folder / f"{period}.parquet", compression_level=9)


def read_period(folder: Path, period: int) -> tuple[pl.DataFrame, np.ndarray]:
    """Return a period's `term` and `uses`, and their vectors of length 1."""
    table = read_table(path := folder / f"{period}.parquet")
    with intact(path):
        vectors = table["vector"].to_numpy().astype(np.float32)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        return table.select("term", "uses"), vectors / lengths
