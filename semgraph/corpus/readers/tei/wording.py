"""The running text of TEI: what the author wrote, without what editors and printers added."""

import re
from collections.abc import Container, Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

from semgraph.corpus.readers.hyphens import HYPHENS, LINE_END, PARAGRAPH, rejoin
from semgraph.corpus.readers.text import OMISSION

Element: TypeAlias = Any  # lxml has no types

LEFT_OUT = {
    *("front", "back", "teiHeader", "note", "fw", "speaker", "castList", "figDesc", "desc"),
    *("del", "surplus", "metamark", "am", "formula", "index", "linkGrp", "interpGrp", "wit"),
    "witDetail",
}
# Each of these offers several readings, of which one is kept: the first, or else one of these.
PREFERRED = {"choice": ("reg", "corr", "expan"), "app": ("lem",), "rdgGrp": ("lem",)}
# The spaces between their children only lay out the XML.
CONTAINERS = {"expan", "subst", *PREFERRED}
DIVISIONS = {"div", *(f"div{depth}" for depth in range(8))}
BLOCKS = {
    *("p", "head", "lg", "ab", "sp", "u", "item", "row", "opener", "closer", "stage", "byline"),
    *("trailer", "argument", "epigraph", "postscript", "text", "body", "figure", *DIVISIONS),
    *("caption", "castItem", "docImprint"),
}
SPACED = {
    *("l", "cell", "salute", "signed", "dateline", "label", "addrLine", "address", "bibl", "space"),
    *("docAuthor", "docDate", "titlePart", "pause", "vocal", "kinesic", "incident"),
}
# No word runs from one of these into the next.
WHOLE_WORDS = {
    *("name", "persName", "forename", "surname", "roleName", "nameLink", "genName", "addName"),
    *("placeName", "orgName", "street", "postCode", "settlement", "region", "country", "date"),
    *("pubPlace", "publisher", "author", "title", "q", "said", "quote"),
}
WITHIN_A_WORD = re.compile(r"inword|worddiv|^hyphen", re.IGNORECASE)  # before there was `break`
NOTE_MARK = re.compile(r"[\[(]?(\d{1,3}|[*†‡]+)[\])]?")
JOIN, SENTENCE, PAGE = "\1", "\4", "\5"  # markers that XML cannot hold
# It looks like a dot and counts as a letter, so that the halves of a damaged word are no words.
LOST_LETTER = "ˑ"
TCP_BREAK = "∣"  # the Text Creation Partnership's sign for a hyphen at the end of a line
LARGE_GAP = re.compile(r"word|line|page|para|chunk|sentence|lea[fv]|sampl|duplicate")
MARKERS = f" {PARAGRAPH}{SENTENCE}{PAGE}{LINE_END}"
WRAPPED = re.compile(rf"(?<=[{HYPHENS}])[ \t]*\n")  # the lines of the XML are those of the page
JOINED = re.compile(rf"[{HYPHENS}]?[ {PAGE}{LINE_END}]*+{JOIN}[{MARKERS}{JOIN}]*")
LONE_GAP = re.compile(rf"(?<![\w\u0300-\u036f]){LOST_LETTER}++(?!\w)")
# Some editions close every paragraph at the foot of a page.
RUN_ON = re.compile(rf"(?<=[a-zäöüßſ,]) ?{PARAGRAPH}[ {PARAGRAPH}]*+{PAGE}[{MARKERS}]*")


class Word(NamedTuple):
    form: str
    element: Element  # a `w`, `pc` or `c`


Piece = str | Word


def pieces(element: Element, apart: Container[Element] = ()) -> Iterator[Piece]:
    """Yield an element's text, markers and marked words, less the elements `apart`."""
    tag = element.tag
    if element.get("break") == "no" and not len(element) and not element.text:
        yield JOIN
    elif tag in ("lb", "pb", "cb"):
        is_within = any(WITHIN_A_WORD.search(element.get(key, "")) for key in ("type", "rend"))
        yield JOIN if is_within else LINE_END + PAGE * (tag == "pb")
    elif tag == "g" and "EOL" in element.get("ref", ""):
        yield JOIN
    elif tag == "gap":
        yield _gap(element)
    elif tag in ("w", "pc") or (tag == "c" and element.getparent().tag in ("s", "mw")):
        yield Word(running_text(_inner(element, apart), between=""), element)
    else:
        within = tag, element.getparent().tag
        is_block = (tag in BLOCKS and within != ("stage", "stage")) or within == ("seg", "u")
        edge = PARAGRAPH if is_block else SENTENCE if tag == "s" else " " * (tag in SPACED)
        yield edge
        yield from _inner(element, apart)
        yield edge


def running_text(found: Iterable[Piece], between: str = " ") -> str:
    """Return pieces as paragraphs, with broken words joined. `between` parts two marked words."""
    strings, after_word, joins_next = list[str](), False, False
    for piece in found:
        if isinstance(piece, Word):
            is_word, join = piece.element.tag == "w", piece.element.get("join")
            if join in ("left", "both") and strings:
                strings[-1], after_word = strings[-1].rstrip(), False
            strings += [between * (after_word and is_word), piece.form]
            joins_next = join in ("right", "both")
            after_word = is_word and not joins_next
        elif piece := piece.lstrip() if joins_next else piece:
            strings.append(piece)
            after_word = joins_next = False
    text = " ".join(WRAPPED.sub(LINE_END, "".join(strings)).replace(TCP_BREAK, "").split())
    if text.isalpha() and LOST_LETTER not in text:
        return text
    text = RUN_ON.sub(" ", re.sub(f"{LINE_END}{PAGE}", PAGE, JOINED.sub("", text)))
    text = rejoin(text.replace(PAGE, LINE_END).replace(SENTENCE, " "))
    paragraphs = (" ".join(part.split()) for part in LONE_GAP.sub(OMISSION, text).split(PARAGRAPH))
    return "\n\n".join(filter(None, paragraphs))


def words_in(element: Element | None) -> str | None:
    """Return all that an element of the header says, but for its identifiers."""
    if element is None:
        return None
    return " ".join("".join(element.xpath(".//text()[not(parent::idno)]")).split())


def _inner(element: Element, apart: Container[Element]) -> Iterator[Piece]:
    children, is_container = list(element), element.tag in CONTAINERS
    if element.tag in PREFERRED:
        readings = [child for child in children if child.tag not in LEFT_OUT]
        if element.tag == "app":  # the editor's reading may be in any group
            readings = element.findall("lem") or element.findall("rdgGrp/lem") or readings
        preferred = [child for child in readings if child.tag in PREFERRED[element.tag]]
        readings.sort(key=lambda r: (not r.xpath("normalize-space()"), r.get("cert") != "high"))
        for reading in (preferred or readings)[:1]:
            yield from pieces(reading, apart)
        return
    yield _without_layout(element.text) if is_container else element.text or ""
    for child in children:
        if child in apart:
            yield PARAGRAPH
        elif not _is_left_out(child):
            yield from pieces(child, apart)
        following = None if child.tail or child.tag not in WHOLE_WORDS else child.getnext()
        if following is not None and following.tag in WHOLE_WORDS:
            yield " "
        yield _without_layout(child.tail) if is_container else child.tail or ""


def _without_layout(text: str | None) -> str:
    return re.sub(r"^\s+$|^\s*\n\s*|\s*\n\s*$", "", text or "")


def _is_left_out(element: Element) -> bool:
    if element.tag == "del" and element.getparent().tag == "restore":
        return False
    if element.tag == "ref" and NOTE_MARK.fullmatch(element.xpath("normalize-space()")):
        # It clings to a word, as the number in "see page 12" does not.
        return bool(element.xpath("string(preceding-sibling::node()[1])")[-1:].strip())
    return element.tag in LEFT_OUT or _is_editors_heading(element)


def _is_editors_heading(element: Element) -> bool:
    return element.tag == "head" and element.xpath(
        "boolean(supplied) and not(text()[normalize-space()] | *[not(self::supplied or self::lb)])"
    )


def _gap(gap: Element) -> str:
    about = " ".join(gap.get(key, "") for key in ("extent", "unit", "reason"))
    size = gap.get("extent", "") + gap.get("unit", "")
    if LARGE_GAP.search(about.lower()) and not re.search("letter|char", size):
        return f" {OMISSION} "
    count = re.match(r"\d+", gap.get("quantity") or gap.get("extent") or "")
    return LOST_LETTER * max(1, min(5, int(count[0][:2]) if count else 1))
