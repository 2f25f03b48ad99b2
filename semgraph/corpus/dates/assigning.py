"""Give each row its date and its period."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from semgraph.corpus import limits
from semgraph.corpus.dates.folders import in_order
from semgraph.corpus.dates.parsing import parse_dates, why_unreadable
from semgraph.corpus.dates.periods import divide, locate, partial_notes, stub_notes
from semgraph.corpus.dates.spans import Span, span_of
from semgraph.corpus.listing import listed
from semgraph.errors import CorpusError, Message
from semgraph.settings import Reading


@dataclass(frozen=True)
class Placed:
    table: pl.DataFrame  # a tally with `period`, or else the reason for having none in `why`
    periods: list[str]
    notes: list[str]


def read_dates(written: Iterable[str], reading: Reading) -> pl.DataFrame:
    """Return `written`, `date`, `swapped` (with day and month the other way round) and `why`."""
    readings = parse_dates(written, reading.date_order)
    return pl.DataFrame(
        [(v, *pair, None if pair[0] else why_unreadable(v)) for v, pair in readings.items()],
        schema=dict.fromkeys(("written", "date", "swapped", "why"), pl.String),
        orient="row",
    )


def add_dates(table: pl.DataFrame, dates: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """Add the columns of `dates`, with `why` saying why a row cannot be used."""
    table = table.join(dates, on="written", how="left", maintain_order="left")
    undated = pl.col("undated").fill_null("no date")
    if reading.period_column:
        unplaced = _missing("named_period", "no period")
    else:
        unplaced = pl.coalesce(pl.when(pl.col("written").is_null()).then(undated), "why")
    return table.with_columns(why=pl.coalesce(_missing("text", "no text"), unplaced))


def tally(table: pl.DataFrame) -> pl.DataFrame:
    """Return all that placing needs of rows with a `size` and a `count`, or of other tallies."""
    return table.group_by("written", "date", "swapped", "named_period", maintain_order=True).agg(
        pl.col("source").first(), pl.col("size", "count").cast(pl.Int64).sum()
    )


def place_by_date(table: pl.DataFrame, reading: Reading) -> Placed:
    """Put a tally's dates into periods of the calendar, leaving out periods that have none."""
    sizes = table.group_by("date").agg(pl.col("size").sum())
    amounts: Counter[Span] = Counter()
    for date, size in sizes.iter_rows():
        amounts[span_of(date)] += size
    spans = divide(amounts, reading.periods)
    _check_order(table, spans)
    filled = {locate(date, spans) for date in amounts}
    periods = [span for index, span in enumerate(spans) if index in filled]
    limits.check_periods(len(periods), "Choose longer ones with {periods}.")

    places = {date: locate(span_of(date), periods) for date in sizes["date"]}
    reasons = {date: _why_outside(span_of(date), spans) for date, i in places.items() if i is None}
    table = table.with_columns(
        period=pl.col("date").replace_strict(places, return_dtype=pl.UInt16),
        why=pl.col("date").replace_strict(reasons, default=None, return_dtype=pl.String),
    )
    placed = {date: size for date, size in amounts.items() if locate(date, periods) is not None}
    notes = partial_notes(placed, periods) + stub_notes(amounts, spans, reading.periods)
    if empty := [span.label for index, span in enumerate(spans) if index not in filled]:
        notes.append(f"Periods with no documents are left out: {listed(empty, 6)}.")
    labels = [period.label for period in periods]
    if not reading.periods and len(labels) > 1:
        advice = "Change them with {periods:" + ",".join(labels) + "}."
        notes.append(Message("The periods were chosen to fit the corpus.", advice))
    return Placed(table, labels, notes)


def place_by_name(table: pl.DataFrame, reading: Reading) -> Placed:
    """Make a period of each name: in the order of --periods, or else of their dates or names."""
    advice = "Name another column with {period_column}."
    limits.check_periods(table["named_period"].n_unique(), advice)
    count = pl.col("count") * pl.col("date").is_not_null()
    middle = pl.col("date").filter(count.cum_sum() > count.sum() // 2).first()
    dates = dict(table.sort("date").group_by("named_period").agg(middle).iter_rows())
    names = sorted(dates, key=lambda name: (in_order(name), name))
    notes: list[str] = []
    if reading.periods:
        asked = list(dict.fromkeys(name.strip() for name in reading.periods.split(",")))
        if unknown := [name for name in asked if name not in dates]:
            raise CorpusError(
                Message(
                    f"The column {reading.period_column} has no period {unknown[0]!r} (found: "
                    f"{listed(names, 10)}).",
                    "With {period_column}, {periods} lists names in time order.",
                )
            )
        names = asked
    elif all(dates.values()):
        names.sort(key=dates.__getitem__)
    else:
        notes.append(
            Message(
                f"The periods are in the order of their names ({listed(names, 6)}).",
                "For another order, list them with {periods}.",
            )
        )
    places = {name: index for index, name in enumerate(names)}
    period = pl.col("named_period").replace_strict(places, default=None, return_dtype=pl.UInt16)
    why = pl.when(period.is_null()).then(pl.lit("outside the periods"))
    return Placed(table.with_columns(period=period, why=why), names, notes)


def settle_dates(table: pl.DataFrame) -> pl.DataFrame:
    """Keep only the year of a date whose day and month could be swapped."""
    is_sure = pl.col("date") == pl.col("swapped")
    return table.with_columns(
        date=pl.when(is_sure).then("date").otherwise(pl.col("date").str.head(4))
    )


def _missing(column: str, why: str) -> pl.Expr:
    return pl.when(pl.col(column).is_null()).then(pl.lit(why))


def _check_order(table: pl.DataFrame, periods: list[Span]) -> None:
    doubtful = table.filter(pl.col("date") != pl.col("swapped"))
    doubtful = doubtful.unique("written", keep="first", maintain_order=True)
    for source, written, *dates in doubtful.select("source", "written", "date", "swapped").rows():
        if len({locate(span_of(date), periods) for date in dates}) > 1:
            raise CorpusError(
                Message(
                    f"The date {written} at {source} could be {dates[0]} or {dates[1]}, which "
                    "changes its period.",
                    "Say whether day or month is first with {date_order:dmy or mdy}.",
                )
            )


def _why_outside(date: Span, periods: list[Span]) -> str:
    straddles = any(date.first <= period.last and period.first <= date.last for period in periods)
    return (
        "the date has no month, and these periods need one" if straddles else "outside the periods"
    )
