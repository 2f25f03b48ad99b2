"""Turn the user's files into dated documents in periods."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import polars as pl

from semgraph.corpus.cells import from_frame, from_pandas
from semgraph.corpus.files import find_files
from semgraph.corpus.placing import add_dates, place_by_date, place_by_name, settle_dates
from semgraph.corpus.rows import Rows, add_table, gather_files, listed
from semgraph.corpus.spans import parse_periods
from semgraph.errors import CorpusError
from semgraph.settings import Reading

if TYPE_CHECKING:
    import pandas

Sources: TypeAlias = "str | Path | Sequence[str | Path] | pl.DataFrame | pandas.DataFrame"

LONGEST_DOCUMENT = 20_000_000  # characters
UNEVEN = 5  # times as much text in one period as in another
OWN_COLUMNS = pl.selectors.starts_with("column:")


@dataclass(frozen=True)
class Documents:
    """A corpus in periods.

    `table` has `period` (an index into `periods`), `date` (ISO, as precise as is known), `source`,
    `text`, `group`, and each other column of the corpus as "column:NAME". Its order depends on the
    content alone. `skipped` has `where` and `why`. `notes` are sentences for the user.
    """

    table: pl.DataFrame
    periods: list[str]
    skipped: pl.DataFrame
    notes: list[str]


def read_documents(
    sources: Sources, reading: Reading, seed: int, *, least_periods: int = 2
) -> Documents:
    """Return the documents of files, folders or a DataFrame. Bad input raises `CorpusError`.

    >>> letters = pl.DataFrame({"Year": [1850, 1900, None], "Text": ["By post", "A post", "Post"]})
    >>> documents = read_documents(letters, Reading(), seed=0)
    >>> documents.periods, documents.skipped.rows()
    (['1850', '1900'], [('table:3', 'no date')])
    """
    if reading.periods and not reading.period_column:
        parse_periods(reading.periods)  # a slip here should not wait for a large corpus to load
    rows = _gather(sources, reading)
    table = rows.table()
    _check_table(table, rows, reading)
    faults = [(error.name, error.why.removeprefix("is ").rstrip(".")) for error in rows.unusable]
    skipped = [
        pl.DataFrame(faults + rows.skipped, {"where": pl.String, "why": pl.String}, orient="row")
    ]

    table = _set_aside(add_dates(table, reading), skipped)
    table = _set_aside(_mark_duplicates(table), skipped)
    placed = (place_by_name if reading.period_column else place_by_date)(table, reading)
    table = _set_aside(placed.table, skipped)
    _check_periods(placed.periods, least_periods, reading)

    notes = list(dict.fromkeys(rows.notes))
    if rows.unusable:
        notes.append(f"Not read: {listed([error.name for error in rows.unusable])}.")
    notes += placed.notes
    is_doubtful = (table["date"] != table["swapped"]).any()
    if is_doubtful:
        table = settle_dates(table)
        notes.append(
            "Where day and month could be swapped, only the year is kept. "
            "Give --date-order to keep the whole date."
        )
    if is_doubtful or not table["period"].is_sorted():
        table = table.sort("period", "date", "text", maintain_order=True)
    if reading.sample:
        table = _sample(table, reading.sample, seed)
        notes.append(f"Each period is a random sample of at most {reading.sample:,} documents.")
    return Documents(
        table.select("period", "date", "source", "text", "group", OWN_COLUMNS),
        placed.periods,
        pl.concat(skipped),
        notes + _uneven_notes(table, placed.periods),
    )


def _gather(sources: Sources, reading: Reading) -> Rows:
    if isinstance(sources, str | Path):
        sources = [sources]
    if isinstance(sources, Sequence):
        return gather_files(find_files(sources), reading)
    rows = Rows()
    if isinstance(sources, pl.DataFrame):
        add_table(rows, from_frame("table", sources), reading)
    else:
        add_table(rows, from_pandas("table", sources), reading)
    return rows


def _check_table(table: pl.DataFrame, rows: Rows, reading: Reading) -> None:
    if rows.unusable and not (table["written"].count() or table["named_period"].count()):
        # A table that could not be read says more than the undated README beside it.
        errors = [error for error in rows.unusable if "column" in error.why]
        if errors or table.is_empty():
            raise CorpusError(str((errors or rows.unusable)[0]))
    for role, asked in (("group", reading.group_column), ("named_period", reading.period_column)):
        if asked and not table[role].count():
            raise CorpusError(
                f"No document has a value in a column {asked}. Name another column, or for text "
                "files add a table with that column and one of file names."
            )
    large = table.filter(pl.col("text").str.len_bytes() > LONGEST_DOCUMENT)
    for source, length in large.select("source", pl.col("text").str.len_chars()).rows():
        if length > LONGEST_DOCUMENT:
            raise CorpusError(
                f"{source} has {length:,} characters, and the limit for one document is "
                f"{LONGEST_DOCUMENT:,}. Divide it into several."
            )


def _set_aside(table: pl.DataFrame, skipped: list[pl.DataFrame]) -> pl.DataFrame:
    """Move the rows that have a `why` to `skipped`, and return the rest."""
    faulty = table.select(where="source", why="why").drop_nulls("why")
    if faulty.height == table.height:
        why = faulty["why"].mode().sort()[0]
        where = faulty.filter(why=why)["where"][0]
        advice = {
            "no date": "Put a year in each file's name, or name a column with --date-column.",
            "no text": "Name the column of texts with --text-column.",
        }.get(why, "Check the dates, --date-column and --date-order.")
        if "periods" in why:
            dates = table["date"].sort()
            advice = f"The dates run from {dates[0]} to {dates[-1]}. Change --periods to fit."
        raise CorpusError(f"Every document was skipped, such as {where} ({why}). {advice}")
    skipped.append(faulty)
    return table.filter(pl.col("why").is_null()) if faulty.height else table


def _mark_duplicates(table: pl.DataFrame) -> pl.DataFrame:
    """Sort by content, so that neither the order nor the copy that stays depends on the file's."""
    key = ["date", "text", *(["named_period"] if table["named_period"].count() else [])]
    table = table.sort(*key, OWN_COLUMNS, maintain_order=True)
    is_repeat = pl.all_horizontal(pl.col(key).eq_missing(pl.col(key).shift()))
    original = pl.when(~is_repeat).then("source").forward_fill()
    return table.with_columns(why=pl.when(is_repeat).then("duplicate of " + original))


def _check_periods(periods: list[str], least: int, reading: Reading) -> None:
    if len(periods) >= least:
        return
    found = "a single period" if len(periods) == 1 else f"only {len(periods)} periods"
    advice = "Add texts from other years, or divide them with --periods, such as 1y or 1m."
    if reading.period_column:
        advice = "Name another column with --period-column."
    raise CorpusError(
        f"The documents fall in {found} ({listed(periods)}), and a comparison needs {least}. "
        + advice
    )


def _sample(table: pl.DataFrame, size: int, seed: int) -> pl.DataFrame:
    lots = pl.Series("lot", np.random.default_rng(seed).permutation(table.height))
    return table.with_columns(lots).filter(pl.col("lot").rank().over("period") <= size)


def _uneven_notes(table: pl.DataFrame, periods: list[str]) -> list[str]:
    size = pl.col("text").str.len_bytes().cast(pl.Int64).sum()
    sizes = table.group_by("period").agg(size).sort("text", "period")
    (small, least), (large, most) = sizes.row(0), sizes.row(-1)
    if most < UNEVEN * least:
        return []
    return [
        f"The periods are very uneven: {periods[large]} has {most / least:,.0f} times as much text "
        f"as {periods[small]}. Results for small periods are less certain."
    ]
