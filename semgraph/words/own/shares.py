"""The figures that follow from the user's senses: shares, counts and the change score."""

from collections import Counter
from typing import Any

import numpy as np

from semgraph.analysis.descriptions import sense_id
from semgraph.analysis.selection import counts_of
from semgraph.analysis.units import units_of
from semgraph.senses.check import corrected_shares, with_sampling
from semgraph.senses.intervals import shares_by_period
from semgraph.words.own.checked import UNANSWERED, Checked, answers_of
from semgraph.words.own.placing import Placed


def own_spans(placed: Placed, check: Checked | None) -> np.ndarray:
    """Return shares, lows and highs by sense and period. The last sense is the residual."""
    count, uses = len(placed.texts.periods), placed.uses
    senses = max(placed.senses, default=-1) + 2
    sense, period = (uses[name].to_numpy().astype(int) for name in ("sense", "period"))
    units = units_of(placed.texts, uses).intervals
    spans = shares_by_period(sense % senses, period, units, (senses, count))
    if check and check.corrects:
        spans = with_sampling(_corrected(placed, senses, count), spans)
    return spans[:, [*range(max(placed.shown, default=-1) + 1), -1]]


def _corrected(placed: Placed, senses: int, count: int) -> np.ndarray:
    uses = placed.rows.filter(repeat=False)
    sense, machine, period, taught, hidden = (
        uses[name].to_numpy() for name in ("sense", "machine", "period", "taught", "hidden")
    )
    known = np.zeros((len(uses), senses))
    for given in answers_of(placed).values():
        rows = np.flatnonzero(given != UNANSWERED)
        known[rows, given[rows]] += 1
    # What people put in a sense that the machine never gave counts as none of those shown.
    unused = [n for n, own in placed.senses.items() if n not in placed.shown and not own.hidden]
    known[:, -1] += known[:, unused].sum(1)
    known[:, unused] = 0
    was_checked = known.sum(1) > 0
    known[was_checked] /= known[was_checked].sum(1, keepdims=True)
    known[taught & ~was_checked, sense[taught & ~was_checked]] = 1
    # Hidden senses are left out of the whole.
    kept = np.isin(np.arange(senses), placed.shown)
    kept[-1] = not (placed.scheme.residual_hidden and hidden.any())
    return corrected_shares(machine % senses, period.astype(int), known, was_checked, kept, count)


def sense_counts(placed: Placed) -> dict[tuple[str, int], dict[str, Any]]:
    """Return each sense's `count` and `per_million` in each period, once every use is sorted.

    They include repeated text. Of a word too frequent to sort, they are scaled up from the sample.
    """
    if not placed.sorted:
        return {}
    totals = counts_of(placed.texts, placed.chosen)
    read = np.bincount(placed.rows["period"], minlength=len(totals))
    sizes = Counter(placed.rows["sense", "period"].rows())
    return {
        (sense_id(sense), t): {"count": count, "per_million": round(1e6 * count / max(1, words), 2)}
        for sense in (*placed.shown, -1)
        for t, words in enumerate(placed.texts.periods["words"])
        for count in [round(int(totals[t]) * sizes[sense, t] / max(1, int(read[t])))]
    }


def own_scores(spans: np.ndarray) -> dict[str, Any]:
    """Return the `score` and `pairs` of a row of changes: the distances between these shares."""
    from scipy.spatial.distance import pdist  # slow to import

    shares = spans[0].T
    pairs = np.nan_to_num(pdist(np.nan_to_num(shares, nan=1), "jensenshannon")) / np.sqrt(np.log(2))
    gap = np.isnan(shares[:, 0])
    pairs[(gap[:, None] | gap)[np.triu_indices(len(gap), 1)]] = np.nan
    score = float(np.nan_to_num(pairs).max(initial=0))
    return {"score": round(score, 4), "pairs": pairs.round(3).tolist()}
