"""When a word's senses rose and fell, and in what company: its findings, as pages show them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from semgraph.analysis.descriptions import sense_id
from semgraph.analysis.outline import Outline, summary_of
from semgraph.errors import SemgraphError
from semgraph.senses import summary
from semgraph.senses.course import told
from semgraph.senses.dating import FEWEST_DATES, Dated, curves
from semgraph.senses.intervals import shares_by_period, wilson, worth
from semgraph.words.company import company
from semgraph.words.firsts import Earliest, Verdicts, continued, earliest_uses
from semgraph.words.history import Change, Use
from semgraph.words.later import later

UNTESTED = "Change cannot be measured: fewer than two periods have enough uses."
SPANS = ("share", "low", "high")
FIXED_MIX = "both, in a fixed mix"


class Chronicle:
    """The findings of a word's pooled senses. Each is worked out when it is first asked for.

    `stored` is the word's row of changes, and `found` its uses with the senses that the row is of.
    """

    def __init__(
        self,
        outline: Outline,
        stored: Mapping[str, Any],
        found: pl.DataFrame,
        verdicts: Verdicts | None = None,
    ) -> None:
        self.outline, self._stored = outline, stored
        self._found, self._verdicts = found, verdicts
        self._senses = np.unique(outline.sense[outline.sense >= 0]).tolist()
        self._numbers = {sense_id(sense): sense for sense in self._senses}

    @cached_property
    def origins(self) -> dict[int, list[int]]:
        """The stored senses that each sense continues, if it does."""
        return continued(self._found, self.outline.uses)

    @property
    def as_found(self) -> bool:
        """Whether each stored sense is still there, under its own id."""
        return self.origins == {s: [s] for s in range(len(self._stored["labels"]))}

    @cached_property
    def _earliest(self) -> dict[int, Earliest]:
        return earliest_uses(self.outline, self._stored, self.origins, self._verdicts or {})

    def change(self, row: Mapping[str, Any]) -> Change:
        """Return the headline, from the word's row of changes as it now is."""
        if not self.outline.tested:
            return Change(None, None, None, UNTESTED)
        said, example = summary_of(row, self.outline.design), later(self._example)
        return Change(row["score"], row["p"], row["period"], said, row["finding"], example)

    def _example(self) -> Use | None:
        """The most typical use of the finding's sense, at its height."""
        if (found := self.outline.finding) is None:
            return None
        high = pl.col("period").is_between(found.main.high.first, found.main.high.last)
        uses = self.outline.uses.filter(high, sense=found.sense)
        best = uses.sort("typical", descending=True, nulls_last=True, maintain_order=True).head(1)
        return next(
            (Use(*row) for row in best["text", "start", "end", "date", "source"].rows()), None
        )

    def about(self, sense: str) -> dict[str, Any]:
        """Return those fields of a `Sense` that say when it was used."""
        if (number := self._numbers.get(sense)) is None:
            return {}
        course, first = self.outline.courses[number], self._earliest[number]

        def dated(rises: bool) -> Dated | None:
            moves = [move for move in course if move.rises == rises]
            return self.outline.date(number, max(moves, key=lambda m: m.size)) if moves else None

        return {
            "earliest": first.use,
            "earliest_of_all": first.use is not None and first.searched,
            "earliest_confirmed": first.confirmed,
            "candidates": first.candidates,
            "course": told(course) or None,
            "stages": tuple(summary.stages_json(course, self.outline.periods)),
            "rise": dated(True),
            "fall": dated(False),
        }

    def course_said(self, sense: str) -> str | None:
        course = self.outline.courses[self._numbers[sense]] if sense in self._numbers else ()
        return summary.course_said(summary.stages_json(course, self.outline.periods)) or None

    def searched(self, sense: str) -> bool:
        """Say whether every use before a sense's last candidate was read."""
        return self._earliest[self._numbers[sense]].searched

    @cached_property
    def curves(self) -> pl.DataFrame:
        """`sense`, `year`, `share`, `low` and `high`. They are null where uses are too few."""
        outline, schema = self.outline, {"sense": str} | dict.fromkeys(("year", *SPANS), float)
        dated = ~np.isnan(outline.years)
        if not self._senses or len(np.unique(outline.years[dated])) < FEWEST_DATES:
            return pl.DataFrame(schema=schema)
        inside = outline.sense[dated] == np.array(self._senses)[:, None]
        grid, spans = curves(inside, outline.years[dated], outline.units.test[dated])
        columns = [
            np.repeat(list(self._numbers), len(grid)),
            np.tile(grid.round(2), len(inside)),
            *spans.round(3).reshape(3, -1),
        ]
        return pl.DataFrame(columns, schema, orient="col").fill_nan(None)

    @cached_property
    def middles(self) -> dict[str, float]:
        """The mean date of each period's uses, where they have dates."""
        outline, dated = self.outline, ~np.isnan(self.outline.years)
        period, years = outline.period[dated], outline.years[dated]
        return {outline.periods[t]: float(years[period == t].mean()) for t in np.unique(period)}

    @cached_property
    def company(self) -> pl.DataFrame:
        """Each sense's collocates and frames in each period."""
        table = company(self.outline.texts, self.outline.chosen, self.outline.uses)
        names = pl.Series(self.outline.periods)
        return table.with_columns(
            pl.Series("sense", map(sense_id, table["sense"]), pl.String),
            *(names.gather(table[n]).alias(n) for n in ("period", "came", "went")),
        )

    @property
    def columns(self) -> dict[str, str]:
        """The columns that may lie behind a change, each with the value to hold constant."""
        found = self.outline.finding
        first = {found.confound.column: found.confound.value} if found and found.confound else {}
        return first | {s.column: s.value for s in self.outline.design.shifts} | first

    def held_constant(self, column: str, value: str | None = None) -> pl.DataFrame:
        """Return the shares `among` texts with one value of a column, the others, and a fixed mix.

        The mix is that of all the word's uses, and has a share only where both kinds have one.
        """
        outline, known = self.outline, self.outline.design.columns
        if column not in known:
            raise SemgraphError(
                f"The column {column!r} does not group this corpus's texts. "
                f"These do: {', '.join(known) or 'none'}."
            )
        values, codes = known[column]
        codes = codes[outline.uses["document"].to_numpy()]
        value = value or self.columns.get(column) or values[np.bincount(codes).argmax()]
        if value not in values:
            raise SemgraphError(f"No text has {value!r} in the column {column!r}.")
        has = codes == values.index(value)
        sides = [
            shares_by_period(
                outline.sense[rows], outline.period[rows], outline.units.intervals[rows],
                outline.spans.shape[1:],
            )
            for rows in (has, ~has)
        ]  # fmt: skip
        mixed = list(zip((has.mean(), 1 - has.mean()), sides, strict=True))
        size = 1 / np.sum([part**2 / worth(spans) for part, spans in mixed], 0)
        sides.append(wilson(np.asarray(sum(part * spans[0] for part, spans in mixed)), size))
        rest = values[values[0] == value] if len(values) == 2 else f"not {value}"
        rows = [
            (column, among, period, sense_id(s), *spans[:, s, t].round(3).tolist())
            for among, spans in zip((value, rest, FIXED_MIX), sides, strict=True)
            for t, period in enumerate(outline.periods)
            for s in self._senses
        ]
        schema = dict.fromkeys(("column", "among", "period", "sense"), str)
        return pl.DataFrame(rows, schema | dict.fromkeys(SPANS, float), orient="row").fill_nan(None)

    def sense_json(self, sense: str) -> dict[str, Any]:
        """Return a sense's `curve`, `collocates` and `frames`."""
        own = self.company.filter(sense=sense).drop("sense", "places", "top")
        curve = self.curves.filter(sense=sense).drop("sense")
        return {
            "curve": curve.to_dict(as_series=False) if len(curve) else None,
            "collocates": _items(own.filter(kind="collocate"), ["count", "log_dice"]),
            "frames": _items(own.filter(kind="frame"), ["count"]),
        }

    def to_json(self) -> dict[str, Any]:
        held = [row for column in self.columns for row in self.held_constant(column).to_dicts()]
        return {
            "unit": self.outline.design.level,
            "shifts": [asdict(shift) for shift in self.outline.design.shifts],
            "held_constant": [row for row in held if row["share"] is not None],
        }


def _items(table: pl.DataFrame, figures: Sequence[str]) -> list[dict[str, Any]]:
    grouped = table.group_by("with", "came", "went", maintain_order=True)
    return grouped.agg(periods=pl.struct("period", *figures)).to_dicts()
