"""Correcting senses, and the sentences behind a claim."""

import json
import shutil
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from conftest import SMALL, small_corpus
from hypothesis import given, settings
from hypothesis import strategies as some

import semgraph
from semgraph import SemgraphError, StudyError
from semgraph.senses.tree import Tree
from semgraph.store.corrections import Edit, Mark
from semgraph.words.replaying import Replay


@pytest.fixture
def demo(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMGRAPH_HOME", str(tmp_path))
    return semgraph.open()


def members(history):
    groups = history.uses.group_by("sense").agg(pl.struct("sentence", "start"))
    return {sense: {tuple(use.values()) for use in uses} for sense, uses in groups.iter_rows()}


def test_every_view_follows_the_edits_and_undo_restores_it(demo):
    before = demo.history("power")
    was, ranked = members(before), demo.changes().filter(word="power")
    edit = demo.edit(before)
    edit.rename("s2", " a  state ")
    edit.note("As in “foreign powers”.", "s2")
    edit.merge("s5", "s1")
    edit.hide("s4")
    moved = before.uses.filter(sense="s3").head(2)
    demo.edit("power").move(moved, "s2")

    after = semgraph.open().history("power")
    taken = set(moved.select("sentence", "start").rows())
    assert members(after) == {
        "s1": was["s1"] | was["s5"], "s2": was["s2"] | taken, "s3": was["s3"] - taken,
    }  # fmt: skip
    assert (after.senses[1].label, after.senses[1].note) == ("a state", "As in “foreign powers”.")
    assert len(after.corrections) == 5 and "“a state” shrank" in after.change.summary
    assert sum(period.hidden for period in after.periods) == len(was["s4"])
    for period in after.periods:
        here = after.uses.filter(period=period.period)["sense"]
        assert {s.sense: s.share for s in period.shares} == {
            sense: pytest.approx((here == sense).mean()) for sense in ("s1", "s2", "s3")
        }
        assert {sense for _, sense in period.graph.nodes(data="sense")} <= {None, "s1", "s2", "s3"}
    row = demo.changes().filter(word="power").row(0, named=True)
    assert row["fell"] == "a state" and row["labels"] == [sense.label for sense in after.senses]
    assert row["shares"][1] == [round(period.shares[1].share, 3) for period in after.periods]
    assert demo.history("power", "components").edits == ()
    assert not (demo.path / "labels.json").exists()

    for _ in range(5):
        demo.edit("power").undo()
    assert demo.history("power").shares().equals(before.shares())
    assert demo.changes().filter(word="power").equals(ranked)
    demo.edit("power").redo(after.edits[0].id)
    assert demo.history("power").senses[1].label == "a state"


def test_finer_and_coarser_walk_one_tree(demo):
    found = members(demo.history("power"))
    demo.edit("power").finer()
    finer = members(demo.history("power"))
    assert len(finer) == len(found) + 1 and min(map(len, finer.values())) >= 5
    assert all(any(part <= whole for whole in found.values()) for part in finer.values())
    demo.edit("power").coarser()
    assert members(demo.history("power")) == found
    while demo.history("power").sense_count > 1:
        demo.edit("power").coarser()
    for refused in (lambda edit: edit.coarser(), lambda edit: edit.hide("s1")):
        with pytest.raises(SemgraphError):
            refused(demo.edit("power"))


def test_a_hidden_sense_takes_its_neighbours_with_it(demo):
    before = demo.history("power")
    demo.edit(before).hide("s2")
    for then, now in zip(before.periods, demo.history("power").periods, strict=True):
        theirs = {word for word, sense in then.graph.nodes(data="sense") if sense == "s2"}
        assert theirs and not theirs & set(now.graph)


def test_a_removed_note_is_not_published_and_a_small_name_does_not_spread(demo):
    demo.edit("power").note("a draft")
    demo.edit("power").note("")
    demo.edit("power").rename("s4", "buying")
    demo.edit("power").merge("s4", "s1")
    history = demo.history("power")
    assert "a draft" not in json.dumps(history.to_json()) + str(demo.corrections().rows())
    assert history.senses[0].label != "buying"


def test_a_split_asked_for_twice_is_made_once(demo):
    before = demo.history("power")
    for _ in range(2):
        demo.edit(before).split("s3")
    after = demo.history("power")
    assert after.sense_count == before.sense_count + 1
    assert [edit.applies for edit in after.edits] == [True, False]


def test_an_edit_from_a_stale_view_is_kept_but_not_applied(demo):
    stale = demo.edit("power")
    demo.edit("power").merge("s1", "s2")
    stale.rename("s2", "a state")
    stale.rename("s3", "electricity")
    history = demo.history("power")
    assert [edit.applies for edit in history.edits] == [True, False, True]
    labels = [sense.label for sense in history.senses]
    assert "electricity" in labels and "a state" not in labels
    demo.edit(history).undo(history.edits[0].id)
    assert demo.history("power").senses[1].label == "a state"


def test_writers_at_once_lose_nothing(study_path, tmp_path):
    copy = shutil.copytree(study_path, tmp_path / "study")
    script = "import semgraph, sys\nedit = semgraph.open(sys.argv[1]).edit('power')\n"
    script += "for n in range(20): edit.note(f'{sys.argv[2]} {n}')"
    writers = [subprocess.Popen([sys.executable, "-c", script, copy, name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert semgraph.open(copy).corrections().height == 40


def test_edits_survive_a_rebuild(study_path, tmp_path):
    study = semgraph.open(shutil.copytree(study_path, tmp_path / "study"))
    history = study.history("power")
    moved = history.uses.head(6)
    study.edit(history).move(moved, name="mine")
    study.edit("post").note("Check the posts.")
    saved = (study.path / "labels.json").read_bytes()
    sample_sizes = SMALL["sample_sizes"].model_copy(update={"target": 34})
    options = SMALL | {"words": ["power"], "vocabulary": 0, "sample_sizes": sample_sizes}
    rebuilt = semgraph.build(small_corpus(), study.path, quiet=True, **options)
    after = rebuilt.history("power")
    [mine] = [sense.id for sense in after.senses if sense.label == "mine"]
    assert len(after.uses) > len(history.uses)
    assert members(after)[mine] == set(moved.select("sentence", "start").rows())
    assert (study.path / "labels.json").read_bytes() == saved
    assert rebuilt.corrections()["word"].to_list() == ["power", "post"]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(some.integers(0, 2**32), some.floats(0, 1), some.floats(0.02, 1))
def test_a_name_goes_to_the_same_uses_or_to_none(seed, reshuffled, kept):
    rng = np.random.default_rng(seed)
    ids, old = np.array([f"u{n}" for n in range(200)]), rng.integers(0, 4, 200)
    mark = Mark(inside=" ".join(ids[old == 2]), outside=" ".join(ids[old != 2]))
    new = np.where(rng.random(200) < reshuffled, rng.integers(0, 3, 200), old)
    new, sampled = rng.permutation(4)[new], rng.random(200) < kept
    edit = Edit(kind="rename", said="", senses=(mark,), text="named")
    tree = Tree(np.zeros(sampled.sum(), int), np.zeros(0, int))
    replay = Replay(ids[sampled].tolist(), new[sampled], tree, (edit,))
    [outcome] = replay.outcomes
    assert outcome.applies == bool(replay.names) != bool(outcome.remark)
    for sense in replay.names:
        now, then = new[sampled] == sense, old[sampled] == 2
        assert (now & then).sum() >= max(4, 0.8 * now.sum(), 0.8 * then.sum())
    if reshuffled == 0 and (old[sampled] == 2).sum() >= 5:
        assert outcome.applies


@pytest.mark.parametrize(
    ("content", "message"), [("{", "damaged"), (json.dumps({"format": 99}), "newer")]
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
