"""What changed in the whole vocabulary: the ranking, and the words that came or went."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import polars as pl

from semgraph.analysis.kinds import KINDS, Kind, kind_of
from semgraph.analysis.outline import summary_of
from semgraph.analysis.units import design_of
from semgraph.errors import SemgraphError
from semgraph.senses.course import least_move
from semgraph.senses.intervals import worth
from semgraph.senses.ranking import strength
from semgraph.senses.summary import SIGNIFICANT
from semgraph.settings import FEWEST_USES
from semgraph.store.contents import Contents
from semgraph.store.entries import CHANGES, unpacked

Names = Literal["include", "exclude", "only"]
EXPECTED = 10  # uses that an absent word would have had at its rate elsewhere, at the least
STRAY = 0.03  # a word is absent where it has at most this much of those uses


def _pair(contents: Contents, between: tuple[str, str]) -> tuple[int, int]:
    periods = contents.periods
    if len(between) != 2 or between[0] == between[1] or not set(between) <= set(periods):
        raise SemgraphError(f"Name two different periods out of {', '.join(periods)}.")
    first, second = sorted(map(periods.index, between))
    return first, second


def _filtered(table: pl.DataFrame, fewest: int, names: Names) -> pl.DataFrame:
    wanted = {"include": pl.lit(True), "exclude": ~pl.col("name"), "only": pl.col("name")}
    if names not in wanted:
        raise SemgraphError(f"names must be one of {', '.join(wanted)}, not {names!r}.")
    return table.filter(wanted[names], pl.col("uses") >= fewest)


def ranking(
    contents: Contents,
    changes: pl.DataFrame,
    between: tuple[str, str] | None,
    fewest: int,
    names: Names,
    kind: Kind | None = None,
) -> pl.DataFrame:
    """Return rows of `changes`, most changed first. docs/reference.md lists the columns.

    Sure changes of meaning come first, then sure changes of other kinds, and then the rest, of
    which those come first whose uses give most reason for a closer look.
    """
    from scipy.stats import false_discovery_control  # slow to import

    if kind not in (None, *KINDS):
        raise SemgraphError(f"The kind must be one of {', '.join(KINDS)}, not {kind!r}.")
    table = changes.drop_nulls("period").with_columns(pl.col("kind").fill_null("meaning"))
    # Corrected over all words tested, before any filter: a filter must not make a result.
    table = table.with_columns(
        q=false_discovery_control(table["p"].to_numpy()),
        name=contents.texts.words["name"].gather(table["word"]).fill_null(False),
    )
    if between:
        table = _between(table, contents.periods, *_pair(contents, between))
    else:
        rows = table.select("p", "labels", "named", "rose", "fell", "finding", "carried", "apart")
        design = design_of(contents.texts)
        said = [summary_of(row, design) for row in rows.iter_rows(named=True)]
        table = table.with_columns(pl.Series("summary", said, pl.String))
    sizes = table.select(pl.col("moved").fill_null(0), "apart", "score")
    excess = strength(*sizes.to_numpy().T)
    sure = (pl.col("q") < SIGNIFICANT) & (
        pl.col("rose").is_not_null() | pl.col("fell").is_not_null()
    )
    table = table.with_columns(excess=excess.round(4)).sort(
        ~sure,
        sure & (pl.col("kind") != "meaning"),
        -pl.when(sure).then("excess").otherwise(0 if between else pl.col("promise").fill_null(0)),
        pl.col("score").neg() if between else "p",
        -pl.col("score"),
        "key",
    )
    share = pl.element().cast(pl.Float64).round(3).fill_nan(None)
    return _filtered(table.filter(kind=kind) if kind else table, fewest, names).select(
        pl.col("key").alias("word"),
        "kind", "score", "excess", "apart", "p", "q", "odds", "uses", "name", "period", "rose",
        "fell", "summary", "finding", "labels",
        pl.coalesce("named", pl.col("labels").list.eval(pl.element().is_null())),
        pl.col("shares").list.eval(pl.element().list.eval(share)),
    )  # fmt: skip


def for_spreadsheet(changes: pl.DataFrame) -> pl.DataFrame:
    """Return a ranking with one value in each cell."""
    found = pl.col("finding").struct
    return changes.with_columns(
        found.field("sense", "course", "move"), found.field("date").struct.unnest()
    ).drop("labels", "named", "shares", "finding")


def _between(table: pl.DataFrame, periods: Sequence[str], a: int, b: int) -> pl.DataFrame:
    """Put what differs between two periods in the place of what speaks of all."""
    place = a * len(periods) - a * (a + 1) // 2 + b - a - 1
    score = pl.col("pairs").list.get(place).cast(pl.Float64).round(3)
    table = table.with_columns(score=score).filter(pl.col("score").is_not_nan())
    about = table.select("p", "name", "labels", "traits", "centres", "shares", "lows", "highs")
    rows = [_moved(row, a, b) for row in about.iter_rows(named=True)]
    columns = {name: CHANGES[name] for name in ("rose", "fell", "kind", "moved", "apart")}
    return table.with_columns(pl.DataFrame(rows, columns, orient="row")).with_columns(
        period=pl.lit(periods[b]), summary=pl.lit(""), finding=pl.lit(None, CHANGES["finding"])
    )


def _moved(row: dict[str, Any], a: int, b: int) -> tuple[Any, ...]:
    """The senses that surely rose and fell most, the change's kind and size, and their distance."""
    if not row["labels"] or row["p"] >= SIGNIFICANT:
        return None, None, kind_of("", "", row["name"]), 0.0, None
    spans = np.array([row[name] for name in ("shares", "lows", "highs")])[:, :, [a, b]]
    gains = spans[0, :, 1] - spans[0, :, 0]
    moves = np.nan_to_num(least_move(spans[0], worth(spans)) * np.sign(gains))
    traits, up, down = row["traits"] or [""] * len(moves), gains.argmax(), gains.argmin()
    stored = row["centres"] or [None] * len(moves)  # a sense that the user made has none
    centres = [unpacked(stored[sense]) for sense in (up, down) if stored[sense]]
    return (
        row["labels"][moves.argmax()] if moves.max() > 0 else None,
        row["labels"][moves.argmin()] if moves.min() < 0 else None,
        kind_of(traits[up], traits[down], row["name"], centres),
        float(abs(moves).max()),
        1 - float(centres[0] @ centres[1]) if len(centres) == 2 and up != down else None,
    )


def comings_and_goings(
    contents: Contents, between: tuple[str, str] | None, fewest: int, names: Names
) -> pl.DataFrame:
    """Return the words that are `new` or `vanished`, and the `period` in which they came or went.

    A word is absent from the first (or last) periods if it has next to no uses there, where at
    its rate in the others it would have had ten or more. Repeated text does not count.
    """
    texts = contents.texts
    columns = list(_pair(contents, between)) if between else list(range(len(contents.periods)))
    frequent = np.flatnonzero(texts.distinct.sum(1) >= max(EXPECTED, 2 * FEWEST_USES))
    counts = texts.distinct[frequent][:, columns].astype(np.float64)
    sizes = texts.periods["words"].to_numpy()[columns].astype(np.float64)
    labels = pl.Series([contents.periods[t] for t in columns])
    tables = []
    for kind, step in (("new", 1), ("vanished", -1)):
        before, text_before = counts[:, ::step].cumsum(1)[:, :-1], sizes[::step].cumsum()[:-1]
        after = counts.sum(1, keepdims=True) - before
        rate = after / (sizes.sum() - text_before)
        expected = rate * text_before
        absent = (after >= EXPECTED) & (expected >= EXPECTED) & (before <= STRAY * expected)
        absent &= before <= STRAY * after
        rows = np.flatnonzero(absent.any(1))
        edge = absent.shape[1] - absent[rows, ::-1].argmax(1)  # how many periods lack the word
        first = edge if kind == "new" else len(columns) - edge
        words = texts.words[frequent[rows]]
        tables.append(
            words.select(
                "word", "name",
                kind=pl.lit(kind),
                period=labels.gather(first),
                per_million=pl.Series((1e6 * rate[rows, edge - 1]).round(1)),
                counts="uses",
                uses=pl.col("uses").arr.sum(),
            )
        )  # fmt: skip
    table = pl.concat(tables).sort("kind", "per_million", "word", descending=[False, True, False])
    return _filtered(table, fewest, names)
