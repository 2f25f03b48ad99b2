"""What the models found for each word: its sampled uses, mean vectors and change."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from semgraph.settings import SUBSTITUTES
from semgraph.store.manifest import read_table

TABLES = ("uses", "means", "changes")
MEAN_DIMENSIONS = 96
USES = pl.Schema(
    {
        "period": pl.UInt16(),
        "sentence": pl.UInt32(),
        "start": pl.UInt16(),
        "end": pl.UInt16(),
        "substitutes": pl.Array(pl.Int32, SUBSTITUTES),
        "sense": pl.Int8(),
        "local": pl.Int8(),
        "typical": pl.UInt8(),
        "fine": pl.UInt16(),
    }
)
MEANS = pl.Schema(
    {
        "key": pl.String(),
        "period": pl.UInt16(),
        "sampled": pl.UInt32(),
        "vector": pl.Array(pl.Int8, MEAN_DIMENSIONS),
    }
)
CHANGES = pl.Schema(
    {
        "key": pl.String(),
        "word": pl.UInt32(),
        "uses": pl.UInt32(),
        "score": pl.Float64(),
        "p": pl.Float64(),
        **dict.fromkeys(("period", "summary", "rose", "fell"), pl.String()),
        "labels": pl.List(pl.String),
        "pairs": pl.List(pl.Float32),
        **dict.fromkeys(("shares", "lows", "highs"), pl.List(pl.List(pl.Float32))),
        "joins": pl.List(pl.UInt16),
    }
)


@dataclass(frozen=True)
class Part:
    """Entries made together. docs/architecture.md lists the columns.

    `means` has a row for each key and period. `uses` is in the same order, with `sampled` rows
    for each. `changes` has a row for each key whose uses were sorted into senses.
    """

    uses: pl.DataFrame
    means: pl.DataFrame
    changes: pl.DataFrame

    @classmethod
    def read(cls, folder: Path) -> "Part":
        return cls._of(*(read_table(folder / f"{name}.parquet").rechunk() for name in TABLES))

    @classmethod
    def _of(cls, uses: pl.DataFrame, means: pl.DataFrame, changes: pl.DataFrame) -> "Part":
        if "fine" not in uses.columns:  # format 1 has no trees
            uses = uses.with_columns(fine=pl.lit(None, USES["fine"]))
            changes = changes.with_columns(joins=pl.lit(None, CHANGES["joins"]))
        return cls(uses, means, changes)

    def write(self, folder: Path) -> None:
        for name in TABLES:
            table = getattr(self, name).rechunk()
            table.write_parquet(folder / f"{name}.parquet", compression_level=9)

    @classmethod
    def join(cls, parts: Sequence["Part"]) -> "Part":
        parts = [cls(*map(pl.DataFrame, [None] * 3, (USES, MEANS, CHANGES))), *parts]
        return cls(
            *(pl.concat([getattr(part, name) for part in parts]).rechunk() for name in TABLES)
        )

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name in TABLES:
                archive.writestr(
                    name, getattr(self, name).write_ipc(None, compression="zstd").getvalue()
                )
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Part | None":
        """Return None if the bytes are damaged, which the archive's checksums show."""
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                return cls._of(*(pl.read_ipc(archive.read(name)) for name in TABLES))
        except (zipfile.BadZipFile, KeyError, ValueError):
            return None

    @cached_property
    def rows(self) -> dict[tuple[str, int], int]:
        keys = zip(self.means["key"].to_list(), self.means["period"].to_list(), strict=True)
        return {key: row for row, key in enumerate(keys)}

    @cached_property
    def sorted_keys(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.changes["key"].to_list())}

    @cached_property
    def starts(self) -> list[int]:
        return [0, *self.means["sampled"].cum_sum().to_list()]

    @cached_property
    def substitutes(self) -> np.ndarray:
        return self.uses["substitutes"].to_numpy()

    @cached_property
    def senses(self) -> np.ndarray:
        return self.uses.select(pl.col("sense", "local").fill_null(-1)).to_numpy()

    @cached_property
    def vectors(self) -> np.ndarray:
        return self.means["vector"].to_numpy()


class Entries:
    """Parts seen as one. Where two have a word, the larger sample wins, and then the first."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = list(parts)

    def _best(self, key: str, period: int) -> tuple[Part, int] | None:
        found = [
            (part, part.rows[key, period]) for part in self.parts if (key, period) in part.rows
        ]
        return max(
            found, key=lambda at: at[0].starts[at[1] + 1] - at[0].starts[at[1]], default=None
        )

    def substitutes(self, key: str, period: int) -> np.ndarray | None:
        """Return a row of word ids for each sampled use, or None if no use was masked."""
        if (best := self._best(key, period)) is None:
            return None
        part, row = best
        found = part.substitutes[part.starts[row] : part.starts[row + 1]]
        return found if len(found) else None

    def sampled(self, key: str, period: int) -> pl.DataFrame:
        """Return the uses whose substitutes those are."""
        if (best := self._best(key, period)) is None:
            return pl.DataFrame(schema=USES)
        part, row = best
        return part.uses[part.starts[row] : part.starts[row + 1]]

    def vector(self, key: str, period: int) -> np.ndarray | None:
        """Return the word's mean contextual vector in a period, of length 1."""
        if (best := self._best(key, period)) is None:
            return None
        vector = best[0].vectors[best[1]].astype(np.float32)
        return vector / max(float(np.sqrt(vector @ vector)), 1e-9)

    def _with_senses(self, key: str) -> Part | None:
        return next((part for part in self.parts if key in part.sorted_keys), None)

    def has_senses(self, key: str) -> bool:
        return self._with_senses(key) is not None

    def senses(self, key: str, periods: int) -> tuple[pl.DataFrame, dict[str, Any]]:
        """Return a word's sampled uses with their senses, and its row of `changes`."""
        part = self._with_senses(key)
        if part is None:
            raise KeyError(key)
        rows = [part.rows[key, t] for t in range(periods) if (key, t) in part.rows]
        uses = part.uses[part.starts[rows[0]] : part.starts[rows[-1] + 1]]
        return uses, part.changes.row(part.sorted_keys[key], named=True)

    def sizes(self, keys: Sequence[str], periods: int) -> np.ndarray:
        """Return the uses sorted into senses, for each of some words and each period."""
        sizes = np.zeros((len(keys), periods), int)
        for key, row in zip(keys, sizes, strict=True):
            part = self._with_senses(key)
            for t in range(periods):
                if part and (at := part.rows.get((key, t))) is not None:
                    row[t] = part.starts[at + 1] - part.starts[at]
        return sizes

    def clusters(self, key: str, period: int) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
        """Return a period's substitutes, senses and clusters, if the word's uses were sorted."""
        part = self._with_senses(key)
        if part is None or (row := part.rows.get((key, period))) is None:
            return None
        rows = slice(*part.starts[row : row + 2])
        return part.substitutes[rows], part.senses[rows, 0], part.senses[rows, 1]

    def changes(self) -> pl.DataFrame:
        """Return a row for each word that has senses."""
        tables = [part.changes for part in self.parts]
        return pl.concat(tables).unique("key", keep="first", maintain_order=True)
