"""Everything that is concluded from one word's vectors, for a study and for an evaluation alike."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from semgraph.senses.change import change_p, change_scores
from semgraph.senses.propose import APART, Sorting, merges, sort_uses
from semgraph.senses.tree import Tree

# In a short sentence the one or two other words set a use apart, whatever its sense. So below
# this many words, clusters must be further apart, by TERSE for each factor of e.
SHORT_SENTENCE, TERSE = 15, 0.2


@dataclass(frozen=True)
class Findings:
    """`scores` compares each two periods."""

    sorting: Sorting
    scores: np.ndarray
    p: float

    @property
    def score(self) -> float:
        """The word's change: that between its two most unlike periods."""
        return round(float(np.nan_to_num(self.scores).max()), 4)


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


def grow_tree(sorting: Sorting, uses: pl.DataFrame) -> Tree:
    """Join each sense's fine clusters, nearest first, and then the senses."""
    parts, fine = np.unique(
        np.column_stack([sorting.sense, sorting.fine]), axis=0, return_inverse=True
    )
    rows, after = [[part] for part in range(len(parts))], np.zeros(len(parts), int)
    periods = uses["period"].to_numpy().astype(int)
    steps = merges(fine, np.stack(views(uses)), periods, first_within=parts[:, 0])
    for step, (kept, gone, _) in enumerate(steps):
        after[rows[kept][-1]] = step
        rows[kept] += rows.pop(gone)
    return Tree(np.argsort(rows[0])[fine], after[rows[0][:-1]])


def findings(uses: pl.DataFrame, count: int, seed: int) -> Findings:
    """Sort uses into senses, and measure and test their change over `count` periods.

    Beyond what `senses_of` needs, each use has its sentence's `unit`.
    """
    sorting, (visible, masked) = senses_of(uses), views(uses)
    periods, units = uses["period"].to_numpy().astype(int), uses["unit"].to_numpy()
    return Findings(
        sorting,
        change_scores(visible, masked, sorting.sense, periods, count),
        change_p(visible, masked, periods, units, seed),
    )
