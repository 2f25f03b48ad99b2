"""What counts as one piece of evidence in a corpus: a group, a document or a stretch of one."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from semgraph.store.manifest import intact
from semgraph.store.texts import OWN, Texts

Level = Literal["group", "document", "stretch"]

# Fewer units than these could not show even a total change of meaning among many words.
FEWEST_UNITS = 12
FEWEST_GROUPS = 5  # in the median period
PLENTY = 30  # documents that are enough, even at one a period
# The test cuts no more stretches than it needs, since neighbouring ones share their topics.
STRETCHES = 24  # in all
MOST_STRETCHES, FEWEST_STRETCHES = 12, 4  # of a period
FEWEST_DOCUMENTS = 3  # in a period, for its intervals to speak for more than those documents
MOST_VALUES = 5000  # of a column that may account for a change
FEW_VALUES = 8  # of a column whose mix is reported
SHIFT = 0.5  # of the documents change their value, for a column's mix to be reported


@dataclass(frozen=True)
class Units:
    """Each use's unit in the `test` of change and in `intervals`, and the test's `strata`."""

    test: np.ndarray
    intervals: np.ndarray
    strata: np.ndarray | None


@dataclass(frozen=True)
class Shift:
    """A value of a column, and its part of each period's documents."""

    column: str
    value: str
    parts: tuple[float, ...]


class Design:
    """How a corpus is divided. It is the same for every word, so no word chooses its own test."""

    def __init__(self, texts: Texts) -> None:
        self._bounds, self._documents = texts.bounds, texts.periods["documents"].to_numpy()
        self._own = texts.own_columns()
        with intact(path := texts.folder / "sentences.parquet"):
            found = pl.scan_parquet(path, glob=False).select("unit", "group").drop_nulls().unique()
            groups = found.collect()
        self._names = groups["group"].unique().sort()
        in_periods = np.bincount(
            self._period_of(groups["unit"].to_numpy()), None, len(texts.periods)
        )
        enough = self._documents.sum() >= (
            FEWEST_UNITS if np.median(self._documents) > 1 else PLENTY
        )
        self.level: Level = "document" if enough else "stretch"
        if len(groups) >= FEWEST_UNITS and np.median(in_periods) >= FEWEST_GROUPS:
            self.level = "group"
        self.stretches = int(
            np.clip(STRETCHES // len(in_periods), FEWEST_STRETCHES, MOST_STRETCHES)
        )
        # Groups that are too few to be dealt out can still be held constant, if they last.
        lasting = len(groups) >= 2 * len(self._names) > 2
        self.within_groups = self.level != "group" and lasting
        self.too_few_groups = self.level != "group" and len(groups) > 0

    def _period_of(self, documents: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._documents.cumsum(), documents, "right")

    def units(self, uses: pl.DataFrame) -> Units:
        """Return the units of uses that have their sentences' columns."""
        sentence, document, group = (
            uses[name].to_numpy().astype(np.int64) for name in ("sentence", "document", "unit")
        )
        period = self._period_of(document)
        place = (sentence - self._bounds[period]) / np.diff(self._bounds)[period]
        whole = (group if self.level == "group" else document) * MOST_STRETCHES
        long, short = (
            document * MOST_STRETCHES + (place * count).astype(int)
            for count in (self.stretches, MOST_STRETCHES)
        )
        strata = None
        if self.within_groups:
            strata = self._names.search_sorted(uses["group"].fill_null("")).to_numpy()
            strata = np.where(uses["group"].is_null().to_numpy(), -1, strata.astype(int))
        return Units(
            long if self.level == "stretch" else whole,
            np.where(self._documents[period] < FEWEST_DOCUMENTS, short, whole),
            strata,
        )

    @cached_property
    def columns(self) -> dict[str, tuple[list[str], np.ndarray]]:
        """The corpus's own columns that group documents: their values, and each document's."""
        found = {}
        for column in self._own:
            filled = column.cast(pl.String).fill_null("")
            if 1 < filled.n_unique() <= min(MOST_VALUES, max(FEW_VALUES, len(filled) // 2)):
                values, codes = filled.unique().sort(), filled.rank("dense") - 1
                found[column.name.removeprefix(OWN)] = (
                    [value or "(none)" for value in values],
                    codes.cast(pl.UInt16).to_numpy(),
                )
        return found

    @cached_property
    def shifts(self) -> list[Shift]:
        """The columns whose mix changes much between periods, the greatest change first."""
        found, count = [], len(self._documents)
        for name, (values, codes) in self.columns.items():
            if len(values) > FEW_VALUES:
                continue
            cells = codes.astype(int) * count + self._period_of(np.arange(len(codes)))
            table = np.bincount(cells, minlength=len(values) * count).reshape(-1, count)
            parts = table / self._documents.clip(1)
            rise = (parts[:, -1] - parts.min(1)).round(6)
            # A column with one value in every period only names the periods.
            if rise.max() >= SHIFT and ((table > 0).sum(0) > 1).any():
                best = int(rise.argmax())
                found.append(Shift(name, values[best], tuple(parts[best].round(4).tolist())))
        return sorted(found, key=lambda shift: min(shift.parts) - shift.parts[-1])


_DESIGNS: WeakKeyDictionary[Texts, Design] = WeakKeyDictionary()


def design_of(texts: Texts) -> Design:
    if texts not in _DESIGNS:
        _DESIGNS[texts] = Design(texts)
    return _DESIGNS[texts]


def units_of(texts: Texts, uses: pl.DataFrame) -> Units:
    return design_of(texts).units(uses)


def years_of(dates: pl.Series) -> np.ndarray:
    """Return ISO dates as years with a fraction, and NaN where there is none.

    >>> years_of(pl.Series(["1850", "1850-07", None])).tolist()
    [1850.0, 1850.5, nan]
    """
    listed = dates.to_list()
    known = {
        date: int(date[:4]) + (int(date[5:7] or 1) - 1) / 12 + (int(date[8:10] or 1) - 1) / 372
        for date in set(listed) - {None}
    }
    return np.array([known.get(date, np.nan) for date in listed], float)
