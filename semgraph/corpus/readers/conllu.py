"""Read CoNLL-U: a token a line, with a blank line between sentences and metadata in comments."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain

from semgraph.corpus.readers.files import UnusableFile
from semgraph.corpus.readers.tagged import (
    FUNCTION_WORDS,
    Sentence,
    Token,
    is_asked,
    lines_of,
    texts_of,
)
from semgraph.corpus.readers.text import Text
from semgraph.settings import Reading

COMMENT = re.compile(r"#\s*(?:meta::|newdoc[ :_]+)?([^=:]{1,60}?)\s*[=:]\s*(.*)")
OF_A_SENTENCE = ("sent", "text", "newpar", "global", "s_", "translit")
COLUMNS = 10


def read_conllu(name: str, blocks: Iterable[str], reading: Reading) -> Iterator[Text]:
    """Yield the documents of a CoNLL-U file."""
    return texts_of(name, _sentences(name, blocks, reading), reading)


def _sentences(name: str, blocks: Iterable[str], reading: Reading) -> Iterator[Sentence]:
    """A document's comments are those above its first sentence. A date holds until the next."""
    asked = cache(partial(is_asked, reading=reading))
    document, about, opening, found = 0, dict[str, str](), True, False
    comments, rows = dict[str, str](), list[list[str]]()
    for number, line in enumerate(chain(lines_of(name, blocks), [""]), 1):
        if line.strip() and not line.startswith("#"):
            rows.append(row := line.split("\t"))
            if len(row) < COLUMNS or not row[0][:1].isdecimal():
                raise UnusableFile(
                    name,
                    f"is not CoNLL-U at line {number}: a token has its number and nine more "
                    "columns, with tabs between them. For other columns, name the file .vrt.",
                )
            continue
        if rows:
            kept = {k: v for k, v in comments.items() if opening or asked(k)}
            about = about | kept if kept else about
            yield Sentence(document, about, list(_tokens(rows)))
            comments, rows, opening, found = {}, [], False, True
        if line[1:].lstrip().startswith("newdoc") and not opening:
            document, about, opening = document + 1, {}, True
        if (match := COMMENT.match(line)) and (
            asked(match[1]) or not match[1].startswith(OF_A_SENTENCE)
        ):
            comments[match[1]] = match[2].strip()
    if not found:
        raise UnusableFile(name, "holds no tokens.")


def _tokens(rows: Sequence[list[str]]) -> Iterator[Token]:
    """Yield the tokens as they were written: "don't" as do and n't, but "zum" whole."""
    glued, covered = False, set[str]()
    for place, row in enumerate(rows):
        number, form = row[:2]
        if number in covered or "." in number:  # 8.1 is a word that the text leaves out
            continue
        parts = [row]
        if "-" in number:
            last = number.partition("-")[2]
            following = [part for part in rows[place + 1 : place + 12] if "." not in part[0]]
            count = next((n for n, part in enumerate(following, 1) if part[0] == last), 0)
            parts = following[:count] or parts
            covered = {part[0] for part in parts}
            if "".join(part[1] for part in parts) != form:
                head = next((part for part in parts if part[3] not in FUNCTION_WORDS), parts[0])
                parts = [[number, form, *head[2:]]]
        for _, written, lemma, universal, own, *_ in parts:
            yield Token(written, lemma, own if universal == "_" else universal, glued)
            glued = True
        glued = "SpaceAfter=No" in row[COLUMNS - 1]
