"""Everything that is concluded from one word's vectors, for a study and for an evaluation alike."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from semgraph.senses.change import change_p, change_scores
from semgraph.senses.sorting import APART, Sorting, sort_uses
from semgraph.senses.summary import SIGNIFICANT, Move, headline, moves

# In a short sentence the one or two other words set a use apart, whatever its sense. So below
# this many words, clusters must be further apart, by TERSE for each factor of e.
SHORT_SENTENCE, TERSE = 15, 0.2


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


def views(uses: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return the `visible` and `masked` vectors of uses."""
    visible, masked = (uses[view].to_numpy().astype(np.float32) for view in ("visible", "masked"))
    return visible, masked


def senses_of(uses: pl.DataFrame, apart: float = APART) -> Sorting:
    """Sort uses that have both views, a `period`, and their sentence's `text` and `formula`."""
    words = np.median(uses["text"].str.count_matches(" ").to_numpy()) + 1
    apart += TERSE * max(0.0, np.log(SHORT_SENTENCE / words))
    periods, formula = uses["period"].to_numpy().astype(int), uses["formula"].to_numpy()
    return sort_uses(*views(uses), periods, formula, apart)


def findings(uses: pl.DataFrame, count: int, seed: int) -> Findings:
    """Sort uses into senses, and measure and test their change over `count` periods.

    Beyond what `senses_of` needs, each use has its sentence's `unit`, `group` and `source`.
    """
    sorting, (visible, masked) = senses_of(uses), views(uses)
    periods, units = uses["period"].to_numpy().astype(int), uses["unit"].to_numpy()
    sources = uses.select(pl.coalesce("group", "source")).to_series().to_list()
    return Findings(
        sorting,
        change_scores(visible, masked, sorting.sense, periods, count),
        change_p(visible, masked, periods, units, seed),
        moves(sorting.sense, periods, units, sources),
    )
