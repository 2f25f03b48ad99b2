"""What a user may type to name a word."""

import re
from dataclasses import dataclass

from semgraph.corpus.grammar.classes import CLASSES, SHORT_NAMES
from semgraph.corpus.index.lexicon import fold
from semgraph.errors import WordError

LONGEST = 200
QUOTES = '="“”„ '


@dataclass(frozen=True)
class Query:
    """`post` is a word with its inflections, `=media` one form, and `post/noun` one part of speech.

    `aid -aids` leaves a form out, and `show +shew` takes one in.

    >>> query = Query.parse("  Aid/NOUN -AIDS +ayde")
    >>> query.text, query.pos, query.excluded, query.added, str(Query.parse('"Media"'))
    ('aid', 'noun', ('aids',), ('ayde',), '=media')
    """

    text: str
    exact: bool = False
    excluded: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    pos: str | None = None

    @classmethod
    def parse(cls, typed: str, language: str | None = None) -> "Query":
        if len(typed) > LONGEST:
            raise WordError(f"A word or phrase can have at most {LONGEST} characters.")
        typed = typed.encode(errors="replace").decode()  # a terminal may send bytes of no letter
        text, *changes = re.split(r" (?=[-+]\w)", " ".join(fold(typed, language).split()))
        head, _, tail = text.rpartition("/")
        pos = SHORT_NAMES.get(tail := tail.strip(QUOTES), tail)
        is_pos = bool(head.strip(QUOTES)) and pos in CLASSES
        text = head.rstrip() if is_pos else text
        if not (bare := text.strip(QUOTES)):
            raise WordError("No word was given.")
        excluded, added = (
            tuple(sorted({change[1:] for change in changes if change[0] == sign})) for sign in "-+"
        )
        return cls(bare, bare != text, excluded, added, pos if is_pos else None)

    @property
    def name(self) -> str:
        return f"{self.text}/{self.pos}" if self.pos else self.text

    def __str__(self) -> str:
        changes = [*(f"-{form}" for form in self.excluded), *(f"+{form}" for form in self.added)]
        return " ".join(["=" * self.exact + self.name, *changes])
