"""The corpora of SemEval-2020 Task 1 and the tasks after it: shuffled sentences, one on a line."""

import re
from collections.abc import Collection, Iterable, Iterator

from semgraph.corpus.readers.published.spacing import closed_up
from semgraph.corpus.readers.published.suffixed import tokens_of
from semgraph.corpus.readers.tagged import lines_of, tagged_texts
from semgraph.corpus.readers.text import Text

FOLDER = re.compile(r"(?:^|/)(?:corpus\d|lemma|token)(?:/|\.txt)", re.IGNORECASE)
TARGET = re.compile(r"(?<=[^\W\d])_(?:nn|vb)(?!\S)")
PROSE = re.compile(r"\w\w, |\n\s*\n\S")  # a comma that no tokeniser has moved, or a paragraph


def is_semeval(name: str, head: str) -> bool:
    head = head[:100_000]
    lines = head.strip().count("\n")
    is_tokens = len(PROSE.findall(head)) <= lines / 20
    is_named = FOLDER.search(name) and len(re.findall(r"\w[.!?]\r?\n", head)) <= lines / 5
    return bool(lines and is_tokens and (is_named or TARGET.search(head)))


def read_semeval(name: str, blocks: Iterable[str]) -> Iterator[Text]:
    """Yield each sentence as a document, since its neighbours come from other texts."""
    for line in filter(None, lines_of(name, blocks)):
        if TARGET.search(line):
            tokens = [t._replace(lemma=t.form) if t.pos else t for t in tokens_of(line)]
            yield from tagged_texts(Text(name, ""), [tokens])
        else:
            yield Text(name, closed_up(line))


def second_copies(names: Collection[str]) -> set[str]:
    """Return the lemmatised files whose sentences are also there as they were written."""
    return {n for n in names if "/lemma/" in n and n.replace("/lemma/", "/token/") in names}
