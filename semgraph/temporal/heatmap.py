"""The numbers of the heatmap: every period's top ten neighbours, through all periods."""

import numpy as np
import polars as pl

from semgraph.temporal.anchor import Anchor


def normalise(rows: np.ndarray) -> np.ndarray:
    """Divide each row by its sum over time, as the paper does, in a way that gaps cannot distort.

    A gap counts as the row's mean, or else a word of one period would outshine all others.
    A negative similarity counts as 0, or else it would shrink the sum or turn the row over.

    >>> normalise(np.array([[0.1, 0.3, 0.2, 0.2], [np.nan, np.nan, 0.6, -0.5]])).round(3).tolist()
    [[0.125, 0.375, 0.25, 0.25], [nan, nan, 0.5, 0.0]]
    """
    rows = rows.clip(0)
    known = (~np.isnan(rows)).sum(1, keepdims=True)
    total = np.nansum(rows, 1, keepdims=True) * rows.shape[1] / known.clip(1)
    return np.asarray(rows / np.where(total > 0, total, 1))


def heatmap_table(anchor: Anchor) -> pl.DataFrame:
    """Return `anchor`, `word`, `period`, `similarity`, `normalised` and `top_ten`.

    Words are in the order in which they peak.
    """
    terms = np.array(anchor.neighbours(), int)
    rows = anchor.similarities[:, terms].T
    filled = np.nan_to_num(rows, nan=-1)
    # Among words that peak together, those that lean to earlier periods come first.
    centre = filled.clip(0) @ np.arange(rows.shape[1]) / filled.clip(0).sum(1)
    order = np.lexsort((-filled.max(1), centre.round(6), filled.argmax(1)))
    normalised = pl.Series(normalise(rows[order]).ravel().round(4), nan_to_null=True)
    top = np.column_stack([np.isin(terms[order], best) for best in anchor.top_tens]).ravel()
    table = anchor.table(terms[order].tolist()).with_columns(normalised=normalised, top_ten=top)
    return table.select(pl.lit(anchor.name).alias("anchor"), pl.all())
