"""Studies and labels as each released format stored them. Never write these archives again."""

import json
import shutil
from pathlib import Path

import pytest
from tiny import make_tiny

import semgraph
from semgraph.store.manifest import FORMAT


@pytest.fixture(params=range(1, FORMAT + 1))
def stored(request, tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "formats" / f"{request.param}.zip", tmp_path)
    assert json.loads((tmp_path / "study.json").read_bytes())["format"] == request.param
    return tmp_path


def findings(period):
    links = [(edge["source"], edge["target"], edge["kind"]) for edge in period["edges"]]
    shares = [(s["sense"], round(s["share"], 6)) for s in period["shares"]]
    return period["uses"], period["sampled"], period["nodes"], links, shares


def test_it_shows_what_it_showed_when_it_was_built(stored):
    (stored / "labels.json").unlink()
    study = semgraph.open(stored)
    [file] = stored.glob("graphs-*/word-power.json")
    for then in json.loads(file.read_bytes()):
        now = study.history("power", then["method"], then["align"]).to_json()
        if "change" in then:
            assert now["change"]["score"] == then["change"]["score"]
            # Its senses were found with the dates known, so no new test may be bolder than its own.
            assert now["change"]["p"] >= then["change"]["p"]
        for new, old in zip(now["periods"], then["periods"], strict=True):
            assert old["nodes"] and findings(new) == findings(old)
    assert set(study.changes()["word"]) == set(study.indexed())
    assert len(study.losses()) == 2 and len(study.concordance("power")) > 20
    assert all(study.similar("power", vectors=v).cells() for v in ("sequential", "independent"))


def test_its_labels_apply_and_can_be_added_to(stored):
    study = semgraph.open(stored)
    history = study.history("power")
    assert [edit.applies for edit in history.edits] == [True] * 6 + [False]
    [named] = [sense for sense in history.senses if sense.label == "foreign power"]
    assert named.note == "A state." and len(history.uses.filter(sense=named.id)) == 8
    assert sum(period.hidden for period in history.periods) == 2
    study.edit(history).rename(named.id, "state")
    assert "state" in [sense.label for sense in study.history("power").senses]


def test_an_earlier_format_updates_itself_from_its_own_sentences(tmp_path_factory, tmp_path):
    shutil.copytree(make_tiny(tmp_path_factory).model, tmp_path / "model")
    tmp_path /= "study"
    shutil.unpack_archive(Path(__file__).parents[1] / "formats" / "2.zip", tmp_path)
    old = semgraph.open(tmp_path)
    labels = (tmp_path / "labels.json").read_bytes()
    with pytest.raises(semgraph.StudyError, match="must be updated"):
        old.history("great")
    new = semgraph.update(tmp_path, quiet=True)
    assert new.manifest.format == FORMAT and new.indexed() == old.indexed()
    assert {"corpus", "vectors"} <= dict(
        new.manifest.stages.items() & old.manifest.stages.items()
    ).keys()
    assert new.history("great").sense_count >= 1
    assert (tmp_path / "labels.json").read_bytes() == labels
    assert "foreign power" in [sense.label for sense in new.history("power").senses]


def test_a_sorting_and_a_check_open_without_any_model(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "formats" / "3.zip", tmp_path)
    history = semgraph.open(tmp_path).history("united")
    assert history.check.accuracy == pytest.approx(0.6, abs=0.05)
    assert history.shares()["count"].to_list() == [51, 38, 30, 27]
