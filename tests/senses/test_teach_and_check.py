"""The sorter and the corrected shares, on made-up uses whose truth is known."""

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_rand_score

from semgraph.evaluation.answers import play, taught
from semgraph.senses.check import corrected_shares
from semgraph.senses.intervals import wilson
from semgraph.senses.teach import Material, Sorter
from semgraph.senses.vectors import unit

NONE = np.zeros(0, int)


def uses(sizes, seed=0):
    rng = np.random.default_rng(seed)
    gold = np.repeat(np.arange(len(sizes)), sizes)
    centres = rng.normal(size=(len(sizes), 32))
    return unit(2 + centres[gold] + rng.normal(size=(len(gold), 32))), gold, centres


def test_questions_find_a_rare_sense():
    for seed in range(5):
        vectors, gold, _ = uses([150, 44, 6], seed)
        sorter, unasked = play(vectors, gold, 15)
        assert unasked.sum() == 185
        assert adjusted_rand_score(gold[unasked], sorter.senses[unasked]) > 0.9
        assert 2 in gold[~unasked]


def test_without_examples_the_drawing_or_the_definitions_decide():
    vectors, gold, centres = uses([60, 40])
    drawn = np.where(np.arange(100) % 2, gold, -1)
    defined = dict(enumerate(unit(2 + centres)))
    for material in (Material(vectors, drawn), Material(vectors, anchors=defined)):
        sorter = Sorter(material, NONE, NONE, 3)
        assert (sorter.senses == gold).mean() > 0.95
        assert (sorter.chances_of(vectors).argmax(1) == sorter.senses).all()


def test_only_the_uses_that_were_not_asked_are_scored():
    vectors, gold, _ = uses([30, 20])
    ids = [f"u{n}" for n in range(50)]
    seen = pl.DataFrame({"key": "word", "identifier": ids, "vector": vectors})
    clusters = {"word": dict(zip(ids, (7 * gold).tolist(), strict=True))}
    found = taught(seen, clusters, 10)["word"]
    assert len(found) == 40
    assert adjusted_rand_score([clusters["word"][use] for use in found], [*found.values()]) == 1
    assert set(taught(seen, {}, 10)["word"].values()) == {"residual"}


def test_intervals_cover_the_truth_for_a_biased_sorter_and_beat_the_sample_alone():
    rng, periods = np.random.default_rng(0), np.repeat([0, 1, 2], 400)
    covered, counted, widths = [], [], []
    for _ in range(60):
        truth = (rng.random(1200) < np.array([0.1, 0.5, 0.8])[periods]).astype(int)
        machine = np.where(rng.random(1200) < np.array([0.02, 0.2])[truth], 1 - truth, truth)
        checked = np.arange(1200) % 400 < 15
        known = np.eye(2)[truth] * checked[:, None]
        _, low, high = corrected_shares(machine, periods, known, checked, np.ones(2, bool), 3)[:, 1]
        real, alone, raw = (x.reshape(3, -1).mean(1) for x in (truth, truth[checked], machine))
        covered += list((low <= real) & (real <= high))
        counted += list(abs(real - raw) <= np.ptp(wilson(raw, np.array(400)), axis=0) / 2)
        widths.append((high - low).mean() / np.ptp(wilson(alone, np.array(15)), axis=0).mean())
    assert np.mean(covered) >= 0.9 > 0.5 > np.mean(counted) and np.mean(widths) < 0.75


def test_a_check_that_finds_no_error_leaves_the_shares_as_they_were():
    machine, periods = np.repeat([0, 0, 1], 100), np.repeat([0, 1, 1], 100)
    checked = np.arange(300) % 10 == 0
    known = np.eye(2)[machine] * checked[:, None]
    share, _, high = corrected_shares(machine, periods, known, checked, np.ones(2, bool), 2)
    assert np.allclose(share, [[1, 0.5], [0, 0.5]]) and 0 < high[1, 0] < 0.3
