"""Find dates in the names of files and folders, among the other numbers there."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from semgraph.corpus.dates.parsing import MONTHS, year_of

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
DIGITS = re.compile(r"\d+")
# The year in such a folder's name is when the files were made.
COPY = re.compile(
    r"(?<![a-z])(export|download|upload|backup|scan|ocr|dump|digiti[sz]e)(s|n?e?d)?(?![a-z])",
    re.IGNORECASE,
)
# The number of a Project Gutenberg book, a photograph or a page.
NUMBERED = re.compile(r"(?<![a-z])(pg|img|dsc[nf]?|page)[-_ ]?\d{4}(?![-_.]?\d)", re.IGNORECASE)


def dates_in_names(names: Iterable[str]) -> dict[str, str | None]:
    """Return each name's date as it is written there, or None if it has none or several.

    Names with as many numbers are compared, to learn which of the numbers is the date.

    >>> dates_in_names(["fic_1850_1923.txt", "mag_1901_7340.txt", "notes.txt"])
    {'fic_1850_1923.txt': '1850', 'mag_1901_7340.txt': '1901', 'notes.txt': None}
    """
    stripped = {name: NUMBERED.sub("#", left) for name, left in _without_serials([*names]).items()}
    stripped = _without_containers(stripped)
    candidates = {name: _candidates(left) for name, left in stripped.items()}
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


def why_undated(name: str) -> str:
    """Say why a name gave no date.

    >>> why_undated("2002_reprinted_2010.txt")
    'no date: its name has several years (2002, 2010)'
    """
    found = _candidates(name)
    years = list(dict.fromkeys(value for value in found if _year(value)))
    if len(years) > 1:
        return f"no date: its name has several years ({', '.join(years)})"
    if found:
        return f"no date: {(years or found)[0]} in its name does not seem to be the text's year"
    return "no date"


def _candidates(name: str) -> list[str]:
    return [match[0] for match in CANDIDATE.finditer(name)]


def _without_serials(names: Sequence[str]) -> dict[str, str]:
    """Take out the numbers that count files. Names that differ only in numbers show which do."""
    families = defaultdict(list)
    for name in names:
        families[DIGITS.sub("#", name)].append(name)
    stripped = {}
    for family in families.values():
        numbers = [DIGITS.findall(name) for name in family]
        serial = [_counts_files(set(values)) for values in zip(*numbers, strict=True)]
        for name, values in zip(family, numbers, strict=True):
            kept = [
                "#" if len(value) == 4 and (counts or value.startswith("0")) else value
                for value, counts in zip(values, serial, strict=True)
            ]
            pieces = zip(DIGITS.split(name), [*kept, ""], strict=True)
            stripped[name] = "".join(between + number for between, number in pieces)
    return stripped


def _counts_files(values: set[str]) -> bool:
    numbers = [int(value) for value in values if len(value) < 6]
    others = sum(not 1000 <= number <= 2100 for number in numbers)
    if all(number < 100 or number in LIKELY_YEARS for number in numbers):
        others = 0  # counting does not leap from draft_0002 to draft_1850
    starts_at_1000 = {"1001", "1002", "1003"} <= values and min(values) >= "1000"
    return others > max(1, 0.2 * len(values)) or starts_at_1000


def _without_containers(stripped: dict[str, str]) -> dict[str, str]:
    """Take out the folders whose year is not that of the files in them: "Letters 2024"."""
    agree = defaultdict(list)
    for name in stripped.values():
        *path, file = name.split("/")
        if years := [y for value in _candidates(file) if (y := _year(value)) in LIKELY_YEARS]:
            for folder in path:
                if spans := _spans(folder):
                    agree[folder].append(any(year in span for year in years for span in spans))
    wrong = {f for f, found in agree.items() if found.count(False) > max(1, len(found) / 2)}
    folders = {folder for name in stripped.values() for folder in name.split("/")[:-1]}
    copies = {folder for folder in folders if COPY.search(folder) and _spans(folder)}
    if len({_spans(folder)[0] for folder in copies}) == 1:  # one for each year would be periods
        wrong |= copies

    def kept(name: str) -> str:
        *path, file = name.split("/")
        return "/".join([*(f for f in path if f not in wrong), file])

    return {name: kept(left) for name, left in stripped.items()}


@lru_cache(1000)
def _spans(folder: str) -> list[range]:
    return [years_within(value) for value in _candidates(folder) if _year(value)]


def _places_of_dates(rows: Sequence[Sequence[str]]) -> list[int]:
    scores = {}
    for place, values in enumerate(zip(*rows, strict=True)):
        years = [year for value in values if (year := _year(value))]
        if len(years) >= len(values) / 2:
            likely = sum(year in LIKELY_YEARS for year in years)
            # A number that never changes is the year of the scan or the export.
            scores[place] = (round(likely / len(values), 1), len(set(years)) > 1)
    return [place for place, score in scores.items() if score == max(scores.values())]


def _agreed(values: Sequence[str]) -> str | None:
    """Return the most exact of dates that agree, as in 1850s/1853/1853-03-02.txt."""
    values = [value for value in values if _year(value)]
    if not values:
        return None
    exact = min(reversed(values), key=lambda value: (len(years_within(value)), -len(value)))
    return exact if all(_year(exact) in years_within(value) for value in values) else None


def years_within(value: str) -> range:
    """Return the years that a date in a name may stand for."""
    first = last = year_of(value)
    if span := re.fullmatch(r"\d{4}[-–](\d{4})", value):
        last = max(first, int(span[1]))
    elif re.fullmatch(r"\d{3}0(s|er)?", value):  # a folder named 1850 may hold that decade
        last += 99 if value.endswith("00s") else 9
    return range(first, last + 1)


def _year(value: str) -> int:
    year = year_of(value)
    return year if year >= 1000 else 0
