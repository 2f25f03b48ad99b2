"""The similarity cloud's layout: one place for each word, and a size for each period."""

import numpy as np
import polars as pl

from semgraph.charts.labelling import fit
from semgraph.temporal.anchor import Anchor

CANVAS = (880, 440)
WORDS = 50
SMALLEST, LARGEST = 9, 40  # font sizes


def cloud_table(anchor: Anchor) -> pl.DataFrame:
    """Return `word`, `period`, `similarity`, the centre `x` and `y`, `size`, and the `peak` period.

    Size grows with similarity on one scale for all periods. In a gap it is null.
    """
    terms = np.array(anchor.neighbours(WORDS), int)
    terms = terms[np.argsort(-np.nanmax(anchor.similarities[:, terms], 0), kind="stable")]
    rows = anchor.similarities[:, terms].T
    # From the least to the most similar, since neighbours' cosines lie in a narrow band.
    least, most = (max(0, np.nanmin(rows)), np.nanmax(rows)) if len(terms) else (0, 1)
    part = ((rows - least) / (most - least)).clip(0) if most > least else rows / most
    sizes = SMALLEST + (LARGEST - SMALLEST) * part
    # Each word is given the room that it needs at its largest, so it never has to move.
    words = [anchor.space.terms[term] for term in terms]
    middle = np.tile(np.divide(CANVAS, 2), (len(words), 1))
    centres, factor = fit(words, np.nanmax(sizes, 1), middle, CANVAS)
    x, y = centres.repeat(len(anchor.periods), 0).T
    peak = pl.col("period").get(pl.col("similarity").arg_max()).over("word")
    table = anchor.table(terms.tolist()).with_columns(
        x=x, y=y, size=(sizes * factor).ravel().round(1), peak=peak
    )
    return table.fill_nan(None)
