"""The user's senses outlive rebuilds, and labels of format 1 become them."""

import json
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from tiny import make_tiny

import semgraph
from semgraph.senses.carry import BESIDE, UNKNOWN, carry_over
from semgraph.senses.tree import Tree
from semgraph.settings import SampleSizes
from semgraph.store.labels.file import Labels
from semgraph.store.labels.records import Edit, WordLabels

FEW = SampleSizes(target=12, on_demand=12, indexed=6, neighbour=2, leaf=1)
SIMPLE = {"words": ("state",), "vocabulary": 0}


@pytest.fixture
def tiny(tmp_path_factory):
    return make_tiny(tmp_path_factory)


@pytest.fixture
def study(tiny, tmp_path):
    return semgraph.open(shutil.copytree(tiny.study, tmp_path / "study"))


def rebuilt(tiny, study, **changes):
    tiny.build(study.path, **SIMPLE | changes)
    return semgraph.open(study.path)


def labelled(study):
    uses = study.concordance(study.history("state"))
    return {(text, start): label for text, start, label in uses["text", "start", "label"].rows()}


def test_no_edit_lapses_with_other_periods_or_another_sample(tiny, study):
    while study.history("state").sense_count < 2:
        study.edit("state").finer()
    study.edit("state").rename("s1", "first")
    study.edit("state").note("A note.", "s1")
    study.edit("state").rename("s2", "second")
    study.edit("state").move(study.history("state").uses.tail(2), name="moved")
    before = labelled(study)
    for changes in ({"periods": "80y"}, {"seed": 5, "sample_sizes": FEW}):
        after = rebuilt(tiny, study, **changes)
        history, now = after.history("state"), labelled(after)
        assert all(edit.applies for edit in history.edits)
        notes = {sense.label: sense.note for sense in history.senses}
        assert {"first": "A note.", "second": "", "moved": ""}.items() <= notes.items()
        own = [use for use in now if before.get(use) in ("first", "second", "moved")]
        assert len(own) > 5 and [now[use] for use in own] == [before[use] for use in own]


def test_a_sense_is_found_in_a_sample_that_has_none_of_its_uses(tiny, study):
    small = rebuilt(tiny, study, sample_sizes=FEW.model_copy(update={"target": 5}))
    small.edit("state").rename("s1", "mine")
    before = labelled(small)
    after = rebuilt(tiny, study, sample_sizes=small.settings.sample_sizes, seed=3)
    now = labelled(after)
    assert len(now.keys() & before) < 5
    assert "mine" in [label for use, label in now.items() if use not in before]


def test_added_texts_are_sorted_as_the_others_were(tiny, study):
    corpus = pl.read_csv(tiny.corpus)
    part = rebuilt(tiny, study, corpus=corpus.slice(2), periods="1780-1899,1900-2030")
    part.edit("state").move(part.history("state").uses.head(3), name="mine")
    part.sort("state")
    before = labelled(part)
    after = rebuilt(tiny, study, corpus=corpus, periods="1780-1899,1900-2030")
    history, now = after.history("state"), labelled(after)
    assert history.periods[0].sorted and len(now) > len(before)
    assert len(after.concordance(history, only="examples").filter(label="mine")) == 3

    shutil.rmtree(study.path / "labels-sorted")
    history = semgraph.open(study.path).history("state")
    assert not history.periods[0].sorted and "Sort every use again" in history.edits[-1].remark


def test_a_sense_whose_texts_are_gone_is_attached_again(tiny, study):
    uses = study.history("state").uses
    year = uses["date"].min()
    study.edit("state").move(uses.filter(date=year), name="early")
    [early] = [sense.id for sense in study.history("state").senses if sense.label == "early"]
    study.edit("state").note("Keep this.", early)
    after = rebuilt(tiny, study, corpus=pl.read_csv(tiny.corpus).filter(pl.col("year") > int(year)))
    history = after.history("state")
    assert not any(edit.applies for edit in history.edits)
    assert all("no longer in the corpus" in edit.remark for edit in history.edits)
    after.edit(history).attach(early, history.senses[0].id)
    assert ("early", "Keep this.") in [(s.label, s.note) for s in after.history("state").senses]


def test_format_1_migrates_and_the_old_file_is_kept(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "formats" / "2.zip", tmp_path)
    old = (tmp_path / "labels.json").read_bytes()
    study = semgraph.open(tmp_path)
    before = study.history("power")
    study.edit(before).note("Now in format 2.")
    assert json.loads((tmp_path / "labels.json").read_bytes())["format"] == 2
    assert (tmp_path / "labels-format-1.json").read_bytes() == old
    after = semgraph.open(tmp_path).history("power")
    assert after.uses.equals(before.uses) and after.edits[:-1] == before.edits
    study.edit(after).redo(after.edits[-2].id)  # a merge of two automatic senses
    assert study.history("power").sense_count == after.sense_count - 1


def test_labels_follow_a_word_that_is_now_named_otherwise(tmp_path):
    def noted(labels: WordLabels) -> WordLabels:
        return labels.with_edit(Edit(kind="note", said="", text="mine"))

    Labels(tmp_path).change("=media", noted)
    now = Labels(tmp_path, lambda key: key.removeprefix("="))
    now.change("media", noted)
    assert list(now.read()) == ["media"] and len(now.scheme("media").edits) == 2


@settings(max_examples=100, deadline=None, derandomize=True)
@given(some.integers(0, 2**32), some.floats(0.2, 1))
def test_a_sense_that_is_found_again_is_carried_over_whole(seed, seen):
    rng = np.random.default_rng(seed)
    fine = rng.integers(0, 12, 300)
    found, known = fine // 4, np.where(fine // 4 == 1, 0, BESIDE)
    known[rng.random(300) > seen] = UNKNOWN
    carried = carry_over(known, found, Tree(fine, rng.permutation(11)))
    assert (carried == np.where(found == 1, 0, -1)).all()
