"""What `labels.json` holds of a word. It speaks of uses, and never of a build's senses."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Literal, TypeVar
from uuid import uuid4

import polars as pl
from pydantic import Field, NonNegativeInt, model_validator

from semgraph.graphs.alignment import RESIDUAL
from semgraph.settings import Frozen

CONTENT = 10  # digits of a use's id that stand for its words; the rest stand for its document
UNSURE = "unsure"  # the answer “can't tell”
Kind = Literal[
    "rename", "note", "define", "merge", "split", "hide", "move", "reject",
    "start", "add", "teach", "sort", "check",
]  # fmt: skip
OF_ONE_SENSE = ("rename", "define", "move", "reject")
Value = TypeVar("Value")


def digest(text: str, digits: int = CONTENT) -> str:
    return hashlib.blake2b(text.encode(), digest_size=digits // 2).hexdigest()


def use_ids(uses: pl.DataFrame) -> pl.Series:
    """Name each use by its sentence, its place there and its document, which no build renumbers.

    A document is known by its date where it has one, since a source may be the number of a row.
    """
    rows = uses.select("text", "start", pl.coalesce("date", "source")).iter_rows()
    ids = [digest(f"{start} {text}") + digest(document, 4) for text, start, document in rows]
    return pl.Series("id", ids, pl.String)


def matched(said: Mapping[str, Value], ids: Sequence[str]) -> list[Value | None]:
    """Return what was said of each use. One whose document is gone is known by its words alone.

    >>> matched({"0123456789aaaa": "s", "9876543210cccc": "t"},
    ...         ["0123456789aaaa", "0123456789bbbb", "9876543210dddd"])
    ['s', None, 't']
    """
    present = set(ids)
    by_content = {use[:CONTENT]: value for use, value in said.items() if use not in present}
    return [said[use] if use in said else by_content.get(use[:CONTENT]) for use in ids]


def joined(ids: Iterable[str]) -> str:
    return " ".join(sorted(set(ids)))


def new_id() -> str:
    return uuid4().hex[:12]


class Origin(Frozen):
    """A sense as it began: one that the machine drew, with its `uses`, or one that the user made.

    It is the user's for as long as an edit names it. `label` is what the machine called it, and
    `parent` the sense from which it was split. Ids of uses are parted by spaces.
    """

    number: NonNegativeInt | None = None
    name: str = ""
    label: str = ""
    definition: str = ""
    example: str = ""
    parent: str = ""
    uses: str = ""


class Edit(Frozen):
    """One thing that the user did. It says the same whichever other edits are undone.

    `answers` has each person's sense for each use. Those who teach have no name.
    """

    kind: Kind
    said: str  # what was done, in the labels of the time
    senses: tuple[str, ...] = ()
    text: str = ""
    uses: str = ""
    answers: dict[str, dict[str, str]] = Field(default_factory=dict)
    basis: str = ""  # of a sorting or a check: what the sorter had learnt by then
    model: str = ""  # of a sorting: whose vectors it went by, which a rebuild may change
    undone: bool = False
    id: str = Field(default_factory=new_id)
    made: str = Field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))

    @model_validator(mode="after")
    def _names_its_senses(self) -> "Edit":
        least = {"split": 2, "merge": 2}.get(self.kind, int(self.kind in OF_ONE_SENSE))
        answered = {sense for given in self.answers.values() for sense in given.values()}
        if len(self.senses) < least or answered - {*self.senses, RESIDUAL, UNSURE}:
            raise ValueError("an edit lacks its senses")
        return self


class WordLabels(Frozen):
    senses: dict[str, Origin] = Field(default_factory=dict)
    edits: tuple[Edit, ...] = ()

    def __hash__(self) -> int:
        return hash((*self.senses, *((edit.id, edit.undone) for edit in self.edits)))

    def with_senses(self, seen: Mapping[str, Origin]) -> "WordLabels":
        """Add the senses that the user had in view, or more uses of them."""
        named = {sense for edit in self.edits for sense in edit.senses}
        now = {use for origin in seen.values() for use in origin.uses.split()}
        senses = {}
        for sense, origin in self.senses.items():
            if sense in named:
                more = seen[sense].uses.split() if sense in seen else []
                senses[sense] = origin.model_copy(
                    update={"uses": joined(origin.uses.split() + more)}
                )
            elif left := joined(set(origin.uses.split()) - now):
                senses[sense] = origin.model_copy(update={"uses": left})
        senses |= {s: origin for s, origin in seen.items() if s not in named or s not in senses}
        return self.model_copy(update={"senses": senses})

    def with_edit(self, edit: Edit) -> "WordLabels":
        """Add an edit, or put it in the place of the one with its id."""
        edits = {known.id: known for known in (*self.edits, edit)}
        return self.model_copy(update={"edits": tuple(edits.values())})
