"""What changed in the whole vocabulary: the ranking, and the words that came or went."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import polars as pl

from semgraph.errors import SemgraphError
from semgraph.senses.ranking import among_like_frequency, least_moves, strength
from semgraph.senses.summary import SIGNIFICANT
from semgraph.settings import FEWEST_USES
from semgraph.store.contents import Contents
from semgraph.store.entries import CHANGES

Names = Literal["include", "exclude", "only"]
EXPECTED = 10  # uses that an absent word would have had at its rate elsewhere, at the least
STRAY = 0.03  # a word is absent where it has at most this much of those uses


def _pair(contents: Contents, between: tuple[str, str]) -> tuple[int, int]:
    periods = contents.periods
    if len(set(between)) != 2 or not set(between) <= set(periods):
        raise SemgraphError(f"Name two different periods out of {', '.join(periods)}.")
    first, second = sorted(map(periods.index, between))
    return first, second


def _filtered(table: pl.DataFrame, fewest: int, names: Names) -> pl.DataFrame:
    wanted = {"include": pl.lit(True), "exclude": ~pl.col("name"), "only": pl.col("name")}[names]
    return table.filter(wanted, pl.col("uses") >= fewest)


def ranking(
    contents: Contents,
    between: tuple[str, str] | None,
    fewest: int,
    names: Names,
    corrected: Sequence[dict[str, Any]] = (),
) -> pl.DataFrame:
    """Return the words with senses, most changed first. docs/reference.md lists the columns.

    `corrected` has the rows of changes that stand in for the stored ones.
    """
    from scipy.stats import false_discovery_control  # slow to import

    count = len(contents.periods)
    table = pl.concat([pl.DataFrame(corrected, CHANGES), contents.entries.changes()])
    table = table.unique("key", keep="first", maintain_order=True).drop_nulls("period")
    # Corrected over all words tested, before any filter: a filter must not make a result.
    table = table.with_columns(
        q=false_discovery_control(table["p"].to_numpy()),
        name=contents.texts.words["name"].gather(table["word"]).fill_null(False),
    )
    compared = list(_pair(contents, between) if between else range(count))
    if between:
        a, b = compared
        place = a * count - a * (a + 1) // 2 + b - a - 1
        score = pl.col("pairs").list.get(place).cast(pl.Float64).round(3)
        table = table.with_columns(score=score).filter(pl.col("score").is_not_nan())
        # The stored sentence and period speak of all periods.
        table = table.with_columns(period=pl.lit(contents.periods[b]), summary=pl.lit(""))
        moved = [_moved(row, a, b) for row in table.iter_rows(named=True)]
        table = table.with_columns(
            pl.DataFrame(moved, dict.fromkeys(("rose", "fell"), pl.String), orient="row")
        )
    excess = among_like_frequency(_strength(contents, table, compared), table["uses"].to_numpy())
    table = table.with_columns(excess=excess.round(4)).sort(
        pl.col("q") < SIGNIFICANT, "excess", "key", descending=[True, True, False]
    )
    share = pl.element().cast(pl.Float64).round(3).fill_nan(None)
    return _filtered(table, fewest, names).select(
        pl.col("key").alias("word"),
        "score", "excess", "p", "q", "uses", "name", "period", "rose", "fell", "summary",
        "labels", pl.col("shares").list.eval(pl.element().list.eval(share)),
    )  # fmt: skip


def _strength(contents: Contents, table: pl.DataFrame, compared: list[int]) -> np.ndarray:
    count = len(contents.periods)
    senses = table.select("lows", "highs").with_row_index().explode("lows", "highs").drop_nulls()
    lows, highs = (senses[end].list.to_array(count).to_numpy() for end in ("lows", "highs"))
    moved = np.zeros(len(table))
    moves = least_moves(lows[:, compared], highs[:, compared])
    np.maximum.at(moved, senses["index"].to_numpy(), moves)
    first, second = np.triu_indices(count, 1)
    wanted = np.isin(first, compared) & np.isin(second, compared)
    scores = table["pairs"].list.to_array(len(first)).to_numpy()[:, wanted]
    sizes = contents.entries.sizes(table["key"].to_list(), count).astype(np.float32)
    return strength(moved, scores, sizes[:, first[wanted]], sizes[:, second[wanted]])


def _moved(row: dict, a: int, b: int) -> tuple[str | None, str | None]:
    """The senses that rose and fell most between two periods, where their intervals are apart."""
    if not row["labels"]:
        return None, None
    shares, lows, highs = (np.array(row[name]) for name in ("shares", "lows", "highs"))
    apart = ((lows[:, b] > highs[:, a]) | (lows[:, a] > highs[:, b])) & (row["p"] < SIGNIFICANT)
    moves = (shares[:, b] - shares[:, a]) * apart
    return (
        row["labels"][moves.argmax()] if moves.max() > 0 else None,
        row["labels"][moves.argmin()] if moves.min() < 0 else None,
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
