"""A study takes other periods from its own sentences."""

import shutil

import polars as pl
import pytest
from tiny import differing, make_tiny

import semgraph
from semgraph.corpus.documents import read_documents
from semgraph.pipeline.stages.corpus import index_corpus
from semgraph.pipeline.updating import update_study
from semgraph.progress import Progress
from semgraph.settings import Reading, choose
from semgraph.store import documents
from semgraph.store.texts import Texts


@pytest.fixture
def tiny(tmp_path_factory):
    return make_tiny(tmp_path_factory)


def test_other_periods_give_what_a_fresh_build_would(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "AT_ONCE", 25)
    copy = shutil.copytree(tiny.study, tmp_path / "study")
    semgraph.open(copy).edit("state").note("Mine.")
    update_study(copy, Progress(), "80y", tmp_path / "a")
    assert differing(copy, tiny.study) == ["labels.json"]
    tiny.build(tmp_path / "b", periods="80y")
    updated, fresh = semgraph.open(tmp_path / "a"), semgraph.open(tmp_path / "b")
    assert "Mine." in (updated.path / "labels.json").read_text()
    assert updated.periods == fresh.periods and len(fresh.periods) == 3
    assert updated.changes().equals(fresh.changes())
    assert updated.concordance("state").equals(fresh.concordance("state"))


def test_periods_that_would_lose_texts_are_refused(tiny, tmp_path):
    copy = shutil.copytree(tiny.study, tmp_path / "study")
    with pytest.raises(semgraph.CorpusError, match="out of the study"):
        semgraph.update(copy, periods="1790-1850,1851-1900", quiet=True)
    assert differing(copy, tiny.study) == []


def test_a_tagged_corpus_keeps_its_own_lemmas(tmp_path):
    for year in (1850, 1950):
        rows = [
            "1\tThey\tthey\tPRON",
            "2\tsaw\tsaw\tVERB",
            f"3\twood{'s' * (year > 1900)}\twood\tNOUN",
        ]
        lines = [f"# date = {year}", *(row + "\t_" * 6 for row in rows)]
        (tmp_path / f"{year}.conllu").write_text("\n".join(lines) + "\n\n")
    read = read_documents(tmp_path, Reading(), 0)
    (folder := tmp_path / "corpus").mkdir()
    index_corpus(folder, read, choose(), Progress())
    again = pl.concat(documents.documents_of(Texts(folder, "en", 0)))
    assert again.select("text", "tags").equals(read.table.select("text", "tags"))


def test_sample_sizes_can_be_set_apart_from_the_preset():
    sizes = choose(preset="quick", indexed_uses=77).sample_sizes
    assert (sizes.indexed, sizes.target) == (77, choose(preset="quick").sample_sizes.target)
