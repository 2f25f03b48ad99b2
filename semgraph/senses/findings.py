"""Everything that is concluded from one word's vectors, for a study and for an evaluation alike."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from semgraph.senses.propose import Proposal, propose
from semgraph.senses.score import change_scores
from semgraph.settings import SenseSettings


@dataclass(frozen=True)
class Findings:
    """`scores` compares each two periods."""

    proposal: Proposal
    scores: np.ndarray

    @property
    def score(self) -> float:
        """The word's change: that between its two most unlike periods."""
        return round(float(np.nan_to_num(self.scores).max()), 4)


def vectors_of(uses: pl.DataFrame) -> np.ndarray:
    return uses["vector"].to_numpy().astype(np.float32)


def senses_of(uses: pl.DataFrame, settings: SenseSettings) -> Proposal:
    """Sort uses that have a `vector`, and their sentence's `formula`, and perhaps `fits`."""
    fits = None
    if "fits" in uses and not uses["fits"].has_nulls():
        fits = uses["fits"].explode().to_numpy().reshape(len(uses), -1)
    return propose(vectors_of(uses), uses["formula"].to_numpy(), settings, fits)


def with_fits(uses: pl.DataFrame, entries: np.ndarray | None) -> pl.DataFrame:
    """Add the cosines of one word's uses with the vectors of its entries, if it has any."""
    fits = pl.lit(None) if entries is None else pl.lit(pl.Series(vectors_of(uses) @ entries.T))
    return uses.with_columns(fits=fits.cast(pl.List(pl.Float32)))


def findings(uses: pl.DataFrame, count: int, settings: SenseSettings) -> Findings:
    """Sort uses into senses, and measure their change over `count` periods, by their `period`."""
    proposal, periods = senses_of(uses, settings), uses["period"].to_numpy().astype(int)
    return Findings(proposal, change_scores(vectors_of(uses), periods, count))
