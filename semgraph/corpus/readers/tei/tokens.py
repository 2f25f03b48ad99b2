"""The sentences and words of TEI that marks each word with `w`."""

import re
from collections.abc import Iterator, Sequence

from semgraph.corpus.readers.hyphens import HYPHENS, LINE_END, PARAGRAPH
from semgraph.corpus.readers.tagged import FUNCTION_WORDS, Token, hugs
from semgraph.corpus.readers.tei.wording import JOIN, MARKERS, PAGE, SENTENCE, Element, Piece, Word

UNMARKED = re.compile(rf"\w+(?:[-'’]\w+)*|\[…\]|[^\s{JOIN}{LINE_END}{PAGE}]")
UNIVERSAL = re.compile(r"UPosTag=(\w+)")  # ParlaMint's, among the other features


def are_tokens(pieces: Sequence[Piece]) -> bool:
    """Say whether most of a text is in marked words, rather than a few glossed ones."""
    marked = sum(len(piece.form) for piece in pieces if isinstance(piece, Word))
    return marked > sum(len(piece.strip(MARKERS)) for piece in pieces if isinstance(piece, str))


def sentences(pieces: Sequence[Piece]) -> Iterator[list[Token]]:
    """Yield the tokens of each `s`. Where there is none, a sentence ends at a full stop."""
    is_marked, tokens, joins_next = SENTENCE in pieces, list[Token](), False
    for piece in pieces:
        if piece in (SENTENCE, PARAGRAPH):
            yield tokens
            tokens, joins_next = [], False
            continue
        if isinstance(piece, Word) and tokens and piece.element.get("part") in ("M", "F"):
            tokens[-1] = tokens[-1]._replace(form=tokens[-1].form.rstrip(HYPHENS) + piece.form)
            continue
        if isinstance(piece, Word):
            join = piece.element.get("join")
            found = [(piece.form, *_annotation(piece.element), join)] if piece.form else []
        else:
            found = [(form, "", "", None) for form in UNMARKED.findall(piece)]
        for form, lemma, pos, join in found:
            before = tokens[-1].form if tokens else ""
            glued = joins_next or join in ("left", "both") or hugs(before, form)
            if not is_marked and before in (".", "!", "?") and not glued:
                yield tokens
                tokens = []
            tokens.append(Token(form, lemma, pos, glued))
            joins_next = join in ("right", "both")
    yield tokens


def _annotation(word: Element) -> tuple[str, str]:
    """A contraction, such as "del", holds a `w` for each part and counts as its main one."""
    if len(word) and not word.get("lemma") and (parts := [*map(_annotation, word.findall("w"))]):
        return next((part for part in parts if part[1] not in FUNCTION_WORDS), parts[0])
    lemma = word.get("lemma") or word.get("hw") or ""
    universal = UNIVERSAL.search(word.get("msd", ""))
    tags = (word.get(key) for key in ("pos", "type", "ana", "msd"))
    pos = universal[1] if universal else next(filter(None, tags), "")
    return " ".join(lemma.partition("|")[0].split()), " ".join(pos.lstrip("#").split())
