"""Skip-gram trained through the periods in order, each starting from the weights of the last.

Done plainly, the model knows more with every period, so related words draw together even when the
dates are shuffled. Two things keep its knowledge level: it forgets, and it does not start cold.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
import polars as pl

from semgraph.corpus.chunks import Chunks, parts_of
from semgraph.models import word2vec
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
    return word2vec.epochs(settings, tokens, wanted=1e6, usual=3)


def train(
    streams: Iterable[pl.DataFrame | Chunks],
    settings: Vectors,
    seed: int,
    advance: Callable[[int, float], None] = lambda stream, part: None,
) -> Iterator[tuple[pl.DataFrame, np.ndarray]]:
    """Yield each period's `term` and `uses`, and their centred vectors of length 1.

    A stream has a `term` and its `sentence` for each token, in the order to train in. A term that
    a period lacks gets no vector there, and carries on from its last one if it comes back.
    """
    carried: dict[str, tuple[np.ndarray, np.ndarray]] = {}
    for period, stream in enumerate(streams):
        counts = word2vec.vocabulary(stream, settings)
        if len(counts) < 2:
            advance(period, 1)
            yield counts.clear(), np.empty((0, settings.dimensions), np.float32)
            continue
        # A model of its own for each period: updating one model's vocabulary would keep vanished
        # words and add up their counts.
        skip_gram = word2vec.SkipGram(counts, settings, seed + period)
        model, rows = skip_gram.model, dict(zip(counts["term"], skip_gram.rows, strict=True))
        for term in rows.keys() & carried.keys():
            model.wv.vectors[rows[term]], model.syn1neg[rows[term]] = carried[term]
        skip_gram.train(parts_of(stream), epochs(settings, stream.height), partial(advance, period))
        for term, row in rows.items():
            carried[term] = CARRIED * model.wv.vectors[row], CARRIED * model.syn1neg[row]
        yield counts, skip_gram.vectors()
