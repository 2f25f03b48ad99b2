"""What a user may type to name a word."""

import re
from dataclasses import dataclass

from semgraph.corpus.index.lexicon import fold
from semgraph.errors import WordError

LONGEST = 200


@dataclass(frozen=True)
class Query:
    """`post` is a word with its inflections, `=media` one form, `aid -aids` all forms but one.

    >>> Query.parse("  Aid -AIDS"), str(Query.parse('"Media"'))
    (Query(text='aid', exact=False, excluded=('aids',)), '=media')
    """

    text: str
    exact: bool = False
    excluded: tuple[str, ...] = ()

    @classmethod
    def parse(cls, typed: str) -> "Query":
        if len(typed) > LONGEST:
            raise WordError(f"A word or phrase can have at most {LONGEST} characters.")
        text, *excluded = re.split(r" -(?=\w)", " ".join(fold(typed).split()))
        bare = text.strip('="“”„ ')
        if not bare:
            raise WordError("No word was given.")
        return cls(bare, bare != text, tuple(sorted(set(excluded))))

    def __str__(self) -> str:
        return " -".join(["=" * self.exact + self.text, *self.excluded])
