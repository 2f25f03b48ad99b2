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
LEVELS = 7  # either side of zero in a stored vector; that moves a cosine by about 0.01
NONE = [-1] * SUBSTITUTES  # the substitutes of a use that has not been masked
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
        "vector": pl.Binary(),
    }
)
FINDING = pl.Struct(
    {
        **dict.fromkeys(("sense", "label", "kind", "course"), pl.String),
        "stages": pl.List(pl.Struct({"periods": pl.String, "share": pl.Float64})),
        "move": pl.String,
        "date": pl.Struct(dict.fromkeys(("year", "low", "high"), pl.Int64)),
        "source": pl.String,
        "confound": pl.Struct(dict.fromkeys(("column", "value"), pl.String)),
    }
)
EARLY = pl.Struct(
    {name: USES[name] for name in ("sense", "sentence", "start", "end")} | {"chance": pl.Float64}
)
CHANGES = pl.Schema(
    {
        "key": pl.String(),
        "word": pl.UInt32(),
        "uses": pl.UInt32(),
        "score": pl.Float64(),
        "p": pl.Float64(),
        **dict.fromkeys(("period", "rose", "fell"), pl.String()),
        **dict.fromkeys(("labels", "definitions"), pl.List(pl.String)),
        **dict.fromkeys(("unlisted", "named"), pl.List(pl.Boolean)),
        "pairs": pl.List(pl.Float32),
        **dict.fromkeys(("shares", "lows", "highs"), pl.List(pl.List(pl.Float32))),
        "joins": pl.List(pl.UInt16),
        "centres": pl.List(pl.Binary),
        "kind": pl.String(),
        **dict.fromkeys(("moved", "apart", "odds", "promise"), pl.Float64()),
        "traits": pl.List(pl.String),
        "finding": FINDING,
        "carried": pl.Struct(dict.fromkeys(("label", "before", "after", "source"), pl.String)),
        "early": pl.List(EARLY),
        "searched": pl.UInt32(),
    }
)


def with_all(table: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """Return the schema's columns, with nulls for those that the table lacks."""
    lacking = (pl.lit(None, kind).alias(name) for name, kind in schema.items() if name not in table)
    return table.with_columns(lacking).select(schema.names()).cast(schema)


def packed(vectors: np.ndarray) -> list[bytes]:
    """Return the rows' directions, as they are stored."""
    largest = np.abs(vectors).max(1, keepdims=True).clip(1e-9)
    return [row.tobytes() for row in (LEVELS * vectors / largest).round().astype(np.int8)]


def unpacked(data: bytes) -> np.ndarray:
    vector = np.frombuffer(data, np.int8).astype(np.float32)
    return vector / max(float(np.sqrt(vector @ vector)), 1e-9)


@dataclass(frozen=True)
class Part:
    """Entries made together. docs/architecture.md lists the columns.

    `means` has a row for each key and period. `uses` is in the same order, with `sampled` rows
    for each. `changes` has a row for each key whose uses were sorted into senses. A build
    finds senses first, so a word's substitutes may be in a later part than its senses.
    """

    uses: pl.DataFrame
    means: pl.DataFrame
    changes: pl.DataFrame

    @classmethod
    def read(cls, folder: Path) -> "Part":
        return cls._of(*(read_table(folder / f"{name}.parquet").rechunk() for name in TABLES))

    @classmethod
    def _of(cls, uses: pl.DataFrame, means: pl.DataFrame, changes: pl.DataFrame) -> "Part":
        """Formats 1 and 2 lack some columns, and have vectors as arrays."""
        if means.schema["vector"] != pl.Binary:
            rows = [row.tobytes() for row in means["vector"].to_numpy()]
            means = means.with_columns(pl.Series("vector", rows, pl.Binary))
        if "kind" not in changes:  # their labels list substitutes, and are no phrases
            every = pl.col("labels").list.eval(pl.element().is_not_null())
            changes = changes.with_columns(named=every)
        return cls(with_all(uses, USES), means, with_all(changes, CHANGES))

    def write(self, folder: Path) -> None:
        for name in TABLES:
            table = getattr(self, name).rechunk()
            table.write_parquet(folder / f"{name}.parquet", compression_level=9)

    @classmethod
    def join(cls, parts: Sequence["Part"]) -> "Part":
        parts = [cls(*map(pl.DataFrame, [None] * 3, (USES, MEANS, CHANGES))), *parts]
        uses, means, changes = (pl.concat(getattr(p, name) for p in parts) for name in TABLES)
        # One part may have masked a word, and another have read its vector.
        vector = pl.col("vector").drop_nulls().first().over("key", "period")
        twice = (pl.col("sampled") == 0) & (pl.col("sampled").sum().over("key", "period") > 0)
        means = means.with_columns(vector).filter(~twice)
        return cls(uses.rechunk(), means.rechunk(), changes.rechunk())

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
    def vectors(self) -> list[bytes | None]:
        return self.means["vector"].to_list()

    @cached_property
    def places(self) -> np.ndarray:
        """A number for each use, which rises through the uses of one key and period."""
        return (
            self.uses["sentence"].to_numpy().astype(np.int64) << 16 | self.uses["start"].to_numpy()
        )

    def span(self, key: str, period: int) -> slice:
        """Return the rows of `uses` that a key has in a period."""
        row = self.rows.get((key, period))
        return slice(0, 0) if row is None else slice(*self.starts[row : row + 2])


class Entries:
    """Parts seen as one. Where two have a word, the larger sample wins, and then the first."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = list(parts)

    def _largest(self, key: str, period: int) -> list[tuple[Part, slice]]:
        found = [
            (part, part.span(key, period)) for part in self.parts if (key, period) in part.rows
        ]
        return sorted(found, key=lambda at: at[1].start - at[1].stop)

    def _masked(self, key: str, period: int) -> tuple[Part, slice] | None:
        found = self._largest(key, period)
        return next((at for at in found if (at[0].substitutes[at[1], 0] >= 0).any()), None)

    def substitutes(self, key: str, period: int) -> np.ndarray | None:
        """Return a row of word ids for each masked use, or None if there is none."""
        best = self._masked(key, period)
        return None if best is None else best[0].substitutes[best[1]]

    def sampled(self, key: str, period: int) -> pl.DataFrame:
        """Return the uses whose substitutes those are."""
        best = self._masked(key, period)
        return pl.DataFrame(schema=USES) if best is None else best[0].uses[best[1]]

    def vector(self, key: str, period: int) -> np.ndarray | None:
        """Return the mean vector of the word's uses in a period, of length 1."""
        stored = (part.vectors[part.rows[key, period]] for part, _ in self._largest(key, period))
        return next(map(unpacked, filter(None, stored)), None)

    def centres(self, key: str) -> list[np.ndarray]:
        """Return the mean vector of each sense, of length 1. Formats 1 and 2 have none."""
        part = self._with_senses(key)
        stored = None if part is None else part.changes["centres"][part.sorted_keys[key]]
        return [] if stored is None else [*map(unpacked, stored)]

    def _substitutes_of(self, part: Part, key: str, period: int) -> np.ndarray:
        """Return the substitutes of a part's uses, from whichever part has masked them."""
        rows, best = part.span(key, period), self._masked(key, period)
        own = part.substitutes[rows]
        if best is None or (own >= 0).any():
            return own
        places, wanted = best[0].places[best[1]], part.places[rows]
        at = np.searchsorted(places, wanted).clip(max=len(places) - 1)
        return np.where((places[at] == wanted)[:, None], best[0].substitutes[best[1]][at], own)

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
        found = np.concatenate([self._substitutes_of(part, key, t) for t in range(periods)])
        uses = uses.with_columns(pl.Series("substitutes", found))
        return uses, part.changes.row(part.sorted_keys[key], named=True)

    def sorted_uses(self, key: str, period: int) -> pl.DataFrame:
        """Return the uses of a period that were sorted into senses, if any were."""
        part = self._with_senses(key)
        return pl.DataFrame(schema=USES) if part is None else part.uses[part.span(key, period)]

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
        if part is None or (key, period) not in part.rows:
            return None
        senses = part.senses[part.span(key, period)]
        return self._substitutes_of(part, key, period), senses[:, 0], senses[:, 1]

    def changes(self) -> pl.DataFrame:
        """Return a row for each word that has senses."""
        tables = [part.changes for part in self.parts]
        return pl.concat(tables).unique("key", keep="first", maintain_order=True)
