"""`semgraph similar`, `semgraph export`, and the page of neighbours."""

import json
import subprocess
import sys
from dataclasses import replace

import networkx as nx
import polars as pl
import pytest
from PIL import Image
from streamlit.testing.v1 import AppTest

from semgraph import api
from semgraph.cli import main
from semgraph.errors import SemgraphError
from semgraph.export import export_word


@pytest.fixture
def command(study_path, capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([*map(str, arguments), "--study", str(study_path)])
        return stop.value.code, *capsys.readouterr()

    return run


def test_similar_prints_a_value_or_null_for_each_period(command, study):
    code, out, _ = command("similar", "power", "war", "soviet", "--json")
    found = json.loads(out)
    assert code == 0 and found["periods"] == study.periods
    assert list(found["similarity"]) == ["war", "soviet"]
    assert all(-1 <= value <= 1 for value in found["similarity"]["war"])
    assert found["similarity"]["soviet"][0] is None


def test_similar_alone_lists_the_nearest(command):
    code, out, _ = command("similar", "power", "--vectors", "independent")
    assert code == 0 and "Similarity to power" in out


def test_similar_names_an_unknown_word(command):
    code, _, error = command("similar", "power", "governmant")
    assert code == 1 and "government" in error


def test_browsing_loads_no_model_library(study_path):
    script = (
        "import sys, semgraph, semgraph.export;"
        "semgraph.open(sys.argv[1]).similar('power');"
        "assert not {'gensim', 'torch', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, study_path], check=True)


def test_export_writes_files_that_open_elsewhere(command, study, tmp_path):
    assert command("export", "power", "--out", tmp_path)[0] == 0
    history = study.history("power")

    def path(name):
        return tmp_path / f"word-power.{name}"

    assert json.loads(path("history.json").read_bytes()) == json.loads(
        json.dumps(history.to_json())
    )
    first = history.periods[0]
    assert set(nx.read_graphml(path(f"{first.period}.graphml"))) == set(first.graph)
    assert Image.open(path("cloud.gif")).n_frames == len(study.periods)
    assert "<script src" not in path("pictures.html").read_text("utf-8")
    for name in ("similarity", "cloud", "heatmap", "map", "shares", "uses"):
        assert len(pl.read_csv(path(f"{name}.csv")))


def test_export_replaces_only_its_own_files_and_runs_no_formula(study, tmp_path):
    history = study.history("power")
    export_word(study, history, tmp_path)
    uses = history.uses.with_columns(text=pl.lit("=1+1"))
    export_word(study, replace(history, uses=uses), tmp_path)
    path = tmp_path / "word-power.uses.csv"
    assert pl.read_csv(path)["text"][0] == "'=1+1"

    path.write_text("my notes")
    with pytest.raises(SemgraphError, match="would be lost"):
        export_word(study, history, tmp_path)
    assert path.read_text() == "my notes"
    with pytest.raises(SemgraphError, match="cannot be written"):
        export_word(study, history, path)


@pytest.mark.parametrize(
    ("choices", "charts"),
    [
        ({"against": "war, governmant, ![a](b)"}, 1),
        ({"view": "Cloud", "word": "united states"}, 1),
        ({"view": "Heatmap", "scale": "raw", "vectors": "independent"}, 1),
        ({"view": "Map"}, 1),
        ({"word": "soviet"}, 1),
        ({"word": "secretary of war"}, 0),
    ],
)
def test_the_page_shows_each_view_or_says_why_not(study_path, monkeypatch, choices, charts):
    monkeypatch.setenv("SEMGRAPH_STUDY", str(study_path))
    page = AppTest.from_file(str(api.bundled("app.py")), default_timeout=60)
    page.switch_page("pages/5_Neighbours_over_time.py")
    page.query_params.update({"word": "power"} | choices)
    page.run()
    assert not page.exception
    assert len(page.get("plotly_chart")) == charts
