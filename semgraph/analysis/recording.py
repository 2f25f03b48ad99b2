"""Turn what the models saw into entries."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from semgraph.analysis.descriptions import describe, sense_id
from semgraph.analysis.outline import outline
from semgraph.analysis.selection import Selection, counts_of
from semgraph.senses.change import most_changed
from semgraph.senses.findings import findings, grow_tree, senses_of
from semgraph.senses.projection import unit
from semgraph.settings import FEWEST_USES
from semgraph.store.entries import CHANGES, MEAN_DIMENSIONS, MEANS, USES, Part
from semgraph.store.texts import Texts


def record(
    masked: pl.DataFrame, seen: pl.DataFrame, changes: Sequence[dict[str, Any]] = ()
) -> Part:
    """Return entries from uses that have `substitutes`, and uses that have a `visible` vector.

    Every key and period of the first is also in the second.
    """
    seen = seen.sort("key", "period", "sentence", "start")
    groups = seen.group_by("key", "period", maintain_order=True).len()
    vectors = np.zeros((len(groups), MEAN_DIMENSIONS), np.float32)
    if len(groups):
        each = seen["visible"].to_numpy()[:, :MEAN_DIMENSIONS].astype(np.float32)
        starts = (groups["len"].cum_sum() - groups["len"]).to_numpy().astype(np.int64)
        vectors[:, : each.shape[1]] = np.add.reduceat(each, starts)
    # Only a vector's direction is used, so each fills the range of a byte.
    vectors = unit(vectors)
    vectors = (vectors * 127 / np.abs(vectors).max(1, keepdims=True).clip(1e-9)).round()
    sampled = masked.group_by("key", "period").agg(sampled=pl.len())
    means = groups.join(sampled, on=["key", "period"], how="left", maintain_order="left")
    means = means.with_columns(pl.col("sampled").fill_null(0), vector=vectors.astype(np.int8))
    uses = masked.sort("key", "period", "sentence", "start")
    uses = uses.select(
        pl.lit(None).alias(name) if name not in uses.columns else name for name in USES
    )
    return Part(
        uses.cast(USES), means.select(MEANS.names()).cast(MEANS), pl.DataFrame(changes, CHANGES)
    )


def with_senses(
    texts: Texts, chosen: Selection, seen: pl.DataFrame
) -> tuple[pl.DataFrame, dict[str, Any]]:
    """Sort one word's uses into senses, and return them with the word's row of changes.

    `seen` has both views, `substitutes`, and the columns of each use's sentence.
    """
    seen = seen.sort("sentence", "start")
    period = seen["period"].to_numpy()
    names = texts.periods["period"].to_list()
    found = findings(seen, len(names), texts.seed)
    sorting, scores, p = found.sorting, found.scores, found.p
    local = np.full(len(seen), -1)
    for t in np.flatnonzero(np.bincount(period) >= FEWEST_USES):
        local[period == t] = senses_of(seen.filter(period=t)).sense

    named = seen.with_columns(sense=pl.Series(map(sense_id, sorting.sense.tolist())))
    described = describe(texts, chosen, named, seen["substitutes"].to_numpy())
    labels = [described[sense_id(sense)].label for sense in range(sorting.sense.max() + 1)]
    tree = grow_tree(sorting, seen)
    uses = seen.with_columns(
        sense=sorting.sense, local=local, typical=sorting.typical, fine=tree.fine
    )
    most = most_changed(scores)
    row = {
        "key": chosen.key,
        "word": chosen.word,
        "uses": int(counts_of(texts, chosen).sum()),
        "score": found.score,
        "p": float(f"{p:.3g}"),
        "period": None if most is None else names[most],
        "pairs": scores[np.triu_indices(len(names), 1)].round(3).tolist(),
        "joins": tree.joins.tolist(),
    }
    return uses, row | outline(uses, labels, p, names)
