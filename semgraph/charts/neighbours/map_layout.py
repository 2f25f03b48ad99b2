"""One t-SNE layout of a word's neighbours, with the word's path through the periods."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
import polars as pl

from semgraph.charts.labelling import fit
from semgraph.temporal.anchor import Anchor
from semgraph.temporal.lines import peers

CANVAS = (880, 560)
WORDS = 48
WORD_SIZE, PERIOD_SIZE = 15, 15
ARROW = 36  # pixels kept free between two periods' labels
SOFTNESS = 0.05  # a neighbour that is this much less similar pulls about a third as hard
USUAL = 95  # the percentile of like words' steps that a step must pass to stand out


def steps(anchor: Anchor) -> np.ndarray:
    """Return, by period, how far the word moved since its last vector, and the usual limit.

    Vectors move by noise alone, and more so for rare words and small periods. The limit is what
    all but a few words of like frequency stay within, between the same two periods.
    """
    space, found = anchor.space, np.full((len(anchor.periods), 2), np.nan)
    for before, after in pairwise(np.flatnonzero(anchor.present)):
        uses = np.minimum(space.uses[before], space.uses[after])
        terms = np.append(anchor.term, peers(uses, anchor.term, uses > 0))
        old, new = (space.aligned[t][space.rows[t, terms]] for t in (before, after))
        moved = 1 - (old * new).sum(1)
        found[after] = moved[0], np.percentile(moved, USUAL)
    return found.round(4)


def _project(vectors: np.ndarray, seed: int) -> np.ndarray:
    """Return places from 0 to 1, with the longest extent across."""
    if len(vectors) < 4:
        return np.linspace((0, 0), (1, 1), len(vectors))
    from sklearn.manifold import TSNE

    perplexity = min(12, (len(vectors) - 1) / 2)
    points = TSNE(
        perplexity=perplexity, metric="cosine", method="exact", init="random", learning_rate=20,
        early_exaggeration=4, max_iter=750, random_state=seed,
    ).fit_transform(vectors)  # fmt: skip
    points -= points.mean(0)
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T
    return np.asarray((points - points.min(0)) / np.ptp(points, axis=0).clip(1e-9))


@lru_cache(16)
def map_table(anchor: Anchor, seed: int) -> pl.DataFrame:
    """Return `kind`, `word`, `period`, `x`, `y`, `size`, `similarity`, `moved` and `usual`.

    A `neighbour` is placed by its vector in the period in which it was most similar. The `path`
    has a row for each period with a vector, placed among the neighbours nearest to it then.
    """
    space, periods = anchor.space, np.flatnonzero(anchor.present)
    terms = np.array(anchor.neighbours(WORDS), int)
    peaks = np.nanargmax(anchor.similarities[:, terms], 0)
    points = [*((t, anchor.term) for t in periods), *zip(peaks, terms, strict=True)]
    vectors = [space.aligned[t][space.rows[t, term]] for t, term in points[len(periods) :]]
    around = _project(np.array(vectors), seed)
    # Given to t-SNE, a word's own vectors huddle in a corner, being most like each other.
    pull = np.exp(np.nan_to_num(anchor.similarities[np.ix_(periods, terms)], nan=-1) / SOFTNESS)
    places = np.vstack([pull @ around / pull.sum(1, keepdims=True).clip(1e-30), around])
    if places[0, 0] > places[len(periods) - 1, 0]:
        places[:, 0] = 1 - places[:, 0]  # time reads from left to right
    labels = [anchor.periods[t] for t in periods] + [space.terms[term] for term in terms]
    sizes = np.repeat([PERIOD_SIZE, WORD_SIZE], [len(periods), len(terms)])
    gaps = np.repeat([ARROW, 0], [len(periods), len(terms)])
    centres, factor = fit(
        labels, sizes, (0.06 + 0.88 * places) * CANVAS, CANVAS, gaps, len(periods)
    )
    moved, usual = np.vstack([steps(anchor)[periods], np.full((len(terms), 2), np.nan)]).T
    return pl.DataFrame(
        {
            "kind": ["path"] * len(periods) + ["neighbour"] * len(terms),
            "word": [space.terms[term] for _, term in points],
            "period": [anchor.periods[t] for t, _ in points],
            "x": centres[:, 0],
            "y": centres[:, 1],
            "size": sizes * factor,
            "similarity": [round(anchor.similarities[point], 4) for point in points],
            "moved": moved,
            "usual": usual,
        }
    ).fill_nan(None)
