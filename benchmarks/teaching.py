"""`python -m benchmarks.teaching FOLDER [LANGUAGE]`: teaching and checking, on people's labels.

Only words with several senses count. Each is taught from its labels, and then checked many times.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

from semgraph.evaluation.answers import play
from semgraph.evaluation.dwug import SECOND_SENSE, observe
from semgraph.evaluation.folder import read_clusters, read_uses
from semgraph.progress import Progress
from semgraph.senses.check import corrected_shares, with_sampling
from semgraph.senses.intervals import wilson
from semgraph.settings import choose
from semgraph.words.evidence import DOUBTFUL

Word = tuple[np.ndarray, np.ndarray, np.ndarray]  # each use's vector, gold sense and period
ANSWERS, CHECKED, CHECKS = (5, 12, 30), 30, 20
CHECK_FIGURES = (
    "covered", "width", "covered_for_errors_alone", "width_for_errors_alone",
    "covered_by_sample_alone", "width_of_sample_alone", "covered_uncorrected",
    "error", "error_of_sample_alone", "error_uncorrected",
)  # fmt: skip


def measure(words: Sequence[Word]) -> dict[str, Any]:
    words = [word for word in words if len(_common(word[1])) > 1]
    found: dict[str, Any] = {"words": len(words)}
    for answers in ANSWERS:
        rng, scores, sureness, checks = np.random.default_rng(0), [], list[Any](), list[Any]()
        for vectors, gold, periods in words:
            sorter, unasked = play(vectors, gold, answers)
            rows, judged = unasked & (gold >= 0), gold >= 0
            right = (sorter.senses == gold)[rows]
            scores.append((adjusted_rand_score(gold[rows], sorter.senses[rows]), right.mean()))
            sureness += zip(sorter.chances_of(vectors[rows]).max(1), right, strict=True)
            about = (sorter.senses[judged], gold[judged], periods[judged], unasked[judged])
            for _ in range(CHECKS if answers > ANSWERS[0] else 0):
                checks += _check(*about, rng)
        chance, right = np.array(sureness).T
        figures = dict(zip(("ari", "accuracy"), np.mean(scores, 0), strict=True)) | {
            "mean_probability": chance.mean(),
            "doubtful": (chance < DOUBTFUL).mean(),
            "right_if_doubtful": right[chance < DOUBTFUL].mean(),
            "right_otherwise": right[chance >= DOUBTFUL].mean(),
        }
        if checks:
            figures |= dict(zip(CHECK_FIGURES, np.mean(checks, 0), strict=True))
        found[f"{answers} answers"] = {name: round(float(x), 3) for name, x in figures.items()}
    return found


def _common(gold: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.bincount(gold[gold >= 0]) >= SECOND_SENSE * (gold >= 0).sum())


def _check(
    machine: np.ndarray, gold: np.ndarray, periods: np.ndarray, unasked: np.ndarray,
    rng: np.random.Generator,
) -> Iterator[list[float]]:  # fmt: skip
    """Yield `CHECK_FIGURES` for each period and common sense, against its share of all uses."""
    count, senses = periods.max() + 1, max(machine.max(), gold.max()) + 2
    checked = np.zeros(len(gold), bool)
    for t in range(count):
        checked[rng.permutation(np.flatnonzero(unasked & (periods == t)))[: CHECKED // count]] = 1
    known = np.eye(senses)[gold] * (checked | ~unasked)[:, None]
    errors = corrected_shares(machine, periods, known, checked, np.ones(senses, bool), count)

    def shares(of: np.ndarray, rows: np.ndarray) -> np.ndarray:
        table = np.eye(senses)[of[rows]].T @ np.eye(count)[periods[rows]]
        return wilson(table / table.sum(0).clip(1), table.sum(0).clip(1))

    every = np.ones(len(gold), bool)
    truth, counted, alone = shares(gold, every)[0], shares(machine, every), shares(gold, checked)
    shown = with_sampling(errors, counted)
    figures = []
    for _, low, high in (shown, errors, alone, counted):
        figures += [(low - 1e-9 <= truth) & (truth <= high + 1e-9), high - low]
    figures[-1:] = [abs(spans[0] - truth) for spans in (shown, alone, counted)]
    yield from np.stack(figures, -1)[_common(gold)].reshape(-1, len(figures)).tolist()


def read(folder: Path, language: str) -> list[Word]:
    seen = observe(read_uses(folder), choose(language=language), Progress())
    clusters = read_clusters(folder)
    return [
        (
            uses["vector"].to_numpy().astype(np.float32),
            np.array([clusters[key].get(use, -1) for use in uses["identifier"]]),
            uses["period"].to_numpy().astype(int),
        )
        for (key,), uses in seen.group_by("key", maintain_order=True)
    ]


if __name__ == "__main__":
    print(json.dumps(measure(read(Path(sys.argv[1]), [*sys.argv[2:], "en"][0])), indent=1))
