"""A built study, through the library."""

import json
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import CancelledError

import diskcache
import pytest

import semgraph
from semgraph.graphs.components import peripheral_clusters
from semgraph.store import cache
from semgraph.words.assembly import ALIGNS

WAYS = [(method, align) for method, aligns in ALIGNS.items() for align in aligns]


@pytest.mark.parametrize(("method", "align"), WAYS)
def test_a_history_hangs_together(study, method, align):
    history = study.history("power", method, align)
    senses = [sense.id for sense in history.senses]
    for period in history.periods:
        assert [share.sense for share in period.shares] == senses
        assert sum(share.share for share in period.shares) == pytest.approx(1)
        assert {sense for _, sense in period.graph.nodes(data="sense")} <= {None, *senses}
        assert all(
            -1 <= similarity <= 1 for *_, similarity in period.graph.edges(data="similarity")
        )
        assert not set(history.forms) & set(period.graph) - {"power"}
        for share in period.shares:
            assert method == "components" or share.low <= share.share <= share.high
            assert all(
                use.text[use.start : use.end].lower() in history.forms for use in share.examples
            )


def test_components_are_those_of_the_graph(study):
    for period in study.history("power", "components").periods:
        assert 1 < len(period.graph) <= 37
        assert [set(c.words) for c in period.clusters] == peripheral_clusters(period.graph, "power")


def test_every_sense_has_neighbours_and_sentences_where_it_is_used(study):
    history = study.history("power")
    assert history.sense_count > 1
    for period in history.periods:
        first = {node["sense"] for _, node in period.graph.nodes(data=True) if node["layer"] == 1}
        for share in period.shares:
            assert bool(share.examples) == (share.share > 0)
            assert share.sense in first or share.share == 0 or share.sense == "residual"


def test_too_few_uses_are_a_gap_and_not_a_zero(study):
    last = study.history("post").periods[-1]
    assert last.uses < 5 and last.graph is None and last.shares == ()


def test_a_build_searches_for_earliest_uses(study):
    history, first = study.history("power"), study.concordance("power").row(0, named=True)
    early = [
        use
        for sense in history.senses
        for use in (sense.earliest, *(candidate.use for candidate in sense.candidates))
        if use
    ]
    assert min(use.date for use in early) == first["date"]
    assert any(sense.earliest_of_all for sense in history.senses)


def test_depth_and_k_are_settings(study):
    graph = study.history("power", "components", layers=((1, 2),)).periods[0].graph
    assert 3 <= len(graph) <= 4
    with pytest.raises(semgraph.SemgraphError, match="limit"):
        study.history("power", layers=((50, 50), (50, 50)))


def test_target_words_are_exported(study):
    exported = json.loads((study.contents.path("graphs") / "word-power.json").read_bytes())
    assert exported == json.loads(
        json.dumps([study.history("power", *way).to_json() for way in WAYS])
    )


def test_browsing_imports_no_model_library(study_path):
    code = (
        "import sys, semgraph; study = semgraph.open(sys.argv[1]); study.changes();"
        "[study.history(word) for word in study.indexed()];"
        "assert not {'torch', 'transformers', 'gensim'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, study_path], check=True)


def test_a_new_word_is_computed_once_and_kept(study_path):
    study = semgraph.open(study_path)
    assert not study.ready("treaty")
    task = study.start("treaty")
    assert study.start("TREATY") is task
    task.wait()
    assert sorted(task.graphs) == [0, 1, 2]
    restarted = semgraph.open(study_path)
    assert restarted.ready("treaty")
    history = restarted.history("treaty")
    assert history.periods[0].sampled == 12
    assert None not in [s for *_, s in history.periods[0].graph.edges(data="similarity")]


def test_work_can_be_cancelled(study):
    task = study.start("commerce")
    task.cancel()
    with pytest.raises(CancelledError):
        task.wait()
    assert not study.ready("commerce")


def test_a_word_can_be_refined_without_changing_its_entry(study):
    assert study.history("power", sample_size=40).periods[0].sampled == 40
    assert study.history("power").periods[0].sampled == 30


def test_a_phrase_without_a_vector_has_substitutes_only(study):
    graph = study.graph("state of the union", study.periods[-1])
    assert {kind for *_, kind in graph.edges("state of the union", data="kind")} == {"substitution"}


def test_the_ranking_and_its_filters(study):
    ranked = study.changes()
    assert set(ranked["word"]) == set(study.indexed())
    assert (ranked["q"] >= ranked["p"] - 1e-12).all()
    assert "post" not in study.changes(between=(study.periods[0], study.periods[2]))["word"]
    assert "post" not in study.changes(min_uses=100)["word"]
    kinds = dict(study.new_and_vanished().select("word", "kind").rows())
    assert kinds["program"] == "new" and kinds["intercourse"] == "vanished" and "power" not in kinds


def test_the_cache_never_unpickles_and_heals(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMGRAPH_CACHE", str(tmp_path))
    with diskcache.Cache(cache.cache_folder()) as plain:
        plain["word"] = {"stored": "as a pickle"}
    monkeypatch.setattr(pickle, "load", lambda *_: pytest.fail("a pickle was loaded"))
    assert cache.fetch("word") is None
    (cache.cache_folder() / "cache.db").write_bytes(b"damaged" * 1000)
    cache.keep("word", b"entries")
    assert cache.fetch("word") == b"entries"


def test_a_moved_study_opens_and_a_damaged_or_newer_one_says_so(study, tmp_path):
    copy = shutil.copytree(study.path, tmp_path / "a [copy]")
    assert semgraph.open(copy).history("power").to_json() == study.history("power").to_json()
    (copy / study.manifest.stages["targets"] / "uses.parquet").write_bytes(b"PAR1")
    with pytest.raises(semgraph.StudyError, match="damaged"):
        semgraph.open(copy).history("power")
    (copy / "study.json").write_text('{"format": 999}')
    with pytest.raises(semgraph.StudyError, match="newer"):
        semgraph.open(copy)
