"""`semgraph evaluate`, on a small folder in the DWUG layout."""

import json

import pytest

from semgraph.errors import CorpusError
from semgraph.evaluation.dwug import evaluate_folder, score
from semgraph.evaluation.folder import read_uses
from semgraph.progress import Progress
from semgraph.settings import choose


def write(path, *rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")


def test_scores_leave_out_only_the_noise_and_count_the_residual_as_a_cluster(tmp_path):
    write(
        tmp_path / "clusters/opt/a.csv",
        ("identifier", "cluster"),
        *zip("pqrst", (0, 0, 1, 1, -1), strict=True),
    )
    write(
        tmp_path / "clusters/opt/b.csv",
        ("identifier", "cluster"),
        *zip("pqrs", (0, 0, 1, 1), strict=True),
    )
    write(
        tmp_path / "stats/opt/stats_groupings.csv",
        ("lemma", "change_graded", "change_binary"),
        ("a", 0.9, 1),
        ("b", 0.1, 1),
    )
    predictions = {
        "a": {
            "change": 0.5,
            "binary": True,
            "senses": dict(zip("pqrst", ["s1", "s1", "residual", "residual", "s1"], strict=True)),
        },
        "b": {"change": 0.2, "binary": False, "senses": dict.fromkeys("pqrs", "s1")},
    }
    found = score(predictions, tmp_path)
    assert [found[name] for name in ("ari", "purity", "spearman", "binary_accuracy")] == [
        0.5,
        0.75,
        1,
        0.5,
    ]


def test_predictions_need_only_the_uses(study, tmp_path):
    uses = (
        study.history("power")
        .uses.filter(period=study.periods[0])
        .vstack(study.history("power").uses.filter(period=study.periods[2]))
    )
    rows = [
        (f"u{n}", 1 + (n >= 30), u["text"], f"{u['start']}:{u['end']}")
        for n, u in enumerate(uses.to_dicts())
    ]
    write(
        tmp_path / "data/power_nn/uses.csv",
        ("identifier", "grouping", "context", "indexes_target_token"),
        *rows,
    )
    settings = choose(preset="quick")
    assert evaluate_folder(tmp_path, settings, tmp_path / "out.json", Progress())["ari"] is None
    predicted = json.loads((tmp_path / "out.json").read_bytes())["power_nn"]
    assert list(predicted["senses"]) == [row[0] for row in rows] and 0 < predicted["change"] < 1


def test_a_faulty_folder_is_named(tmp_path):
    with pytest.raises(CorpusError, match="not a DWUG folder"):
        read_uses(tmp_path)
    write(
        tmp_path / "data/w/uses.csv",
        ("identifier", "grouping", "context", "indexes_target_token"),
        ("u1", 1, "w", "5:9"),
    )
    with pytest.raises(CorpusError, match="the use u1"):
        read_uses(tmp_path)
