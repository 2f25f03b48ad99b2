"""Tables that may be larger than memory, held in parts that go to disk once there are many."""

import io
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import IO

import polars as pl

from semgraph.errors import CorpusError

PART = 16_000_000  # bytes worked on at once
HELD = 48_000_000  # bytes that one `Scratch` keeps in memory
BUCKET = 96_000_000  # bytes sorted at once
PROBES = 200  # keys looked at for each bucket, to make buckets even

Place = pl.DataFrame | tuple[int, int]


def size_of(frame: pl.DataFrame) -> int:
    """Return the bytes that a frame takes. The estimate of Polars leaves out 16 for each string."""
    return int(frame.estimated_size()) + 16 * frame.height * frame.dtypes.count(pl.String())


def detached(frame: pl.DataFrame) -> pl.DataFrame:
    """Return a copy. Rows picked from a frame would keep all of that frame's strings in memory."""
    return pl.read_ipc(frame.write_ipc(None, compat_level=pl.CompatLevel.oldest()).getvalue())


class Scratch:
    """Holds frames. Its file has no name, so not even a killed program leaves it behind."""

    def __init__(self) -> None:
        self._size = 0

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def put(self, frame: pl.DataFrame) -> Place:
        self._size += size_of(frame)
        if self._size <= HELD:
            return detached(frame) if pl.String in frame.dtypes else frame
        data = io.BytesIO()
        frame.write_ipc(data, compression="lz4", compat_level=pl.CompatLevel.oldest())
        try:
            start = self._file.seek(0, io.SEEK_END)
            self._file.write(data.getbuffer())
            self._file.flush()
        except OSError as error:
            raise no_room(error) from None
        return start, self._file.tell() - start

    def get(self, place: Place) -> pl.DataFrame:
        if isinstance(place, pl.DataFrame):
            return place
        self._file.seek(place[0])
        return pl.read_ipc(self._file.read(place[1]))


def no_room(error: OSError) -> CorpusError:
    return CorpusError(
        f"The temporary folder cannot be written: {error.strerror}. "
        "Free some space there, or name another folder in the environment variable TMPDIR."
    )


class Chunks:
    """A table in parts, which can be gone through many times. Tables may share a `Scratch`."""

    def __init__(self, parts: Iterable[pl.DataFrame] = (), scratch: Scratch | None = None) -> None:
        self._scratch, self._places = scratch or Scratch(), list[Place]()
        self.height = self.size = 0
        for part in parts:
            self.append(part)

    def append(self, part: pl.DataFrame) -> None:
        self._places.append(self._scratch.put(part))
        self.height += part.height
        self.size += size_of(part)

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return map(self._scratch.get, self._places)

    def since(self, first: int) -> Iterator[pl.DataFrame]:
        return map(self._scratch.get, self._places[first:])

    def __len__(self) -> int:
        return len(self._places)

    def collect(self) -> pl.DataFrame:
        return pl.concat(self, how="diagonal") if self._places else pl.DataFrame()


def parts_of(table: pl.DataFrame | Chunks) -> Iterable[pl.DataFrame]:
    return [table] if isinstance(table, pl.DataFrame) else table


def in_parts(frame: pl.DataFrame) -> list[pl.DataFrame]:
    """Return slices of about `PART` bytes. An empty frame is one slice."""
    rows = max(1, frame.height * PART // max(1, size_of(frame)))
    return list(frame.iter_slices(rows)) or [frame]


def in_rows(frames: Iterable[pl.DataFrame], count: int) -> Iterator[pl.DataFrame]:
    """Yield the same rows in parts that have a multiple of `count`, but for the last."""
    rest = None
    for frame in frames:
        frame = frame if rest is None else pl.concat([rest, frame])
        whole = frame.height - frame.height % count
        if whole:
            yield frame.head(whole)
        rest = detached(frame.slice(whole))
    if rest is not None and rest.height:
        yield rest


def batched(frames: Iterable[pl.DataFrame], least: int) -> Iterator[pl.DataFrame]:
    """Join small frames, whose columns may differ, until they have at `least` so many bytes."""
    batch, size = [], 0
    for frame in frames:
        batch.append(frame)
        size += size_of(frame)
        if size >= least:
            yield pl.concat(batch, how="diagonal")
            batch, size = [], 0
    if batch:
        yield pl.concat(batch, how="diagonal")


def buckets(frames: Iterable[pl.DataFrame], number: pl.Expr) -> Iterator[pl.DataFrame]:
    """Yield the rows of each `number` in turn, lowest first, and in the order that they came."""
    scratch, found = Scratch(), dict[int, Chunks]()
    for frame in batched(frames, BUCKET // 2):
        numbered = frame.with_columns(number.alias("*bucket"))
        parts = numbered.partition_by("*bucket", as_dict=True, include_key=False)
        for (key,), part in parts.items():
            found.setdefault(key, Chunks(scratch=scratch)).append(part)
    for key in sorted(found):
        yield found.pop(key).collect()


def grouped(chunks: Chunks, column: str) -> Iterator[pl.DataFrame]:
    """Yield parts that each hold all the rows of their values of a column."""
    count = chunks.size // BUCKET + 1
    return buckets(chunks, pl.col(column).hash() % count) if count > 1 else _whole(chunks)


def ranged(chunks: Chunks, key: pl.Expr) -> Iterator[pl.DataFrame]:
    """Yield parts with ever higher keys. Sorting each of them sorts the whole.

    >>> chunks = Chunks([pl.DataFrame({"n": [3, 1]}), pl.DataFrame({"n": [2]})])
    >>> [n for part in ranged(chunks, pl.col("n")) for n in part["n"].sort()]
    [1, 2, 3]
    """
    count = chunks.size // BUCKET + 1
    if count == 1:
        return _whole(chunks)
    probes = []
    for part in filter(len, chunks):
        some = part.sample(size_of(part) * PROBES // BUCKET + 1, with_replacement=True, seed=0)
        probes.append(detached(some.select(key)))
    keys = pl.concat(probes).to_series().sort()
    edges = keys.gather([len(keys) * n // count for n in range(1, count)])
    return buckets(chunks, pl.lit(edges).search_sorted(key))


def _whole(chunks: Chunks) -> Iterator[pl.DataFrame]:
    return iter([chunks.collect()] if chunks.height else [])
