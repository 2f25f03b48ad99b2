"""A word's finding, and the sentences that say it and no more."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

from semgraph.senses.course import Course, Move, Stage, told
from semgraph.senses.dating import Dated

SIGNIFICANT = 0.05
NO_EVIDENCE = "There is no clear evidence that this word's senses changed."
UNCLEAR = "The senses' shares shifted, but no one sense clearly rose or fell."
ACCOUNTS = "Texts whose {column} is “{value}” account for most of that."
CLOSE = 0.45  # the distance within which a change of topic can pass for two senses
TOO_CLOSE = "It lies close to another sense, and the two may be one meaning in different topics."
GIVING_WAY = {"rose": "in place of", "fell": "giving way to"}
KINDS = {
    "phrase": "The change is in a fixed phrase.",
    "name": "The change is in its use as a name.",
    "grammar": "The change is in its part of speech.",
}


@dataclass(frozen=True)
class Confound:
    """Texts with this `value` of a `column` account for most of a move."""

    column: str
    value: str


@dataclass(frozen=True)
class Finding:
    """The one sense that says most of a word's change. `date` is that of its `main` move.

    `other` is a sense whose course mirrors it. `source` has over half of its uses at their height.
    """

    sense: int
    kind: str
    course: Course
    main: Move
    date: Dated | None
    other: int | None
    source: str | None
    confound: Confound | None


def span_name(stage: Stage, periods: Sequence[str]) -> str:
    """Name a run of periods.

    >>> span_name(Stage(0, 1, 0, 0), ["1790-1829", "1830-1869"]), span_name(Stage(0, 1, 0, 0), "ab")
    ('1790-1869', 'a to b')
    """
    first, last = periods[stage.first], periods[stage.last]
    if stage.first == stage.last:
        return first
    years = all(re.fullmatch(r"\d{4}(-\d{4})?", name) for name in (first, last))
    return f"{first[:4]}-{last[-4:]}" if years else f"{first} to {last}"


def called(label: str, named: bool = False) -> str:
    """Return what follows "the sense". Unless a person `named` it, its label is only an example.

    A sense may be older than its typical phrase, so no date may seem to be the phrase's.

    >>> called("nuclear power"), called("want of funds (lack)"), called("lack", named=True)
    ('as in “nuclear power”', 'as in “want of funds” (lack)', '“lack”')
    """
    phrase, bracket, gloss = label.partition(" (")
    return f"“{label}”" if named else f"as in “{phrase}”{bracket}{gloss}"


def called_in(row: Mapping[str, Any], label: str) -> str:
    """Do that for one of the `labels` of a row of changes."""
    return called(label, _is_named(row, label))


def _is_named(row: Mapping[str, Any], label: str) -> bool:
    return bool(dict(zip(row["labels"], row["named"] or (), strict=False)).get(label))


def course_said(stages: Sequence[Mapping[str, Any]]) -> str:
    """Return `rose from 0% of uses in 1790-1869 to 67% in 1870-1909, then fell to ...`."""
    said: list[str] = []
    for before, after in pairwise(stages):
        verb = "rose" if after["share"] > before["share"] else "fell"
        start = f" from {before['share']:.0%} of uses in {before['periods']}" * (not said)
        said.append(f"{verb}{start} to {after['share']:.0%} in {after['periods']}")
    return ", then ".join(said)


def displaced(row: Mapping[str, Any]) -> str | None:
    """Return the label of the sense whose course mirrors that of a row's finding."""
    found = row["finding"]
    other: str | None = row["fell" if found["move"] == "rose" else "rose"]
    return other if other != found["label"] else None


def is_close(row: Mapping[str, Any]) -> bool:
    """Say whether a change of meaning may be one of topic. A named sense is the user's to judge."""
    found = row["finding"]
    if not found or found["kind"] != "meaning" or row["apart"] is None:
        return False
    return bool(row["apart"] < CLOSE) and not _is_named(row, found["label"])


def finding_said(row: Mapping[str, Any]) -> str:
    found = row["finding"]
    said = f"The sense {called_in(row, found['label'])} {course_said(found['stages'])}"
    if other := displaced(row):
        said += f", {GIVING_WAY[found['move']]} the sense {called_in(row, other)}"
    remarks = [f"{said}.", TOO_CLOSE if is_close(row) else KINDS.get(found["kind"])]
    if confound := found["confound"]:
        remarks.append(ACCOUNTS.format(**confound))
    elif found["source"]:
        remarks.append(f"One source has most of those uses: {found['source']}.")
    return " ".join(filter(None, remarks))


def carried_said(row: Mapping[str, Any]) -> str:
    carried = row["carried"]
    return (
        f"The share of the sense {called_in(row, carried['label'])} differs between "
        f"{carried['before']} and {carried['after']}, but one source carries that change: "
        f"{carried['source']}."
    )


def stages_json(course: Course, periods: Sequence[str]) -> list[dict[str, Any]]:
    """Return the turning points of a course, from the first to the last."""
    stages = [*(move.before for move in course[:1]), *(move.after for move in course)]
    return [{"periods": span_name(stage, periods), "share": stage.share} for stage in stages]


def as_json(found: Finding, labels: Sequence[str], periods: Sequence[str]) -> dict[str, Any]:
    """Return a finding as `show` and `changes` give it. docs/reference.md lists the fields."""
    return {
        "sense": f"s{found.sense + 1}",
        "label": labels[found.sense],
        "kind": found.kind,
        "course": told(found.course),
        "stages": stages_json(found.course, periods),
        "move": found.main.verb,
        "date": found.date and asdict(found.date),
        "source": found.source,
        "confound": found.confound and asdict(found.confound),
    }
