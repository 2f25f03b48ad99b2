"""Whether a move of a share follows from a change in the kinds of text."""

import numpy as np

from semgraph.senses.course import Move
from semgraph.senses.intervals import use_weights

SLICES = 3  # of each period, within which texts count as being of one time
MOST_OF_IT = 0.5


def accounting_value(
    inside: np.ndarray,
    periods: np.ndarray,
    times: np.ndarray,
    units: np.ndarray,
    values: np.ndarray,
    move: Move,
) -> tuple[int, float] | None:
    """Return the value of a column that accounts for most of a move, and the part that it does.

    Among texts of one time, those with the value must surely use the sense more or less than the
    others. That difference, times the change in their part of the uses, is what they account for.
    The value returned is that of the texts which favour the sense, where there is a choice.
    """
    known, value = np.unique(values, return_inverse=True)
    if len(known) < 2:
        return None
    weights, cell = use_weights(units), _slices(periods, times)
    shape = (cell.max() + 1, len(known))
    sizes, hits = (
        np.bincount(cell * len(known) + value, w, shape[0] * shape[1]).reshape(shape)
        for w in (weights, weights * inside)
    )
    totals = sizes.sum(1, keepdims=True).clip(1e-9)
    share, spread = hits.sum(1, keepdims=True) / totals, sizes * (1 - sizes / totals)
    excess = (hits - sizes * share).sum(0)
    z = excess / np.sqrt((spread * share * (1 - share)).sum(0).clip(1e-9))
    before, after = (
        np.bincount(value[here], minlength=len(known)) / here.sum()
        for here in ((periods >= s.first) & (periods <= s.last) for s in (move.before, move.after))
    )
    parts = excess / spread.sum(0).clip(1e-9) * (after - before)
    parts = parts / (move.after.share - move.before.share)
    # The more values there are to try, the surer the difference must be.
    parts = np.where(z**2 > 2 * np.log(20 * len(known)), parts, 0)
    best = int((parts + 1e-6 * (z > 0)).argmax())
    return (int(known[best]), float(parts[best])) if parts[best] >= MOST_OF_IT else None


def _slices(periods: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Number the thirds of each period's uses. Uses of one date stay together."""
    place = np.searchsorted(np.sort(times), times)
    sizes = np.bincount(periods)
    part = (place - (sizes.cumsum() - sizes)[periods]) * SLICES // sizes[periods]
    return np.asarray(periods * SLICES + part.clip(0, SLICES - 1))
