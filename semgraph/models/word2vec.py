"""One skip-gram model for each period."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from semgraph.settings import Vectors


def min_count(settings: Vectors, tokens: int) -> int:
    """Return the uses that a word needs to get a vector, in a period of so many content words.

    >>> [min_count(Vectors(), tokens) for tokens in (1_000, 150_000, 2_500_000, 10**8)]
    [5, 8, 32, 50]
    """
    return settings.min_count or int(np.clip(round(tokens**0.5 / 50), 5, 50))


def epochs(settings: Vectors, tokens: int) -> int:
    """Return the passes over a period: a small one needs more."""
    return settings.epochs or int(np.clip(round(4e6 / max(tokens, 1)), 5, 20))


def train(
    stream: pl.DataFrame,
    settings: Vectors,
    seed: int,
    advance: Callable[[float], None] = lambda part: None,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the ids of a period's words, ascending, and their centred vectors of length 1.

    `stream` has a `word` id and its `sentence` for each token, in the order to train in.
    """
    from gensim.models import Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    counts = stream.group_by("word").len().sort("word")
    counts = counts.filter(pl.col("len") >= min_count(settings, len(stream)))
    passes = epochs(settings, len(stream))
    if len(counts) < 2:
        advance(1)
        return np.empty(0, np.uint32), np.empty((0, settings.dimensions), np.float16)

    class Report(CallbackAny2Vec):
        def on_epoch_end(self, model: Any) -> None:
            advance(1 / passes)

    # One worker, because several never give the same vectors twice.
    model = Word2Vec(
        sg=1, vector_size=settings.dimensions, window=settings.window, min_count=1,
        workers=1, seed=seed,
    )  # fmt: skip
    names = counts["word"].cast(pl.String).to_list()
    model.build_vocab_from_freq(dict(zip(names, counts["len"].to_list(), strict=True)))
    known = stream.filter(pl.col("word").is_in(counts["word"].implode()))
    lines = known.group_by("sentence", maintain_order=True).agg(pl.col("word").cast(pl.String))
    with tempfile.TemporaryDirectory() as folder:
        # From a file gensim trains without Python's lock, so periods really run side by side.
        path = Path(folder, "sentences.txt")
        lines.select(pl.col("word").list.join(" ")).write_csv(path, include_header=False)
        model.train(
            corpus_file=str(path), total_words=len(known), epochs=passes, callbacks=[Report()]
        )
    vectors = model.wv[names]
    vectors -= vectors.mean(0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return counts["word"].to_numpy(), vectors.astype(np.float16)
