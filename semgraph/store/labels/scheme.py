"""The user's senses of a word: each has a name, perhaps a definition, and example uses."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from semgraph.graphs.alignment import RESIDUAL
from semgraph.store.labels.records import CONTENT, UNSURE, Edit, Origin, WordLabels, digest
from semgraph.store.labels.sortings import read_sorting

TEACHING = ("merge", "split", "move", "reject", "start", "teach")  # what the sorter learns from


@dataclass
class OwnSense:
    """`members` has its own id first, and then those of the senses that were merged into it."""

    members: list[str]
    number: int | None
    name: str = ""
    label: str = ""
    definition: str = ""
    example: str = ""
    note: str = ""
    hidden: bool = False

    @property
    def id(self) -> str:
        return self.members[0]

    @property
    def title(self) -> str:
        return self.name or self.label or "unnamed"


class Scheme:
    """What the edits in force amount to. Nothing here depends on how the study was built.

    `examples` has the uses that the user put in a sense one by one. `drawn` has those that the
    machine had put there when the user took the sense over, and `beside` those that it had put in
    senses that the user left alone. `parted` has those that were split off since the last `sort`.
    All name senses as they were before any merge: `owner` gives what each is now.
    """

    def __init__(self, labels: WordLabels, folder: Path = Path()) -> None:
        self.labels, self._folder = labels, folder
        self.owner: dict[str, OwnSense] = {}
        self.examples: dict[str, str] = {}
        self.parted: dict[str, str] = {}
        self.rejected: set[tuple[str, str]] = set()
        self.skipped: set[str] = set()
        self.note, self.residual_note, self.residual_hidden = "", "", False
        self.start: Edit | None = None
        self.sort: Edit | None = None
        self.check: Edit | None = None
        self._split_off: dict[str, str] = {}
        standing = [edit for edit in labels.edits if not edit.undone]
        first = max((n for n, edit in enumerate(standing) if edit.kind == "start"), default=0)
        self.edits = [
            edit
            for n, edit in enumerate(standing)
            if n >= first or (edit.kind == "note" and not edit.senses)
        ]
        for edit in self.edits:
            for sense in set(edit.senses) - {RESIDUAL, *self.owner}:
                o = labels.senses.get(sense, Origin())
                self.owner[sense] = OwnSense(
                    [sense], o.number, o.name, o.label, o.definition, o.example
                )
            getattr(self, f"_{edit.kind}")(edit)
        self.drawn: dict[str, str] = {}
        self.beside: dict[str, str] = {}
        for sense, origin in labels.senses.items():
            kept = sense if sense in self.owner else origin.parent
            uses = self.drawn if kept in self.owner else self.beside
            uses |= dict.fromkeys(origin.uses.split(), kept or sense)
        self.drawn |= self._split_off

    @cached_property
    def senses(self) -> list[OwnSense]:
        """The senses, in the order in which they were first seen."""
        order = {sense: n for n, sense in enumerate(self.labels.senses)}
        own = (sense for key, sense in self.owner.items() if key == sense.id)
        return sorted(own, key=lambda sense: (order.get(sense.id, len(order)), sense.id))

    @cached_property
    def sorting(self) -> pl.DataFrame | None:
        """The last sorting's table, unless there is none or its file is lost."""
        return read_sorting(self._folder, self.sort.text) if self.sort else None

    @cached_property
    def checked(self) -> list[str]:
        """The uses of the blind check, which nothing may learn from."""
        return self.check.uses.split() if self.check else []

    @cached_property
    def basis(self) -> str:
        """Changes whenever the sorter has something else to learn from."""
        return digest(str([(e.id, e.answers) for e in self.edits if e.kind in TEACHING]))

    @property
    def answers(self) -> dict[str, str]:
        """What was answered in teaching, oldest first."""
        taught = (edit.answers.get("", {}) for edit in self.edits if edit.kind == "teach")
        return {use: sense for answers in taught for use, sense in answers.items()}

    def _rename(self, edit: Edit) -> None:
        self.owner[edit.senses[0]].name = edit.text

    def _define(self, edit: Edit) -> None:
        self.owner[edit.senses[0]].definition = edit.text

    def _note(self, edit: Edit) -> None:
        if not edit.senses:
            self.note = edit.text
        elif edit.senses[0] == RESIDUAL:
            self.residual_note = edit.text
        else:
            self.owner[edit.senses[0]].note = edit.text

    def _merge(self, edit: Edit) -> None:
        kept = self.owner[edit.senses[0]]
        kept.name = edit.text or kept.name
        for sense in edit.senses[1:]:
            if (gone := self.owner[sense]) is not kept:
                kept.members += gone.members
                kept.note = "\n".join(filter(None, (kept.note, gone.note)))
                numbers = [n for n in (kept.number, gone.number) if n is not None]
                kept.number = min(numbers, default=None)
                self.owner |= dict.fromkeys(gone.members, kept)

    def _split(self, edit: Edit) -> None:
        whole, part = edit.senses
        leaving = dict.fromkeys(edit.uses.split(), part)
        self._split_off |= leaving
        self.parted |= leaving
        contents = {use[:CONTENT] for use in leaving}
        for use, sense in self.examples.items():
            if use[:CONTENT] in contents and sense in self.owner[whole].members:
                self.examples[use] = part

    def _hide(self, edit: Edit) -> None:
        for sense in edit.senses:
            if sense == RESIDUAL:
                self.residual_hidden = True
            else:
                self.owner[sense].hidden = True

    def _put(self, use: str, sense: str) -> None:
        self.examples.pop(use, None)
        if sense == UNSURE:
            self.skipped.add(use)
        else:
            self.examples[use] = sense
            members = self.owner[sense].members if sense != RESIDUAL else ()
            self.rejected -= {(use, member) for member in members}

    def _move(self, edit: Edit) -> None:
        for use in edit.uses.split():
            self._put(use, edit.senses[0])

    def _teach(self, edit: Edit) -> None:
        for use, sense in edit.answers.get("", {}).items():
            self._put(use, sense)

    def _reject(self, edit: Edit) -> None:
        for use in edit.uses.split():
            self.rejected.add((use, edit.senses[0]))
            if self.examples.get(use) in self.owner[edit.senses[0]].members:
                del self.examples[use]

    def _add(self, edit: Edit) -> None:
        """To be named by an edit is all that a new sense needs."""

    def _start(self, edit: Edit) -> None:
        self.start = edit

    def _sort(self, edit: Edit) -> None:
        self.sort, self.parted = edit, {}

    def _check(self, edit: Edit) -> None:
        self.check = edit


NO_SCHEME = Scheme(WordLabels())
