"""COHA, COCA and their kin: running text, or a word, its lemma and its tag on each line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from semgraph.corpus.readers.published.spacing import closed_up
from semgraph.corpus.readers.tagged import Token, lines_of, tagged_texts
from semgraph.corpus.readers.text import OMISSION, Text

TEXT_ID = re.compile(r"(?:@@|##)(\d+)(?:\s|$)")
NUMBERED = re.compile(r"(\d+)\t\d+\t(?=[^\t]*\t[^\t]*\t)")  # the text's id and the word's
HEADER = re.compile(r"textID\t", re.IGNORECASE)
NAMED = re.compile(r"(?:^|/)(?:fic|mag|news|nf)_\d{4}_(\d+)\.\w+(?:\.gz)?$")
SPEAKER = re.compile(r"@!\S+ ?")  # in COCA's transcripts
MARKUP = re.compile(r"</?[ph]>", re.IGNORECASE)
BLANKED = re.compile(r"@(?: @)+")  # ten words in every 200, for copyright's sake


def is_coha(name: str, head: str) -> bool:
    lines = [line for line in head[:5000].splitlines()[:20] if line.strip()]
    if lines and TEXT_ID.match(lines[0]):
        return True
    if " @" * 10 in head[:5000] or (
        NAMED.search(name) and re.search(r"\w\t\w| \.(\s|$)", head[:5000])
    ):
        return True
    rows = [line for line in lines[:10] if not HEADER.match(line)]
    return bool(rows) and all(NUMBERED.match(row) and " " not in row.strip() for row in rows)


def read_coha(name: str, blocks: Iterable[str]) -> Iterator[Text]:
    """Yield a document for each text id. In the name fic_1850_1923, the id is no year."""
    for id, found in groupby(_numbered(lines_of(name, blocks)), lambda pair: pair[0]):
        lines = [line for _, line in found if line.strip() and not HEADER.match(line)]
        if not id and not lines:
            continue
        if not id and (named := NAMED.search(name)):
            id = named[1]
        dating_name = re.sub(rf"(?<=\d{{4}}_){id}(?!\d)", "", name)
        about = Text(name, "", details={"textID": id}, id=id, dating_name=dating_name)
        if sum(line.count("\t") >= 2 for line in lines) > len(lines) / 2:
            yield from tagged_texts(about, _sentences(lines))
        else:
            text = MARKUP.sub("\n\n", BLANKED.sub(OMISSION, SPEAKER.sub("", "\n".join(lines))))
            yield replace(about, text=closed_up(text))


def _numbered(lines: Iterable[str]) -> Iterator[tuple[str | None, str]]:
    id = None
    for line in lines:
        if numbered := NUMBERED.match(line):
            id, line = numbered[1], line[numbered.end() :]
        if opening := TEXT_ID.match(line):
            id, line = opening[1], "" if "\t" in line else line[opening.end() :]
        yield id, line


def _sentences(lines: Iterable[str]) -> Iterator[list[Token]]:
    tokens = list[Token]()
    for line in lines:
        form, lemma, tag, *_ = (*line.split("\t"), "", "")
        if MARKUP.fullmatch(form) or (tokens and tokens[-1].form in ".!?" and form[:1].isalnum()):
            yield tokens
            tokens = []
        if form == "@":
            tokens += [] if tokens and tokens[-1].form == OMISSION else [Token(OMISSION, "", "")]
        elif form.lower() == "n't" and tokens:  # "ca" and "wo" are no words
            tokens[-1] = tokens[-1]._replace(form=tokens[-1].form + form)
        elif form and not MARKUP.fullmatch(form):
            # The tagger gives its doubts too: nn1_vv0, vvd@.
            tokens.append(Token(form, lemma.strip(), tag.partition("_")[0].strip("@% ")))
    yield tokens
