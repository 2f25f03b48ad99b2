"""Correcting senses, and the sentences behind a claim."""

import json
import subprocess
import sys

import polars as pl
import pytest
from scipy.spatial.distance import jensenshannon

import semgraph
from semgraph import SemgraphError, StudyError
from semgraph.words.own.finer import sharpest_split


@pytest.fixture
def demo(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMGRAPH_HOME", str(tmp_path))
    return semgraph.open()


@pytest.fixture(scope="module")
def word():
    """A word of the demo with four senses or more, whichever those are."""
    study = semgraph.open()
    ranked = study.changes(min_uses=500, names="exclude")
    return ranked.filter(pl.col("labels").list.len() >= 4)["word"][0]


def members(history):
    groups = history.uses.group_by("sense").agg(pl.struct("sentence", "start"))
    return {sense: {tuple(use.values()) for use in uses} for sense, uses in groups.iter_rows()}


def labels(history):
    return {sense.id: sense.label for sense in history.senses}


def test_every_view_follows_the_edits_and_undo_restores_it(demo, word):
    before = demo.history(word)
    was, ranked = members(before), demo.changes().filter(word=word)
    edit = demo.edit(before)
    edit.rename("s2", " a  state ")
    edit.note("As in “foreign powers”.", "s2")
    edit.define("s2", "A nation.")
    assert demo.history(word).change.score == before.change.score
    edit.merge("s4", "s1")
    edit.hide("s3")
    moved = before.uses.filter(sense="s1").head(2)
    demo.edit(word).move(moved, "s2")

    after = semgraph.open().history(word)
    taken, now = set(moved.select("sentence", "start").rows()), members(after)
    assert now["s1"] == (was["s1"] | was["s4"]) - taken and now["s2"] == was["s2"] | taken
    assert not {"s3", "s4"} & set(now) and len(after.corrections) == 6
    named = after.senses[1]
    assert (named.label, named.definition) == ("a state", "A nation.") and "foreign" in named.note
    hidden = demo.concordance(after, only="hidden")
    assert set(hidden.select("sentence", "start").rows()) == was["s3"]
    assert sum(period.hidden for period in after.periods) == len(hidden)
    shown = [period for period in after.periods if period.shares]
    for period in shown:
        here = after.uses.filter(period=period.period)["sense"]
        assert {s.sense: s.share for s in period.shares} == {
            sense: pytest.approx((here == sense).mean()) for sense in now
        }
        assert not {"s3", "s4"} & {sense for _, sense in period.graph.nodes(data="sense")}
    shares = [[share.share for share in period.shares] for period in shown]
    furthest = max(jensenshannon(a, b, 2) for a in shares for b in shares if a is not b)
    row = demo.changes().filter(word=word).row(0, named=True)
    assert row["score"] == after.change.score == pytest.approx(furthest, abs=1e-3)
    assert row["labels"][1] == "a state" and row["p"] == after.change.p
    assert [s for s in row["shares"][1] if s is not None] == [round(s[1], 3) for s in shares]
    assert demo.history(word, "components").edits == ()
    assert not (demo.path / "labels.json").exists()

    for _ in range(6):
        demo.edit(word).undo()
    assert demo.history(word).shares().equals(before.shares())
    assert demo.changes().filter(word=word).equals(ranked)
    demo.edit(word).redo(after.edits[0].id)
    assert demo.history(word).senses[1].label == "a state"


def test_finer_and_coarser_walk_one_tree_and_one_sense_has_no_change(demo, word):
    found = members(demo.history(word))
    demo.edit(word).finer()
    finer = members(demo.history(word))
    assert len(finer) == len(found) + 1
    assert all(any(part <= whole for whole in found.values()) for part in finer.values())
    while demo.history(word).sense_count > 1:
        demo.edit(word).coarser()
    demo.edit(word).hide("residual")
    assert (demo.history(word).change.score, demo.history(word).change.p) == (0, 1)
    for refused in (lambda edit: edit.coarser(), lambda edit: edit.hide("s1")):
        with pytest.raises(SemgraphError):
            refused(demo.edit(word))


def test_a_change_that_a_merge_hides_is_pointed_to(demo, word):
    while demo.history(word).sense_count > 1:
        demo.edit(word).coarser()
    finer = sharpest_split(demo.history(word).placed)
    assert abs(finer.before[1] - finer.after[1]) > 0.25
    demo.edit(word).split(finer.sense, finer.uses)
    assert demo.history(word).sense_count == 2 and demo.history(word).change.p < 0.01


def test_undoing_one_edit_switches_off_no_other(demo, word):
    was = members(demo.history(word))
    demo.edit(word).merge("s1", "s2")
    demo.edit(word).rename("s1", "both")
    demo.edit(word).note("A note.", "s1")
    demo.edit(word).merge("s3", "s4")
    demo.edit(word).hide("s3")
    edits = demo.history(word).edits
    for merge in (edits[0], edits[3]):
        demo.edit(word).undo(merge.id)
    history = demo.history(word)
    assert [edit.applies for edit in history.edits] == [False, True, True, False, True]
    assert members(history) == {s: uses for s, uses in was.items() if s not in ("s3", "s4")}
    assert (history.senses[0].label, history.senses[0].note) == ("both", "A note.")


def test_a_removed_note_is_not_published_and_a_small_name_does_not_spread(demo, word):
    demo.edit(word).note("a draft")
    demo.edit(word).note("")
    demo.edit(word).rename("s4", "buying")
    demo.edit(word).merge("s4", "s1")
    history = demo.history(word)
    assert "a draft" not in json.dumps(history.to_json()) + str(demo.corrections().rows())
    assert history.senses[0].label != "buying"


def test_an_edit_asked_for_twice_is_made_once(demo, word):
    before = demo.history(word)
    for _ in range(2):
        demo.edit(before).split("s1")
    after = demo.history(word)
    assert after.sense_count == before.sense_count + 1 and len(after.edits) == 1


def test_no_two_senses_have_one_name(demo, word):
    stale = demo.edit(word)
    demo.edit(word).rename("s1", "Mine")
    uses = stale.history.uses.head(1)
    for refused in (lambda e: e.rename("s2", "mine"), lambda e: e.move(uses, name="mine")):
        with pytest.raises(SemgraphError, match="Another sense"):
            refused(demo.edit(word))
    stale.rename("s2", "mine")  # from a tab that has not seen the first
    assert list(labels(demo.history(word)).values())[:2] == ["Mine", "mine (2)"]


def test_a_use_is_confirmed_or_rejected_even_if_it_is_not_sampled(demo, word):
    history = demo.history(word)
    unsampled = demo.concordance(word).join(history.uses, ["sentence", "start"], "anti")
    first, second = unsampled.row(0, named=True), history.uses.filter(sense="s1").row(0, named=True)
    demo.edit(word).attest("s2", first["sentence"], first["start"])
    demo.edit(word).attest("s1", second["sentence"], second["start"], holds=False)
    after = demo.history(word)
    assert after.placed.verdicts[1, first["sentence"], first["start"]]
    assert (second["sentence"], second["start"]) in members(after)["residual"]
    assert len(after.uses) == len(history.uses)


def test_writers_at_once_lose_nothing(demo, word):
    script = "import semgraph, sys\nedit = semgraph.open().edit(sys.argv[1])\n"
    script += "for n in range(20): edit.note(f'{sys.argv[2]} {n}')"
    writers = [subprocess.Popen([sys.executable, "-c", script, word, name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert demo.corrections().height == 40


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "damaged"),
        (
            json.dumps({"format": 2, "words": {"a": {"edits": [{"kind": "merge", "said": ""}]}}}),
            "damaged",
        ),
        (json.dumps({"format": 99}), "newer"),
    ],
)
def test_labels_that_cannot_be_read_are_never_overwritten(demo, tmp_path, content, message):
    edit = demo.edit("power")
    edit.note("first")
    (path := tmp_path / "demo" / "labels.json").write_text(content)
    for action in (lambda: demo.history("power"), lambda: edit.note("second")):
        with pytest.raises(StudyError, match=message):
            action()
    assert path.read_text() == content


def test_the_sentences_behind_a_link(demo):
    period, history = demo.periods[0], demo.history("power")
    graph = history.periods[0].graph
    voted = [word for word, edge in graph["power"].items() if edge["kind"] == "substitution"]
    assert voted and all(len(demo.links("power", w, period, history).forward) for w in voted)
    together = demo.links("power", "congress", period).together
    assert len(together) and together["text"].str.contains("(?i)congress").all()

    frequent = demo.links("state", "government")
    assert frequent.totals[2] > len(frequent.together) == 1000

    every = demo.concordance("power", period)
    assert len(every) == history.periods[0].uses and set(every["period"]) == {period}
    assert (every["left"] + every["word"] + every["right"] == every["text"]).all()
    assert every["word"].str.to_lowercase().str.starts_with("power").all()
    assert all(row["column:president"] in row["source"] for row in every.iter_rows(named=True))
    assert demo.passage(0)["sentence"].to_list() == [0, 1, 2, 3]
    last = int(demo.sizes()["sentences"][0]) - 1
    assert demo.passage(last)["sentence"][-1] == last  # the next is in another document
