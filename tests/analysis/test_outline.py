"""Findings, from corpora whose changes are known."""

import numpy as np
import polars as pl
import pytest
from invented import document, indexed, outlined, sorted_uses, yearly

from semgraph.analysis.outline import Outline, summary_of
from semgraph.analysis.selection import select
from semgraph.senses.change import change_p
from semgraph.words.chronicle import FIXED_MIX, Chronicle

LABELS = ["mail", "job"]


def said(outline, named=(True, True)):
    return summary_of(outline.row(LABELS) | {"named": named}, outline.design)


def test_the_row_the_summary_and_the_period_come_from_one_finding(tmp_path):
    outline = outlined(tmp_path, yearly(lambda year: year >= 1952))
    row = outline.row(LABELS)
    assert said(outline, named=(True, False)) == (
        "The sense as in “job” rose from 0% of uses in 1900-1949 to 96% in 1950-1999, "
        "in place of the sense “mail”."
    )
    assert (row["rose"], row["fell"], row["period"]) == ("job", "mail", "1950-1974")
    assert row["finding"]["date"] == {"year": 1952, "low": 1952, "high": 1952}
    assert row["kind"] == "meaning" and row["p"] < 1e-6


def test_a_sense_that_came_and_went_is_told_whole(tmp_path):
    outline = outlined(tmp_path, yearly(lambda year: 1925 <= year < 1950))
    assert said(outline) == (
        "The sense “job” rose from 0% of uses in 1900-1924 to 100% in 1925-1949, "
        "then fell to 0% in 1950-1999."
    )
    assert [outline.date(1, move).year for move in outline.courses[1]] == [1925, 1950]


def test_stable_senses_are_no_change(tmp_path):
    outline = outlined(tmp_path, yearly(lambda year: 0.4))
    row = outline.row(LABELS)
    assert row["p"] > 0.05 and row["finding"] is None and row["rose"] is None
    assert said(outline).startswith("There is no clear evidence")


def test_a_change_that_one_source_carries_says_so(tmp_path):
    corpus = yearly(lambda year: 0, uses=2)
    corpus[90, "text"] = document(np.random.default_rng(1), [("post", 1)] * 30)
    summary = said(outlined(tmp_path, corpus))
    assert "one source carries that change" in summary and "table:91" in summary


@pytest.mark.parametrize(
    ("written", "tags", "kind"),
    [
        ("post office", ("noun", "noun"), "phrase"),
        ("Post", ("noun", "noun"), "name"),
        ("post", ("noun", "verb"), "grammar"),
        ("post", ("noun", "noun"), "meaning"),
    ],
)
def test_a_finding_has_its_kind(tmp_path, written, tags, kind):
    texts = indexed(tmp_path, yearly(lambda year: 0.7 * (year > 1950), written=("post", written)))
    uses = sorted_uses(texts).with_columns(pos=pl.col("sense").replace_strict([0, 1], tags))
    found = Outline(texts, select(texts, "post"), uses).finding
    assert (found.sense, found.kind) == (1, kind)


def joined(corpus):
    """One file a period."""
    return corpus.group_by(pl.col("year") // 25 * 25).agg(pl.col("text").str.join(" "))


def test_one_file_a_period_can_show_a_change(tmp_path):
    outline = outlined(tmp_path, joined(yearly(lambda year: year >= 1950)))
    assert outline.p < 1e-6 and outline.finding.sense == 1
    assert said(outline).endswith("this speaks only for these texts.")


def test_one_file_a_period_raises_no_more_false_alarms(tmp_path):
    """Each file joins 25 texts, each of which leans to a sense of its own."""
    outline, rng = outlined(tmp_path, joined(yearly(lambda year: 0))), np.random.default_rng(0)
    found = []
    for seed in range(1500):
        senses = rng.random(600) < rng.beta(0.3, 0.7, 100).repeat(6)
        found.append(change_p(senses.astype(int), outline.times, outline.units.test, seed))
    assert np.mean(np.array(found) < 0.05) <= 0.07


def test_two_parties_as_groups_can_show_a_change(tmp_path):
    corpus = yearly(lambda year: 0.6 * (year >= 1950)).with_columns(party=pl.col("year") % 2)
    outline = outlined(tmp_path, corpus, group_column="party", periods="50y")
    assert outline.p < 1e-4
    assert said(outline).endswith("this speaks only for these groups.")


def by_genre(change):
    """Speeches grow from a tenth of the texts to nine tenths, and always favour sense 1."""

    def spoken(year):
        return year * 7 % 10 < (1, 3, 7, 9)[(year - 1900) // 25]

    corpus = yearly(lambda year: (year >= 1950) * 0.8 if change else 0.05 + 0.8 * spoken(year))
    return corpus.with_columns(
        genre=pl.Series("speech" if spoken(year) else "letter" for year in corpus["year"])
    )


def test_a_genre_that_accounts_for_a_change_is_named_and_can_be_held_constant(tmp_path):
    outline = outlined(tmp_path, by_genre(change=False), periods="50y")
    assert "Texts whose genre is “speech” account for most of that." in said(outline)
    assert np.ptp(outline.spans[0, 1]) > 0.35
    held = Chronicle(outline, {}, outline.uses).held_constant("genre").filter(sense="s2")
    assert np.ptp(held.filter(among=FIXED_MIX)["share"].to_numpy()) < 0.1
    assert held.filter(among="speech")["share"].min() > 0.75
    assert [(s.column, s.value) for s in outline.design.shifts] == [("genre", "speech")]


def test_a_genre_that_only_changes_meanwhile_is_not_blamed(tmp_path):
    assert outlined(tmp_path, by_genre(change=True)).finding.confound is None


def test_a_mix_of_groups_is_no_change_within_them(tmp_path):
    assert outlined(tmp_path, by_genre(change=False), group_column="genre").p > 0.05


def test_periods_without_dates_get_a_course_and_no_year(tmp_path):
    corpus = yearly(lambda year: year >= 1950).select("text", phase=pl.col("year") // 50 - 37)
    outline = outlined(tmp_path, corpus, period_column="phase", periods=None)
    assert outline.finding.main.rises and outline.finding.date is None
    assert Chronicle(outline, {}, outline.uses).curves.is_empty()


@pytest.mark.parametrize(
    ("cosine", "named", "warned"), [(0.7, False, True), (0.3, False, False), (0.7, True, False)]
)
def test_a_move_between_close_senses_may_be_one_of_topic(tmp_path, cosine, named, warned):
    outline = outlined(tmp_path, yearly(lambda year: year >= 1952))
    outline.centres = {0: np.array([1, 0]), 1: np.array([cosine, (1 - cosine**2) ** 0.5])}
    assert outline.row(LABELS)["apart"] == pytest.approx(1 - cosine)
    assert said(outline, (False, named)).endswith("one meaning in different topics.") == warned
