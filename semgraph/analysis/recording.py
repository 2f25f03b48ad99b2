"""Turn what the models saw into entries."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from semgraph.analysis.defining import Listed, contradicts, gloss
from semgraph.analysis.descriptions import label, phrases_of, sense_id
from semgraph.analysis.earliest import early_by_vectors
from semgraph.analysis.outline import Outline
from semgraph.analysis.selection import Selection, counts_of
from semgraph.models.dictionaries.entries import Entry
from semgraph.senses.definitions import define
from semgraph.senses.findings import findings, senses_of, vectors_of, with_fits
from semgraph.senses.vectors import unit
from semgraph.settings import FEWEST_USES, SenseSettings
from semgraph.store.entries import CHANGES, MEANS, NONE, USES, Part, packed, unpacked, with_all
from semgraph.store.texts import Texts


def record(
    sampled: pl.DataFrame, seen: pl.DataFrame | None = None, changes: Sequence[dict[str, Any]] = ()
) -> Part:
    """Return entries that list the `sampled` uses, and have the means of those `seen`."""
    order, groups = ("key", "period", "sentence", "start"), ("key", "period")
    means = sampled.group_by(groups).agg(sampled=pl.len())
    if seen is not None and len(seen):
        seen = seen.sort(order)
        sizes = seen.group_by(groups, maintain_order=True).len()
        starts = (sizes["len"].cum_sum() - sizes["len"]).to_numpy().astype(np.int64)
        sums = pl.Series("vector", packed(np.add.reduceat(vectors_of(seen), starts)))
        means = sizes.with_columns(sums).join(means, groups, "full", coalesce=True)
    means = means.sort(groups).with_columns(pl.col("sampled").fill_null(0))
    if "substitutes" not in sampled:
        sampled = sampled.with_columns(substitutes=pl.lit(NONE, USES["substitutes"]))
    uses = with_all(sampled.sort(order), USES)
    return Part(uses, with_all(means, MEANS), pl.DataFrame(changes, CHANGES))


def with_senses(
    texts: Texts,
    chosen: Selection,
    seen: pl.DataFrame,
    settings: SenseSettings,
    listed: Listed | None,
) -> tuple[pl.DataFrame, dict[str, Any]]:
    """Sort one word's uses into senses, and return them with the word's row of changes.

    `seen` has each use's `vector`, and the columns of each use's sentence. `listed` has the
    word's entries, if the dictionary has it.
    """
    seen = seen.sort("sentence", "start")
    period = seen["period"].to_numpy()
    names = texts.periods["period"].to_list()
    fitted = with_fits(seen, listed.vectors if listed else None)
    found = findings(fitted, len(names), settings)
    proposal, scores = found.proposal, found.scores
    local = np.full(len(seen), -1)
    for t in np.flatnonzero(np.bincount(period) >= FEWEST_USES):
        local[period == t] = senses_of(fitted.filter(period=t), settings).sense

    ids = pl.Series(map(sense_id, proposal.sense.tolist()))
    phrases = phrases_of(texts, seen.with_columns(sense=ids, typical=proposal.typical))
    tree, count = proposal.tree, proposal.sense.max() + 1
    centres = unit((proposal.sense == np.arange(count)[:, None]) @ vectors_of(seen))
    entries: list[Entry | None] = [None] * count
    unlisted = np.zeros(count, bool)
    if listed and count:
        matched, unlisted = define(centres, listed.vectors, settings)
        for sense in np.flatnonzero(matched >= 0).tolist():
            best = listed.entries[matched[sense]]
            if not contradicts(best, seen["pos"].filter(proposal.sense == sense)):
                entries[sense] = best
    labels = [
        label(phrases[sense_id(sense)], gloss(entry, texts) if entry and count > 1 else None)
        for sense, entry in enumerate(entries)
    ]
    uses = seen.with_columns(
        sense=proposal.sense, local=local, typical=proposal.typical, fine=tree.fine
    )
    stored = packed(centres)
    outline = Outline(texts, chosen, uses, centres=dict(enumerate(map(unpacked, stored))))
    row = {
        "key": chosen.key,
        "word": chosen.word,
        "uses": int(counts_of(texts, chosen).sum()),
        "score": found.score,
        "pairs": scores[np.triu_indices(len(names), 1)].round(3).tolist(),
        "joins": tree.joins.tolist(),
        "centres": stored,
        "definitions": [entry.definition if entry else None for entry in entries],
        "unlisted": unlisted.tolist(),
        **outline.lead(vectors_of(seen)),
        "early": early_by_vectors(uses),
    }
    return uses, row | outline.row(labels)
