"""Intervals, p-values, dates and earliest uses, against simulated truth."""

import numpy as np
import pytest

from semgraph.senses.change import change_p
from semgraph.senses.course import course_of, told
from semgraph.senses.dating import curves, date_move
from semgraph.senses.earliest import SURE, UNSORTED, chances, evidence
from semgraph.senses.intervals import shares_by_period, wilson
from semgraph.senses.vectors import unit


def marked(rng, shares, likeness, units):
    """Draw a share for each unit, with that intraclass correlation, and then its uses."""
    scale = 1 / likeness - 1
    return rng.random(len(units)) < rng.beta(shares * scale, (1 - shares) * scale)[units]


@pytest.mark.parametrize("periods", [1, 4])
@pytest.mark.parametrize(("documents", "uses"), [(3, 13), (4, 10), (8, 5), (8, 30), (30, 8)])
def test_intervals_cover_the_true_share_from_three_documents_up(documents, uses, periods):
    rng, units = np.random.default_rng(0), np.repeat(np.arange(periods * documents), uses)
    covered = []
    for _ in range(800 // periods):
        inside = marked(rng, np.full(periods * documents, 0.2), 0.5, units)
        _, low, high = shares_by_period(inside - 1, units // documents, units, (1, periods))
        covered.append((low <= 0.2) & (high >= 0.2))
    assert np.mean(covered) >= 0.93


def share_interval(inside, units):
    return shares_by_period(inside - 1, units * 0, units, (1, 1)).ravel()


def test_an_absent_sense_is_no_surer_than_its_documents_allow():
    none, four = np.zeros(40, bool), np.arange(40) // 10
    assert share_interval(none, four)[2] > 0.35
    assert share_interval(none, np.arange(40))[2] == pytest.approx(0.088, abs=0.001)


def test_intervals_narrow_where_documents_prove_to_be_alike():
    inside, units = np.arange(400) % 4 == 0, np.arange(400) // 8
    _, low, high = share_interval(inside, units)
    assert high - low < 0.11


def test_documents_with_senses_of_their_own_raise_no_false_alarms():
    """The early documents are the longer ones, as in the demo."""
    rng, found = np.random.default_rng(0), []
    for seed in range(600):
        years = np.sort(rng.integers(1900, 2000, count := rng.choice([12, 40, 120])))
        units = np.repeat(np.arange(count), rng.geometric(np.where(years < 1930, 0.15, 0.6)))
        inside = marked(rng, np.full(count, rng.choice([0.05, 0.2, 0.5])), 0.3, units)
        found.append(change_p(inside.astype(int), years[units], units, seed))
    assert np.mean(np.array(found) < 0.05) <= 0.065 and min(found) > 1e-4


def test_a_rise_and_fall_is_a_change_and_one_sense_is_none():
    years = np.arange(3000) // 20
    senses = ((years // 50 == 1) & (np.arange(3000) % 3 == 0)).astype(int)
    assert change_p(senses, years, np.arange(3000), 0) < 1e-6
    assert change_p(senses * 0, years, years, 0) == 1


@pytest.mark.parametrize(
    ("shares", "course"),
    [
        ([0.3, 0.28, 0.33, 0.3], ""),
        ([0, 0.1, 0.3, 0.6], "rose"),
        ([0, 0.67, 0.3, 0], "rose and fell"),
        ([0.28, 0, 0, 0.38], "fell and rose"),
        ([0.9, np.nan, 0.1, 0.9, 0.1], "fell, rose and fell again"),
    ],
)
def test_a_course_tells_every_sure_turn(shares, course):
    sampled = np.full(len(shares), 40)
    assert told(course_of(wilson(np.array(shares), sampled), sampled)) == course


def test_a_planted_year_is_found_and_covered():
    rng, errors, covered, span = np.random.default_rng(1), [], [], np.arange(1946, 2026)
    for _ in range(100):
        years, start = rng.choice(span, 600), rng.integers(1965, 2005)
        inside = marked(rng, np.where(span >= start, 0.3, 0.01), 0.3, years - 1946)
        date = date_move(inside, years, years, True, 80)
        errors.append(abs(date.year - start))
        covered.append(date.low <= start <= date.high)
    assert np.median(errors) <= 2 and np.mean(covered) >= 0.9


def test_a_change_between_two_far_dates_has_no_year():
    years = np.repeat([1850.0, 1900.0], 50)
    assert date_move(years > 1860, years, np.arange(100), True, 50) is None


def test_a_curve_follows_the_share_and_leaves_a_gap_where_there_are_no_uses():
    rng = np.random.default_rng(0)
    years = rng.choice(np.r_[1800:1880, 1960:2001], 3000).astype(float)
    inside = rng.random(3000) < (years - 1800) / 200
    grid, (share, low, high) = curves(inside[None], years, np.arange(3000))
    truth, drawn = (grid - 1800) / 200, ~np.isnan(share[0])
    assert not drawn[grid == 1920] and drawn[grid < 1880].all()
    near = np.isin(grid, years)
    assert np.mean(((low <= truth) & (truth <= high))[0, near]) > 0.8
    assert abs(share - truth)[0, near].mean() < 0.03


def test_a_misfiled_early_use_is_not_sure_and_an_unsampled_true_one_is():
    rng = np.random.default_rng(0)
    common, old, new = unit(rng.normal(size=(3, 64)))
    truth = ((np.arange(400) >= 300) & (np.arange(400) % 2 == 0)).astype(int)
    vectors = common + np.array([old, new])[truth] + rng.normal(size=(400, 64)) / 7
    vectors[40] = common + 0.4 * old + 0.6 * new + rng.normal(size=64) / 7
    senses = truth.copy()
    senses[40], senses[300:310] = 1, UNSORTED
    chance = chances(evidence(unit(vectors), senses), senses, np.arange(400) // 3)
    assert np.flatnonzero(chance[:, 1] >= SURE)[0] == 300 and chance[40, 1] < 0.5
