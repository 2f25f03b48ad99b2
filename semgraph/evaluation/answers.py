"""Play a user who teaches from people's labels, with the sorter that the dashboard uses."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from semgraph.analysis.descriptions import sense_id
from semgraph.senses.teach import Material, Sorter


def play(vectors: np.ndarray, gold: np.ndarray, answers: int) -> tuple[Sorter, np.ndarray]:
    """Return the sorter after so many answers, and which uses were not asked.

    The user starts from nothing, adds each sense on meeting it, and can't tell where `gold` is
    negative, which costs an answer too. The sorter's senses have the numbers of `gold`.
    """
    material, unasked, rows = Material(vectors), np.ones(len(gold), bool), np.zeros(0, int)
    count = int(gold.max(initial=-1)) + 2
    sorter = Sorter(material, rows, rows, count)
    for _ in range(min(answers, len(gold))):
        row = sorter.most_useful(unasked)
        unasked[row] = False
        if gold[row] >= 0:
            rows = np.append(rows, row)
            sorter = Sorter(material, rows, gold[rows], count)
    return sorter, unasked


def taught(
    seen: pl.DataFrame, clusters: Mapping[str, Mapping[str, int]], answers: int
) -> dict[str, dict[str, str]]:
    """Return, for each word, the sense of each use that was not asked."""
    senses = {}
    with threadpool_limits(1):
        for (key,), uses in seen.group_by("key", maintain_order=True):
            labels = np.array([clusters.get(key, {}).get(use, -1) for use in uses["identifier"]])
            gold = np.where(labels < 0, -1, np.searchsorted(np.unique(labels[labels >= 0]), labels))
            sorter, unasked = play(uses["vector"].to_numpy().astype(np.float32), gold, answers)
            found = np.where(sorter.senses > gold.max(), -1, sorter.senses)[unasked].tolist()
            ids = uses["identifier"].filter(unasked)
            senses[key] = dict(zip(ids, map(sense_id, found), strict=True))
    return senses
