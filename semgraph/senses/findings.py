"""Everything that is concluded from one word's vectors, for a study and for an evaluation alike."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from semgraph.senses.change import change_p
from semgraph.senses.propose import Proposal, propose
from semgraph.senses.score import change_scores


@dataclass(frozen=True)
class Findings:
    """`scores` compares each two periods."""

    proposal: Proposal
    scores: np.ndarray
    test: Callable[[], float]

    @property
    def p(self) -> float:
        return self.test()

    @property
    def score(self) -> float:
        """The word's change: that between its two most unlike periods."""
        return round(float(np.nan_to_num(self.scores).max()), 4)


def vectors_of(uses: pl.DataFrame) -> np.ndarray:
    return uses["vector"].to_numpy().astype(np.float32)


def senses_of(uses: pl.DataFrame) -> Proposal:
    """Sort uses that have a `vector`, a `period`, and their sentence's `formula`."""
    periods, formula = uses["period"].to_numpy().astype(int), uses["formula"].to_numpy()
    return propose(vectors_of(uses), periods, formula)


def findings(uses: pl.DataFrame, count: int, seed: int) -> Findings:
    """Sort uses into senses, and measure and test their change over `count` periods.

    Beyond what `senses_of` needs, each use has its sentence's `unit`.
    """
    proposal, vectors = senses_of(uses), vectors_of(uses)
    periods, units = uses["period"].to_numpy().astype(int), uses["unit"].to_numpy()
    return Findings(
        proposal,
        change_scores(vectors, proposal.sense, periods, count),
        lambda: change_p(proposal.sense, periods, units, seed),
    )
