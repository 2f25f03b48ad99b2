"""What the ranking shows of a word's senses, as they were found or as the user corrected them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from semgraph.senses.intervals import share_interval
from semgraph.senses.summary import SIGNIFICANT, headline, moves, summarise
from semgraph.settings import FEWEST_USES


def outline(
    uses: pl.DataFrame, labels: Sequence[str], p: float, periods: Sequence[str]
) -> dict[str, Any]:
    """Return those columns of a word's row of changes that depend on its senses.

    `uses` has each use's `sense`, a place in `labels`, its `period`, and its sentence's columns.
    """
    sense, period, units = (
        uses[name].to_numpy().astype(int) for name in ("sense", "period", "unit")
    )
    spans = np.full((3, len(labels), len(periods)), np.nan)
    for t in np.flatnonzero(np.bincount(period) >= FEWEST_USES):
        for s in range(len(labels)):
            spans[:, s, t] = share_interval(sense[period == t] == s, units[period == t])
    found = moves(sense, period, units, uses["group"].fill_null(uses["source"]).to_list())
    told = headline(found) if p < SIGNIFICANT else []
    return {
        "summary": summarise(found, p, dict(enumerate(labels)), periods),
        "rose": next((labels[move.sense] for move in told if move.size > 0), None),
        "fell": next((labels[move.sense] for move in told if move.size < 0), None),
        "labels": list(labels),
        **dict(zip(("shares", "lows", "highs"), spans.round(3).tolist(), strict=True)),
    }
