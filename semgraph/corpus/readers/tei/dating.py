"""When a TEI text was written, among the dates of its author, its printings and its editors."""

import re
from collections.abc import Iterable, Iterator

from semgraph.corpus.dates.evidence import Dated, Kind
from semgraph.corpus.dates.parsing import BEFORE_CHRIST, parse_date, year_of
from semgraph.corpus.readers.tei.wording import DIVISIONS, Element, words_in

# Where a date may stand, as XPath, by the name that a note gives it. The best evidence first.
EVENT = (
    "standOff//event[contains(' {0} {1} ', concat(' ', @type, ' '))]/descendant-or-self::*"
    "[self::event or self::date] | teiHeader//sourceDesc//date[@type='{0}']"
)
OF_A_WORK = {
    "the event “written”": EVENT.format("written", "writing composed composition creation"),
    "the event “premiere”": EVENT.format("premiere", "performance performed"),
    "the event “print”": EVENT.format("print", "printed"),
    "the first edition in sourceDesc": "teiHeader//bibl[@type='firstEdition']//date",
}
WRITTEN = {
    "creation": "teiHeader//creation//date | teiHeader//creation[not(.//date)]",
    "correspAction": "teiHeader//correspAction[@type='sent'"
    " or not(../correspAction[@type='sent']//date)]//date",
    "origDate": "teiHeader//origDate | teiHeader//origin//date"
    " | teiHeader//origin[not(.//date | .//origDate)]",
    "recording": "teiHeader//recording//date",
    # The setting of a novel or a play is no date of it, as that of a conversation is.
    "settingDesc": "self::*[not(text) or text//u or not(teiHeader//sourceDesc//date)]"
    "/teiHeader//settingDesc//date",
    **OF_A_WORK,
}
LATER = {
    "docDate": (
        "text/front//docDate | text/back//docDate | text/*//docImprint//date",
        Kind.PRINTED,
    ),
    "sourceDesc": ("teiHeader//sourceDesc//date", Kind.PRINTED),
    "editionStmt": ("teiHeader/fileDesc/editionStmt//date", Kind.PUBLISHED),
    "publicationStmt": ("teiHeader/fileDesc/publicationStmt//date", Kind.PUBLISHED),
}
# Where a division, or a text without divisions, gives its own date.
EDGES = "(. | opener | closer | head | self::body/../front | self::body/../front/opener)"
OF_A_PART = {
    "dateline": f"{EDGES}/dateline[not(.//date)] | {EDGES}/dateline//date",
    "docDate": "(. | opener | head | byline)/docDate | self::text[parent::group]/front//docDate",
    "opener": "opener/date",
    "closer": "closer/date | closer/signed/date | signed/date",
    "the date above each text": "date | p[1][count(*) = 1][not(text()[normalize-space()])]/date",
    "head": "head//date",
}
NOT_OF_THE_TEXT = {
    *("author", "editor", "persName", "name", "person", "personGrp", "birth", "death", "floruit"),
    *("respStmt", "title", "note", "org", "place", "acquisition", "provenance", "adminInfo"),
}
OTHER_EVENTS = re.compile(
    r"birth|death|born|died|life|author|floruit|import|download|access|digiti|retriev", re.I
)
QUOTED = {"floatingText", "quote", "q", "cit", "note", "front", "back"}
EDITORS = {"commentary", "introduction", "preface", "apparatus", "notes", "editorial", "summary"}
TOPICS = {"chapter", "book", "part", "section", "act", "scene"}  # a date in the head is the subject
FIRST = ("when", "when-iso", "value", "date", "from", "from-iso", "notBefore", "notBefore-iso")
LAST = ("to", "to-iso", "notAfter", "notAfter-iso", "when-custom")
YEAR = re.compile(r"(?<!\d)(1\d|20)\d\d(?!\d)")
IMPRINT = re.compile(r"[,(\[] ?(1[4-9]\d\d)(?:[)\]]|\.?\s*$|\. )")  # not a life's 1561-1626
DIGITAL = 1970  # from then on, `creation` may mean that of the file


def dates_of(tei: Element) -> tuple[Dated, ...]:
    """Return the dates that the headers give, the best first."""
    written = [*_written(tei)]
    later = [
        Dated(min(values, key=_year), source, kind)  # the source's own source is the earlier
        for source, (path, kind) in LATER.items()
        if (values := _values(tei.xpath(path)))
    ]
    if not _values(tei.xpath(LATER["sourceDesc"][0])) and (years := _imprints(tei)):
        later.append(Dated(min(years), "the words of sourceDesc", Kind.PRINTED))
    printed = min((_year(date.value) for date in later if date.kind == Kind.PRINTED), default=None)
    for corpus in tei.iterancestors():
        # A corpus of 1600 to 1700 says less about one of its books than that book's imprint.
        ends = corpus.xpath("teiHeader//@to | teiHeader//@notAfter")
        if not written and not (printed and printed <= max(map(_year, ends), default=0)):
            written = [Dated(d.value, f"{d.source} of the teiCorpus") for d in _written(corpus)]
        if printed is None and (values := _values(corpus.xpath(LATER["sourceDesc"][0]))):
            later.append(Dated(min(values, key=_year), "sourceDesc of the teiCorpus", Kind.PRINTED))
    if printed:
        made = [d for d in written if d.source.startswith("creation")]
        written = [d for d in written if d not in made or _year(d.value) <= max(printed, DIGITAL)]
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
        for part in tei.find("text").iterdescendants("text", "body", *DIVISIONS)
        if (date := _own_date(part)) and not any(a.tag in QUOTED for a in part.iterancestors())
    }
    outermost = [part for part in found if not any(a in found for a in part.iterancestors())]
    bodies = tei.xpath("text//body[not(ancestor::body)]")
    editors = [part for body in bodies for part in body if part.get("type") in EDITORS]
    return found if 2 * _length(outermost) >= _length(bodies) - _length(editors) else {}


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
    day = re.fullmatch(r"\d{4}-\d\d-\d\d", part.get("n", ""))
    if value := _attribute(part) or (day and day[0]):
        return Dated(value, f"the date of each {part.tag}")
    for source, path in OF_A_PART.items():
        is_subject = source == "head" and part.get("type") in TOPICS
        if not is_subject and (values := _values(part.xpath(path))):
            return Dated(values[0], source)
    # "To Ann, 2 March 1650" dates a letter, and "Letter 1650" numbers it.
    head = words_in(part.find("head")) if part.get("type") in ("letter", "entry") else None
    return Dated(head, "head") if head and len(parse_date(head) or "") > 4 else None


def _imprints(tei: Element) -> list[str]:
    """Return the years that end a source's description, where no `date` marks them."""
    texts = tei.xpath("teiHeader//sourceDesc//*[self::bibl or self::p or self::imprint]/text()")
    return [year for text in texts for year in IMPRINT.findall(text)]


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
