"""The similarity cloud's layout: one place for each word, and a size for each period."""

import numpy as np
import polars as pl

from semgraph.charts.labelling import fit, label_box, place
from semgraph.temporal.anchor import Anchor

CANVAS = (880, 480)
WORDS = 50
SMALLEST = 15  # a font size, which is 8 points once the picture fits a printed page
LARGEST = (42, 38, 34, 30, 26)  # the first with which all words fit


def cloud_table(anchor: Anchor) -> pl.DataFrame:
    """Return `anchor`, `word`, `period`, `similarity`, `x`, `y`, `size`, and the `peak` period.

    Size grows with similarity on one scale for all periods. In a gap it is null.
    """
    terms = np.array(anchor.neighbours(WORDS), int)
    terms = terms[np.argsort(-np.nanmax(anchor.similarities[:, terms], 0), kind="stable")]
    rows = anchor.similarities[:, terms].T
    # From the least to the most similar, since neighbours' cosines lie in a narrow band.
    least, most = (max(0, np.nanmin(rows)), np.nanmax(rows)) if len(terms) else (0, 1)
    part = ((rows - least) / (most - least)).clip(0) if most > least else rows / most
    # Each word is given the room that it needs at its largest, so it never has to move.
    words = [anchor.space.terms[term] for term in terms]
    middle = np.tile(np.divide(CANVAS, 2), (len(words), 1))
    for largest in LARGEST:
        sizes = SMALLEST + (largest - SMALLEST) * part
        boxes = np.array(list(map(label_box, words, np.nanmax(sizes, 1)))).reshape(-1, 2)
        if (centres := place(boxes, middle, CANVAS)) is not None:
            break
    else:  # only very long words come to this
        centres, factor = fit(words, np.nanmax(sizes, 1), middle, CANVAS)
        sizes *= factor
    x, y = centres.repeat(len(anchor.periods), 0).T
    peak = pl.col("period").get(pl.col("similarity").arg_max()).over("word")
    table = anchor.table(terms.tolist()).with_columns(
        x=x, y=y, size=sizes.ravel().round(1), peak=peak
    )
    return table.select(pl.lit(anchor.name).alias("anchor"), pl.all()).fill_nan(None)
