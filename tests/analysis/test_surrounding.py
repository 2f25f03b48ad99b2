"""Which uses get substitutes."""

import numpy as np
import polars as pl
import pytest

import semgraph
from semgraph.analysis.reading import Reader
from semgraph.analysis.sampling import sample
from semgraph.analysis.selection import whole_word
from semgraph.analysis.surrounding import to_mask, to_mask_together
from semgraph.senses.substitutes import telling

PLACE = ["key", "sentence", "start"]


@pytest.fixture(scope="module")
def demo():
    return semgraph.open()


def test_half_of_a_sample_is_masked_and_five_uses_of_each_sense(demo):
    texts, entries = demo.contents.texts, demo.contents.entries
    keys = sorted(set(demo.indexed()) - set(demo.targets))[::40]
    words = [demo.select(key) for key in keys]
    masked, half = to_mask(texts, entries, words, 2, 40), sample(texts, words, 2, 20)
    assert half.join(masked, PLACE, "anti").is_empty()
    assert len(half) < len(masked) < 1.2 * len(half)
    every = pl.concat(entries.sorted_uses(key, 2).with_columns(key=pl.lit(key)) for key in keys)
    every = every.join(masked.select(*PLACE, masked=1), PLACE, "left")
    assert every["masked"].sum() == len(masked)
    counts = every.filter(pl.col("sense") >= 0).group_by("key", "sense")
    assert counts.agg(enough=pl.col("masked").sum() >= pl.len().clip(0, 5))["enough"].all()


@pytest.mark.parametrize("size", [20, None])
def test_a_small_sample_and_an_unlimited_one_are_masked_whole(demo, size):
    texts, words = demo.contents.texts, [demo.select("power")]
    masked = to_mask(texts, demo.contents.entries, words, 0, size)
    assert masked.equals(sample(texts, words, 0, size))


def test_uses_without_substitutes_do_not_change_which_ones_are_telling():
    rng = np.random.default_rng(0)
    substitutes, inside = rng.integers(12, size=(30, 5)), np.arange(30) < 8
    more = np.vstack([substitutes, np.full((90, 5), -1)]), np.append(inside, [False] * 90)
    assert telling(*more, 12, np.ones(12)) == telling(substitutes, inside, 12, np.ones(12))


def test_a_large_index_reads_fewer_sentences_and_masks_ten_uses_of_each_word(demo):
    texts, entries = demo.contents.texts, demo.contents.entries
    words = [whole_word(texts, texts.ids[key]) for key in demo.indexed()]
    reader = Reader(demo.contents, None)
    shared, alone = to_mask_together(reader, entries, words, 0, 40), sample(texts, words, 0, 20)
    assert sample(texts, words, 0, 10).join(shared, PLACE, "anti").is_empty()
    assert shared["sentence"].n_unique() < alone["sentence"].n_unique()
    assert shared["key"].n_unique() > alone["key"].n_unique()
    few = to_mask_together(reader, entries, words[:20], 0, 40)
    assert few.equals(to_mask(texts, entries, words[:20], 0, 40))
