"""What ranks a word whose change is not sure."""

import numpy as np

from semgraph.senses.ranking import Lead, lead, odds_of_change
from semgraph.senses.vectors import unit

YEARS = np.arange(160) // 2


def uses(rng, new, apart):
    """Vectors of one sense, and of another for the uses marked `new`."""
    old, other = np.eye(2, 48)
    centres = np.where(new[:, None], (1 - apart) * old + (1 - (1 - apart) ** 2) ** 0.5 * other, old)
    return unit(centres + rng.normal(size=(len(new), 48)) / 12).astype(np.float32)


def test_a_sense_that_grows_outranks_steady_ones_and_a_near_topic():
    rng = np.random.default_rng(0)
    growing = (YEARS >= 30) & (np.arange(160) % 4 == 0)
    far, near = (lead(uses(rng, growing, apart), YEARS, YEARS) for apart in (0.8, 0.4))
    steady = [lead(uses(rng, rng.permutation(growing), 0.8), YEARS, YEARS) for _ in range(20)]
    assert far.odds > 100 and far.promise > 4 * near.promise
    assert far.promise > 10 * max(found.promise for found in steady)


def test_chance_seldom_earns_good_odds_though_documents_lean_to_one_sense():
    rng, documents = np.random.default_rng(0), np.arange(240) // 4
    groups = rng.random((300, 240)) < rng.beta(0.4, 1.6, (300, 60))[:, documents]
    odds = odds_of_change(groups, documents, documents)
    assert (odds >= 10).mean() <= 0.02 and np.median(odds) < 0.5


def test_a_fall_counts_as_a_rise_does_and_so_does_a_passing_sense():
    late = (YEARS >= 40) & (np.arange(160) % 3 == 0)
    rise, fall, passing = odds_of_change(
        np.array([late, late[::-1], np.roll(late, -40)]), YEARS, YEARS
    )
    assert 0.3 < rise / fall < 3 and passing > 10


def test_few_uses_or_one_date_are_no_lead():
    vectors = uses(np.random.default_rng(0), YEARS > 50, 0.8)
    assert lead(vectors, YEARS * 0, YEARS) == Lead()
    for count in range(1, 6):
        assert lead(vectors[:count], np.arange(count), np.arange(count)) == Lead()
