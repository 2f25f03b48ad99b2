"""Say in one sentence what changed, and no more than the intervals support."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from semgraph.senses.intervals import shares_by_period
from semgraph.settings import FEWEST_USES

ABSENT = 0.03  # a sense with no more than this share was not there
SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Move:
    """A sense's share in two periods. `source` is named if it has most of the larger share."""

    sense: int
    verb: str  # was gained, was lost, grew or shrank
    before: tuple[int, float]
    after: tuple[int, float]
    supported: bool
    source: str | None

    @property
    def size(self) -> float:
        return self.after[1] - self.before[1]


def moves(
    senses: np.ndarray, periods: np.ndarray, units: np.ndarray, sources: Sequence[str]
) -> list[Move]:
    """Return each sense's largest move between two periods whose intervals do not overlap.

    A move that would stand only if the uses of one source were independent is `supported=False`.
    """
    shown = [t for t in np.unique(periods).tolist() if (periods == t).sum() >= FEWEST_USES]
    found, shape = [], (senses.max() + 1, periods.max() + 1)
    tables = {True: units, False: None}.items()
    by_period = {kind: shares_by_period(senses, periods, of, shape) for kind, of in tables}
    for sense in np.unique(senses[senses >= 0]).tolist():
        inside = senses == sense
        for supported in (True, False):
            spans = by_period[supported][:, sense].T
            apart = [
                (a, b)
                for a, b in combinations(shown, 2)
                if spans[a][2] < spans[b][1] or spans[b][2] < spans[a][1]
            ]
            if not apart:
                continue
            share = spans[:, 0].tolist()
            a, b = max(apart, key=lambda pair: abs(share[pair[0]] - share[pair[1]]))
            if share[b] > share[a]:
                high, absent = b, all(share[t] <= ABSENT for t in shown if t <= a)
                verb = "was gained" if absent else "grew"
            else:
                high, absent = a, all(share[t] <= ABSENT for t in shown if t >= b)
                verb = "was lost" if absent else "shrank"
            rows = np.flatnonzero(inside & (periods == high))
            largest = rows[
                units[rows]
                == np.bincount(units[rows] - units[rows].min()).argmax() + units[rows].min()
            ]
            source = sources[int(largest[0])] if len(largest) > len(rows) / 2 else None
            if supported or source:
                found.append(Move(sense, verb, (a, share[a]), (b, share[b]), supported, source))
            break
    return sorted(found, key=lambda move: (not move.supported, -abs(move.size)))


def headline(found: Sequence[Move]) -> list[Move]:
    """Return the largest supported rise and fall, with a gain or a loss first."""
    supported = [move for move in found if move.supported]
    rise = next((move for move in supported if move.size > 0), None)
    fall = next((move for move in supported if move.size < 0), None)
    return sorted(filter(None, (rise, fall)), key=lambda move: not move.verb.startswith("was"))


def summarise(
    found: Sequence[Move], p: float, labels: Mapping[int, str], periods: Sequence[str]
) -> str:
    """Return the sentence."""

    def said(move: Move) -> str:
        (a, before), (b, after) = move.before, move.after
        source = f", mostly in one source: {move.source}" if move.source else ""
        return (
            f"“{labels[move.sense]}” {move.verb} ({before:.0%} of uses in {periods[a]}, "
            f"{after:.0%} in {periods[b]}{source})"
        )

    if p < SIGNIFICANT and (main := headline(found)):
        return f"The sense {', while '.join(map(said, main))}."
    if carried := next((move for move in found if move.source), None):
        return (
            f"The share of “{labels[carried.sense]}” differs between {periods[carried.before[0]]} "
            f"and {periods[carried.after[0]]}, but one source carries that change: "
            f"{carried.source}."
        )
    if p < SIGNIFICANT:
        return (
            "The word's contexts shifted, but no sense was clearly gained or lost, grew or shrank."
        )
    return "There is no clear evidence that this word's senses changed."
