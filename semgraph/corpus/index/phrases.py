"""Pairs of words that go together often enough to be words of their own: white house."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from semgraph.corpus.chunks import Chunks, grouped

FEWEST = 20
LEAST_NPMI = 0.5
SPACED = pl.Schema({"pair": pl.UInt64(), "spaced": pl.Int64()})


def with_halves(lexicon: pl.DataFrame, language: str) -> pl.DataFrame:
    """Add what each reading counts as at the `left` and `right` of a pair, and their `_lemma`s.

    That is its form's usual lemma, so that a phrase stays whole however it was tagged. An English
    participle at the right stays itself: hard working is not hard work.
    """
    modern, lemma, pos = map(pl.col, ("modern", "lemma", "pos"))
    form = [modern, lemma.str.contains(r"^\p{Lu}").alias("noun")]
    weight = pl.col("count").sum().over(modern, lemma)
    usual = pl.col("lemma", "pos").sort_by("weight", "count", "id").last().over(form)
    table = lexicon.with_columns(weight=weight).select(modern, usual)
    itself = (pos == "verb") & modern.str.contains("(ed|ing|wn)$") & (language == "en")
    halves = table.select(
        left_lemma=lemma, right_lemma=pl.when(itself).then(modern).otherwise(lemma)
    )
    every = pl.concat(halves.get_columns()).rank("dense")
    return lexicon.hstack(halves).with_columns(
        left=every[: len(halves)], right=every[len(halves) :]
    )


def count_pairs(uses: Chunks, size: int, wanted: pl.Series) -> tuple[pl.Series, pl.DataFrame]:
    """Return the pairs that are phrases, and how often each `wanted` `pair` stands `spaced`.

    `uses` is in text order, with ids under `size`. A pair is a phrase if it stands in at least
    `FEWEST` different sentences with a normalised pointwise mutual information of `LEAST_NPMI`.
    """
    counts, candidates = np.zeros((2, size), np.int64), Chunks()
    for part in uses:
        distinct = part.filter(~pl.col("repeat")).drop_nulls("left")
        for side, name in zip(counts, ("left", "right"), strict=True):
            np.add.at(side, distinct[name].to_numpy(), 1)
        pairs = _pairs(part).filter(~pl.col("repeat"), pl.col("left") != pl.col("right"))
        candidates.append(pairs.select("pair"))
    total = max(1, counts[0].sum())
    phrases, spaced = [np.empty(0, np.uint64)], [pl.DataFrame(schema=SPACED)]
    for part in grouped(candidates, "pair"):
        keys, times = np.unique(part["pair"].to_numpy(), return_counts=True)
        found = pl.DataFrame([keys, times], SPACED, orient="col")
        spaced.append(found.filter(pl.col("pair").is_in(wanted.implode())))
        keys, together = keys[times >= FEWEST], times[times >= FEWEST] / total
        apart = counts[0, keys >> np.uint64(32)] / total * counts[1, keys.astype(np.uint32)] / total
        phrases.append(keys[np.log(together / apart) / -np.log(together) >= LEAST_NPMI])
    return pl.Series("pair", np.concatenate(phrases)), pl.concat(spaced)


def phrase_uses(uses: Chunks, phrases: pl.Series) -> Iterator[pl.DataFrame]:
    """Yield each part's `phrases`, with the `spelling` ids of their `first` and `second` word."""
    for part in uses:
        yield (
            _pairs(part)
            .filter(pl.col("pair").is_in(phrases.implode()))
            .drop("left", "right", "pair")
        )


def _pairs(uses: pl.DataFrame) -> pl.DataFrame:
    follows = (
        pl.col("joined").shift(-1)
        & (pl.col("start").shift(-1) == pl.col("end") + 1)
        & (pl.col("sentence").shift(-1) == pl.col("sentence"))
    )
    pairs = uses.drop_nulls("left").select(
        "sentence", "start", "repeat", "left",
        end=pl.col("end").shift(-1),
        first="spelling", second=pl.col("spelling").shift(-1),
        right=pl.col("right").shift(-1),
        follows=follows,
    ).filter("follows").drop("follows")  # fmt: skip
    return pairs.with_columns(pair=pl.col("left").cast(pl.UInt64) * 2**32 + pl.col("right"))
