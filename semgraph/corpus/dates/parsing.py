"""Read dates as people and spreadsheets write them.

A date is an ISO string, as precise as is known: "1850", "1850-03" or "1850-03-02". Strings sort
in time order, and have no trouble with the years before 1677 that timestamps cannot hold.
"""

import calendar
import re
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Literal

Order = Literal["dmy", "mdy"]

LAST_YEAR = 2100  # beyond it a number is a placeholder, such as 9999, or a spreadsheet date
MONTH_NAMES = (
    "january jan januar jänner jän",
    "february feb februar feber febr",
    "march mar märz mär mrz maerz",
    "april apr",
    "may mai",
    "june jun juni",
    "july jul juli",
    "august aug",
    "september sep sept",
    "october oct oktober okt",
    "november nov",
    "december dec dezember dez",
)
MONTHS = {name: month for month, names in enumerate(MONTH_NAMES, 1) for name in names.split()}

TIME = re.compile(r"(?:(?<=\d)t|\b)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[+-]\d\d:?(?:\d\d)?\b)?")
NUMBER = re.compile(r"(-?\d{1,14})(?:[.,]\d+)?")
YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-/._年] ?(\d\d?)(?: ?[-/._月] ?(\d\d?))?(?!\d)")
YEAR_LAST = re.compile(r"(?<!\d)(\d\d?) ?([-/._ ]) ?(\d\d?) ?\2 ?(\d{4})(?!\d)")
MONTH_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
SHORT_YEAR = re.compile(r"\d\d?[-/. ](\d\d?|[a-zä]{3,9})[-/. ]\d\d\b.{0,12}", re.IGNORECASE)
LONGEST = 60  # characters; a longer value is prose that happens to mention a year


def parse_date(value: str, order: Order = "dmy") -> str | None:
    """Return a date in ISO form, or None. A decade or a span of years gives its first year.

    >>> [parse_date(value) for value in ("1850s", "2. März 1605", "March 1850", "32934", "n.d.")]
    ['1850', '1605-03-02', '1850-03', '1990-03-02', None]
    >>> parse_date("3/2/1990", "mdy")
    '1990-03-02'
    """
    if len(value) > LONGEST:
        return None
    value = TIME.sub(" ", " ".join(value.lower().split())).strip()
    if match := MONTH_YEAR.fullmatch(value):
        return _iso(int(match[2]), int(match[1]))
    if match := YEAR_LAST.search(value):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        return _iso(year, second, first) if order == "dmy" else _iso(year, first, second)
    if (match := NUMBER.fullmatch(value)) and not re.fullmatch(r"\d{4}\.(0[1-9]|1[0-2])", value):
        return _from_number(match[1])
    if match := YEAR_FIRST.search(value):
        year, month, day = (int(part or 0) for part in match.groups())
        is_span = month > 12 and not match[3]  # 1850/51
        return _iso(year) if is_span else _iso(year, month, day)
    return _from_words(value)


def parse_dates(values: Iterable[str], order: Order | None) -> dict[str, tuple[str | None, ...]]:
    """Return two readings of each value, which differ only where day and month could be swapped.

    Without an `order`, a date such as 25/11/1990 settles it for the others.

    >>> parse_dates(["3/2/1990"], None)
    {'3/2/1990': ('1990-02-03', '1990-03-02')}
    >>> parse_dates(["3/2/1990", "11/25/1990"], None)["3/2/1990"]
    ('1990-03-02', '1990-03-02')
    """
    readings: dict[str, tuple[str | None, ...]] = {}
    for value in values:
        first = parse_date(value, order or "dmy")
        swappable = order is None and YEAR_LAST.search(value)
        readings[value] = (first, parse_date(value, "mdy") if swappable else first)
    day_first = any(dmy and not mdy for dmy, mdy in readings.values())
    month_first = any(mdy and not dmy for dmy, mdy in readings.values())
    for value, (dmy, mdy) in readings.items():
        dotted = value.count(".") >= 2  # 3.2.1990 is day first wherever it is customary
        if not mdy or (dmy and not month_first and (day_first or dotted)):
            readings[value] = (dmy, dmy)
        elif not dmy or (month_first and not day_first):
            readings[value] = (mdy, mdy)
    return readings | _early_serials(readings)


def why_unreadable(value: str) -> str:
    if SHORT_YEAR.fullmatch(value):
        return f"the date {value} has no century: write the year with four digits"
    return f"unreadable date: {value[:LONGEST]}"


def _early_serials(values: Iterable[str]) -> dict[str, tuple[str | None, ...]]:
    """Read the spreadsheet dates before 1927, which only their company tells from years."""
    numbers = {v: int(match[1]) for v in values if (match := NUMBER.fullmatch(v))}
    serials = [number for number in numbers.values() if LAST_YEAR < number < 100_000]
    if len(serials) <= len(numbers) / 2 or not min(serials) < 9999 < max(serials):
        return {}
    return {value: (_from_serial(n),) * 2 for value, n in numbers.items() if 0 < n < 10_000}


def _from_number(digits: str) -> str | None:
    number, length = int(digits), len(digits)
    if number > 0 and length in (3, 4):
        return _iso(number)
    if number > 0 and length == 5:
        return _from_serial(number)
    if number > 0 and length in (6, 8, 12, 14):
        compact = _iso(int(digits[:4]), int(digits[4:6]), int(digits[6:8] or 0))
        if length != 12 or (compact and len(compact) == 10 and not digits.endswith("00000")):
            return compact
    if length >= 9:  # since 1970, in seconds (web archives) or milliseconds (pandas)
        seconds = number // 1000 if abs(number) >= 10**10 else number
        if abs(seconds) < 2 * 10**10:
            day = date(1970, 1, 1) + timedelta(seconds=seconds)
            return _iso(day.year, day.month, day.day)
    return None


def _from_serial(days: int) -> str | None:
    day = date(1899, 12, 30) + timedelta(days=days)
    return _iso(day.year, day.month, day.day)


def _from_words(value: str) -> str | None:
    if match := re.match(r"(\d{8})t\d", value):
        return _from_number(match[1])
    numbers = re.findall(r"\d+", value)
    years = [number for number in numbers if len(number) == 4]
    if not years or re.search(r"\bbce?\b|\bb\.c\.|v\. ?chr", value):
        return None
    months = [MONTHS[word] for word in re.findall(r"[^\W\d_]+", value) if word in MONTHS]
    days = [int(number) for number in numbers if len(number) <= 2]
    if len(months) != 1 or len(years) > 1:
        return _iso(int(years[0]))
    return _iso(int(years[0]), months[0], days[0] if len(days) == 1 else 0)


def _iso(year: int, month: int = 0, day: int = 0) -> str | None:
    """Catalogues write an unknown month or day as 0."""
    if not (0 < year <= LAST_YEAR and month <= 12 and day <= 31):
        return None
    if not month:
        return f"{year:04}"
    # 29 February 1700 existed in the Julian calendar; its month is still right.
    if not 0 < day <= calendar.monthrange(year, month)[1]:
        return f"{year:04}-{month:02}"
    return f"{year:04}-{month:02}-{day:02}"
