"""Skip-gram trained through the periods in order, each starting from the weights of the last.

Done plainly, the model knows more with every period, so related words draw together even when the
dates are shuffled. Two things keep its knowledge level: it forgets, and it does not start cold.
"""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from semgraph.models.word2vec import min_count
from semgraph.settings import Vectors

CARRIED = 0.3  # the factor on the weights that a period starts from; directions are kept
LEAD_IN = 3  # periods


def lead_in(periods: int) -> list[int]:
    """Return the periods to train on ahead of the first: those nearest to it, backwards.

    >>> lead_in(6), lead_in(2)
    ([3, 2, 1], [1])
    """
    return list(range(min(LEAD_IN, periods - 1), 0, -1))


def epochs(settings: Vectors, tokens: int) -> int:
    """Return the passes over a period. A small one gets more, or it would only echo the last.

    >>> [epochs(Vectors(), tokens) for tokens in (1_000, 100_000, 2_500_000)]
    [20, 10, 3]
    """
    return settings.epochs or int(np.clip(round(1e6 / max(tokens, 1)), 3, 20))


def train(
    streams: Iterable[pl.DataFrame], settings: Vectors, seed: int
) -> Iterator[tuple[pl.DataFrame, np.ndarray]]:
    """Yield each period's `term` and `uses`, and their centred vectors of length 1.

    A stream has a `term` and its `sentence` for each token, in the order to train in. A term that
    a period lacks gets no vector there, and carries on from its last one if it comes back.
    """
    from gensim.models import Word2Vec

    carried: dict[str, tuple[np.ndarray, np.ndarray]] = {}
    for period, stream in enumerate(streams):
        counts = stream.group_by("term").len("uses").sort("term")
        counts = counts.filter(pl.col("uses") >= min_count(settings, len(stream)))
        if len(counts) < 2:
            yield counts.clear(), np.empty((0, settings.dimensions), np.float32)
            continue
        # A model of its own for each period: updating one model's vocabulary would keep vanished
        # words and add up their counts. One worker, because several never repeat a result.
        model = Word2Vec(
            sg=1, vector_size=settings.dimensions, window=settings.window, min_count=1,
            workers=1, seed=seed + period,
        )  # fmt: skip
        names = [str(number) for number in range(len(counts))]  # a phrase has a space in it
        model.build_vocab_from_freq(dict(zip(names, counts["uses"].to_list(), strict=True)))
        rows = {term: model.wv.key_to_index[names[n]] for n, term in enumerate(counts["term"])}
        for term in rows.keys() & carried.keys():
            model.wv.vectors[rows[term]], model.syn1neg[rows[term]] = carried[term]

        known = stream.join(
            counts.with_columns(name=pl.Series(names)), "term", maintain_order="left"
        )
        lines = known.group_by("sentence", maintain_order=True).agg("name")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "sentences.txt")
            lines.select(pl.col("name").list.join(" ")).write_csv(path, include_header=False)
            passes = epochs(settings, len(stream))
            model.train(corpus_file=str(path), total_words=len(known), epochs=passes)

        for term, row in rows.items():
            carried[term] = CARRIED * model.wv.vectors[row], CARRIED * model.syn1neg[row]
        vectors = model.wv[names]
        vectors -= vectors.mean(0)
        yield counts, vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
