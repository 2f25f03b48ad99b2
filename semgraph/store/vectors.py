"""Each period's word vectors, independent and sequential, as a study keeps them."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from semgraph.store.manifest import intact, read_table

LEVELS = 47  # either side of zero; more would move a cosine by under 0.01, and compress worse


def write_array(path: Path, array: np.ndarray) -> None:
    """Write an npy file. Given the path itself, NumPy can miss that the disk is full."""
    buffer = io.BytesIO()
    np.save(buffer, array)
    path.write_bytes(buffer.getbuffer())


def write_vectors(folder: Path, period: int, words: np.ndarray, vectors: np.ndarray) -> None:
    write_array(folder / f"{period}.words.npy", words)
    write_array(folder / f"{period}.vectors.npy", vectors)


@dataclass(frozen=True)
class WordVectors:
    """One period's vectors, of length 1, for the word ids in `words`, which ascend."""

    words: np.ndarray
    vectors: np.ndarray

    @classmethod
    def read(cls, folder: Path, period: int) -> "WordVectors":
        with intact(folder / f"{period}.vectors.npy"):
            words, vectors = (
                np.load(folder / f"{period}.{part}.npy", allow_pickle=False)
                for part in ("words", "vectors")
            )
        return cls(words.astype(np.int64), vectors.astype(np.float32))

    def rows(self, words: np.ndarray) -> np.ndarray:
        """Return each word's row, or -1 if it has no vector in this period."""
        if not len(self.words):
            return np.full(len(words), -1)
        rows = np.searchsorted(self.words, words).clip(max=len(self.words) - 1)
        return np.where(self.words[rows] == words, rows, -1)

    def nearest(self, word: int, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows of a word's nearest neighbours, nearest first, and their cosines."""
        (row,) = self.rows(np.array([word]))
        if row < 0:
            return np.empty(0, np.int64), np.empty(0, np.float32)
        return highest(self.vectors @ self.vectors[row], row, count)


def highest(cosines: np.ndarray, own: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows of the highest cosines but for a word's `own`, and those cosines."""
    count, cosines[own] = min(count, len(cosines) - 1), -np.inf
    best = np.argpartition(-cosines, count - 1)[:count]
    best = best[np.lexsort((best, -cosines[best]))]
    return best, cosines[best]


def write_sequential(folder: Path, period: int, terms: pl.DataFrame, vectors: np.ndarray) -> None:
    """Write each `term` with its `uses` and `vector`. Only a vector's direction is kept."""
    largest = np.abs(vectors).max(1, keepdims=True).clip(1e-9)
    packed = pl.Series("vector", (LEVELS * vectors / largest).round().astype(np.int8))
    terms.with_columns(packed).write_parquet(folder / f"{period}.parquet", compression_level=9)


def read_sequential(folder: Path, period: int) -> tuple[pl.DataFrame, np.ndarray]:
    """Return a period's `term` and `uses`, and their vectors of length 1."""
    table = read_table(path := folder / f"{period}.parquet")
    with intact(path):
        vectors = table["vector"].to_numpy().astype(np.float32)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        return table.select("term", "uses"), vectors / lengths
