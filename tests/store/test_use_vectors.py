"""The cache of uses' vectors."""

import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest

from semgraph.store import cache
from semgraph.store.use_vectors import remembered

pytestmark = pytest.mark.usefixtures("cold_cache")
WIDTH = 96
USES = pl.DataFrame(
    [(f"Sentence {number}.", start, start + 2) for number in range(40) for start in range(5)],
    ["text", "start", "end"],
    orient="row",
)


def exact(uses):
    seeds = (zlib.crc32(str(row).encode()) for row in uses.iter_rows())
    vectors = np.array([np.random.default_rng(seed).normal(size=WIDTH) for seed in seeds])
    return vectors.reshape(-1, WIDTH) * np.append(50, np.ones(WIDTH - 1))


def ask(uses, model="a", together=False):
    """Return the vectors, and how many had to be read."""
    read, found = [], []

    def reading(lacking):
        read.append(len(lacking))
        return lacking, exact(lacking)

    vectors = remembered(model, WIDTH, uses, reading, found.append, together)
    assert sum(read + found) == len(uses)
    return vectors, sum(read)


def test_a_vector_is_the_same_whatever_was_asked_before_or_at_the_same_time():
    cold = ask(USES, "cold")[0]
    assert np.abs(cold - exact(USES))[:, 32:].max() < 0.02
    draws = [np.random.default_rng(seed).integers(len(USES), size=seed * 9) for seed in range(8)]
    with ThreadPoolExecutor(3) as pool:
        for rows, (vectors, _) in zip(draws, pool.map(ask, (USES[r] for r in draws)), strict=True):
            assert np.array_equal(vectors, cold[rows])
    assert 0 < ask(USES)[1] < len(USES) and ask(USES)[1] == 0


def test_uses_that_are_masked_together_are_kept_together():
    ask(USES, together=True)
    assert ask(USES.reverse(), together=True)[1] == 0
    assert ask(USES[1:], together=True)[1] == 4


def test_the_oldest_vectors_make_room_and_words_stay(monkeypatch):
    monkeypatch.setitem(cache.ROOM, cache.MODELS, 150_000)
    cache.keep("word", b"entries")
    for model in "abcdefgh":
        ask(USES, model)
    size = sum(path.stat().st_size for path in cache.cache_folder(cache.MODELS).iterdir())
    assert size <= 150_000 and cache.fetch("word") == b"entries"
    assert (ask(USES, "h")[1], ask(USES, "a")[1]) == (0, len(USES))
