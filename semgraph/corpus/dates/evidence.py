"""Choose among the dates that a table, a text and its name give, and say which was used."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from semgraph.corpus.dates.filenames import LIKELY_YEARS, years_within
from semgraph.corpus.dates.parsing import year_of
from semgraph.corpus.listing import listed

NAME, TABLE = "the name", "the table"


class Kind(IntEnum):
    WRITTEN = 0  # or spoken, or first printed
    PRINTED = 1  # the copy that was transcribed, which may be centuries later
    PUBLISHED = 2  # the file itself


class Dated(NamedTuple):
    value: str  # as written
    source: str = ""  # as a note names it; a format with one place for dates needs none
    kind: Kind = Kind.WRITTEN


WARNINGS = {
    Kind.WRITTEN: "",
    Kind.PRINTED: " That is the date of a printing, which may be later than the text.",
    Kind.PUBLISHED: " That may be the date of the digital edition.",
}


def ranked(table: str | None, own: Sequence[Dated], name: str | None) -> list[Dated]:
    """Return a text's dates, the best first. Nothing was printed before it was written.

    >>> edition = Dated("1914", "sourceDesc", Kind.PRINTED)
    >>> ranked(None, [edition], "1605")[0].value, ranked(None, [edition], "2020")[0].value
    ('1605', '1914')
    """
    dates = [*([Dated(table, TABLE)] if table else []), *own]
    if name:
        printed = [year_of(date.value) for date in own if date.kind == Kind.PRINTED]
        is_earlier = not printed or LIKELY_YEARS.start <= years_within(name)[-1] < printed[0]
        dates.append(Dated(name, NAME, Kind.WRITTEN if is_earlier else Kind.PRINTED))
    return sorted(dates, key=lambda date: date.kind)


class DateNotes:
    """Gathers where each file's date came from."""

    def __init__(self) -> None:
        self._files = defaultdict[tuple[str, Kind], dict[str, str]](dict)
        self._disputes = dict[str, str]()

    def add(self, file: str, dates: Sequence[Dated]) -> None:
        used, *others = dates
        self._files[used.source, used.kind].setdefault(file, used.value)
        year = year_of(used.value)
        rivals = {
            f"{other.value} by {other.source}": None
            for other in others
            if other.source and other.kind != Kind.PUBLISHED
            if year and year not in years_within(other.value)
        }
        if rivals and used.source:
            said = f"{file} ({used.value} by {used.source} was used, not {' or '.join(rivals)})"
            self._disputes.setdefault(file, said)

    def notes(self) -> list[str]:
        notes = []
        for (source, kind), files in self._files.items():
            if source == NAME:
                file, date = next(iter(files.items()))
                notes.append(f"Dates come from the names of files and folders: {date} for {file}.")
            elif source and source != TABLE:
                notes.append(f"{listed(list(files))}: dated by {source}.{WARNINGS[kind]}")
        if self._disputes:
            notes.append(f"Sources disagree on the year of {listed([*self._disputes.values()])}.")
        return notes
