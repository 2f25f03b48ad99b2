"""When a TEI text was written, among the dates of its author, its printings and its editors."""

import re
from collections.abc import Iterable, Iterator

from semgraph.corpus.dates.evidence import Dated, Kind
from semgraph.corpus.dates.parsing import BEFORE_CHRIST, year_of
from semgraph.corpus.readers.tei.wording import DIVISIONS, Element, words_in

# Where a date may stand, as XPath, by the name that a note gives it. The best evidence first.
EVENT = "(standOff//event | teiHeader//sourceDesc//date)[@type='{}']"
OF_A_WORK = {
    "the event “written”": EVENT.format("written"),
    "the event “premiere”": EVENT.format("premiere"),
    "the event “print”": EVENT.format("print"),
    "the first edition in sourceDesc": "teiHeader//bibl[@type='firstEdition']//date",
}
WRITTEN = {
    "creation": "teiHeader//creation//date | teiHeader//creation[not(.//date)]",
    "correspAction": "teiHeader//correspAction[@type='sent']//date",
    "origDate": "teiHeader//origDate | teiHeader//origin//date",
    "recording": "teiHeader//recording//date",
    # The setting of a novel or a play is no date of it, as that of a conversation is.
    "settingDesc": "self::*[not(text) or text//u or not(teiHeader//sourceDesc//date)]"
    "/teiHeader//settingDesc//date",
    **OF_A_WORK,
}
LATER = {
    "docDate": ("text/front//docDate | text/back//docDate", Kind.PRINTED),
    "sourceDesc": ("teiHeader//sourceDesc//date", Kind.PRINTED),
    "editionStmt": ("teiHeader/fileDesc/editionStmt//date", Kind.PUBLISHED),
    "publicationStmt": ("teiHeader/fileDesc/publicationStmt//date", Kind.PUBLISHED),
}
# Where a division, or a text without divisions, gives its own date.
OF_A_PART = {
    "dateline": "(. | opener | closer | head)/dateline[not(.//date)]"
    " | (. | opener | closer | head)/dateline//date",
    "docDate": "(. | opener | head | byline)/docDate",
    "opener": "opener/date",
    "closer": "closer/date",
    "head": "head//date",
}
NOT_OF_THE_TEXT = {
    *("author", "editor", "persName", "name", "person", "personGrp", "birth", "death", "floruit"),
    *("respStmt", "title", "note", "org", "place", "acquisition", "provenance", "adminInfo"),
}
OTHER_EVENTS = re.compile(r"birth|death|born|died|import|download|access|digiti|retriev", re.I)
QUOTED = {"floatingText", "quote", "q", "cit", "note", "front", "back"}
TOPICS = {"chapter", "book", "part", "section", "act", "scene"}  # a date in the head is the subject
FIRST = ("when", "when-iso", "value", "date", "from", "from-iso", "notBefore", "notBefore-iso")
LAST = ("to", "to-iso", "notAfter", "notAfter-iso", "when-custom")
YEAR = re.compile(r"(?<!\d)(1\d|20)\d\d(?!\d)")


def dates_of(tei: Element) -> tuple[Dated, ...]:
    """Return the dates that the headers give, the best first."""
    written = [*_written(tei)]
    later = [
        Dated(min(values, key=_year), source, kind)  # the source's own source is the earlier
        for source, (path, kind) in LATER.items()
        if (values := _values(tei.xpath(path)))
    ]
    printed = min((_year(date.value) for date in later if date.kind == Kind.PRINTED), default=None)
    for corpus in tei.iterancestors():
        # A corpus of 1600 to 1700 says less about one of its books than that book's imprint.
        ends = corpus.xpath("teiHeader//@to | teiHeader//@notAfter")
        if not written and not (printed and printed <= max(map(_year, ends), default=0)):
            written = [Dated(d.value, f"{d.source} of the teiCorpus") for d in _written(corpus)]
        if printed is None and (values := _values(corpus.xpath(LATER["sourceDesc"][0]))):
            later.append(Dated(min(values, key=_year), "sourceDesc of the teiCorpus", Kind.PRINTED))
    later.sort(key=lambda date: (date.kind, _year(date.value) if date.kind == Kind.PRINTED else 0))
    return tuple(dict.fromkeys(written + later))


def dated_divisions(tei: Element) -> dict[Element, Dated]:
    """Return the letters, entries or issues with dates of their own, if they are most of the text.

    The letters in a novel or a play have their dates from its author's imagination.
    """
    if any(_values(tei.xpath(path)) for path in OF_A_WORK.values()):
        return {}
    found = {
        part: date
        for part in tei.find("text").iter("body", *DIVISIONS)
        if (date := _own_date(part)) and not any(a.tag in QUOTED for a in part.iterancestors())
    }
    outermost = [part for part in found if not any(a in found for a in part.iterancestors())]
    bodies = tei.xpath("text//body[not(ancestor::body)]")
    return found if 2 * _length(outermost) >= _length(bodies) else {}


def _written(root: Element) -> Iterator[Dated]:
    found = {
        source: values[0]
        for source, path in WRITTEN.items()
        if (values := _values(root.xpath(path)))
    }
    # A play may be printed long before it is staged, or long after.
    order = {s: _year(value) if s in [*OF_A_WORK][1:] else -9999 for s, value in found.items()}
    return (Dated(found[source], source) for source in sorted(found, key=order.__getitem__))


def _own_date(part: Element) -> Dated | None:
    if value := _attribute(part):
        return Dated(value, f"the date of each {part.tag}")
    for source, path in OF_A_PART.items():
        is_subject = source == "head" and part.get("type") in TOPICS
        if not is_subject and (values := _values(part.xpath(path))):
            return Dated(values[0], source)
    return None


def _values(elements: Iterable[Element]) -> list[str]:
    return [
        value
        for element in elements
        if not OTHER_EVENTS.search(element.get("type", ""))
        if not any(ancestor.tag in NOT_OF_THE_TEXT for ancestor in element.iterancestors())
        if (value := _attribute(element) or _in_words(element))
    ]


def _attribute(element: Element) -> str | None:
    values = (element.get(key) for key in (*FIRST, *LAST))
    return next((value for value in values if value and _year(value)), None)


def _in_words(element: Element) -> str | None:
    words = words_in(element) or ""
    if _year(words):
        return words
    year = YEAR.search(words)  # "In the yere of our lorde god M.CCCCC.xv. [1515]"
    return year and year[0]


def _year(value: str) -> int:
    """A date BC cannot be studied, but it still keeps an edition's date from being used."""
    return -1 if BEFORE_CHRIST.search(value) else year_of(value)


def _length(elements: Iterable[Element]) -> float:
    return sum(element.xpath("string-length(normalize-space())") for element in elements)
