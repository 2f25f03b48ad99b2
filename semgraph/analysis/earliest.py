"""Search a word's uses for the earliest of each sense."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from semgraph.analysis.selection import Selection, counts_of, uses_of
from semgraph.senses.earliest import SURE, UNSORTED, chances, evidence, shortlist
from semgraph.store.entries import CHANGES, Part
from semgraph.store.texts import Texts

MOST_FOR_A_WORD = 3000  # further uses that are read
ON_DEMAND = 1000  # while a user waits
WORDS_AT_ONCE = 200
NEEDED = ("key", "sentence", "start", "end", "document", "vector")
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
    texts: Texts, words: Sequence[Selection], part: Part, least: int = 0
) -> tuple[pl.DataFrame, dict[str, int]]:
    """Return the unsampled uses that come before a sense's first sure ones, as far as affordable.

    With them comes, for each word, the sentence up to which every use has then been read. The
    search reads about as many uses again as were sampled, or `least` for each word.
    """
    sampled = sampled_senses(part)
    until = _reach(texts, words, part, max(len(sampled), least * len(words)))
    ends = pl.DataFrame({"key": [*until], "until": [*until.values()]}, {"key": str, "until": int})
    found = [uses_of(texts, [], 0).drop("repeat")]
    for period, first in enumerate(texts.bounds[:-1]):
        reaching = [word for word in words if until.get(word.key, -1) >= first]
        for at in range(0, len(reaching), WORDS_AT_ONCE):
            uses = uses_of(texts, reaching[at : at + WORDS_AT_ONCE], period).join(ends, on="key")
            early = uses.filter(~pl.col("repeat"), pl.col("sentence") <= pl.col("until"))
            found.append(early.drop("until", "repeat"))
    return pl.concat(found).join(sampled, on=["key", *PLACE], how="anti").sort(*PLACE, "key"), until


def _reach(texts: Texts, words: Sequence[Selection], part: Part, budget: float) -> dict[str, int]:
    """Senses that are cheap to search go first, and then those of the words that changed most."""
    chosen, wishes = {word.key: word for word in words}, []
    for key, moved, early in part.changes.select("key", "moved", "early").iter_rows():
        spans = (part.span(key, t) for t in range(len(texts.periods)))
        unread = counts_of(texts, chosen[key]) - [span.stop - span.start for span in spans]
        ends = {use["sense"]: use["sentence"] for use in early if use["chance"] >= SURE}
        for end in ends.values():
            cost = float(np.interp(end, texts.bounds, np.append(0, unread.cumsum())))
            if cost <= MOST_FOR_A_WORD:
                wishes.append((cost > budget / len(words) / 4, -moved, key, end, cost))
    until, paid = dict[str, int](), dict[str, float]()
    for *_, key, end, cost in sorted(wishes):
        if end > until.get(key, -1) and (more := cost - paid.get(key, 0)) <= budget:
            budget, until[key], paid[key] = budget - more, end, cost
    return until


def with_search(part: Part, seen: pl.DataFrame, until: dict[str, int]) -> Part:
    """Return a part with its words' early uses, now that further ones have been `seen` too."""
    seen = seen.select(NEEDED).join(sampled_senses(part), on=["key", *PLACE], how="left")
    by_key, keys = seen.partition_by("key", as_dict=True), part.changes["key"].to_list()
    changes = part.changes.with_columns(
        pl.Series("early", [early_by_vectors(by_key[key,]) for key in keys], CHANGES["early"]),
        pl.Series("searched", [until.get(key) for key in keys], CHANGES["searched"]),
    )
    return Part(part.uses, part.means, changes)
