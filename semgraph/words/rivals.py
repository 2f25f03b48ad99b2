"""Senses and words side by side: how often each is used, and when one overtook another."""

import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from semgraph.analysis.descriptions import sense_id
from semgraph.analysis.selection import Selection, counts_of, frequency_of, select
from semgraph.analysis.units import units_of, years_of
from semgraph.errors import WordError
from semgraph.senses.dating import FEWEST_DATES, Dated, curves, overtaking
from semgraph.senses.vectors import unit
from semgraph.store.contents import Contents
from semgraph.words.evidence import every_use
from semgraph.words.history import History

MOST_DATED = 3000  # uses of a whole word, whose dates are looked up
NEAREST = 12  # senses of other words that may be a sense's rivals
NEAR = 0.6  # the cosine from which a sense lies near
IN_ITS_PLACE = 0.2  # is added to that of a word which the masked model puts in the sense's place
OPPOSITE = -0.4  # the correlation of two rivals' frequencies, at the most
GROWTH = 2  # times as frequent in one period as in another, for a sense to have moved
FEWEST = 10  # uses read of a sense, for it to have rivals
SUGGESTED = 3
RIVALS = dict.fromkeys(("sense", "rival", "label"), pl.String) | {"similarity": pl.Float64}
Pooled = Callable[[str], History]


@dataclass(frozen=True)
class Overtaking:
    """`ahead` has been used more often than `behind` since `date`, and was used less before."""

    ahead: str
    behind: str
    date: Dated

    def __str__(self) -> str:
        return f"{self.ahead} overtook {self.behind} about {self.date.year} ({self.date.interval})."


@dataclass(frozen=True)
class Trends:
    """`table` has `name`, `word`, `sense`, `period`, `uses`, `per_million`, `low` and `high`."""

    table: pl.DataFrame
    overtakings: tuple[Overtaking, ...]

    def to_json(self) -> dict[str, Any]:
        return {"trends": self.table.to_dicts(), "overtakings": [*map(asdict, self.overtakings)]}


class _Line(NamedTuple):
    """One word or sense, with the year and unit of some uses, and how many each `stands_for`."""

    name: str
    table: pl.DataFrame
    years: np.ndarray
    units: np.ndarray
    stands_for: np.ndarray


def word_and_sense(typed: str) -> tuple[str, str | None]:
    """Take a sense's id off a typed word.

    >>> word_and_sense("want:s2"), word_and_sense("lack")
    (('want', 's2'), ('lack', None))
    """
    found = re.fullmatch(r"(.*\S)\s*:\s*(s\d+)", typed.strip())
    return (found[1], found[2]) if found else (typed, None)


def trends(contents: Contents, pooled: Pooled, typed: Sequence[str]) -> Trends:
    """Return the frequencies of words, and of senses typed as `want:s2`."""
    if not typed:
        raise WordError("Name at least one word, or a sense such as want:s2.")
    lines: dict[str, _Line] = {}
    for word, sense in map(word_and_sense, typed):
        chosen = select(contents.texts, word)
        line = _sense(contents, pooled(chosen.key), sense) if sense else _word(contents, chosen)
        lines.setdefault(f"{chosen.key}:{sense}", line)
    found = (_overtaking(*pair) for pair in combinations(lines.values(), 2))
    return Trends(pl.concat(line.table for line in lines.values()), tuple(filter(None, found)))


def _table(counts: pl.DataFrame, name: str, sense: str | None, spans: np.ndarray) -> pl.DataFrame:
    share, low, high = (pl.Series(row).fill_nan(None) for row in spans)
    rate = pl.col("per_million")
    return counts.select(
        pl.lit(name).alias("name"), "word", pl.lit(sense, pl.String).alias("sense"), "period",
        uses=(pl.col("uses") * share).round().cast(int), per_million=rate * share,
        low=rate * low, high=rate * high,
    )  # fmt: skip


def _word(contents: Contents, chosen: Selection) -> _Line:
    texts = contents.texts
    uses, counts = every_use(texts, chosen, None, MOST_DATED), frequency_of(texts, chosen)
    spans = np.outer([1, np.nan, np.nan], np.ones(len(counts)))
    stands_for = np.full(len(uses), counts_of(texts, chosen).sum() / len(uses))
    table = _table(counts, chosen.key, None, spans)
    return _Line(chosen.key, table, years_of(uses["date"]), units_of(texts, uses).test, stands_for)


def _sense(contents: Contents, history: History, sense: str) -> _Line:
    labels = {s.id: s.label for s in history.senses if s.id != sense_id(-1)}
    if sense not in labels or history.chronicle is None:
        listed = ", ".join(f"{id} ({label})" for id, label in labels.items()) or "none"
        raise WordError(f"{history.word!r} has no sense {sense}. It has {listed}.")
    outline, number = history.chronicle.outline, int(sense[1:]) - 1
    counts, own = frequency_of(contents.texts, outline.chosen), outline.sense == number
    total = counts["uses"].to_numpy()
    name = f"{history.word} {next(s.called for s in history.senses if s.id == sense)}"
    table = _table(counts, name, sense, np.where(total > 0, outline.spans[:, number], 0))
    stands_for = (total / outline.sampled.clip(1))[outline.period[own]]
    return _Line(name, table, outline.years[own], outline.units.test[own], stands_for)


def _overtaking(one: _Line, other: _Line) -> Overtaking | None:
    if one.table["word"][0] == other.table["word"][0] and not (
        one.table["sense"][0] and other.table["sense"][0]
    ):
        return None  # a word and a part of it
    years, units, stands_for = (np.append(a, b) for a, b in zip(one[2:], other[2:], strict=True))
    inside, dated = np.arange(len(years)) < len(one.years), ~np.isnan(years)
    if len(np.unique(years[dated])) < FEWEST_DATES:
        return None
    grid, spans = curves(inside[None, dated], years[dated], units[dated], stands_for[dated])
    if (found := overtaking(grid, spans[:, 0])) is None:
        return None
    ahead, behind = (one, other) if found[0] else (other, one)
    return Overtaking(ahead.name, behind.name, found[1])


def suggest_rivals(contents: Contents, history: History, corrected: set[str]) -> pl.DataFrame:
    """Return, for each `sense`, senses of other words that lie near it and move the other way.

    The `corrected` words are passed over, since their senses are no longer those that are stored.
    So are names, which all lie near each other and compete for no meaning.
    """
    chronicle, texts, rows = history.chronicle, contents.texts, []
    others = contents.entries.changes().drop_nulls(["word", "centres"])
    if chronicle is None or not len(others) or not (centres := chronicle.outline.centres):
        return pl.DataFrame(schema=RIVALS)
    others = (
        others.filter(
            pl.col("key") == texts.words["word"].gather(others["word"]),
            pl.col("word").ne_missing(chronicle.outline.chosen.word),
            ~pl.col("key").is_in(corrected),
            pl.col("labels").list.len() > 0,
            ~texts.words["name"].gather(others["word"]),
        )
        .select("key", "word", "labels", "shares", "centres")
        .explode("labels", "shares", "centres")
        .with_columns(number=pl.int_range(pl.len()).over("key"))
    )
    if not len(others):
        return pl.DataFrame(schema=RIVALS)
    vectors = np.frombuffer(b"".join(others["centres"]), np.int8).reshape(len(others), -1)
    vectors, sizes = unit(vectors.astype(np.float32)), texts.periods["words"].to_numpy()
    outline = chronicle.outline
    for sense, centre in centres.items():
        if outline.is_name or outline.traits[sense] == "name":
            continue
        if (outline.sense == sense).sum() < FEWEST:
            continue
        uses = np.array([period.uses for period in history.periods])
        own = _log_rates(outline.spans[0, sense], uses, sizes)
        alike = vectors @ centre
        instead = next(s.substitutes for s in history.senses if s.id == sense_id(sense))
        near = alike + IN_ITS_PLACE * others["key"].is_in(list(instead)).to_numpy()
        found: dict[str, tuple[str, str, str, float]] = {}
        for row in np.argsort(-near, kind="stable")[: min(NEAREST, (near >= NEAR).sum())].tolist():
            key, word, label, shares, _, number = others.row(row)
            theirs = _log_rates(np.array(shares), texts.words["uses"][word].to_numpy(), sizes)
            moved = min(np.ptp(own), np.ptp(theirs)) >= np.log(GROWTH)
            if moved and np.corrcoef(own, theirs)[0, 1] <= OPPOSITE:
                rival = f"{key}:{sense_id(number)}"
                found.setdefault(key, (sense_id(sense), rival, label, round(float(alike[row]), 2)))
        rows += [*found.values()][:SUGGESTED]
    return pl.DataFrame(rows, RIVALS, orient="row")


def _log_rates(shares: np.ndarray, uses: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """A gap has too few uses to matter, and a few uses are added so that none does not rule."""
    known = shares[~np.isnan(shares)]
    counts = uses * np.nan_to_num(shares, nan=known.mean() if len(known) else 0)
    return np.asarray(np.log(counts / sizes.clip(1) + 2 / sizes.mean()))
