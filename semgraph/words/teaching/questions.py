"""One sentence to be given a sense, and the senses on offer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from semgraph.analysis.descriptions import sense_id
from semgraph.errors import SemgraphError
from semgraph.graphs.alignment import RESIDUAL
from semgraph.store.labels.records import UNSURE
from semgraph.store.labels.scheme import OwnSense
from semgraph.store.texts import Texts
from semgraph.words.editing import Editor
from semgraph.words.evidence import passage
from semgraph.words.history import Use


@dataclass(frozen=True)
class Question:
    """A use, with the sentences `before` and `after` it. A blind one has no date or source."""

    id: str
    use: Use
    before: str
    after: str


@dataclass(frozen=True)
class Choice:
    """A sense on offer. `id` is its id in the word's history, and `own` that in the labels."""

    id: str
    name: str
    definition: str
    own: str


def question_of(texts: Texts, row: Mapping[str, Any], blind: bool = False) -> Question:
    around = dict(passage(texts, row["sentence"]).iter_rows())
    cited = (None, "") if blind else (row["date"], row["source"])
    use = Use(row["text"], row["start"], row["end"], *cited)
    return Question(row["id"], use, *(around.get(row["sentence"] + step, "") for step in (-1, 1)))


def choices_of(editor: Editor, senses: Sequence[OwnSense]) -> list[Choice]:
    defined = {sense.id: sense.definition or "" for sense in editor.history.senses}
    return [
        Choice(sense_id(n), editor.names[n], own.definition or defined.get(sense_id(n), ""), own.id)
        for own in senses
        for n in [editor.placed.numbers[own.id]]
    ]


def answer_of(sense: str | None, choices: Sequence[Choice]) -> str:
    """Return what is saved for a sense's id or name, for "residual", or for None (can't tell)."""
    known = {c.name: c.own for c in choices} | {c.id: c.own for c in choices}
    if sense is None or sense == RESIDUAL:
        return sense or UNSURE
    if sense not in known:
        listed = ", ".join(f"{choice.id} (“{choice.name}”)" for choice in choices)
        raise SemgraphError(f"There is no sense {sense}. There are {listed or 'none yet'}.")
    return known[sense]
