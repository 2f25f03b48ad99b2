"""One skip-gram model for each period."""

import io
import os
import tempfile
from collections.abc import Callable, Iterable
from itertools import count, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from semgraph.corpus.chunks import Chunks, detached, parts_of
from semgraph.settings import Vectors

WINDOWS = os.name == "nt"


def min_count(settings: Vectors, tokens: int) -> int:
    """Return the uses that a word needs to get a vector, in a period of so many content words.

    >>> [min_count(Vectors(), tokens) for tokens in (1_000, 150_000, 2_500_000, 10**8)]
    [5, 8, 32, 50]
    """
    return settings.min_count or int(np.clip(round(tokens**0.5 / 50), 5, 50))


def epochs(settings: Vectors, tokens: int, wanted: float = 4e6, usual: int = 5) -> int:
    """Return the passes over a period: a small one needs more than the `usual` ones.

    >>> [epochs(Vectors(), tokens) for tokens in (1_000, 400_000, 10**7, 10**8)]
    [20, 10, 5, 5]
    """
    return settings.epochs or int(np.clip(round(wanted / max(tokens, 1)), usual, 20))


def vocabulary(stream: pl.DataFrame | Chunks, settings: Vectors) -> pl.DataFrame:
    """Return each `term` that has enough `uses` for a vector, in ascending order."""
    counts = [detached(part.group_by("term").len("uses")) for part in parts_of(stream)]
    if not counts:
        return pl.DataFrame(schema={"term": pl.String, "uses": pl.UInt32})
    enough = pl.col("uses") >= min_count(settings, stream.height)
    return pl.concat(counts).group_by("term").sum().filter(enough).sort("term")


def _source(path: Path) -> dict[str, Any]:
    """Return how gensim is to be given a file of sentences.

    By its name is best: gensim then trains without Python's lock, so periods really run side by
    side. But it takes the name for UTF-8, and loops for ever if the file does not open. On Windows
    that happens for a user named Jürgen, or while a virus scanner holds the file.
    """
    from gensim.models.word2vec import LineSentence

    if WINDOWS or os.fsencode(path) != str(path).encode(errors="replace"):
        return {"corpus_iterable": LineSentence(io.BytesIO(path.read_bytes()))}
    return {"corpus_file": str(path)}


class SkipGram:
    """A model of the terms in `counts`. `rows` says where `model` keeps each of them."""

    def __init__(self, counts: pl.DataFrame, settings: Vectors, seed: int) -> None:
        from gensim.models import Word2Vec

        # One worker, because several never give the same vectors twice.
        self.model = Word2Vec(
            sg=1, vector_size=settings.dimensions, window=settings.window, min_count=1,
            workers=1, seed=seed,
        )  # fmt: skip
        names = [str(number) for number in range(len(counts))]  # a phrase has a space in it
        self.model.build_vocab_from_freq(dict(zip(names, counts["uses"].to_list(), strict=True)))
        self.rows = np.array([self.model.wv.key_to_index[name] for name in names])
        self._names = counts.select("term", name=pl.Series(names))

    def train(
        self, stream: Iterable[pl.DataFrame], passes: int, advance: Callable[[float], None]
    ) -> None:
        """Train on parts with a `term` and its `sentence` for each token. It advances by 1."""
        from gensim.models.callbacks import CallbackAny2Vec

        class Report(CallbackAny2Vec):
            def on_epoch_end(self, model: Any) -> None:
                advance(tokens / total / passes)

        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            paths = (Path(folder, f"{number}.txt") for number in count())
            parts = [
                (path, self._write(path, part)) for part, path in zip(stream, paths, strict=False)
            ]
            total = sum(tokens for _, tokens in parts)
            # gensim can repeat one file by itself. Several take turns, as the rate falls evenly.
            together = passes if len(parts) == 1 else 1
            turns = parts * (passes // together)
            done = np.cumsum([0, *(tokens for _, tokens in turns)])
            rates = np.interp(done, done[[0, -1]], [self.model.alpha, self.model.min_alpha])
            for (path, tokens), (start, end) in zip(turns, pairwise(rates.tolist()), strict=True):
                self.model.train(
                    **_source(path), total_words=tokens, epochs=together,
                    start_alpha=start, end_alpha=end, callbacks=[Report()],
                )  # fmt: skip

    def _write(self, path: Path, part: pl.DataFrame) -> int:
        known = part.join(self._names, "term", maintain_order="left")
        last = pl.col("sentence").ne_missing(pl.col("sentence").shift(-1))
        ended = pl.col("name") + pl.when(last).then(pl.lit("\n")).otherwise(pl.lit(" "))
        path.write_bytes(known.select(ended.str.join()).item().encode())
        return len(known)

    def vectors(self) -> np.ndarray:
        """Return the terms' centred vectors of length 1."""
        vectors = self.model.wv.vectors[self.rows]
        vectors -= vectors.mean(0)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9))


def train(
    stream: pl.DataFrame | Chunks,
    settings: Vectors,
    seed: int,
    advance: Callable[[float], None] = lambda part: None,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the ids of a period's words, ascending, and their centred vectors of length 1.

    `stream` has a word's id as `term`, and its `sentence`, for each token in the order to train in.
    """
    counts = vocabulary(stream, settings)
    if len(counts) < 2:
        advance(1)
        return np.empty(0, np.uint32), np.empty((0, settings.dimensions), np.float16)
    model = SkipGram(counts, settings, seed)
    model.train(parts_of(stream), epochs(settings, stream.height), advance)
    return counts["term"].to_numpy(), model.vectors().astype(np.float16)
