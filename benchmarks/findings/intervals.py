"""How often a share's 95% interval covers the truth, when documents lean to one sense."""

from typing import Any

import numpy as np

from semgraph.senses.intervals import shares_by_period

TRIALS = 2000
PERIODS = 4
DOCUMENTS = (3, 4, 8, 30)  # in each period
USES = 40  # in each period
CASES = ((0.2, 0.5), (0.5, 0.5), (0.05, 0.5), (0.2, 0.1), (0.2, 0.8))  # share, and correlation


def coverage(share: float, likeness: float, documents: int, rng: np.random.Generator) -> float:
    periods = np.repeat(np.arange(PERIODS), USES)
    units = np.arange(len(periods)) * documents // USES
    scale, covered = 1 / likeness - 1, []
    for _ in range(TRIALS // PERIODS):
        own = rng.beta(share * scale, (1 - share) * scale, PERIODS * documents)
        senses = (rng.random(len(units)) < own[units]) - 1
        _, low, high = shares_by_period(senses, periods, units, (1, PERIODS))
        covered.append((low <= share) & (share <= high))
    return round(float(np.mean(covered)), 3)


def run() -> dict[str, Any]:
    rng = np.random.default_rng(0)
    return {
        f"share {share}, correlation {likeness}": {
            documents: coverage(share, likeness, documents, rng) for documents in DOCUMENTS
        }
        for share, likeness in CASES
    }
