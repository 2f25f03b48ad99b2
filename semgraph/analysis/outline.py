"""What the ranking shows of a word's senses, as they were found or as the user corrected them."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from semgraph.senses.intervals import shares_by_period
from semgraph.senses.summary import SIGNIFICANT, headline, moves, summarise


def outline(
    uses: pl.DataFrame, labels: Sequence[str], p: float, periods: Sequence[str]
) -> dict[str, Any]:
    """Return those columns of a word's row of changes that depend on its senses.

    `uses` has each use's `sense`, a place in `labels`, its `period`, and its sentence's columns.
    """
    sense, period, units = (
        uses[name].to_numpy().astype(int) for name in ("sense", "period", "unit")
    )
    spans = shares_by_period(sense, period, units, (len(labels), len(periods)))
    found = moves(sense, period, units, uses["group"].fill_null(uses["source"]).to_list())
    told = headline(found) if p < SIGNIFICANT else []
    return {
        "summary": summarise(found, p, dict(enumerate(labels)), periods),
        "rose": next((labels[move.sense] for move in told if move.size > 0), None),
        "fell": next((labels[move.sense] for move in told if move.size < 0), None),
        "labels": list(labels),
        **dict(zip(("shares", "lows", "highs"), spans.round(3).tolist(), strict=True)),
    }
