"""A study that grows, or takes other periods, redoes little and ends as a fresh build would."""

import shutil
from collections import Counter

import polars as pl
import pytest
from tiny import differing, make_tiny

import semgraph
from semgraph.models import passages, tuning
from semgraph.models.masked import MaskedModel
from semgraph.models.sense.pooling import Pooled
from semgraph.pipeline.updating import update_study
from semgraph.progress import Progress, Step
from semgraph.settings import Tuning, Vectors
from semgraph.store import cache

BRIEF = {
    **dict.fromkeys(("vectors", "sequential"), Vectors(epochs=1)),
    "tuning": Tuning(layers=1, tokens=500),
    "layers": ((2, 2),),
}


@pytest.fixture
def tiny(tmp_path_factory):
    return make_tiny(tmp_path_factory)


@pytest.fixture
def work(tiny, cold_cache, monkeypatch):
    """Counts the periods that the real models are tuned for, and the uses that they read."""
    counts = Counter()

    def count(owner, name, size):
        real = getattr(owner, name)

        def counted(model, given, *more):
            counts[name] += size(given)
            return real(model, given, *more)

        monkeypatch.setattr(owner, name, counted)

    # Some processors' last bits depend on the size of a batch.
    monkeypatch.setattr(passages, "batches", lambda planned: ([passage] for passage in planned))
    count(tuning, "tune", lambda sentences: 1)
    count(MaskedModel, "states", len)
    count(Pooled, "vectors", lambda uses: len(uses) - sum(uses.get_column("spare", default=[])))
    return counts


def test_more_text_gives_what_a_fresh_build_would_for_less_work(tiny, tmp_path, work):
    tiny.build(out := tmp_path / "study", corpus=pl.read_csv(tiny.corpus).head(-1), **BRIEF)
    first = work.copy()
    work.clear()
    tiny.build(out, **BRIEF)
    assert (first["tune"], work["tune"]) == (2, 1)
    assert work["vectors"] < 0.5 * first["vectors"] and work["states"] < 0.8 * first["states"]
    shutil.rmtree(cache.cache_folder(cache.MODELS))
    tiny.build(tmp_path / "fresh", **BRIEF)
    assert differing(out, tmp_path / "fresh") == []


def test_other_periods_can_be_browsed_before_any_tuning_and_read_little(tiny, tmp_path, work):
    class UntilReady(Progress):
        def start(self, step, total=None):
            if step is Step.READY:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tiny.build(tmp_path / "first", UntilReady(), **BRIEF)
    first = work.copy()
    work.clear()
    with pytest.raises(KeyboardInterrupt):
        update_study(out := shutil.copytree(tiny.study, tmp_path / "study"), UntilReady(), "80y")
    early = semgraph.open(out)
    assert len(early.periods) == 3 and len(early.changes()) and not early.manifest.complete
    assert work["vectors"] < 0.5 * first["vectors"] and not work["tune"]
