"""Each sense's earliest use: named if it is sure or the user has confirmed it, else candidates."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from semgraph.analysis.earliest import PLACE, early_uses
from semgraph.analysis.outline import Outline
from semgraph.analysis.selection import uses_of
from semgraph.senses.earliest import LIKELY, SURE, evidence_of_sorting
from semgraph.senses.vectors import unit
from semgraph.store.entries import unpacked
from semgraph.words.history import Candidate, Use

SAME = 0.9  # of their uses are shared by a found sense and a corrected one that continues it
UNWEIGHED = 4  # first uses that are offered where no vectors have weighed them
# Whether the user says that a sense is that of the use at a sentence and a start.
Verdicts = Mapping[tuple[int, int, int], bool]
SCHEMA = {"sentence": pl.UInt32, "start": pl.UInt16, "end": pl.UInt16, "chance": pl.Float64}


class Earliest(NamedTuple):
    """`searched` says that every use was read as far as `use`, or as the last candidate."""

    use: Use | None
    confirmed: bool
    searched: bool
    candidates: tuple[Candidate, ...]


def continued(found: pl.DataFrame, uses: pl.DataFrame) -> dict[int, list[int]]:
    """Return the senses of `uses` that are still those that were `found`, singly or merged."""
    both = found.select(*PLACE, was="sense").join(uses.select(*PLACE, "sense"), PLACE, "left")
    was, now = both["was"].to_numpy(), both["sense"].fill_null(-1).to_numpy()
    result = {}
    for sense in np.unique(now[now >= 0]).tolist():
        origins = np.unique(was[(now == sense) & (was >= 0)]).tolist()
        whole = [origin for origin in origins if (now[was == origin] == sense).mean() >= SAME]
        if np.isin(was[now == sense], whole).mean() >= SAME:
            result[sense] = whole
    return result


def centres_of(
    stored: Mapping[str, Any], found: pl.DataFrame, uses: pl.DataFrame
) -> dict[int, np.ndarray]:
    """Return the mean vector of each sense that continues found ones. Formats 1 and 2 have none."""
    centres = [*map(unpacked, stored["centres"] or ())]
    origins = continued(found, uses).items() if centres else ()
    return {sense: unit(np.sum([centres[s] for s in was], 0)) for sense, was in origins}


def earliest_uses(
    outline: Outline,
    stored: Mapping[str, Any],
    origins: Mapping[int, list[int]],
    verdicts: Verdicts,
) -> dict[int, Earliest]:
    """Return what is known of each sense's first use.

    If every use has a sorter's `probability`, all are weighed here. Otherwise the `stored` search
    serves those senses whose `origins` it was made for, and any other offers its first uses.
    """
    texts, uses = outline.texts, outline.uses.sort(PLACE)
    senses = uses["sense"].to_numpy()
    early, until = stored["early"], stored["searched"]
    if "probability" in uses and uses["probability"].count() and senses.max() >= 0:
        ratios = evidence_of_sorting(senses, uses["probability"].fill_null(1).to_numpy())
        early, until = early_uses(uses, ratios), int(texts.bounds[-1])
        origins = {sense: [sense] for sense in range(senses.max() + 1)}
    found = {}
    for sense in np.unique(senses[senses >= 0]).tolist():
        rows = [row for row in early or () if row["sense"] in origins.get(sense, ())]
        rejected = sum(at[0] == sense and not holds for at, holds in verdicts.items())
        first = uses[np.flatnonzero(senses == sense)[: UNWEIGHED + rejected]]
        rows = [r for r in rows if verdicts.get((sense, r["sentence"], r["start"])) is not False]
        listed = pl.DataFrame(rows, SCHEMA).sort("chance", descending=True, maintain_order=True)
        if not rows:
            listed = _unweighed(first)
        if confirmed := [at[1:] for at, holds in verdicts.items() if holds and at[0] == sense]:
            sentence, start = min(confirmed)
            every = uses_of(texts, [outline.chosen], texts.period_of(pl.Series([sentence]))[0])
            listed = pl.concat([listed, _unweighed(every.filter(sentence=sentence, start=start))])
        listed = listed.unique(PLACE, keep="first").sort(PLACE)
        listed = listed.hstack(texts.sentences(listed["sentence"]))
        said = [verdicts.get((sense, *place)) for place in listed.select(PLACE).iter_rows()]
        found[sense] = _decide(listed, said, until if rows else None)
    return found


def _unweighed(uses: pl.DataFrame) -> pl.DataFrame:
    return uses.select(*PLACE, "end", chance=None).cast(pl.Schema(SCHEMA))


def _decide(listed: pl.DataFrame, said: Sequence[bool | None], until: int | None) -> Earliest:
    """Go through the candidates in order, as far as the first that is confirmed or sure."""
    waiting: list[Candidate] = []
    for row, verdict in zip(listed.iter_rows(named=True), said, strict=True):
        if verdict is False:
            continue
        use = Use(*(row[name] for name in ("text", "start", "end", "date", "source", "sentence")))
        searched = until is not None and row["sentence"] <= until
        # One of the same date would not make the sense any older.
        rivals = [c for c in waiting if c.use.date != use.date or use.date is None]
        blocked = any(c.chance is None or c.chance >= LIKELY for c in rivals)
        sure = (row["chance"] or 0) >= SURE
        if verdict or (sure and searched and not blocked):
            return Earliest(use, bool(verdict), searched, tuple(rivals))
        waiting.append(Candidate(use, row["chance"]))
        if sure:
            return Earliest(None, False, searched, tuple(waiting))
    return Earliest(None, False, False, tuple(waiting))
