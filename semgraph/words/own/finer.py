"""Find a part of a sense that changed sharply, and that the whole sense hides."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from semgraph.analysis.descriptions import phrases_of, sense_id
from semgraph.analysis.units import units_of
from semgraph.senses.intervals import shares_by_period
from semgraph.senses.tree import Tree
from semgraph.words.own.placing import Placed

DEPTH = 2  # divisions within a sense
SHARP = 0.25  # between two periods' intervals for the part's share of its sense, at the least
WORTH = 0.2  # of the word's uses that the part has at its height, at the least


@dataclass(frozen=True)
class Finer:
    """`uses` are a part of `sense`. `before` and `after` give a period, and its share there."""

    sense: str
    phrase: str
    uses: pl.DataFrame
    before: tuple[str, float]
    after: tuple[str, float]


def sharpest_split(placed: Placed) -> Finer | None:
    """Return the part whose share of its sense moved most surely, if any moved sharply."""
    rows, names = placed.rows, placed.texts.periods["period"]
    counted = (~rows["repeat"] & ~rows["hidden"]).to_numpy()
    sense, period = rows["sense"].to_numpy(), rows["period"].to_numpy().astype(int)
    units, best, found = units_of(placed.texts, rows).intervals, SHARP, None
    totals = np.bincount(period[counted], minlength=len(names)).clip(1)
    for number in placed.shown if placed.has_tree else ():
        inside = counted & (sense == number)
        for part in _parts(placed.tree, inside, DEPTH):
            about = (part[inside] - 1, period[inside], units[inside], (1, len(names)))
            share, low, high = shares_by_period(*about)[:, 0]
            if np.isnan(share).all():
                continue
            top, bottom = int(np.nanargmax(low)), int(np.nanargmin(high))
            if (
                low[top] - high[bottom] > best
                and (part & (period == top)).sum() >= WORTH * totals[top]
            ):
                best = low[top] - high[bottom]
                found = number, part, [(names[t], float(share[t])) for t in sorted((top, bottom))]
    if found is None:
        return None
    number, part, (before, after) = found
    sides = rows.with_columns(sense=np.where(part, "part", "rest")).filter(counted)
    leaving = (sense == number) & np.isin(placed.tree.fine, placed.tree.fine[part])
    return Finer(
        sense_id(number),
        phrases_of(placed.texts, sides)["part"],
        rows.filter(leaving),
        before,
        after,
    )


def _parts(tree: Tree, inside: np.ndarray, depth: int) -> Iterator[np.ndarray]:
    if depth and (division := tree.division(inside)):
        yield division[1]
        if depth < DEPTH:
            yield inside & ~division[1]
        for side in (division[1], inside & ~division[1]):
            yield from _parts(tree, side, depth - 1)
