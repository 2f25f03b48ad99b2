"""Pairs of words that go together often enough to be words of their own: white house."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from semgraph.corpus.chunks import Chunks, grouped

FEWEST = 20
LEAST_NPMI = 0.5


def phrase_uses(uses: Chunks, lemmas: int) -> Iterator[pl.DataFrame]:
    """Yield each part's phrases, with the `spelling` ids of their `first` and `second` word.

    `uses` is in text order. A pair of lemmas is a phrase if it stands in at least `FEWEST`
    different sentences with a normalised pointwise mutual information of `LEAST_NPMI` or more.
    """
    counts, candidates = np.zeros(lemmas, np.int64), Chunks()
    for part in uses:
        np.add.at(counts, part.filter(~pl.col("repeat"))["lemma"].to_numpy(), 1)
        pairs = _pairs(part).filter(~pl.col("repeat"), pl.col("left") != pl.col("right"))
        candidates.append(pairs.select("pair"))
    shares, phrases = counts / max(1, counts.sum()), [np.empty(0, np.uint64)]
    for part in grouped(candidates, "pair"):
        keys, times = np.unique(part["pair"].to_numpy(), return_counts=True)
        keys, together = keys[times >= FEWEST], times[times >= FEWEST] / counts.sum()
        apart = shares[keys >> np.uint64(32)] * shares[keys.astype(np.uint32)]
        phrases.append(keys[np.log(together / apart) / -np.log(together) >= LEAST_NPMI])
    is_phrase = pl.col("pair").is_in(pl.Series(np.concatenate(phrases)).implode())
    for part in uses:
        yield _pairs(part).filter(is_phrase).drop("left", "right", "pair")


def _pairs(uses: pl.DataFrame) -> pl.DataFrame:
    follows = (
        pl.col("joined").shift(-1)
        & (pl.col("start").shift(-1) == pl.col("end") + 1)
        & (pl.col("sentence").shift(-1) == pl.col("sentence"))
    )
    pairs = uses.select(
        "sentence", "start", "repeat",
        end=pl.col("end").shift(-1),
        first="spelling", second=pl.col("spelling").shift(-1),
        left="lemma", right=pl.col("lemma").shift(-1),
        follows=follows,
    ).filter("follows").drop("follows")  # fmt: skip
    return pairs.with_columns(pair=pl.col("left").cast(pl.UInt64) * 2**32 + pl.col("right"))
