"""A large corpus's sentences once more, in blocks so small that any one is read at once.

Parquet cannot do that: a word's sentences lie all over the file, and each costs a whole row group.
The blocks are Zstandard frames, so together they are an ordinary compressed JSON Lines file.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa

from semgraph.corpus.chunks import in_rows
from semgraph.store.manifest import intact
from semgraph.store.vectors import write_array

BLOCK = 32  # sentences
BLOCKS, PLACES = "sentences.jsonl.zst", "sentences.npy"
SENTENCE = pl.Schema(
    {
        "document": pl.UInt32(), "text": pl.String(), "date": pl.String(), "source": pl.String(),
        "group": pl.String(), "unit": pl.UInt32(), "formula": pl.Boolean(),
    }
)  # fmt: skip


def write_blocks(folder: Path, sentences: Iterable[pl.DataFrame]) -> None:
    """Write the blocks, and where each of them starts, both packed and unpacked."""
    codec, sizes = pa.Codec("zstd"), [np.zeros((1, 2), np.int64)]
    with (folder / BLOCKS).open("wb") as file:
        for part in in_rows(sentences, BLOCK):
            lines = np.frombuffer(part.select(SENTENCE.names()).write_ndjson().encode(), np.uint8)
            blocks = np.split(lines, np.flatnonzero(lines == ord("\n"))[BLOCK - 1 : -1 : BLOCK] + 1)
            sizes.append(np.array([(file.write(codec.compress(b)), len(b)) for b in blocks]))
    write_array(folder / PLACES, np.concatenate(sizes).cumsum(0))


def read_blocks(folder: Path, ids: pl.Series) -> pl.DataFrame:
    """Return a row for each sentence id."""
    wanted, order = np.unique(ids.to_numpy().astype(np.int64), return_inverse=True)
    codec, lines = pa.Codec("zstd"), []
    with intact(folder / BLOCKS), (folder / BLOCKS).open("rb", buffering=0) as file:
        places = np.load(folder / PLACES, mmap_mode="r", allow_pickle=False)
        starts = places[wanted // BLOCK]
        sizes = places[wanted // BLOCK + 1] - starts
        block, at = list[bytes](), -1
        for row, start, (packed, size) in zip(
            (wanted % BLOCK).tolist(), starts[:, 0].tolist(), sizes.tolist(), strict=True
        ):
            if start != at:
                at = file.seek(start)
                block = codec.decompress(file.read(packed), size, asbytes=True).split(b"\n")
            lines.append(block[row])
        found = pl.read_ndjson(b"\n".join(lines), schema=SENTENCE) if lines else SENTENCE.to_frame()
    return found[order]
