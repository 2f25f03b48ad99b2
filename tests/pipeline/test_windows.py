"""What Windows does to a build, acted out on any system."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from tiny import differing, make_tiny

from semgraph.errors import StudyError
from semgraph.models import word2vec
from semgraph.settings import Vectors
from semgraph.store import atomic

LINUX = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux allows such a name.")


@pytest.mark.parametrize(
    ("user", "windows"), [("Jürgen 李", True), pytest.param("J\udcfcrgen", False, marks=LINUX)]
)
def test_vectors_are_trained_under_a_name_that_gensim_cannot_open(
    user, windows, tmp_path, monkeypatch
):
    from gensim.models import Word2Vec

    (tmp_path / user).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / user))
    monkeypatch.setattr(word2vec, "WINDOWS", windows)
    monkeypatch.delattr(Word2Vec, "_train_epoch_corpusfile")  # which would never return
    sentences = np.arange(20_000) // 10
    terms = np.random.default_rng(0).integers(100, size=len(sentences)) + sentences % 2 * 100
    stream = pl.DataFrame({"term": terms, "sentence": sentences})
    settings, advanced = Vectors(dimensions=16, epochs=5), []
    _, vectors = word2vec.train(stream, settings, 0, advanced.append)
    alike = vectors.astype(float) @ vectors.T
    assert alike[:100, :100].min() > 0 > alike[:100, 100:].max()
    assert sum(advanced) == pytest.approx(1)
    assert np.array_equal(word2vec.train(stream, settings, 0)[1], vectors)


def scan(monkeypatch, refusals):
    """Refuse to move each file or folder so many times, and return the count of tries."""
    tries = Counter()

    def scanned(move):
        def attempt(path, target):
            tries[path] += 1
            if tries[path] <= refusals:
                raise PermissionError(13, "The file is being used by another process")
            return move(path, target)

        return attempt

    for name in ("rename", "replace"):
        monkeypatch.setattr(Path, name, scanned(getattr(Path, name)))
    monkeypatch.setattr(atomic, "PAUSES", (0.001,) * 3)
    return tries


def test_a_virus_scanner_delays_a_build_and_changes_nothing(
    tmp_path_factory, tmp_path, monkeypatch
):
    tiny = make_tiny(tmp_path_factory)
    tries = scan(monkeypatch, 2)
    tiny.build(tmp_path / "study")
    assert len(tries) > 20 and differing(tmp_path / "study", tiny.study) == []


def test_a_lasting_refusal_is_reported(tmp_path_factory, tmp_path, monkeypatch):
    tiny = make_tiny(tmp_path_factory)
    scan(monkeypatch, 1000)
    with pytest.raises(StudyError, match="cannot write its files: Permission denied"):
        tiny.build(tmp_path / "study")
