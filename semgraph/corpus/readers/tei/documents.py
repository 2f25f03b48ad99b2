"""Read a TEI or teiCorpus file: a document for each `TEI`, or for each of its dated divisions."""

import html
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from semgraph.corpus.dates.evidence import Kind
from semgraph.corpus.readers.files import File, UnusableFile
from semgraph.corpus.readers.tagged import tagged_texts
from semgraph.corpus.readers.tei import dating, tokens, wording
from semgraph.corpus.readers.tei.wording import Element
from semgraph.corpus.readers.text import Text

ROOTS = ("{*}TEI", "{*}TEI.2")
DETAILS = {"title": "teiHeader//titleStmt/title", "author": "teiHeader//titleStmt/author"}


def read_tei(file: File) -> Iterator[Text]:
    """Yield the file's documents. Only one `TEI` element is in memory at a time."""
    found = False
    for tei in _elements(file):
        if tei.find("text") is not None:
            found = True
            yield from _documents(file.name, tei)
            tei.clear()
    if not found:
        raise UnusableFile(
            file.name, "is XML but not TEI with a text. Convert it to TEI, CSV or plain text."
        )


def _elements(file: File) -> Iterator[Element]:
    parser = etree.XMLPullParser(
        tag=ROOTS, resolve_entities=False, no_network=True, load_dtd=False, huge_tree=True,
        remove_comments=True, remove_pis=True, collect_ids=False,
    )  # fmt: skip
    try:
        for number, block in enumerate(file.measured()):
            parser.feed(block if number else block.lstrip())
            yield from (_prepared(file.name, tei) for _, tei in parser.read_events())
        parser.close()
        yield from (_prepared(file.name, tei) for _, tei in parser.read_events())
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
            raise MemoryError from None
        raise UnusableFile(file.name, f"is not well-formed XML ({error.msg}).") from None


def _prepared(name: str, tei: Element) -> Element:
    """Return the element, with no namespaces in it or in the headers of the corpora around it."""
    declared = tei.getroottree().docinfo.internalDTD
    if declared is not None and declared.entities():
        raise UnusableFile(
            name, "defines its own XML entities, which are unsafe to expand. Save it without them."
        )
    headers = [
        header for corpus in tei.iterancestors() for header in corpus.findall("{*}teiHeader")
    ]
    for entity in tei.iter(etree.Entity):  # &mdash; and the like, from a DTD that is not fetched
        entity.tail = html.unescape(entity.text) + (entity.tail or "")
    etree.strip_elements(tei, etree.Entity, with_tail=False)
    for part in (tei, *headers):
        for element in part.iter(etree.Element):
            element.tag = element.tag.rpartition("}")[2]
    return tei


def _documents(name: str, tei: Element) -> Iterator[Text]:
    details = {key: wording.words_in(tei.find(path)) for key, path in DETAILS.items()}
    dates = dating.dates_of(tei)
    whole, divisions = Text(name, "", dates, details), dating.dated_divisions(tei)
    parts = [(replace(whole, dates=(date, *dates)), [part]) for part, date in divisions.items()]
    # Between the letters of an edition stand its editor's words, or letters of no known date.
    known = tuple(date for date in dates if date.kind == Kind.WRITTEN or not divisions)
    parts.append((replace(whole, dates=known), tei.findall("text")))
    for about, elements in parts:
        if len(divisions) > 1:
            about = replace(about, dating_name="")
        pieces = [piece for element in elements for piece in wording.pieces(element, divisions)]
        if tokens.are_tokens(pieces):
            yield from tagged_texts(about, tokens.sentences(pieces))
        elif (text := wording.running_text(pieces)) or not divisions:
            yield replace(about, text=text)
