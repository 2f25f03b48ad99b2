"""Everything that is concluded from one word's vectors, for a study and for an evaluation alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semgraph.senses.change import change_p, change_scores
from semgraph.senses.sorting import Sorting, sort_uses
from semgraph.senses.summary import SIGNIFICANT, Move, headline, moves


@dataclass(frozen=True)
class Findings:
    """`scores` compares each two periods."""

    sorting: Sorting
    scores: np.ndarray
    p: float
    moves: list[Move]

    @property
    def score(self) -> float:
        """The word's change: that between its two most unlike periods."""
        return round(float(np.nan_to_num(self.scores).max()), 4)

    @property
    def headline(self) -> list[Move]:
        """The moves that users are told of."""
        return headline(self.moves) if self.p < SIGNIFICANT else []


def findings(
    visible: np.ndarray,
    masked: np.ndarray,
    periods: np.ndarray,
    units: np.ndarray,
    sources: Sequence[str],
    count: int,
    seed: int,
    formula: np.ndarray | None = None,
) -> Findings:
    """Sort uses into senses, and measure and test their change over `count` periods."""
    visible, masked, periods = (
        visible.astype(np.float32),
        masked.astype(np.float32),
        periods.astype(int),
    )
    sorting = sort_uses(visible, masked, periods, formula)
    return Findings(
        sorting,
        change_scores(visible, masked, sorting.sense, periods, count),
        change_p(visible, masked, periods, units, seed),
        moves(sorting.sense, periods, units, sources),
    )
