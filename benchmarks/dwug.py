"""`python -m benchmarks.dwug FOLDER LANGUAGE`: the scores of `semgraph evaluate`, cross-validated.

The threshold that parts senses is chosen on all words but one, and that word is scored with it.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_rand_score

from semgraph.evaluation.dwug import observe, predict, score
from semgraph.evaluation.folder import read_clusters, read_uses
from semgraph.progress import Progress
from semgraph.senses.findings import senses_of
from semgraph.settings import choose

THRESHOLDS = np.arange(0.52, 0.93, 0.04)


def cross_validate(seen: pl.DataFrame, folder: Path) -> dict[str, Any]:
    clusters, rows, single = read_clusters(folder), [], []
    for (key,), uses in seen.group_by("key", maintain_order=True):
        gold = np.array([clusters[key].get(use, -1) for use in uses["identifier"]])
        senses = (senses_of(uses).sense for apart in THRESHOLDS)
        rows.append([adjusted_rand_score(gold[gold >= 0], found[gold >= 0]) for found in senses])
        single.append(len(set(gold[gold >= 0])) == 1)
    table = np.array(rows)
    held_out = table[np.arange(len(table)), (table.sum(0) - table).argmax(1)]
    scores = score(predict(seen, seed=0), folder)
    del scores["words"]
    return scores | {
        "ari_cross_validated": round(held_out.mean(), 3),
        "ari_one_sense": round(np.mean(single), 3),
    }


if __name__ == "__main__":
    path, settings = Path(sys.argv[1]), choose(language=sys.argv[2])
    print(
        json.dumps(cross_validate(observe(read_uses(path), settings, Progress()), path), indent=1)
    )
