"""Senses get definitions from the user's own table, which the study keeps."""

import json
import shutil

import pytest
from conftest import SMALL, small_corpus
from tiny import make_tiny

import semgraph
from semgraph.store import dictionary
from semgraph.words.assembly import UNDEFINED

TABLE = """word;definition;example
power;a country with great influence among nations;the great powers of Europe signed a treaty
power;the legal authority to act;Congress has the power to lay taxes
power;a mathematical exponent;ten to the third power
"""


def test_a_table_defines_senses_and_stays_with_the_study(study, tmp_path):
    (table := tmp_path / "mine.tsv").write_text(TABLE)
    copy = shutil.copytree(study.path, tmp_path / "study")
    options = SMALL | {"words": ["power"], "vocabulary": 0}
    built = semgraph.build(small_corpus(), copy, quiet=True, dictionary=table, **options)
    found = [sense.definition for sense in built.history("power").senses if sense.definition]
    assert "the legal authority to act" in found and "a mathematical exponent" not in found
    assert len(set(found)) == len(found) and str(tmp_path) not in (copy / "study.json").read_text()
    table.unlink()
    assert semgraph.update(copy, quiet=True).manifest.stages == built.manifest.stages


def test_a_faulty_table_is_refused(study, tmp_path):
    (table := tmp_path / "mine.csv").write_text("term,meaning\npower,might\n")
    with pytest.raises(semgraph.CorpusError, match="word and definition"):
        semgraph.build(small_corpus(), tmp_path / "study", quiet=True, dictionary=table, **SMALL)


def test_a_word_that_was_read_without_wordnet_says_so(tmp_path, tmp_path_factory, monkeypatch):
    def absent():
        raise semgraph.ModelError("WordNet could not be downloaded.")

    sent = shutil.copytree(make_tiny(tmp_path_factory).study, tmp_path / "study")
    manifest = json.loads((sent / "study.json").read_bytes()) | {"dictionary": dictionary.WORDNET}
    (sent / "study.json").write_text(json.dumps(manifest))
    monkeypatch.setattr(dictionary, "wordnet", absent)
    monkeypatch.setenv("SEMGRAPH_CACHE", str(tmp_path / "cache"))
    assert UNDEFINED in semgraph.open(sent).history("=the").remarks
    assert UNDEFINED not in semgraph.open(sent).history("state").remarks
