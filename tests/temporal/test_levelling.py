"""Levelling, on simulated vectors whose noise follows the size of their period."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semgraph.temporal.levelling import Levels
from semgraph.temporal.periods import Space

WORDS, DIMENSIONS = 3000, 60
UNEVEN = [12, 25, 43, 33, 59, 26]


def space_of(sizes, parted=None):
    """Words 2n and 2n + 1 are related, about as closely as *nation* and *national*.

    From period `parted`, the first fifty pairs are not.
    """
    rng = np.random.default_rng(0)
    true = rng.normal(size=(WORDS // 2, DIMENSIONS)).repeat(2, 0)
    true += 1.1 * rng.normal(size=true.shape)
    trained = []
    for period, size in enumerate(sizes):
        if period == parted:
            true[:100:2] = 1.5 * rng.normal(size=(50, DIMENSIONS))
        vectors = true + 3.5 / size**0.5 * rng.normal(size=true.shape)
        terms = pl.DataFrame({"term": [f"w{n:04}" for n in range(WORDS)], "uses": size})
        trained.append((terms, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)))
    return Space(list(map(str, range(len(sizes)))), trained)


def related(space):
    return np.array([(own[::2] * own[1::2]).sum(1) for own in space.vectors])


def rising(lines):
    return ((np.arange(len(lines)) - (len(lines) - 1) / 2) @ lines > 0).mean()


@pytest.mark.parametrize("sizes", [UNEVEN, [80, 40, 20, 10], [10, 60]])
def test_without_change_half_of_related_pairs_rise(sizes):
    space = space_of(sizes)
    assert abs(rising(related(space)) - 0.5) > 0.25
    assert 0.45 <= rising(space.levels.level(related(space))) <= 0.55


def test_the_smallest_period_holds_no_more_than_its_part_of_the_peaks():
    space = space_of(UNEVEN)
    peaks = space.levels.level(related(space)).argmax(0)
    assert 0.1 < (peaks == 0).mean() < 0.2


@pytest.mark.parametrize("parted", [1, 3])
def test_a_real_change_still_shows(parted):
    space = space_of(UNEVEN, parted)
    lines = space.levels.level(related(space))
    assert rising(lines[:, :50]) < 0.15
    assert lines[:, :50].mean(1).argmax() < parted
    assert lines[-1, :50].mean() < 0.2 * lines[-1, 50:].mean()


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(-1, 1) | st.just(np.nan), st.floats(0.01, 50)), min_size=1))
def test_a_gap_stays_a_gap_and_nothing_leaves_the_range_of_its_line(periods):
    cosines, noise = np.array(periods).T
    levelled = Levels(np.ones(len(noise)), noise).level(cosines[:, None])[:, 0]
    assert np.array_equal(np.isnan(levelled), np.isnan(cosines))
    assert np.nanmax([0, *abs(levelled)]) <= np.nanmax([0, *abs(cosines)]) + 1e-9
