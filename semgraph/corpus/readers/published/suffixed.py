"""Words that carry their part of speech after an underscore: plane_nn, The_DT."""

import re

from semgraph.corpus.readers.tagged import Token

SUFFIXED = re.compile(r"(.+)_([A-Z][A-Z\d$]{0,5}|nn|vb|[^\w\s]{1,2}|-[LR]RB-)")


def has_suffixes(text: str) -> bool:
    """Say whether most words have one."""
    words = text[:5000].split()
    return sum(bool(SUFFIXED.fullmatch(word)) for word in words) > len(words) / 2


def tokens_of(line: str) -> list[Token]:
    """
    >>> [(token.form, token.pos) for token in tokens_of("the plane_nn")]
    [('the', ''), ('plane', 'nn')]
    """
    found = ((word, SUFFIXED.fullmatch(word)) for word in line.split())
    return [
        Token(match[1], "", match[2]) if match else Token(word, "", "") for word, match in found
    ]
