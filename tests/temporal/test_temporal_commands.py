"""`semgraph similar`, `semgraph export`, and the page of neighbours."""

import json
import subprocess
import sys

import networkx as nx
import polars as pl
import pytest
from PIL import Image
from streamlit.testing.v1 import AppTest

from semgraph.charts.timeline import sense_name
from semgraph.cli import main
from semgraph.errors import SemgraphError
from semgraph.export.findings import pictures_of_findings
from semgraph.export.writing import write_files
from semgraph.paths import bundled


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
    graph = nx.read_graphml(path(f"{first.period}.graphml"))
    labels = {sense.id: sense_name(sense) for sense in history.senses}
    assert dict(graph.nodes(data="sense_label")) == {
        word: labels.get(sense) for word, sense in first.graph.nodes(data="sense")
    }
    assert Image.open(path("cloud.gif")).n_frames == len(study.periods)
    assert "<script src" not in path("pictures.html").read_text("utf-8")
    assert "Xu, Z." in path("methods.txt").read_text("utf-8")
    drawn = 1 + len(list(pictures_of_findings(study, history))) + len(study.periods)
    assert path("report.html").read_text("utf-8").count("<svg") == drawn
    charts = ["similarity", "heatmap", "map", "shares", "flow", "frequency", "connectivity"]
    charts.append(f"network-{first.period}")
    for name in (*charts, "cloud", "uses"):
        assert len(pl.read_csv(path(f"{name}.csv")))
    for name in (*charts, "stacked-shares", f"cloud-{first.period}"):
        assert "</text>" in path(f"{name}.svg").read_text("utf-8")
        # These two are as wide as their contents, so that their type stays legible.
        image, fitted = Image.open(path(f"{name}.png")), name.startswith(("network", "heatmap"))
        assert round(image.info["dpi"][0]) >= 300 and (fitted or image.width > 2000)


def test_export_replaces_only_its_own_files(tmp_path):
    write_files({"uses.csv": b"old"}, tmp_path)
    (path,) = write_files({"uses.csv": b"new"}, tmp_path)
    assert path.read_bytes() == b"new"

    path.write_text("my notes")
    with pytest.raises(SemgraphError, match="would be lost"):
        write_files({"shares.csv": b"", "uses.csv": b"newer"}, tmp_path)
    assert path.read_text() == "my notes" and not (tmp_path / "shares.csv").exists()
    with pytest.raises(SemgraphError, match="cannot be written"):
        write_files({"uses.csv": b""}, path)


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
    page = AppTest.from_file(str(bundled("app.py")), default_timeout=60)
    page.switch_page("pages/5_Neighbours_over_time.py")
    page.query_params.update({"word": "power"} | choices)
    page.run()
    assert not page.exception
    assert len(page.get("plotly_chart")) == charts
