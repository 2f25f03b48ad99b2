"""A word's finding, and the sentences that say it and no more."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from semgraph.senses.course import Course, Move, Stage, told
from semgraph.senses.dating import Dated

SIGNIFICANT = 0.05
NO_EVIDENCE = "There is no clear evidence that this word's senses changed."
UNCLEAR = "The senses' shares shifted, but no one sense clearly rose or fell."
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


def course_said(course: Course, periods: Sequence[str]) -> str:
    """Return `rose from 0% of uses in 1790-1869 to 67% in 1870-1909, then fell to ...`."""
    start = course[0].before
    ends = [f"to {move.after.share:.0%} in {span_name(move.after, periods)}" for move in course]
    first = f"{course[0].verb} from {start.share:.0%} of uses in {span_name(start, periods)}"
    later = (f"{move.verb} {end}" for move, end in zip(course[1:], ends[1:], strict=True))
    return ", then ".join([f"{first} {ends[0]}", *later])


def summarise(found: Finding, labels: Sequence[str], periods: Sequence[str]) -> str:
    said = f"The sense “{labels[found.sense]}” {course_said(found.course, periods)}"
    if found.other is not None and len(found.course) == 1:
        said += f", {GIVING_WAY[found.main.verb]} “{labels[found.other]}”"
    remarks = [f"{said}.", KINDS.get(found.kind)]
    if found.confound:
        remarks.append(confound_said(found.confound))
    elif found.source:
        remarks.append(f"One source has most of those uses: {found.source}.")
    return " ".join(filter(None, remarks))


def confound_said(confound: Confound) -> str:
    return f"Texts whose {confound.column} is “{confound.value}” account for most of that."


def carried_said(label: str, move: Move, source: str, periods: Sequence[str]) -> str:
    return (
        f"The share of “{label}” differs between {span_name(move.before, periods)} and "
        f"{span_name(move.after, periods)}, but one source carries that change: {source}."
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
