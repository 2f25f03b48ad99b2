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
Readings = dict[str, tuple[str | None, ...]]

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
# 1642/3: a year that began in March by one calendar and in January by the other, or a season.
DUAL_YEAR = re.compile(r"(?<!\d)(\d{4})(?: ?/ ?(\d{1,4})|-(\d))(?![-/.]?\d)")
YEAR_AND_MONTH = re.compile(r"\d{4}[-/](0?[1-9]|1[0-2])")
BEFORE_CHRIST = re.compile(r"^-\d{1,4}(-\d\d){0,2}$|\bbce?\b|\bb\.c\.|v\. ?chr", re.IGNORECASE)
NEW_STYLE = 1752  # the last year in which Britain's dates needed two years
LONGEST = 60  # characters; a longer value is prose that happens to mention a year


def parse_date(value: str, order: Order = "dmy") -> str | None:
    """Return a date in ISO form, or None. A decade or a span of years gives its first year.

    >>> [parse_date(value) for value in ("1850s", "2. März 1605", "March 1850", "32934", "n.d.")]
    ['1850', '1605-03-02', '1850-03', '1990-03-02', None]
    >>> parse_date("3/2/1990", "mdy")
    '1990-03-02'
    """
    if len(value) > LONGEST or BEFORE_CHRIST.search(value):
        return None
    value = TIME.sub(" ", " ".join(value.lower().split())).strip()
    if (match := DUAL_YEAR.search(value)) and _is_dual(match):
        year = int(match[1])
        first_year, second_year = (
            parse_date(value.replace(match[0], f"{y:04}"), order) for y in (year, year + 1)
        )
        is_old_style = year <= NEW_STYLE and (first_year or "")[5:7] in ("01", "02", "03")
        return second_year if is_old_style else first_year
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


def parse_dates(values: Iterable[str], order: Order | None) -> Readings:
    """Return two readings of each value, which differ only where day and month could be swapped.

    Without an `order`, a date such as 25/11/1990 settles it for the others.

    >>> parse_dates(["3/2/1990"], None)
    {'3/2/1990': ('1990-02-03', '1990-03-02')}
    >>> parse_dates(["3/2/1990", "11/25/1990"], None)["3/2/1990"]
    ('1990-03-02', '1990-03-02')
    """
    readings: Readings = {}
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
    return readings | _months(readings) | _early_serials(readings)


def year_of(value: str) -> int:
    """Return a date's year, or 0 if it cannot be read."""
    return int((parse_date(value) or parse_date(value, "mdy") or "0")[:4])


def why_unreadable(value: str) -> str:
    if SHORT_YEAR.fullmatch(value):
        return f"the date {value} has no century: write the year with four digits"
    if BEFORE_CHRIST.search(value):
        return f"the date {value[:LONGEST]} is BC, and years run from 100 to {LAST_YEAR}"
    return f"unreadable date: {value[:LONGEST]}"


def _is_dual(match: re.Match[str]) -> bool:
    return str(int(match[1]) + 1).endswith(match[2] or match[3])


def _months(readings: Readings) -> Readings:
    """Beside 2009/09, 2009/10 is October."""
    written = [value for value in readings if YEAR_AND_MONTH.fullmatch(value)]
    duals = [value for value in written if len(readings[value][0] or "") == 4]
    if len(duals) >= len(written) / 2:
        return {}
    return {v: (_iso(int(v[:4]), int(v[5:])),) * 2 for v in duals if int(v[:4]) > NEW_STYLE}


def _early_serials(readings: Readings) -> Readings:
    """Read the spreadsheet dates before 1927, which only their company tells from years."""
    numbers = {v: int(match[1]) for v in readings if (match := NUMBER.fullmatch(v))}
    early = {value: number for value, number in numbers.items() if 0 < number < 9999}
    serials = [number for number in numbers.values() if LAST_YEAR < number < 100_000]
    has_later = max(serials, default=0) > 9999
    if not (has_later and len(serials) > len(numbers) / 2 and min(serials) < 9999):
        # A spreadsheet keeps the days before 1900 as text, and makes numbers of the others.
        others = [date for v, (date, *_) in readings.items() if date and v not in early]
        years = [number for number in early.values() if 1000 <= number <= LAST_YEAR]
        if min(others + [str(year) for year in years], default="") < "1500":
            return {}
        days = sum(len(date) == 10 for date in others)
        if not days or (not has_later and days < len(early)):
            return {}
        early = {v: n for v, n in early.items() if n < 1000 or (has_later and n > LAST_YEAR)}
    return {value: (_from_serial(number),) * 2 for value, number in early.items()}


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
    day = date(1899, 12, 30) + timedelta(days=days + (days < 60))  # Excel has a 29 February 1900
    return _iso(day.year, day.month, day.day)


def _from_words(value: str) -> str | None:
    if match := re.match(r"(\d{8})t\d", value):
        return _from_number(match[1])
    numbers = re.findall(r"\d+", value)
    years = [number for number in numbers if len(number) == 4]
    if not years:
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
