"""Stretches of the calendar, and the ways in which --periods names them."""

import re
from itertools import pairwise
from typing import NamedTuple

from semgraph.errors import CorpusError

LENGTH = re.compile(r"(\d{1,4}) ?(y|years?|m|months?)")
POINT = r"(\d{3,4})(?:-(0[1-9]|1[0-2])|(s))?"
RANGE = re.compile(rf"{POINT}(?: ?(?:-|\.\.|to) ?{POINT})?")


class Span(NamedTuple):
    """From one month to another, both included. Months are counted from January of year 0."""

    first: int
    last: int

    @property
    def months(self) -> int:
        return self.last - self.first + 1

    @property
    def label(self) -> str:
        """
        >>> span_of("1997").label, Span(12 * 1997, 12 * 2002 - 1).label, Span(24242, 24244).label
        ('1997', '1997-2001', '2020-03..2020-05')
        """
        if self.first % 12 == 0 and self.last % 12 == 11:
            return "-".join(dict.fromkeys(str(month // 12) for month in self))
        return "..".join(dict.fromkeys(f"{month // 12}-{month % 12 + 1:02}" for month in self))


def span_of(date: str) -> Span:
    """Return the months in which an ISO date may lie: one, or the twelve of a bare year."""
    january = int(date[:4]) * 12
    if len(date) == 4:
        return Span(january, january + 11)
    return Span(january + int(date[5:7]) - 1, january + int(date[5:7]) - 1)


def parse_periods(periods: str) -> int | list[Span]:
    """Return a length in months, or ranges in time order.

    >>> parse_periods("5y"), [span.label for span in parse_periods("1995, 1980s")]
    (60, ['1980-1989', '1995'])
    """
    written = " ".join(periods.lower().replace("–", "-").split())
    if (match := LENGTH.fullmatch(written)) and int(match[1]):
        return int(match[1]) * (12 if match[2].startswith("y") else 1)
    parts = re.split("[,;]", written.strip(",; "))
    spans = sorted(_parse_range(part.strip()) for part in parts)
    for earlier, later in pairwise(spans):
        if later.first <= earlier.last:
            raise CorpusError(
                f"The periods {earlier.label} and {later.label} overlap. A range includes its "
                "last year, so write them as in 1990-1999,2000-2009."
            )
    return spans


def _parse_range(part: str) -> Span:
    if not (match := RANGE.fullmatch(part)):
        raise CorpusError(
            f"The periods cannot be {part!r}. Give a length, such as 5y or 6m, "
            "or ranges, such as 1997-2001,2002-2006."
        )
    start = _parse_point(*match.groups()[:3])
    end = _parse_point(*match.groups()[3:]) if match[4] else start
    if end.last < start.first:
        raise CorpusError(f"The period {part} ends before it starts. Put the earlier year first.")
    return Span(start.first, end.last)


def _parse_point(year: str, month: str | None, decade: str | None) -> Span:
    span = span_of(year.zfill(4) + (f"-{month}" if month else ""))
    return Span(span.first, span.first + 119) if decade else span
