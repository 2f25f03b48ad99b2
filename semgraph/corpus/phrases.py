"""Pairs of words that go together often enough to be words of their own: white house."""

import polars as pl

FEWEST = 20
LEAST_NPMI = 0.5


def phrase_uses(uses: pl.DataFrame) -> pl.DataFrame:
    """Return the uses of phrases, each with the `spelling` ids of its `first` and `second` word.

    `uses` is in text order. A pair of lemmas is a phrase if it stands in at least `FEWEST`
    different sentences with a normalised pointwise mutual information of `LEAST_NPMI` or more.
    """
    follows = (
        pl.col("joined").shift(-1)
        & (pl.col("start").shift(-1) == pl.col("end") + 1)
        & (pl.col("sentence").shift(-1) == pl.col("sentence"))
    )
    pairs = (
        uses.lazy()
        .select(
            "sentence", "start", "repeat",
            end=pl.col("end").shift(-1),
            first="spelling", second=pl.col("spelling").shift(-1),
            left="lemma", right=pl.col("lemma").shift(-1),
            follows=follows,
        )
        .filter("follows")
        .collect()
    )  # fmt: skip
    counts = uses.lazy().filter(~pl.col("repeat")).group_by("lemma").len().collect()
    total = max(1, counts["len"].sum())
    together, left, right = (pl.col(name) / total for name in ("len", "len_left", "len_right"))
    phrases = (
        pairs.filter(~pl.col("repeat"), pl.col("left") != pl.col("right"))
        .group_by("left", "right")
        .len()
        .filter(pl.col("len") >= FEWEST)
        .join(counts, left_on="left", right_on="lemma", suffix="_left")
        .join(counts, left_on="right", right_on="lemma", suffix="_right")
        .filter((together / (left * right)).log() / -together.log() >= LEAST_NPMI)
    )
    found = pairs.join(phrases, on=["left", "right"], how="semi", maintain_order="left")
    return found.select("sentence", "start", "end", "repeat", "first", "second")
