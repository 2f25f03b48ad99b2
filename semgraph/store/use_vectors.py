"""The vectors that models have given to uses, kept in the user's cache by the sentence's text.

Nothing here speaks of a period or of a study, so other periods, a larger corpus and a lesson all
find what an earlier build has read.
"""

import hashlib
import math
import struct
from collections.abc import Callable

import numpy as np
import polars as pl

from semgraph.store import cache

USE = ["text", "start", "end"]
PLACE = struct.Struct("<II")
BLOCK = 32  # channels that share a scale; a masked model has a few that dwarf the others
Advance = Callable[[int], None]
# Given uses, it returns them with any others that it read on the way, and a vector for each.
Read = Callable[[pl.DataFrame], tuple[pl.DataFrame, np.ndarray]]


def remembered(
    model: str, width: int, uses: pl.DataFrame, read: Read, advance: Advance, together: bool = False
) -> np.ndarray:
    """Return a vector for each row of `text`, `start` and `end`. Only new ones are `read`.

    `model` names all that the numbers depend on. With `together` they also depend on which other
    uses of the sentence are asked for. Vectors are rounded to 8 bits, whether they are new or not.
    `advance` hears of the uses that need no reading.
    """
    block = math.gcd(width, BLOCK)
    steps, levels = (width // block, 1), (width // block, block)
    kind = np.dtype([("place", "<u4", 2), ("steps", "<f2", steps), ("levels", "i1", levels)])
    distinct = uses.select(USE).unique(maintain_order=True)
    places: dict[str, list[bytes]] = {}
    for text, start, end in distinct.iter_rows():
        places.setdefault(text, []).append(PLACE.pack(start, end))
    keys = {text: _key(model, text, own if together else []) for text, own in places.items()}
    kept = cache.fetch_all(list(keys.values()), cache.MODELS)
    known = {text: _by_place(data or b"", kind) for text, data in zip(keys, kept, strict=True)}

    def look_up(table: pl.DataFrame) -> list[bytes]:
        rows = table.select(USE).iter_rows()
        return [known[text].get(PLACE.pack(start, end), b"") for text, start, end in rows]

    lacking = distinct.filter(pl.Series([not row for row in look_up(distinct)], dtype=pl.Boolean))
    advance(len(uses) - len(lacking))
    if len(lacking):
        seen, vectors = read(lacking)
        for text, row in zip(seen["text"], _rounded(seen, vectors, kind), strict=True):
            data = row.tobytes()
            known[text].setdefault(data[: PLACE.size], data)
        new = {keys[text]: b"".join(known[text].values()) for text in lacking["text"].unique()}
        cache.keep_all(new, cache.MODELS)
    found = np.frombuffer(b"".join(look_up(uses)), kind)
    return np.asarray(found["levels"] * found["steps"].astype(np.float32)).reshape(-1, width)


def _key(model: str, text: str, places: list[bytes]) -> str:
    named = f"{model}\n{len(places)}\n{text}".encode() + b"".join(sorted(places))
    return hashlib.sha256(named).hexdigest()[:32]


def _by_place(data: bytes, kind: np.dtype) -> dict[bytes, bytes]:
    rows = (data[at : at + kind.itemsize] for at in range(0, len(data), kind.itemsize))
    return {row[: PLACE.size]: row for row in rows}


def _rounded(uses: pl.DataFrame, vectors: np.ndarray, kind: np.dtype) -> np.ndarray:
    rows = np.empty(len(uses), kind)
    rows["place"] = uses.select("start", "end").to_numpy()
    blocks = vectors.reshape(rows["levels"].shape)
    rows["steps"] = np.abs(blocks).max(2, keepdims=True).clip(1e-2) / 127
    rows["levels"] = (blocks / rows["steps"]).round()
    return rows
