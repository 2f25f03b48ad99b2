"""A document that is no row of a table."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from semgraph.corpus import limits
from semgraph.corpus.dates.evidence import Dated

OMISSION = "[…]"  # stands for words that the corpus leaves out


@dataclass(frozen=True)
class Text:
    """A whole file, or a part of one that is marked as a document."""

    file: str
    text: str
    dates: tuple[Dated, ...] = ()  # those that the file gives, the best first
    details: dict[str, str | None] = field(default_factory=dict)
    tags: str | None = None  # its words with their lemmas and parts of speech: see `tagged`
    id: str | None = None  # by which a table of metadata may name it
    dating_name: str | None = None  # what to look for a date in, where the file's name misleads


def one_text(name: str, blocks: Iterable[str]) -> str:
    """Return the blocks as one string, unless that is too long for a document."""
    found, size = [], 0
    for block in blocks:
        found.append(block)
        if (size := size + len(block)) > limits.LONGEST_DOCUMENT:
            raise limits.too_long(name)
    return "".join(found)
