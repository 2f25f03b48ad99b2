"""Correct the senses of a word."""

from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np
import polars as pl

from semgraph.analysis.descriptions import sense_id
from semgraph.analysis.selection import uses_of
from semgraph.errors import SemgraphError
from semgraph.graphs.alignment import RESIDUAL
from semgraph.store.labels.file import Labels
from semgraph.store.labels.records import Edit, Kind, Origin, WordLabels, digest, joined, use_ids
from semgraph.words.history import History
from semgraph.words.own.placing import identified

LONGEST_NAME, LONGEST_DEFINITION, LONGEST_NOTE = 80, 500, 5000  # characters
KEPT = 300  # sorted uses of each sense that a split keeps as drawn
NO_TREE = (
    "This study does not record how this word's senses divide and join. Sort every use of the "
    "word, or run the study's build again."
)


class Editor:
    """Saves corrections to the senses of `history`, which are named by their ids.

    A sense that is edited becomes the user's, with the uses that it has in that history as its
    examples. Each method raises `SemgraphError` if it saves nothing.
    """

    def __init__(self, labels: Labels, history: History) -> None:
        if not history.editable or history.placed is None:
            raise SemgraphError("Only senses of the usage method, pooled, can be corrected.")
        self.labels, self.history, self.placed = labels, history, history.placed
        self._numbers = {sense_id(number): number for number in (*self.placed.senses, -1)}
        shown = {self._numbers[sense.id]: sense.label for sense in history.senses}
        self.names = self.placed.names(shown)

    def rename(self, sense: str, name: str) -> None:
        """Name a sense. An empty name brings back the automatic one."""
        title = self._real(sense)
        name = free_name(name, self.names, self._numbers[sense])
        said = f"Renamed {title} " + (f"as “{name}”" if name else "automatically")
        self._save("rename", said, [sense], text=name)

    def define(self, sense: str, definition: str) -> None:
        """Give a sense a definition of your own."""
        text = one_line(definition, LONGEST_DEFINITION, "definition")
        said = f"{'Defined' if text else 'Removed the definition of'} {self._real(sense)}"
        self._save("define", said, [sense], text=text)

    def note(self, text: str, sense: str | None = None) -> None:
        """Set the note on a sense, or else on the word."""
        text = _within(text.strip(), LONGEST_NOTE, "note")
        on = self._label(sense) if sense else "the word"
        # What was said is listed and published, also after the note has been removed.
        said = f"Wrote a note on {on}" if text else f"Removed the note on {on}"
        self._save("note", said, [sense] if sense else [], text=text)

    def merge(self, *senses: str, name: str = "") -> None:
        """Join senses under the lowest of their ids, with all notes and the largest's `name`."""
        names = [self._real(sense) for sense in dict.fromkeys(senses)]
        if len(names) < 2:
            raise SemgraphError("Name two senses or more to merge.")
        by_size = sorted(dict.fromkeys(senses), key=lambda sense: -self._inside(sense).sum())
        merged = [self._numbers[sense] for sense in senses]
        name = free_name(name, {n: other for n, other in self.names.items() if n not in merged})
        said = f"Merged {' and '.join(names)}" + f" as “{name}”" * bool(name)
        self._save("merge", said, by_size, text=name)

    def attach(self, loose: str, sense: str) -> None:
        """Give the name, definition and note of a sense whose texts are gone to another."""
        said = f"Attached {self._real(loose)} to {self._real(sense)}"
        if loose == sense:
            raise SemgraphError("Name another sense to attach it to.")
        self._save("merge", said, [loose, sense])

    def split(self, sense: str, part: pl.DataFrame | None = None) -> None:
        """Divide a sense in two. The larger part keeps its id, name and note.

        `part` has the uses that are to leave it, if the machine is not to choose them.
        """
        name = self._real(sense)
        if part is None:
            if (division := self._division(sense)) is None:
                raise SemgraphError(f"{name} has too few uses, or too like ones, to divide.")
            part = self.placed.rows.filter(division[1])
        uses, whole = joined(use_ids(part)), self._own(sense)
        new = {digest(f"split {uses}"): Origin(number=self._spare(), parent=whole)}
        edit = Edit(kind="split", said=f"Split {name}", senses=(whole, *new), uses=uses)
        if self.placed.sorted:  # or the next sorting would know far more of the part than the rest
            some = self.placed.rows.sort("id").group_by("machine").agg(pl.col("id").head(KEPT))
            own = self.placed.senses
            new |= {own[n].id: Origin(uses=joined(ids)) for n, ids in some.rows() if n >= 0}
        self.save(edit, new)

    def hide(self, sense: str) -> None:
        """Leave a sense's uses out. Shares are then parts of the uses that remain."""
        said = f"Hid {self._label(sense)}"
        if (self.history.uses["sense"] == sense).all():
            raise SemgraphError("The only sense cannot be hidden.")
        own = self.placed.senses.get(self._numbers[sense])
        self.save(Edit(kind="hide", said=said, senses=tuple(own.members if own else [RESIDUAL])))

    def move(self, uses: pl.DataFrame, to: str | None = None, name: str = "") -> None:
        """Make rows of `history.uses` examples of a sense, or of a new one with that `name`."""
        listed, name = self._listed(uses), "" if to else free_name(name, self.names)
        where = self._label(to) if to else "a new sense" + f", “{name}”" * bool(name)
        what = f"{len(uses):,} uses" if len(uses) > 1 else f"the use in “{_excerpt(uses)}”"
        said = f"Moved {what} to {where}"
        if to:
            return self._save("move", said, [to], uses=listed)
        edits = len(self.history.edits)
        new = {digest(f"{edits} {name} {listed}"): Origin(number=self._spare(), name=name)}
        self.save(Edit(kind="move", said=said, senses=tuple(new), uses=listed), new)

    def attest(self, sense: str, sentence: int, start: int, holds: bool = True) -> None:
        """Say that one use, which need not be sampled, is in a sense, or that it is not."""
        texts, name = self.placed.texts, self._real(sense)
        found = uses_of(texts, [self.placed.chosen]).filter(sentence=sentence, start=start)
        if found.is_empty():
            raise SemgraphError(f"“{self.history.word}” has no use at that place.")
        use = identified(texts, found)
        said = f"{'Confirmed' if holds else 'Rejected'} “{_excerpt(use)}” as a use of {name}"
        self._save("move" if holds else "reject", said, [sense], uses=use["id"][0])

    def finer(self) -> None:
        """Split the sense whose two parts are least alike."""
        steps = {s.id: d[0] for s in self.history.senses if (d := self._division(s.id))}
        steps.pop(RESIDUAL, None)
        if not steps:
            raise SemgraphError("No sense has enough uses to divide. Refine the word with more.")
        self.split(max(steps, key=steps.__getitem__))

    def coarser(self) -> None:
        """Merge the two senses that are most alike."""
        self._need_tree()
        groups = {
            n: inside for n in self.placed.shown if (inside := self._inside(sense_id(n))).any()
        }
        if not (nearest := self.placed.tree.nearest(groups)):
            raise SemgraphError("There are not two senses to merge.")
        self.merge(*map(sense_id, nearest))

    def undo(self, edit: str | None = None) -> None:
        """Take back the last edit that the history shows, or the one with this id."""
        standing = [outcome.id for outcome in self.history.edits if not outcome.undone]
        self._mark_undone(edit or next(reversed(standing), None), True)

    def redo(self, edit: str) -> None:
        self._mark_undone(edit, False)

    def seen(self) -> dict[str, Origin]:
        """Return the senses in view as they are to be saved, under their numbers and labels."""
        numbers = self.placed.numbers
        return {
            sense: origin.model_copy(update={"number": n, "label": self.names[n]})
            for sense, origin in self.placed.seen.items()
            for n in [numbers[sense]]
        }

    def save(self, edit: Edit, new: Mapping[str, Origin] | None = None) -> None:
        """Save an edit, with the senses in view and any `new` ones. A second click adds nothing."""

        def changed(labels: WordLabels) -> WordLabels:
            last = labels.edits[-1].model_dump(exclude={"id", "made"}) if labels.edits else None
            # The same sorting again may have replaced a file that was lost.
            if edit.kind != "sort" and last == edit.model_dump(exclude={"id", "made"}):
                return labels
            return labels.with_senses({**self.seen(), **(new or {})}).with_edit(edit)

        self.labels.change(self.history.key, changed)

    def _save(
        self, kind: Kind, said: str, senses: Sequence[str], text: str = "", uses: str = ""
    ) -> None:
        own = tuple(map(self._own, senses))
        self.save(Edit(kind=kind, said=said, senses=own, text=text, uses=uses))

    def _listed(self, uses: pl.DataFrame) -> str:
        ids = set(use_ids(uses))
        if not ids or not ids <= set(self.placed.in_corpus(ids)["id"]):
            raise SemgraphError("Choose the uses from among the word's own.")
        return joined(ids)

    def _mark_undone(self, edit: str | None, undone: bool) -> None:
        def changed(labels: WordLabels) -> WordLabels:
            for known in labels.edits:
                if known.id == edit:
                    return labels.with_edit(known.model_copy(update={"undone": undone}))
            raise SemgraphError("There is no such correction.")

        self.labels.change(self.history.key, changed)

    def _need_tree(self) -> None:
        if not self.placed.has_tree:
            raise SemgraphError(NO_TREE)

    def _inside(self, sense: str) -> np.ndarray:
        return self.placed.rows["sense"].to_numpy() == self._numbers[sense]

    def _division(self, sense: str) -> tuple[int, np.ndarray] | None:
        self._need_tree()
        return self.placed.tree.division(self._inside(sense))

    def _spare(self) -> int:
        return next(number for number in count() if number not in self.placed.senses)

    def _own(self, sense: str) -> str:
        return RESIDUAL if sense == RESIDUAL else self.placed.senses[self._numbers[sense]].id

    def _label(self, sense: str) -> str:
        if sense not in self._numbers:
            raise SemgraphError(f"There is no sense {sense}. There are {', '.join(self._numbers)}.")
        return "the residual" if sense == RESIDUAL else f"“{self.names[self._numbers[sense]]}”"

    def _real(self, sense: str) -> str:
        if sense == RESIDUAL:
            raise SemgraphError("The residual is not a sense. Hide it, or move its uses to one.")
        return self._label(sense)


def free_name(name: str, names: Mapping[int, str], own: int | None = None) -> str:
    """Return a name for the sense `own`, tidied. Raises `SemgraphError` if another has it."""
    name = one_line(name, LONGEST_NAME, "name")
    if name.casefold() in (other.casefold() for number, other in names.items() if number != own):
        raise SemgraphError(
            f"Another sense is called “{name}”. Choose another name, or merge the two."
        )
    return name


def one_line(text: str, longest: int, what: str) -> str:
    return _within(" ".join(text.split()), longest, what)


def _within(text: str, longest: int, what: str) -> str:
    if len(text) > longest:
        raise SemgraphError(
            f"A {what} can have {longest:,} characters, and this has {len(text):,}."
        )
    return text


def _excerpt(uses: pl.DataFrame) -> str:
    text, start, end = uses.select("text", "start", "end").row(0)
    return "…" * (start > 30) + text[max(0, start - 30) : end + 30] + "…" * (end + 30 < len(text))
