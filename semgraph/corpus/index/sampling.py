"""One seeded order of sentences, from which every sample is taken."""

from collections.abc import Callable, Iterable
from zlib import crc32

import numpy as np
import polars as pl


def identities(texts: Iterable[str]) -> np.ndarray:
    """Return a number for each sentence that depends on its text alone, and not on its place."""
    return np.fromiter((crc32(text.encode()) for text in texts), np.uint32)


def priority(sentences: np.ndarray, seed: int) -> np.ndarray:
    """Return a pseudo-random number for each sentence (SplitMix64), the same on any machine."""
    x = (sentences.astype(np.uint64) + np.uint64((seed << 32) + 1)) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


def sample_uses(uses: pl.DataFrame, order: Callable[[np.ndarray], np.ndarray]) -> pl.DataFrame:
    """Keep the first `sample_size` uses of each `key` and `period`, in the sentences' `order`.

    Each use of a word is then as likely to be taken as any other, whatever its sentence's length,
    and yet all words take theirs from the same sentences as far as they can, so one pass of the
    model serves many. A larger sample_size extends a smaller one. Repeated sentences count once.
    """
    distinct = uses.filter(~pl.col("repeat"))
    return (
        distinct.with_columns(priority=order(distinct["sentence"].to_numpy()))
        .sort("priority", "sentence", "start")
        .filter(
            (pl.int_range(pl.len()).over("key", "period") < pl.col("sample_size")).fill_null(True)
        )
        .drop("priority", "sample_size", "repeat")
    )
