"""Tell a change of meaning from the rise of a fixed phrase, a name or a part of speech."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np
import polars as pl

from semgraph.corpus.index.lexicon import CASED, is_content

Kind = Literal["meaning", "phrase", "name", "grammar"]
KINDS: tuple[Kind, ...] = get_args(Kind)

MOSTLY = 0.6  # of a sense's uses must show a trait, for it to mark the sense
CLOSE = 0.5  # the cosine from which two senses may differ only in their grammar
ENOUGH = 300  # uses of a sense, evenly spread, that are looked at
REACH = 40  # characters, within which the next word lies
TOKEN = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*")
STEM = 5  # letters that the inflections of a neighbouring word have in common


def adjacent(text: str, start: int, end: int) -> tuple[str, str]:
    """Return the words on either side in lower case, or "" where punctuation comes between.

    >>> adjacent("For want of time, it failed", 4, 8), adjacent("For want of time, it", 12, 16)
    (('for', 'of'), ('of', ''))
    """
    before = TOKEN.match(text[max(0, start - REACH) : start][::-1], 1)
    after = TOKEN.match(text, end + 1)
    return (
        before.group()[::-1].lower() if before and text[start - 1] == " " else "",
        after.group().lower() if after and text[end] == " " else "",
    )


def traits(uses: pl.DataFrame, senses: np.ndarray, count: int, language: str) -> list[str]:
    """Return what marks each sense: `name`, `phrase`, or else its part of speech, if it has one."""
    rows = list(zip(*(uses[name].to_list() for name in ("text", "start", "end")), strict=True))
    tags = uses["pos"].to_list() if "pos" in uses else [None] * len(rows)
    found = []
    for sense in range(count):
        own = np.flatnonzero(senses == sense)
        own = own[:: len(own) // ENOUGH + 1].tolist()
        places = [rows[row] for row in own]
        if language not in CASED and _is_name(places):
            found.append("name")
        elif _is_phrase(places, language):
            found.append("phrase")
        else:
            found.append(_usual([tags[row] for row in own]) or "")
    return found


def kind_of(own: str, other: str, word_is_name: bool, centres: Sequence[np.ndarray] = ()) -> Kind:
    """Return the kind of a change in which senses with these traits took each other's place.

    Two parts of speech whose `centres` lie far apart differ in meaning too.

    >>> [kind_of("noun", other, False) for other in ("noun", "", "verb", "phrase")]
    ['meaning', 'meaning', 'grammar', 'phrase']
    """
    if word_is_name or "name" in (own, other):
        return "name"
    if "phrase" in (own, other):
        return "phrase"
    if own == other == "other":  # both are uses as a function word
        return "grammar"
    close = len(centres) < 2 or centres[0] @ centres[1] >= CLOSE
    return "grammar" if own and other and own != other and close else "meaning"


def _usual(values: Sequence[str | None]) -> str | None:
    common = Counter(filter(None, values)).most_common(1)
    return common[0][0] if common and common[0][1] >= MOSTLY * len(values) else None


def _is_name(places: Sequence[tuple[str, int, int]]) -> bool:
    """A capital says nothing at the start of a sentence, or in a sentence in Title Case."""
    capitals = [text[start].isupper() for text, start, _ in places if start > 1]
    if not capitals or sum(capitals) < MOSTLY * len(capitals):
        return False
    words = [word for text, _, _ in places for word in text.split()[1:] if len(word) > 3]
    return sum(word[0].isupper() for word in words) < MOSTLY * len(words)


def _is_phrase(places: Sequence[tuple[str, int, int]], language: str) -> bool:
    """One content word stands beside it (post office), or one pair around it (in order to)."""
    sides = [adjacent(*place) for place in places]
    for words in zip(*sides, strict=True):
        usual = _usual([word[:STEM] for word in words])
        if usual and is_content(next(w for w in words if w[:STEM] == usual), language):
            return True
    return bool(_usual([" ".join(pair) if all(pair) else None for pair in sides]))
