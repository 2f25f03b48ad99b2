"""Read the vertical files of Sketch Engine and CWB: a token a line, and structure in XML tags."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice

from semgraph.corpus.readers.columns import plain
from semgraph.corpus.readers.decoding import Decoded
from semgraph.corpus.readers.files import UnusableFile
from semgraph.corpus.readers.tagged import UNKNOWN, Sentence, Token, is_asked, lines_of, texts_of
from semgraph.corpus.readers.text import Text
from semgraph.settings import Reading

TAG = re.compile(r"<(?:[!?].*|(/?)([^\W\d][\w:.-]*)(\s.*?)?(/?))>\s*")
ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
ENTITY = re.compile(r"&#?\w+;")
TOKEN = re.compile(r"\S+(\t\S+){2,} *")
DECLARED = re.compile(r"<!--\s*#vrt positional-attributes:(.*?)-->")
DOCUMENTS = {"text", "doc", "document", "article", "file"}
SENTENCES = {"s", "sentence"}
PARTS = {"p", "paragraph", "head", "u", "l"} | SENTENCES  # of a document
LEMPOS = re.compile(r"(?<=.)-[a-z]$")  # house-n
TRIAL = 5000  # lines that show which column is which


@dataclass(frozen=True)
class Layout:
    lemma: int | None
    pos: int | None
    lempos: bool = False


def is_vertical(head: str) -> bool:
    """Say whether a .txt file has a word, its lemma and its tag on each line."""
    rows = [line for line in head[:5000].splitlines() if line.strip() and not TAG.fullmatch(line)]
    return sum(bool(TOKEN.fullmatch(row)) for row in rows) > max(2, 0.8 * len(rows))


def read_vertical(name: str, text: Decoded, reading: Reading, remarks: list[str]) -> Iterator[Text]:
    """Yield the documents of a vertical file."""
    lines = list(islice(lines_of(name, [text.head[: 200 * TRIAL]]), TRIAL))
    rows = [line.split("\t") for line in lines if line.strip() and not TAG.fullmatch(line)]
    if not rows or sum(row[0].count(" ") > 2 for row in rows) > len(rows) / 2:
        raise UnusableFile(name, "is not a vertical file: it does not have one token on each line.")
    layout = _layout(lines, rows)
    lemma, pos = (
        "missing" if column is None else f"in column {column + 1}"
        for column in (layout.lemma, layout.pos)
    )
    remarks.append(f"lemmas are {lemma}, and parts of speech are {pos}.")
    marked = any((tag := TAG.fullmatch(line)) and tag[2] in SENTENCES for line in lines)
    sentences = _sentences(lines_of(name, text), layout, marked, reading)
    return texts_of(name, sentences, reading)


def _layout(lines: Sequence[str], rows: Sequence[list[str]]) -> Layout:
    """The format does not fix its columns. Lemmas look like their words, and tags are few."""
    if declared := DECLARED.search("\n".join(lines)):
        names = [plain(name) for name in declared[1].split()]
        lemma, pos = (
            next((names.index(name) for name in wanted if name in names), None)
            for wanted in (("lemma", "lempos"), ("upos", "pos", "tag"))
        )
        return Layout(lemma, pos, lempos="lemma" not in names)
    rows = [row for row in rows if row[0].isalpha() and len(row) > 1]
    words = [row[0].lower() for row in rows]
    alike, tags = {}, []
    for column in range(1, max(map(len, rows), default=0)):
        values = [row[column] if column < len(row) else "" for row in rows]
        pairs = [(w, v.lower()) for w, v in zip(words, values, strict=True) if v not in UNKNOWN]
        if sum(word[:2] == value[:2] for word, value in pairs) > len(pairs) / 2:
            # A column of the same words in lower case is no column of lemmas, if there is another.
            suffixed = sum(bool(LEMPOS.search(value)) for _, value in pairs) > len(pairs) / 2
            alike[column] = suffixed, any(word != value for word, value in pairs)
        elif sum(value[:1].isalpha() for _, value in pairs) > len(values) / 2:
            tags.append(column)
    lemma = max(alike, key=alike.__getitem__, default=None)
    return Layout(lemma, next(iter(tags), None), lemma is not None and alike[lemma][0])


def _sentences(
    lines: Iterable[str], layout: Layout, marked: bool, reading: Reading
) -> Iterator[Sentence]:
    """Unless sentences are `marked`, they end at a blank line or a full stop."""
    asked = cache(partial(is_asked, reading=reading))
    document, glued, tokens = 0, False, list[Token]()
    parts = set[str]()  # those of the `PARTS` that are open
    within = dict[str, dict[str, str]]()  # the attributes of the elements that are open

    def sentence() -> Iterator[Sentence]:
        if tokens:
            about = {key: value for found in within.values() for key, value in found.items()}
            yield Sentence(document, about, tokens.copy())
            tokens.clear()

    for line in lines:
        if not (line.startswith("<") and (tag := TAG.fullmatch(line))):
            if line.strip():
                tokens.append(_token(line, layout, glued))
                glued = False
            if not marked and line.partition("\t")[0].strip() in ("", ".", "!", "?"):
                yield from sentence()
            continue
        closes, element, written, empty = tag.groups("")
        # CWB exports an attribute as an element: <text_year 1850>.
        whole, _, attribute = (element := element.lower()).partition("_")
        glued = glued or element == "g"
        # Whatever holds whole sentences and paragraphs is a document: a story, a speech.
        is_document = whole in DOCUMENTS or (marked and not parts and whole not in PARTS)
        if is_document or element in PARTS or (closes and element in within):
            yield from sentence()
        if closes:
            parts.discard(element)
            within.pop(element, None)
        elif not tokens and not empty:
            found = {key: "".join(values) for key, *values in ATTRIBUTE.findall(written)}
            found = {attribute: written.strip()} if attribute and not found else found
            found = {k: _unescaped(v) for k, v in found.items() if is_document or asked(k)}
            within.pop(element, None)
            within |= {element: found} if found else {}
            parts |= {element} & PARTS
            document += element in DOCUMENTS
    yield from sentence()


def _token(line: str, layout: Layout, glued: bool) -> Token:
    cells = line.split("\t")
    if "&" in line:
        cells = [" ".join(_unescaped(cell).split()) for cell in cells]
    lemma = cells[layout.lemma] if layout.lemma and layout.lemma < len(cells) else ""
    pos = cells[layout.pos] if layout.pos and layout.pos < len(cells) else ""
    lemma = LEMPOS.sub("", lemma) if layout.lempos else lemma
    # Korp writes a set of lemmas as |one|other|, and TreeTagger as one|other.
    return Token(cells[0], lemma.strip("| ").partition("|")[0], pos.strip(), glued)


def _unescaped(text: str) -> str:
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
