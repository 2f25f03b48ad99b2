"""Read TEI XML: the running text of each document, and the date when it was written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, ParseError

from semgraph.corpus.dates.parsing import parse_date
from semgraph.corpus.readers.files import UnusableFile

# The best evidence first.
DATES = (
    "teiHeader//creation//date",
    "teiHeader//correspAction[@type='sent']//date",
    "teiHeader//origDate",
    "teiHeader//settingDesc//date",
    "teiHeader//sourceDesc//bibl[@type='firstEdition']//date",
    "teiHeader//sourceDesc//date",
    "text//docDate",
    "text//dateline//date",
)
EDITION_DATE = "teiHeader/fileDesc/publicationStmt//date"
DETAILS = {"title": "teiHeader//titleStmt/title", "author": "teiHeader//titleStmt/author"}
NOT_RUNNING_TEXT = {"note", "fw", "del", "figDesc", "speaker", "rdg", "front", "back", "desc"}
SUPERSEDED = {"sic", "orig", "abbr"}  # within a choice
BLOCKS = {"p", "head", "lg", "ab", "div", "sp", "u", "item", "row", "opener", "closer", "stage"}
SPACED = {"l", "s", "w", "cell", "salute", "signed", "dateline"}
BREAKS = {"lb", "pb", "cb"}
JOIN, PARAGRAPH = "\1", "\2"  # markers that XML cannot hold


@dataclass(frozen=True)
class Text:
    """A document that is a whole file, or a part of one that is marked as a document."""

    file: str
    text: str
    date: str | None = None
    edition_date: str | None = None  # often that of the digital edition, so the last resort
    details: dict[str, str | None] = field(default_factory=dict)
    tags: str | None = None  # its words with their lemmas and parts of speech: see `tagged`


def read_tei(name: str, data: bytes) -> list[Text]:
    """Return the documents of a TEI or teiCorpus file."""
    from defusedxml import DefusedXmlException, ElementTree

    try:
        root = ElementTree.fromstring(data.lstrip())
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        found = [e for e in root.iter() if e.tag in ("TEI", "TEI.2") and e.find("text") is not None]
        texts = [_text(name, element) for element in found]
    except DefusedXmlException:
        raise UnusableFile(
            name, "defines its own XML entities, which are unsafe to expand. Save it without them."
        ) from None
    except (ParseError, ValueError, LookupError, RecursionError) as error:
        raise UnusableFile(name, f"is not well-formed XML ({error}).") from None
    if not texts:
        raise UnusableFile(name, "is XML but not TEI. Convert it to TEI, CSV or plain text.")
    return texts


def _text(name: str, tei: Element) -> Text:
    running = "".join(piece for text in tei.findall("text") for piece in _pieces(text))
    running = re.sub(rf"[-¬\u00ad]? ?{JOIN} ?", "", " ".join(running.split()))
    paragraphs = [stripped for part in running.split(PARAGRAPH) if (stripped := part.strip())]
    date = next(filter(None, (_date(tei, path) for path in DATES)), None)
    details = {key: _words(tei.find(path)) for key, path in DETAILS.items()}
    return Text(name, "\n\n".join(paragraphs), date, _date(tei, EDITION_DATE), details)


def _pieces(element: Element) -> Iterator[str]:
    if element.tag in BREAKS:
        yield JOIN if element.get("break") == "no" else " "
    edge = PARAGRAPH if element.tag in BLOCKS else " " if element.tag in SPACED else ""
    is_choice = element.tag == "choice"
    yield edge + ("" if is_choice else element.text or "")
    for child in element:
        if child.tag not in NOT_RUNNING_TEXT and not (is_choice and child.tag in SUPERSEDED):
            yield from _pieces(child)
        yield "" if is_choice else child.tail or ""
    yield "" if element.tag == "w" else edge  # punctuation follows a word without a space


def _date(tei: Element, path: str) -> str | None:
    for element in tei.iterfind(path):
        values = [element.get(key) for key in ("when", "when-iso", "value", "from", "notBefore")]
        for value in (*values, _words(element)):
            if value and (parse_date(value) or parse_date(value, "mdy")):
                return value
    return None


def _words(element: Element | None) -> str | None:
    return None if element is None else " ".join("".join(element.itertext()).split())
