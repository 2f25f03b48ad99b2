"""Divide the calendar into periods. Everything here works on how much text each date has."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate

from semgraph.corpus.dates.spans import Span, parse_periods
from semgraph.errors import Message

Amounts = Mapping[Span, int]  # bytes of text in each month, or in a year where no month is known

ROUND_YEARS = (1, 2, 5, 10, 20, 25, 40, 50, 100, 200, 500)
ROUND_MONTHS = (1, 2, 3)
ENOUGH_TEXT = 300_000  # bytes: about 50,000 words
THIN = 0.25  # of an even share
TAIL = 0.02  # of the text, at each end, has no say in the length of periods


def divide(amounts: Amounts, periods: str | None) -> list[Span]:
    """Return the periods that --periods asks for, or sensible ones. Some may be empty.

    >>> from semgraph.corpus.dates.spans import span_of
    >>> years = {span_of(str(year)): 1000 for year in range(1990, 2003)}
    >>> [span.label for span in divide(years, "5y")]
    ['1990-1994', '1995-1999', '2000-2002']
    """
    if not periods:
        return _choose(amounts)
    asked = parse_periods(periods)
    return _of_length(amounts, asked) if isinstance(asked, int) else asked


def locate(date: Span, periods: Sequence[Span]) -> int | None:
    """Return the index of the period that holds all of a date."""
    index = bisect_right(periods, date.first, key=lambda period: period.first) - 1
    return index if index >= 0 and date.last <= periods[index].last else None


def partial_notes(amounts: Amounts, periods: Sequence[Span]) -> list[str]:
    """Point out a first or last period whose texts cover much less time than the others."""
    if len(periods) < 2:
        return []
    notes = []
    for period, beside in ((periods[0], periods[1]), (periods[-1], periods[-2])):
        covered, usual = _covered(amounts, period), _covered(amounts, beside)
        if covered.months <= 0.6 * usual.months and usual.months >= 0.75 * beside.months:
            notes.append(
                f"The period {period.label} is partial: its texts cover {_duration(covered)}, "
                f"and those of {beside.label} cover {_duration(usual)}."
            )
    return notes


def stub_notes(amounts: Amounts, periods: Sequence[Span], asked: str | None) -> list[str]:
    """Say that a stub of a year has joined the period beside it."""
    months = parse_periods(asked) if asked else None
    ends = ((periods[0], periods[0].first), (periods[-1], periods[-1].last - 11))
    return [
        Message(
            f"{january // 12} has only {_duration(_covered(amounts, Span(january, january + 11)))} "
            f"of text, so it is part of {period.label}.",
            "To leave it out, give ranges with {periods}.",
        )
        for period, january in ends
        if isinstance(months, int) and period.months > months and len(periods) > 1
    ]


def _of_length(amounts: Amounts, months: int, *, from_decade: bool = False) -> list[Span]:
    """Periods of one length. A stub of a year at either end joins the period beside it."""
    first, last = min(amounts).first, max(date.last for date in amounts)
    if months % 12:
        start = first - first % months if 12 % months == 0 else first  # calendar quarters
        return [Span(m, min(m + months - 1, last)) for m in range(start, last + 1, months)]
    first, last = first - first % 12, last - last % 12 + 11
    start, stop = first, last
    # Alone, a few months would show their season as change. At the start of longer periods they
    # are not alone, and only shift all the others.
    if last - first > months + 12:
        start += 12 * _is_stub(amounts, first, first + 12, 6 if months == 12 else 3)
    if last - start > months + 12 * (months == 12):
        stop -= 12 * _is_stub(amounts, last - 11, last - 23, 6)
    if from_decade:
        start -= start % 120
    starts = [first, *range(start + months, stop + 1, months)]
    return [Span(a, b - 1) for a, b in zip(starts, [*starts[1:], last + 1], strict=True)]


def _is_stub(amounts: Amounts, january: int, january_beside: int, most_months: int) -> bool:
    year, beside = (
        {date: size for date, size in amounts.items() if start <= date.first < start + 12}
        for start in (january, january_beside)
    )
    is_brief = sum(date.months for date in year) <= most_months and len(beside) >= 9
    return is_brief and sum(year.values()) < 0.6 * sum(beside.values())


def _choose(amounts: Amounts) -> list[Span]:
    """The shortest round length that gives few enough periods, with the thin ones joined."""
    total = sum(amounts.values())
    most = min(8, max(5, total // ENOUGH_TEXT))
    lengths = [12 * years for years in ROUND_YEARS]
    in_one_year = len({date.first // 12 for date in amounts}) == 1
    if in_one_year and total >= 2 * ENOUGH_TEXT and all(date.months == 1 for date in amounts):
        lengths = list(ROUND_MONTHS)
    for months in lengths:
        sizes = _sizes(amounts, _of_length(amounts, months, from_decade=months >= 120))
        ends = zip(accumulate(sizes.values()), sizes.values(), strict=True)
        bulk = sum(end > TAIL * total and end - size < (1 - TAIL) * total for end, size in ends)
        if bulk <= most:
            break
    return _join_thin(sizes, THIN * total / max(bulk, 4), most)


def _sizes(amounts: Amounts, periods: Sequence[Span]) -> dict[Span, int]:
    sizes = dict.fromkeys(periods, 0)
    for date, size in amounts.items():
        if (index := locate(date, periods)) is not None:
            sizes[periods[index]] += size
    return {period: size for period, size in sizes.items() if size}


def _join_thin(filled: Mapping[Span, int], least: float, most: int) -> list[Span]:
    periods, sizes = list(filled), list(filled.values())
    while len(periods) > 2 and (min(sizes) < least or len(periods) > most):
        thin = sizes.index(min(sizes))
        pairs = [left for left in (thin - 1, thin) if 0 <= left < len(periods) - 1]
        # The nearer neighbour, or else the smaller.
        left = min(
            pairs, key=lambda i: (periods[i + 1].first - periods[i].last, sizes[i] + sizes[i + 1])
        )
        periods[left : left + 2] = [Span(periods[left].first, periods[left + 1].last)]
        sizes[left : left + 2] = [sizes[left] + sizes[left + 1]]
    return periods


def _covered(amounts: Amounts, period: Span) -> Span:
    dates = [date for date in amounts if period.first <= date.first <= period.last]
    return Span(min(dates).first, max(date.last for date in dates))


def _duration(span: Span) -> str:
    count, unit = (round(span.months / 12), "year") if span.months > 23 else (span.months, "month")
    return f"{count} {unit}{'s' * (count != 1)}"
