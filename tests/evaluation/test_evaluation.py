"""`semgraph evaluate`, on a small folder in the DWUG layout."""

import json

import pytest

from semgraph.errors import CorpusError
from semgraph.evaluation.dwug import evaluate_folder, score
from semgraph.evaluation.folder import USE_COLUMNS, read_ratings, read_uses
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


RIVER = ("They fished from the", "Reeds grew on the muddy", "The boat drifted to the far")
MONEY = ("She deposited her wages at the", "He asked for a loan at the", "Robbers held up the")


def write_uses(folder, suffix):
    texts = [f"{start} bank{end}." for start in RIVER + MONEY for end in ("", " again", " today")]
    spans = [f"{text.index('bank')}:{text.index('bank') + 4}" for text in texts]
    rows = [(f"u{n}", 1 + (n >= 9), texts[n], spans[n]) for n in range(len(texts))]
    write(folder / f"data/bank_nn/uses.{suffix}", USE_COLUMNS, *rows)


def test_predictions_need_only_the_uses(tmp_path):
    write_uses(tmp_path, "csv")
    found = evaluate_folder(tmp_path, choose(preset="quick"), tmp_path / "out.json", Progress())
    assert found["ari"] is found["pairs"] is None
    predicted = json.loads((tmp_path / "out.json").read_bytes())["bank_nn"]
    assert list(predicted["senses"]) == [f"u{n}" for n in range(18)] and predicted["change"] > 0.3


def test_tsv_files_are_scored_with_pairs_and_with_answers(tmp_path):
    write_uses(tmp_path, "tsv")
    gold = [(f"u{n}", n // 9) for n in range(18)]
    write(tmp_path / "clusters/bank_nn.tsv", ("identifier", "cluster"), *gold)
    write(
        tmp_path / "data/bank_nn/judgments.tsv",
        ("identifier1", "identifier2", "judgment"),
        ("u0", "u1", 4.0), ("u1", "u0", 3), ("u0", "u1", 0), ("u0", "u9", 1), ("u2", "u10", 0),
        ("u0", "gone", 2),
    )  # fmt: skip
    assert sorted(read_ratings(tmp_path)["bank_nn"]["rating"]) == [1, 2, 3.5]
    out = tmp_path / "out.json"
    found = evaluate_folder(tmp_path, choose(preset="quick"), out, Progress(), answers=5)
    assert (found["pairs"], found["ari"]) == (1, 1)
    assert len(json.loads(out.read_bytes())["bank_nn"]["senses"]) == 13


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
