"""Senses and the score of change, on vectors whose senses are known."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from semgraph.senses.propose import MOST_FITTED, propose
from semgraph.senses.score import change_scores
from semgraph.senses.vectors import unit
from semgraph.settings import SenseSettings


def vectors(senses, seed=0):
    """Uses of one sense are about as alike as those of a real word."""
    rng = np.random.default_rng(seed)

    def noise(rows):
        return unit(rng.normal(size=(rows, 128)))

    return unit(noise(1) + noise(9)[senses] + 0.7 * noise(len(senses)))


def word(*counts):
    """From each period's count of each sense: the senses and periods of the uses."""
    senses = np.concatenate([np.repeat(np.arange(len(period)), period) for period in counts])
    return senses, np.repeat(np.arange(len(counts)), [sum(period) for period in counts])


def proposed(points, formula=None):
    formula = np.zeros(len(points), bool) if formula is None else formula
    return propose(points, formula, SenseSettings())


@pytest.mark.parametrize(
    "counts",
    [[300], [150, 90, 60], [136, 24], [285, 15], [14, 6], [3], [1], [MOST_FITTED, 700, 300]],
    ids=str,
)
def test_the_senses_are_found_largest_first(counts):
    senses = word(counts)[0]
    assert (proposed(vectors(senses)).sense == senses).all()


def test_a_sense_whose_topic_drifts_stays_one():
    rng = np.random.default_rng(0)
    topics = unit(rng.normal(size=(6, 128))).repeat(40, 0)
    assert not proposed(unit(vectors(np.zeros(240, int)) + 0.2 * topics)).sense.any()


def test_identical_uses_are_one_sense():
    assert not proposed(vectors(np.zeros(1, int)).repeat(50, 0)).sense.any()


def test_a_use_like_no_other_goes_to_the_residual():
    points = vectors(np.zeros(120, int))
    points[7] = unit(np.random.default_rng(5).normal(size=128))
    assert np.flatnonzero(proposed(points).sense < 0).tolist() == [7]


def test_a_group_that_stands_only_in_boilerplate_is_no_sense():
    senses = word([140, 20])[0]
    assert (proposed(vectors(senses), senses == 1).sense == -senses).all()
    assert (proposed(vectors(senses), senses >= 0).sense == senses).all()


@pytest.mark.parametrize("seed", range(8))
def test_order_does_not_matter_and_each_sense_is_a_branch_of_the_tree(seed):
    rng = np.random.default_rng(seed)
    senses = word(rng.integers(15, 90, rng.integers(2, 5)))[0]
    points, order = vectors(senses, seed), rng.permutation(len(senses))
    found = proposed(points)
    assert adjusted_rand_score(found.sense[order], proposed(points[order]).sense) == 1
    tree = found.tree
    assert sorted(tree.joins) == list(range(tree.fine.max()))
    branch = np.append(0, tree.joins >= len(tree.joins) - senses.max()).cumsum()
    assert adjusted_rand_score(branch[tree.fine], found.sense) == 1


def scores(*counts):
    senses, periods = word(*counts)
    return change_scores(vectors(senses), periods, len(counts))


def test_the_score_grows_with_the_change_of_shares():
    found = scores([100, 0], [100, 0], [70, 30], [30, 70], [0, 100])[0]
    assert found[0] == 0 and (np.diff(found[1:]) > 0).all() and found[1] < 0.05 < 0.6 < found[-1]


def test_stable_senses_are_no_change_however_few_the_uses():
    assert scores([60, 40], [60, 40], [6, 4]).max() < 0.1


def test_a_gap_has_no_score():
    found = scores([50, 0], [2, 0], [10, 40])
    assert np.isnan(found[1]).all() and found[0, 2] > 0.5


@pytest.mark.parametrize(("entries", "count"), [("one for both", 1), ("one each", 2), ("poor", 2)])
def test_near_senses_join_only_if_one_entry_plainly_fits_both(entries, count):
    rng = np.random.default_rng(0)
    shared, one, other, elsewhere = unit(rng.normal(size=(4, 128)))
    centres = unit(shared + 0.7 * np.stack([one, other]))
    points = unit(centres.repeat(60, 0) + 0.7 * unit(rng.normal(size=(120, 128))))
    listed = {"one for both": [shared], "one each": centres, "poor": [unit(shared + 2 * elsewhere)]}
    fits = points @ np.transpose(listed[entries])
    assert propose(points, np.zeros(120, bool), SenseSettings(), fits).sense.max() + 1 == count
