"""From a word's sorted uses to its findings, whoever sorted them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from semgraph.analysis.earliest import PLACE
from semgraph.analysis.kinds import Kind, kind_of, traits
from semgraph.analysis.selection import Selection, uses_of
from semgraph.analysis.units import Design, design_of, years_of
from semgraph.senses import summary
from semgraph.senses.change import change_p
from semgraph.senses.confounds import accounting_value
from semgraph.senses.course import Course, Move, course_of
from semgraph.senses.dating import Dated, date_move
from semgraph.senses.intervals import shares_by_period, wilson
from semgraph.senses.ranking import lead
from semgraph.senses.summary import SIGNIFICANT, Confound, Finding
from semgraph.settings import FEWEST_USES
from semgraph.store.texts import Texts

# Of several senses that moved about as far, the finding is the one that is most worth telling.
PREFERRED = {"meaning": 1.6, "marked": 1.3, "rises": 1.25}
THESE_TEXTS = "With so few documents, this speaks only for these texts."
THESE_GROUPS = "With so few groups, this speaks only for these groups."


class Outline:
    """What a word's uses show. Each part is worked out when it is first asked for.

    `uses` has each use's `sense` (-1 is the residual), its `period`, its place, and its sentence's
    columns. `spans` are shares, lows and highs, by sense and period, that stand in for the counted
    ones. p is never below `least_p`. `centres` are the senses' mean vectors, where known.
    """

    def __init__(
        self,
        texts: Texts,
        chosen: Selection,
        uses: pl.DataFrame,
        spans: np.ndarray | None = None,
        least_p: float = 0,
        centres: Mapping[int, np.ndarray] | None = None,
    ) -> None:
        self.texts, self.uses, self.design = texts, uses, design_of(texts)
        self.chosen, self.least_p, self.centres = chosen, least_p, centres or {}
        self.is_name = chosen.word is not None and bool(texts.words["name"][chosen.word])
        self.periods: list[str] = texts.periods["period"].to_list()
        self.sense, self.period = (uses[n].to_numpy().astype(int) for n in ("sense", "period"))
        self.units, self.years = self.design.units(uses), years_of(uses["date"])
        self.sampled = np.bincount(self.period, minlength=len(self.periods))
        if spans is None:
            shape = (self.sense.max(initial=-1) + 1, len(self.periods))
            spans = shares_by_period(self.sense, self.period, self.units.intervals, shape)
        self.spans, self.count = spans, spans.shape[1]
        self.tested = bool((self.sampled >= FEWEST_USES).sum() > 1)

    @cached_property
    def times(self) -> np.ndarray:
        """Numbers that order the uses by period, and within that by date."""
        return np.asarray(self.period * 10_000 + np.nan_to_num(self.years))

    @cached_property
    def p(self) -> float:
        if not self.tested:
            return 1.0
        p = change_p(self.sense, self.times, self.units.test, self.texts.seed, self.units.strata)
        return float(f"{max(p, self.least_p):.3g}")

    def lead(self, vectors: np.ndarray) -> dict[str, float]:
        """Return the columns that speak of a change which the senses may have missed."""
        found = lead(vectors, self.times, self.units.test)
        return {name: float(f"{value:.3g}") for name, value in asdict(found).items()}

    @cached_property
    def courses(self) -> list[Course]:
        """Each sense's moves. A word whose change could be chance has none."""
        if self.p >= SIGNIFICANT:
            return [()] * self.count
        for lenient in (False, True):
            found = [course_of(self.spans[:, s], self.sampled, lenient) for s in range(self.count)]
            if any(found):
                break
        return found

    @cached_property
    def traits(self) -> list[str]:
        uses = self.uses
        if "pos" not in uses and self.texts.forms["pos"].count():
            tagged = uses_of(self.texts, [self.chosen]).select(*PLACE, "pos").unique(PLACE)
            uses = uses.join(tagged, PLACE, "left", maintain_order="left")
        return traits(uses, self.sense, self.count, self.texts.language)

    def date(self, sense: int, move: Move) -> Dated | None:
        dated = ~np.isnan(self.years)
        rows = dated & (self.period >= move.before.first) & (self.period <= move.after.last)
        if not rows.any():
            return None
        inside, span = self.sense[rows] == sense, float(np.ptp(self.years[dated]))
        return date_move(inside, self.years[rows], self.units.test[rows], move.rises, span)

    def kind(self, sense: int, move: Move) -> Kind:
        other = self._counterpart(sense, move)
        if other is None:
            return kind_of(self.traits[sense], "", self.is_name)
        known = [self.centres[s] for s in (sense, other) if s in self.centres]
        return kind_of(self.traits[sense], self.traits[other], self.is_name, known)

    def _counterpart(self, sense: int, move: Move) -> int | None:
        """The sense that moved furthest the other way meanwhile."""
        before, after = (
            np.nanmean(self.spans[0][:, stage.first : stage.last + 1], axis=1)
            for stage in (move.before, move.after)
        )
        against = (before - after) * (1 if move.rises else -1)
        other = int(against.argmax())
        return other if other != sense and against[other] > 0 else None

    def _apart(self, sense: int, move: Move) -> float | None:
        """The cosine distance of a sense from its counterpart, if both have centres."""
        other = self._counterpart(sense, move)
        if other is None or not {sense, other} <= self.centres.keys():
            return None
        return round(1 - float(self.centres[sense] @ self.centres[other]), 3)

    @cached_property
    def finding(self) -> Finding | None:
        def interest(found: tuple[int, Move]) -> float:
            sense, move = found
            has = {
                "meaning": self.kind(sense, move) == "meaning",
                "marked": self.traits[sense] in ("phrase", "name"),
                "rises": self.courses[sense][0].rises,
            }
            return (move.size + 0.01) * float(np.prod([PREFERRED[n] for n in has if has[n]]))

        moves = [(s, max(c, key=lambda m: m.size)) for s, c in enumerate(self.courses) if c]
        if not moves:
            return None
        sense, main = max(moves, key=interest)
        course, other = self.courses[sense], self._counterpart(sense, main)
        mirrors = other is not None and [not m.rises for m in self.courses[other]] == [
            m.rises for m in course
        ]
        return Finding(
            sense, self.kind(sense, main), course, main, self.date(sense, main),
            other if mirrors else None, self._source(sense, main), self._confound(sense, main),
        )  # fmt: skip

    def _source(self, sense: int, move: Move) -> str | None:
        """The document or group that has over half of a sense's uses at their height."""
        high = (self.period >= move.high.first) & (self.period <= move.high.last)
        rows = np.flatnonzero(high & (self.sense == sense))
        if self.design.level == "stretch" or not len(rows):
            return None
        _, first, sizes = np.unique(self.units.test[rows], return_index=True, return_counts=True)
        if sizes.max() <= len(rows) / 2:
            return None
        row = int(rows[first[sizes.argmax()]])
        group = self.uses["group"][row] if self.design.level == "group" else None
        return str(group or self.uses["source"][row])

    def _confound(self, sense: int, move: Move) -> Confound | None:
        documents, found = self.uses["document"].to_numpy(), []
        for column, (values, codes) in self.design.columns.items():
            about = (self.sense == sense, self.period, self.times, self.units.test)
            if best := accounting_value(*about, codes[documents], move):
                found.append((best[1], Confound(column, values[best[0]])))
        return max(found, key=lambda pair: pair[0])[1] if found else None

    def _carried(self, labels: Sequence[str]) -> dict[str, str] | None:
        """Return a move that would stand only if the uses of one source were independent."""
        unit = np.unique(self.units.test, return_inverse=True)[1]
        for sense in range(self.count if self.sense.min() < self.sense.max() else 0):
            if np.bincount(unit[self.sense == sense]).max(initial=0) >= FEWEST_USES:
                counted = wilson(self.spans[0, sense], self.sampled.clip(1))
                for move in course_of(counted, self.sampled):
                    if source := self._source(sense, move):
                        return {
                            "label": labels[sense],
                            "before": summary.span_name(move.before, self.periods),
                            "after": summary.span_name(move.after, self.periods),
                            "source": source,
                        }
        return None

    @property
    def opening(self) -> str | None:
        """The period in which the finding's move was past halfway, or else the largest step."""
        if self.finding:
            return self.periods[self.finding.main.period]
        if not self.tested:
            return None
        shown = np.flatnonzero(self.sampled >= FEWEST_USES)
        steps = abs(np.diff(self.spans[0][:, shown])).sum(0)
        return self.periods[shown[len(steps) - steps[::-1].argmax()]]

    def row(self, labels: Sequence[str]) -> dict[str, Any]:
        """Return those columns of a word's row of changes that depend on its senses."""
        found = self.finding
        row: dict[str, Any] = {
            "p": self.p,
            "period": self.opening,
            "labels": list(labels),
            **dict(zip(("shares", "lows", "highs"), self.spans.round(3).tolist(), strict=True)),
            "traits": self.traits if self.p < SIGNIFICANT else None,
            "kind": found.kind if found else kind_of("", "", self.is_name),
            "moved": round(found.main.size, 4) if found else 0.0,
            "apart": self._apart(found.sense, found.main) if found else None,
            "carried": self._carried(labels) if self.tested and not found else None,
            "rose": None,
            "fell": None,
            "finding": None,
        }
        if found is None:
            return row
        if found.other is not None:
            row["fell" if found.main.rises else "rose"] = labels[found.other]
        row |= {move.verb: labels[found.sense] for move in found.course}
        return row | {"finding": summary.as_json(found, labels, self.periods)}


def summary_of(row: Mapping[str, Any], design: Design) -> str:
    """Put a row of changes into words. A study holds none, so better ones reach old studies."""
    if row["carried"]:
        return summary.carried_said(row)
    if row["finding"] is None:
        plain = summary.UNCLEAR if row["p"] < SIGNIFICANT else summary.NO_EVIDENCE
        within = " within any one group" * design.within_groups
        return plain.replace("changed.", f"changed{within}.")
    said = summary.finding_said(row)
    if design.level == "stretch":
        return f"{said} {THESE_TEXTS}"
    return f"{said} {THESE_GROUPS}" if design.too_few_groups else said
