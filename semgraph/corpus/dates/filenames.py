"""Find dates in the names of files and folders, among the other numbers there."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from semgraph.corpus.dates.parsing import MONTHS, parse_date

MONTH = rf"(?<![a-zä])(?:{'|'.join(MONTHS)})(?![a-zä])"
DAY = r"\d\d?(?:st|nd|rd|th)?"
CANDIDATE = re.compile(
    rf"""(?<!\d)(?:
        \d{{4}} (?P<a>[-_./]) (?:0[1-9]|1[0-2]) (?P=a) (?:[0-2]\d|3[01])
      | \d{{4}} [-_/] (?:0[1-9]|1[0-2])
      | \d{{4}} [-_\ /] {MONTH} (?:[-_\ ]{DAY})?
      | (?:{DAY}[-_.\ ]{{0,2}})? {MONTH} [-_.,\ ]{{0,2}} (?:{DAY}[-_.,\ ]{{1,2}})? \d{{4}}
      | [0-3]?\d (?P<b>[-.]) [0-3]?\d (?P=b) \d{{4}} (?![-.]\d)
      | \d{{8}}
      | (?P<from>\d\d)\d\d [-–] (?:(?P=from)|19|20)\d\d (?![-_.]\d)
      | \d{{4}} (?:s|er)?
    )(?!\d)""",
    re.IGNORECASE | re.VERBOSE,
)
# Serial numbers often start at 1000, and few corpora are older than printing.
LIKELY_YEARS = range(1450, 2040)


def dates_in_names(names: Iterable[str]) -> dict[str, str | None]:
    """Return each name's date as it is written there, or None if it has none or several.

    Names with as many numbers are compared, to learn which of the numbers is the date.

    >>> dates_in_names(["fic_1850_1923.txt", "mag_1901_7340.txt", "notes.txt"])
    {'fic_1850_1923.txt': '1850', 'mag_1901_7340.txt': '1901', 'notes.txt': None}
    """
    candidates = {name: [match[0] for match in CANDIDATE.finditer(name)] for name in names}
    if any(re.search(r"\d{4}[-_/](1[3-9]|[2-9]\d)(?!\d)", name) for name in candidates):
        # Beside 1850_17, the end of 1850_03 is a serial number too, and not March.
        for found in candidates.values():
            found[:] = [re.sub(r"^(\d{4})[-_/]\d\d$", r"\1", value) for value in found]
    alike = defaultdict(list)
    for found in candidates.values():
        alike[len(found)].append(found)
    places = {count: _places_of_dates(rows) for count, rows in alike.items()}
    return {
        name: _agreed([found[place] for place in places[len(found)]])
        for name, found in candidates.items()
    }


def _places_of_dates(rows: Sequence[Sequence[str]]) -> list[int]:
    scores = {}
    for place, values in enumerate(zip(*rows, strict=True)):
        years = [year for value in values if (year := _year(value))]
        if len(years) >= 0.8 * len(values):
            likely = sum(year in LIKELY_YEARS for year in years)
            # A number that never changes is the year of the scan or the export.
            scores[place] = (round(likely / len(values), 1), len(set(years)) > 1)
    return [place for place, score in scores.items() if score == max(scores.values())]


def _agreed(values: Sequence[str]) -> str | None:
    """Return the most exact of dates that agree, as in 1850s/1853/1853-03-02.txt."""
    values = [value for value in values if _year(value)]
    if not values:
        return None
    exact = min(reversed(values), key=lambda value: (len(_years_within(value)), -len(value)))
    return exact if all(_year(exact) in _years_within(value) for value in values) else None


def _years_within(value: str) -> range:
    first = last = _year(value)
    if span := re.fullmatch(r"\d{4}[-–](\d{4})", value):
        last = max(first, int(span[1]))
    elif re.fullmatch(r"\d{3}0(s|er)?", value):  # a folder named 1850 may hold that decade
        last += 99 if value.endswith("00s") else 9
    return range(first, last + 1)


def _year(value: str) -> int:
    year = int((parse_date(value) or parse_date(value, "mdy") or "0")[:4])
    return year if year >= 1000 else 0
