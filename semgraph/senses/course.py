"""The course of a sense: the stages between which its share surely rose or fell."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from semgraph.senses.intervals import Z, worth

MOST_MOVES = 3  # a sentence can tell no more


@dataclass(frozen=True)
class Stage:
    """The periods from `first` to `last`, whose uses are `worth` so many independent ones."""

    first: int
    last: int
    share: float
    worth: float


@dataclass(frozen=True)
class Move:
    """A rise or a fall, from one turning point to the next. It is past halfway in `period`."""

    before: Stage
    after: Stage
    period: int

    @property
    def rises(self) -> bool:
        return self.after.share > self.before.share

    @property
    def verb(self) -> str:
        return "rose" if self.rises else "fell"

    @property
    def high(self) -> Stage:
        return self.after if self.rises else self.before

    @property
    def size(self) -> float:
        """How far the share moved at the least."""
        shares, worths = np.array([(s.share, s.worth) for s in (self.before, self.after)]).T
        return float(least_move(shares, worths))


Course = tuple[Move, ...]


def least_move(shares: np.ndarray, worths: np.ndarray) -> np.ndarray:
    """Return how far two shares, in the last axis, lie apart at the least: from 0 to 1.

    The scale is the arcsine's, on which a move from nothing counts for more than one of as many
    points around a half.

    >>> least_move(np.array([[0, 0.3], [0.35, 0.65], [0.4, 0.5]]), np.array([100, 100])).round(2)
    array([0.28, 0.11, 0.  ])
    """
    angles = np.arcsin(np.sqrt(shares))
    doubt = Z * np.sqrt((0.25 / worths).sum(-1))
    return np.asarray((abs(angles[..., 1] - angles[..., 0]) - doubt).clip(0) * 2 / np.pi)


def course_of(spans: np.ndarray, sampled: np.ndarray, lenient: bool = False) -> Course:
    """Return a sense's moves, given its share, low and high and the uses read in each period.

    Periods form one stage unless their shares differ by more than chance would have it, among so
    many periods. `lenient` is for a word that is known to have changed.

    >>> from semgraph.senses.intervals import wilson
    >>> sampled = np.full(5, 50)
    >>> course = course_of(wilson(np.array([0, 0.02, 0.7, 0.3, 0]), sampled), sampled)
    >>> [(move.verb, move.before.share, move.after.share, move.period) for move in course]
    [('rose', 0.01, 0.7, 2), ('fell', 0.7, 0.0, 3)]
    """
    shown = np.flatnonzero(~np.isnan(spans[0]))
    if len(shown) < 2:
        return ()
    shares, worths, sampled = spans[0, shown], worth(spans[:, shown]), sampled[shown]
    gains = _fits(shares, worths)
    penalty = Z * Z + np.log(len(shown) - 1) * (0.5 if lenient else 2)
    while True:
        stages = [
            Stage(
                int(shown[a]),
                int(shown[b - 1]),
                round(float(shares[a:b] @ sampled[a:b] / sampled[a:b].sum()), 4),
                float(worths[a:b].sum()),
            )
            for a, b in pairwise(_cuts(gains, penalty))
        ]
        if len(course := _moves(stages)) <= MOST_MOVES:
            return course
        penalty *= 1.3


def _fits(shares: np.ndarray, worths: np.ndarray) -> np.ndarray:
    """Twice the log-likelihood of one share for the periods from a up to b."""
    hits, sizes = (np.append(0, values.cumsum()) for values in (shares * worths, worths))
    hits, sizes = hits - hits[:, None], sizes - sizes[:, None]
    share = (hits / np.where(sizes > 0, sizes, 1)).clip(1e-9, 1 - 1e-9)
    return np.asarray(2 * (hits * np.log(share) + (sizes - hits) * np.log1p(-share)))


def _cuts(fits: np.ndarray, penalty: float) -> list[int]:
    """The division that fits best when each stage costs `penalty` (optimal partitioning)."""
    best, cuts = np.zeros(len(fits)), [[0]]
    for end in range(1, len(fits)):
        totals = best[:end] + fits[:end, end]
        start = int(totals.argmax())
        best[end] = totals[start] - penalty
        cuts.append([*cuts[start], end])
    return cuts[-1]


def _moves(stages: list[Stage]) -> Course:
    runs: list[list[Stage]] = []
    for before, after in pairwise(stages):
        if runs and (after.share > before.share) == (before.share > runs[-1][0].share):
            runs[-1].append(after)
        else:
            runs.append([before, after])
    return tuple(Move(run[0], run[-1], _past_halfway(run).first) for run in runs)


def _past_halfway(run: list[Stage]) -> Stage:
    start, end = run[0].share, run[-1].share
    return next(stage for stage in run[1:] if abs(stage.share - start) >= abs(end - start) / 2)


def told(course: Course) -> str:
    """Return `rose`, `fell`, `rose and fell` and so on."""
    verbs = [move.verb for move in course]
    return " and ".join(verbs) if len(verbs) < 3 else "{}, {} and {} again".format(*verbs)
