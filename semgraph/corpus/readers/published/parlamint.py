"""ParlaMint's plain text: on each line, a speech's id, a tab, and the speech."""

import re
from collections.abc import Iterable, Iterator

from semgraph.corpus.readers.tagged import lines_of
from semgraph.corpus.readers.text import Text

SPEECH = re.compile(r"(?=\S*\d)([^\W\d][\w.:-]{5,})\t([^\t]*)")
COMMENT = re.compile(r" ?\[\[.*?\]\]")  # the transcriber's: [[Applause]]


def is_parlamint(head: str) -> bool:
    lines = [line for line in head[:100_000].split("\n") if line.strip()]
    lines = lines[:-1] if len(head) > 100_000 and len(lines) > 1 else lines
    speeches = [SPEECH.fullmatch(line) for line in lines]
    return all(speeches) and any(speech and " " in speech[2] for speech in speeches)


def read_parlamint(name: str, blocks: Iterable[str]) -> Iterator[Text]:
    """Yield each speech. The -meta.tsv beside the file describes it under its id."""
    for line in filter(None, lines_of(name, blocks)):
        id, _, speech = line.partition("\t")
        yield Text(name, COMMENT.sub("", speech), id=id)
