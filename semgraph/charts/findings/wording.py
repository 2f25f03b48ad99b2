"""How pages, reports and commands put a sense's dates and its company into words."""

from typing import NamedTuple

import polars as pl

from semgraph.analysis.units import Shift
from semgraph.senses.dating import Dated
from semgraph.words.history import Candidate, History, Sense

KINDS = {"meaning": "Meaning", "phrase": "Fixed phrase", "name": "Name", "grammar": "Grammar"}
HELD = (
    "If the share moves within one kind of text too, the change of kind does not explain it. "
    "A gap has too few uses from that kind, and the fixed mix needs both. Bands: 95% intervals."
)
MOST_MOVING = 8  # collocates and frames that are listed as having come, or gone


class Companion(NamedTuple):
    """A collocate or a frame, with what is said of it, in one period or in all."""

    kind: str
    word: str
    figures: str
    period: str | None


def dated(date: Dated | None) -> str:
    """
    >>> dated(Dated(1972, 1965, 1975)), dated(Dated(1972, 1972, 1972)), dated(None)
    ('1972 (1965 to 1975)', '1972', '')
    """
    if date is None:
        return ""
    return date.interval if date.low == date.high else f"{date.year} ({date.interval})"


def headline_figures(history: History) -> dict[str, str]:
    """Return the date of a word's finding by its name, or the period if there is no year."""
    if not (history.change and (found := history.change.finding)):
        return {}
    verb = found["move"].capitalize()
    if found["date"]:
        return {f"{verb} about": dated(Dated(**found["date"]))}
    return {f"{verb} by": history.change.period or ""}


def course_facts(history: History, sense: Sense) -> dict[str, str]:
    """Return what is known of a sense's course, under the headings that it is shown with."""
    said = history.chronicle and history.chronicle.course_said(sense.id)
    if not said:
        return {}
    facts = {"Rose about": dated(sense.rise), "Fell about": dated(sense.fall)}
    return {"Course": f"This sense {said}."} | {n: f for n, f in facts.items() if f}


def earliest_title(sense: Sense) -> str:
    if sense.earliest_confirmed:
        return "Earliest use, confirmed" if sense.earliest_of_all else "Earliest confirmed use"
    return "Earliest use"


def likelihood(candidate: Candidate) -> str:
    if candidate.chance is None:
        return "not weighed"
    return "likely" if candidate.chance >= 0.5 else "doubtful"


def shift_said(shift: Shift, periods: list[str]) -> str:
    """
    >>> shift_said(Shift("genre", "speech", (0.1, 0.0, 0.9)), ["a", "b", "c"])
    'genre is “speech” for 0% of the documents in b, and for 90% in c'
    """
    least = min(shift.parts)
    return (
        f"{shift.column} is “{shift.value}” for {least:.0%} of the documents in "
        f"{periods[shift.parts.index(least)]}, and for {shift.parts[-1]:.0%} in {periods[-1]}"
    )


def companions(company: pl.DataFrame, kind: str, period: str) -> list[Companion]:
    """Return the closest collocates, or the commonest frames, of one sense in a period."""
    rows = company.filter("top", kind=kind, period=period).select("with", "count", "log_dice")
    return [
        Companion(kind, word, f"{count:,}" + ("" if dice is None else f" · {dice:.1f}"), period)
        for word, count, dice in rows.iter_rows()
    ]


def came_or_went(company: pl.DataFrame, which: str) -> list[Companion]:
    """Return one sense's commonest collocates and frames that `came`, or that `went`."""
    rows = company.drop_nulls(which).group_by("kind", "with", which).agg(pl.col("count").sum())
    rows = rows.sort("count", "with", descending=[True, False]).head(MOST_MOVING)
    when = "from" if which == "came" else "gone by"
    return [
        Companion(kind, word, f"{count:,}, {when} {period}", None)
        for kind, word, period, count in rows.iter_rows()
    ]
