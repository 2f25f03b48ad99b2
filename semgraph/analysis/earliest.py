"""Search a word's uses for the earliest of each sense."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from semgraph.analysis.selection import Selection, uses_of
from semgraph.senses.earliest import SURE, UNSORTED, chances, evidence, shortlist
from semgraph.store.entries import Part
from semgraph.store.texts import Texts

MOST_FOR_A_WORD = 3000  # further uses that are read
FURTHER = 1.0  # and for all words of a stage, as a part of their samples
PLACE = ["sentence", "start"]


def early_uses(uses: pl.DataFrame, ratios: np.ndarray) -> list[dict[str, Any]]:
    """Return the uses that may be a sense's first, from uses in order with their evidence."""
    likely = chances(ratios, uses["sense"].to_numpy(), uses["document"].to_numpy())
    places = {name: uses[name].to_numpy() for name in (*PLACE, "end")}
    return [
        {name: int(values[row]) for name, values in places.items()}
        | {"sense": sense, "chance": round(float(chance[row]), 2)}
        for sense, chance in enumerate(likely.T)
        for row in shortlist(chance)
    ]


def early_by_vectors(uses: pl.DataFrame) -> list[dict[str, Any]]:
    """Do that for uses with a `vector`. Those beyond the sample have no `sense`."""
    uses = uses.sort(PLACE).with_columns(pl.col("sense").fill_null(UNSORTED))
    senses = uses["sense"].to_numpy()
    if senses.max() < 0:
        return []
    return early_uses(uses, evidence(uses["vector"].to_numpy().astype(np.float32), senses))


def sampled_senses(part: Part) -> pl.DataFrame:
    """Return the `key`, place and `sense` of each use that a part has sorted."""
    keys = part.means["key"].gather(np.repeat(np.arange(len(part.means)), part.means["sampled"]))
    return part.uses.select(*PLACE, "sense", key=keys)


def to_search(
    texts: Texts, words: Sequence[Selection], part: Part
) -> tuple[pl.DataFrame, dict[str, int]]:
    """Return the unsampled uses that come before a sense's first sure ones, as far as affordable.

    With them comes, for each word, the sentence up to which every use has then been read. Senses
    that are cheap to search go first, and then those of the words that changed most.
    """
    sampled = sampled_senses(part)
    ends = (
        part.changes.select("key", "moved", "early").explode("early").unnest("early")
        .filter(pl.col("chance") >= SURE)
        .group_by("key", "sense").agg(pl.col("moved").first(), until=pl.col("sentence").max())
    )  # fmt: skip
    costs = _costs(texts, words, ends, sampled)
    left, until, paid = FURTHER * len(sampled), dict[str, int](), dict[str, int]()
    for key, end, cost in costs.select("key", "until", "cost").iter_rows():
        more = cost - paid.get(key, 0)
        if end > until.get(key, -1) and (more <= left or len(words) == 1):
            left, until[key], paid[key] = left - more, end, cost
    wanted = pl.DataFrame(
        {"key": until.keys(), "until": until.values()}, {"key": str, "until": int}
    )
    found = []
    for period, first in enumerate(texts.bounds[:-1]):
        reaching = [word for word in words if until.get(word.key, -1) >= first]
        uses = _unsampled(texts, reaching, period, sampled).join(wanted, on="key")
        found.append(uses.filter(pl.col("sentence") <= pl.col("until")).drop("until", "repeat"))
    return pl.concat(found).sort(*PLACE, "key"), until


def _unsampled(
    texts: Texts, words: Sequence[Selection], period: int, sampled: pl.DataFrame
) -> pl.DataFrame:
    uses = uses_of(texts, words, period).filter(~pl.col("repeat"))
    return uses.join(sampled, on=["key", *PLACE], how="anti")


def _costs(
    texts: Texts, words: Sequence[Selection], ends: pl.DataFrame, sampled: pl.DataFrame
) -> pl.DataFrame:
    """Count the unsampled uses up to each end, leaving out those past `MOST_FOR_A_WORD`."""
    ends = ends.with_columns(cost=pl.lit(0, pl.Int64))
    for period, first in enumerate(texts.bounds[:-1]):
        open_ends = ends.filter(pl.col("until") >= int(first))
        keys = set(open_ends["key"])
        uses = _unsampled(texts, [word for word in words if word.key in keys], period, sampled)
        more = (
            open_ends.join(uses.select("key", "sentence"), on="key")
            .filter(pl.col("sentence") <= pl.col("until"))
            .group_by("key", "sense")
            .len()
        )
        ends = ends.join(more, on=["key", "sense"], how="left")
        ends = ends.with_columns(pl.col("cost") + pl.col("len").fill_null(0)).drop("len")
        ends = ends.filter(pl.col("cost") <= MOST_FOR_A_WORD)
    dear = pl.col("cost") > FURTHER * len(sampled) / (2 * max(1, len(ends)))
    return ends.sort(dear, -pl.col("moved"), "key", "until")


def searched(part: Part, seen: pl.DataFrame, until: dict[str, int]) -> pl.DataFrame:
    """Return `key`, `early` and `searched` for some words, from all their uses that were `seen`."""
    seen = seen.join(sampled_senses(part), on=["key", *PLACE], how="left")
    rows = [
        {"key": key, "early": early_by_vectors(uses), "searched": until.get(str(key))}
        for (key,), uses in seen.sort("key").group_by("key", maintain_order=True)
    ]
    return pl.DataFrame(rows, part.changes.select("key", "early", "searched").schema)


def with_search(part: Part, found: pl.DataFrame) -> Part:
    changes = part.changes.update(found, on="key", maintain_order="left")
    return Part(part.uses, part.means, changes)
