"""Turn the user's files into dated documents in periods."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import polars as pl

from semgraph.corpus.chunks import Chunks, Scratch, detached, in_parts, ranged
from semgraph.corpus.dates import assigning
from semgraph.corpus.dates.spans import parse_periods
from semgraph.corpus.listing import listed
from semgraph.corpus.readers.cells import from_frames, from_pandas
from semgraph.corpus.readers.files import find_files
from semgraph.corpus.rows import Rows, add_table, gather_files
from semgraph.errors import CorpusError, Message, as_message
from semgraph.settings import Reading

if TYPE_CHECKING:
    import pandas

Sources: TypeAlias = "str | Path | Sequence[str | Path] | pl.DataFrame | pandas.DataFrame | Rows"

UNEVEN = 5  # times as much text in one period as in another
OWN_COLUMNS = pl.selectors.starts_with("column:")
TAGS = pl.selectors.by_name("tags", require_all=False)
SKIPPED = {"where": pl.String, "why": pl.String}
# Rises with the date and then the text, so that it can divide documents for sorting.
OPENING = pl.col("date").fill_null("") + "\0" + pl.col("text").str.head(500)


@dataclass(frozen=True)
class Documents:
    """A corpus in periods.

    `parts` have `period` (an index into `periods`), `date` (ISO, as precise as is known), `source`,
    `text`, `group`, each other column of the corpus as "column:NAME", and `tags` if any file was
    tagged. Their order depends on the content alone. `left_out` has `where` and `why`. `notes` are
    sentences for the user.
    """

    parts: Chunks
    periods: list[str]
    left_out: Chunks
    notes: list[str]

    @cached_property
    def table(self) -> pl.DataFrame:
        """All the documents, in memory."""
        return self.parts.collect()

    @cached_property
    def skipped(self) -> pl.DataFrame:
        """All that was left out, in memory."""
        return self.left_out.collect()

    def some_texts(self, count: int, length: int) -> pl.Series:
        """Return the openings of about `count` texts from all over the corpus."""
        step, text = max(1, self.parts.height // count), pl.col("text").str.head(length)
        return pl.concat(detached(p.gather_every(step).select(text)) for p in self.parts)["text"]


def read_documents(
    sources: Sources, reading: Reading, seed: int, *, least_periods: int = 2
) -> Documents:
    """Return the documents of files, folders or a DataFrame. Bad input raises `CorpusError`.

    >>> letters = pl.DataFrame({"Year": [1850, 1900, None], "Text": ["By post", "A post", "Post"]})
    >>> documents = read_documents(letters, Reading(), seed=0)
    >>> documents.periods, documents.skipped.rows()
    (['1850', '1900'], [('table:3', 'no date')])
    """
    if reading.periods and reading.periods.strip()[:1].isdigit() and not reading.period_column:
        parse_periods(reading.periods)  # a slip here should not wait for a large corpus to load
    rows = _gather(sources, reading)
    reading = rows.name_periods(reading)
    _check_rows(rows, reading)
    faults = [(error.name, error.reason) for error in rows.unusable]
    skipped = Chunks([pl.DataFrame(faults + rows.skipped, SKIPPED, orient="row")])

    parts = _dated(rows, reading, skipped)
    parts, tally = _without_duplicates(parts, "named_period" in rows.filled, skipped)
    place = assigning.place_by_name if reading.period_column else assigning.place_by_date
    placed = place(tally, reading)
    tally = placed.table.filter(pl.col("why").is_null())
    if tally.is_empty():
        raise _all_skipped(placed.table.rename({"source": "where"}))
    _check_periods(placed.periods, least_periods, reading)

    notes = list(dict.fromkeys(rows.notes))
    if rows.unusable:
        names = listed([error.name for error in rows.unusable])
        notes += [f"Not read: {names}.", *map(as_message, rows.doubts[:3])]
    notes += placed.notes
    key = "named_period" if reading.period_column else "date"
    places = placed.table.select(key, "period", "why").unique()
    found: Iterable[pl.DataFrame] = (
        _set_aside(part.drop("why").join(places, key, "left", maintain_order="left"), skipped)
        for part in parts
    )
    is_doubtful = (tally["date"] != tally["swapped"]).any()
    if is_doubtful:
        found = map(assigning.settle_dates, found)
        notes.append(
            Message(
                "Where day and month could be swapped, only the year is kept.",
                "Set {date_order} to keep the whole date.",
            )
        )
    found = (
        p.select("period", "date", "source", "text", "group", OWN_COLUMNS, TAGS) for p in found
    )
    if is_doubtful or reading.period_column:
        found = _by_period(found)
    if reading.sample:
        found = _sample(found, tally, reading.sample, seed)
        notes.append(f"Each period is a random sample of at most {reading.sample:,} documents.")
    parts, sizes = Chunks(), np.zeros(len(placed.periods))
    for part in filter(len, found):
        parts.append(part)
        sizes += np.bincount(part["period"], part["text"].str.len_bytes(), len(sizes))
    return Documents(parts, placed.periods, skipped, notes + _uneven_notes(sizes, placed.periods))


def _gather(sources: Sources, reading: Reading) -> Rows:
    if isinstance(sources, Rows):
        return sources
    if isinstance(sources, str | Path):
        sources = [sources]
    if isinstance(sources, Sequence):
        return gather_files(find_files(sources), reading)
    rows = Rows()
    frame = sources if isinstance(sources, pl.DataFrame) else from_pandas(sources)
    add_table(rows, from_frames("table", [frame], Scratch()), reading)
    return rows


def _check_rows(rows: Rows, reading: Reading) -> None:
    has_table = any("column" in error.why for error in rows.unusable)
    is_undated = not rows.filled & {"written", "named_period"}
    if rows.unusable and is_undated and (has_table or not rows.height):
        raise rows.refusal()
    if not rows.height:
        raise CorpusError("The corpus holds no documents.")
    for role, asked in (("group", reading.group_column), ("named_period", reading.period_column)):
        if asked and role not in rows.filled:
            raise CorpusError(
                f"No document has a value in a column {asked}. Name another column, or for text "
                "files add a table with that column and one of file names."
            )


def _dated(rows: Rows, reading: Reading, skipped: Chunks) -> Chunks:
    dates, parts, faults = assigning.read_dates(rows.dates, reading), Chunks(), Chunks()
    for part in rows.take():
        parts.append(_set_aside(assigning.add_dates(part, dates, reading), faults))
    if not parts.height:
        raise _all_skipped(next(filter(len, faults)))
    for part in faults:
        skipped.append(part)
    return parts


def _set_aside(table: pl.DataFrame, skipped: Chunks) -> pl.DataFrame:
    """Move the rows that have a `why` to `skipped`, and return the rest."""
    if not table["why"].count():
        return table
    skipped.append(table.select(where="source", why="why").drop_nulls("why"))
    return table.filter(pl.col("why").is_null())


def _all_skipped(faulty: pl.DataFrame) -> CorpusError:
    why = faulty["why"].mode().sort()[0]
    where = faulty.filter(why=why)["where"][0]
    advice = {
        "no date": "Put a year in each file's name, or add a table of file names and dates.",
        "no text": "Name the column of texts with {text_column}.",
    }.get(why.partition(":")[0], "Check the dates, {date_column} and {date_order}.")
    if "date" in faulty.columns:
        dates = faulty["date"].sort()
        advice = f"The dates run from {dates[0]} to {dates[-1]}. Change {{periods}} to fit."
    fact = f"Every document was skipped, such as {where} ({why})."
    if why.startswith("no date") and "/" in where:
        folders = "If the folders are the periods, choose {period_column:folder}."
        return CorpusError(Message(fact, advice, folders))
    return CorpusError(Message(fact, advice))


def _without_duplicates(dated: Chunks, named: bool, skipped: Chunks) -> tuple[Chunks, pl.DataFrame]:
    """Sort by content, so that neither the order nor the copy that stays depends on the file's."""
    key = ["date", "text", *(["named_period"] if named else [])]
    is_repeat = pl.all_horizontal(pl.col(key).eq_missing(pl.col(key).shift()))
    original = pl.when(~is_repeat).then("source").forward_fill()
    why = pl.when(is_repeat).then("duplicate of " + original)
    parts, tallies = Chunks(), []
    for table in ranged(dated, OPENING):
        table = table.sort(*key, OWN_COLUMNS, TAGS, maintain_order=True).with_columns(why=why)
        table = _set_aside(table, skipped)
        sized = table.with_columns(size=pl.col("text").str.len_bytes(), count=1)
        tallies.append(detached(assigning.tally(sized)))
        for part in in_parts(table.drop("written", "undated")):
            parts.append(part)
    return parts, assigning.tally(pl.concat(tallies))


def _by_period(parts: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    key = pl.col("period").cast(pl.String).str.zfill(5) + OPENING
    for table in ranged(Chunks(parts), key):
        yield from in_parts(table.sort("period", "date", "text", maintain_order=True))


def _check_periods(periods: list[str], least: int, reading: Reading) -> None:
    if len(periods) >= least:
        return
    found = "a single period" if len(periods) == 1 else f"only {len(periods)} periods"
    advice = "Add texts from other years, or divide them with {periods}, such as 1y or 1m."
    if reading.period_column:
        advice = "Name another column with {period_column}."
    fact = f"The documents fall in {found} ({listed(periods)}), and a comparison needs {least}."
    raise CorpusError(Message(fact, advice))


def _sample(
    parts: Iterable[pl.DataFrame], tally: pl.DataFrame, size: int, seed: int
) -> Iterator[pl.DataFrame]:
    ends = np.bincount(tally["period"], tally["count"]).cumsum().astype(np.int64)
    lots = np.random.default_rng(seed).permutation(ends[-1])
    kept = np.concatenate([some <= np.sort(some)[:size][-1] for some in np.split(lots, ends[:-1])])
    for part in parts:
        yield part.filter(kept[: len(part)])
        kept = kept[len(part) :]


def _uneven_notes(sizes: np.ndarray, periods: list[str]) -> list[str]:
    small, large = sizes.argmin(), sizes.argmax()
    least, most = sizes[small], sizes[large]
    if most < UNEVEN * least:
        return []
    return [
        f"The periods are very uneven: {periods[large]} has {most / least:,.0f} times as much text "
        f"as {periods[small]}. Results for small periods are less certain."
    ]
