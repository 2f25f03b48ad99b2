"""One period's word vectors."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from semgraph.corpus.sampling import priority
from semgraph.models import word2vec
from semgraph.settings import Settings
from semgraph.store.texts import Texts
from semgraph.store.vectors import write_vectors


def token_stream(texts: Texts, period: int) -> pl.DataFrame:
    """Return a period's `word` ids by `sentence`, shuffled, with a phrase in place of its parts."""
    uses = texts.uses(period=period).filter(~pl.col("repeat"))
    place = pl.col("sentence").cast(pl.Int64) * 2**16
    covered = (place + pl.col("end")).cum_max().shift(fill_value=0)
    return (
        uses.sort("sentence", "start", "end", descending=[False, False, True])
        .filter(place + pl.col("end") > covered)
        .pipe(
            lambda kept: kept.with_columns(turn=priority(kept["sentence"].to_numpy(), texts.seed))
        )
        .sort("turn", maintain_order=True)
        .select("sentence", "word")
    )


def train_period(
    folder: Path, texts: Texts, settings: Settings, period: int, advance: Callable[[float], None]
) -> None:
    """Write a period's vectors. It advances by 1 in all."""
    stream = token_stream(texts, period)
    write_vectors(folder, period, *word2vec.train(stream, settings.vectors, settings.seed, advance))
