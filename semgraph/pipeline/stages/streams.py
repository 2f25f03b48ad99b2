"""A period's words in the order that word2vec reads them."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import polars as pl

from semgraph.corpus.chunks import Chunks, buckets
from semgraph.corpus.index.sampling import priority
from semgraph.store.texts import Texts

TOKENS = 4_500_000  # in one part. Training goes part by part, so this shapes the vectors.


def shuffled(texts: Texts, period: int, column: str, extra: Sequence[pl.DataFrame] = ()) -> Chunks:
    """Return `sentence` and `term`, the id in `column`, with a phrase in place of its parts.

    `extra` has more uses with their `term`, which go before those of the index at the same place.
    """
    listed = (uses.with_columns(term=column) for uses in texts.use_parts(period=period))
    count = int(texts.distinct[:, period].sum()) // TOKENS + 1

    def turns() -> Iterator[pl.DataFrame]:
        for uses in chain(extra, listed):
            kept = uses.filter(~pl.col("repeat")).select("sentence", "start", "end", "term")
            turn = priority(kept["sentence"].to_numpy(), texts.seed) >> np.uint64(32)
            yield kept.with_columns(part=pl.Series(turn * np.uint64(count) >> np.uint64(32)))

    return Chunks(_in_order(part, texts.seed) for part in buckets(turns(), pl.col("part")))


def _in_order(uses: pl.DataFrame, seed: int) -> pl.DataFrame:
    start, end = (pl.col("sentence").cast(pl.Int64) * 2**16 + pl.col(c) for c in ("start", "end"))
    longest_first = start * 2**14 - pl.col("end")
    kept = uses.drop("part").sort(longest_first, maintain_order=True)
    kept = kept.filter(end > end.cum_max().shift(fill_value=0)).select("sentence", "term")
    return kept.sort(pl.Series(priority(kept["sentence"].to_numpy(), seed)), maintain_order=True)
