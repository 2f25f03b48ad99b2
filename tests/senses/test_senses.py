"""Senses, intervals and the test of change, on vectors whose senses are known."""

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score

from semgraph.analysis.outline import outline
from semgraph.senses.change import change_p, most_changed
from semgraph.senses.findings import findings
from semgraph.senses.intervals import share_interval
from semgraph.senses.propose import _consensus, sort_uses
from semgraph.senses.vectors import unit

PERIODS = ["early", "middle", "late"]


def views(senses, seed=0, units=None):
    """Uses of one sense are about as alike, in each view, as those of a real word."""
    rng = np.random.default_rng(seed)

    def noise(rows):
        return unit(rng.normal(size=(rows, 128)))

    own = 0 if units is None else 0.6 * noise(units.max() + 1)[units]
    visible = unit(0.8 * noise(1) + 0.7 * noise(9)[senses] + noise(len(senses)) + own)
    return visible, unit(0.5 * noise(9)[senses] + noise(len(senses)) + own)


def word(*counts):
    """From each period's count of each sense: the senses and periods of the uses."""
    senses = np.concatenate([np.repeat(np.arange(len(period)), period) for period in counts])
    return senses, np.repeat(np.arange(len(counts)), [sum(period) for period in counts])


def analysed(senses, periods, units=None):
    units = np.arange(len(senses)) if units is None else units
    uses = pl.DataFrame({"vector": views(senses)[0], "period": periods, "unit": units})
    source, text = pl.format("text {}", "unit"), pl.lit("word " * 20)
    uses = uses.with_columns(source=source, text=text, group=pl.lit(None, str), formula=False)
    found = findings(uses, 3, 0)
    told = outline(uses.with_columns(sense=found.proposal.sense), "ABC", found.p, PERIODS)
    return found, told["summary"]


@pytest.mark.parametrize(
    "counts",
    [
        pytest.param([[100]] * 3, id="one meaning"),
        pytest.param([[50, 30, 20]] * 3, id="three that never change"),
        pytest.param([[300, 0], [285, 15], [300, 0]], id="5% of one period"),
        pytest.param([[2], [1], [0]], id="three uses"),
    ],
)
def test_the_number_of_senses_is_found(counts):
    senses, periods = word(*counts)
    found = sort_uses(*views(senses), periods).sense
    assert found.max() == senses.max()
    assert adjusted_rand_score(senses, found) > 0.9


def test_a_use_like_no_other_goes_to_the_residual():
    senses, periods = word([60], [60])
    visible, masked = views(senses)
    visible[7] = unit(np.random.default_rng(5).normal(size=128))
    assert np.flatnonzero(sort_uses(visible, masked, periods).sense < 0).tolist() == [7]


def test_a_group_that_stands_only_in_boilerplate_is_no_sense():
    senses, periods = word([80, 0], [60, 20])
    assert (sort_uses(*views(senses), periods, formula=senses == 1).sense == -senses).all()


def test_resolutions_are_reconciled_by_majority_however_they_tie():
    votes = np.array([[0, 0, 0]] * 9 + [[0, 0, 1]] * 6 + [[1, 1, 1]] * 7)
    assert _consensus(votes).tolist() == [0] * 15 + [1] * 7
    rng = np.random.default_rng(0)
    for _ in range(100):
        votes = rng.integers(3, size=(200, 3))
        assert len(np.unique(np.c_[votes, _consensus(votes)], axis=0)) == len(
            np.unique(votes, axis=0)
        )


def test_a_gained_sense_is_dated_and_named():
    found, sentence = analysed(*word([100, 0], [100, 0], [50, 50]))
    assert found.p < 1e-6 and most_changed(found.scores) == 2
    assert sentence.startswith(
        "The sense “B” was gained (0% of uses in early, 50% in late), while “A” shrank"
    )


def test_stable_senses_are_no_change():
    found, sentence = analysed(*word([60, 40], [60, 40], [60, 40]))
    assert found.p > 0.05 and found.score < 0.1
    assert sentence.startswith("There is no clear evidence")


def test_a_change_that_one_source_carries_says_so():
    senses, periods = word([100, 0], [100, 0], [60, 40])
    _, sentence = analysed(senses, periods, np.where(senses == 1, 999, np.arange(300) // 5))
    assert sentence.endswith("one source carries that change: text 999.")


def test_a_gap_has_no_score():
    found, _ = analysed(*word([50, 0], [2, 0], [10, 40]))
    assert np.isnan(found.scores[1]).all() and most_changed(found.scores) == 2


def test_documents_with_a_style_of_their_own_raise_no_false_alarms():
    rng, p = np.random.default_rng(0), []
    for seed in range(100):
        units = np.repeat(np.arange(40), rng.integers(1, 10, 40))
        periods = rng.choice(3, 40, p=[0.2, 0.3, 0.5])[units]
        p.append(change_p(*views(units * 0, seed, units), periods, units, seed))
    assert np.mean(np.array(p) < 0.05) <= 0.09 and min(p) > 1e-4


def test_two_documents_a_period_cannot_prove_a_change():
    senses, periods = word([50, 0], [0, 50])
    assert change_p(*views(senses), periods, np.arange(100) // 25, seed=0) > 0.1


def test_intervals_cover_when_whole_documents_share_a_sense():
    rng, units = np.random.default_rng(0), np.repeat(np.arange(30), 8)
    spans = [share_interval((rng.random(30) < 0.3)[units], units) for _ in range(400)]
    assert np.mean([low <= 0.3 <= high for _, low, high in spans]) >= 0.92
