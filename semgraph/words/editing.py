"""Correct the senses of a word."""

import polars as pl

from semgraph.errors import SemgraphError
from semgraph.graphs.alignment import RESIDUAL
from semgraph.store.corrections import Corrections, Edit, Edits, Kind, Mark, use_ids
from semgraph.words.history import Divisions, History

LONGEST_NAME, LONGEST_NOTE = 80, 5000  # characters
NO_TREE = (
    "This study does not record how this word's senses divide and join. Refine the word with "
    "more uses, or run the study's build again."
)


class Editor:
    """Saves corrections to the senses of `history`, which are named by their ids.

    An edit records which uses its senses had in that history. So it keeps its meaning, whatever
    someone else has changed since. Each method raises `SemgraphError` if it saves nothing.
    """

    def __init__(self, labels: Corrections, history: History) -> None:
        if not history.editable:
            raise SemgraphError("Only senses of the usage method, pooled, can be corrected.")
        self._corrections, self.history = labels, history
        self._names = {sense.id: f"“{sense.label}”" for sense in history.senses}
        self._names[RESIDUAL] = "the residual"

    def rename(self, sense: str, name: str) -> None:
        """Name a sense. An empty name brings back the automatic one."""
        name = _name(name)
        said = f"Renamed {self._real(sense)} " + (f"as “{name}”" if name else "automatically")
        self._save("rename", said, [sense], text=name)

    def note(self, text: str, sense: str | None = None) -> None:
        """Set the note on a sense, or else on the word."""
        text = _within(text.strip(), LONGEST_NOTE, "note")
        on = self._label(sense) if sense else "the word"
        # What was said is listed and published, also after the note has been removed.
        said = f"Wrote a note on {on}" if text else f"Removed the note on {on}"
        self._save("note", said, [sense] if sense else [], text=text)

    def merge(self, *senses: str) -> None:
        """Join senses under the lowest of their ids, with the largest's name and all notes."""
        names = [self._real(sense) for sense in dict.fromkeys(senses)]
        if len(names) < 2:
            raise SemgraphError("Name two senses or more to merge.")
        self._save("merge", f"Merged {' and '.join(names)}", list(dict.fromkeys(senses)))

    def split(self, sense: str) -> None:
        """Divide a sense in two. The larger part keeps its id, name and note."""
        name = self._real(sense)
        if sense not in self._tree().divisible:
            raise SemgraphError(f"{name} has too few uses, or too like ones, to divide.")
        leaving = sorted(set(_ids(self._tree().divisible[sense])))
        self._save("split", f"Split {name}", [sense], uses=" ".join(leaving))

    def hide(self, sense: str) -> None:
        """Leave a sense's uses out. Shares are then parts of the uses that remain."""
        name = self._label(sense)
        if (self.history.uses["sense"] == sense).all():
            raise SemgraphError("The only sense cannot be hidden.")
        self._save("hide", f"Hid {name}", [sense])

    def move(self, uses: pl.DataFrame, to: str | None = None, name: str = "") -> None:
        """Move rows of `history.uses` to a sense, or else to a new one with that `name`."""
        ids = sorted(set(_ids(uses)))
        if not ids or not set(ids) <= set(_ids(self.history.uses)):
            raise SemgraphError("Choose the uses to move from among the word's sampled uses.")
        name = _name(name)
        where = self._label(to) if to else "a new sense" + f", “{name}”" * bool(name)
        what = f"{len(ids):,} uses" if len(ids) > 1 else f"the use in “{_excerpt(uses)}”"
        senses = [to] if to else []
        self._save("move", f"Moved {what} to {where}", senses, text=name, uses=" ".join(ids))

    def finer(self) -> None:
        """Split the sense whose two parts are least alike."""
        if not (divisible := self._tree().divisible):
            raise SemgraphError("No sense has enough uses to divide. Refine the word with more.")
        self.split(next(iter(divisible)))

    def coarser(self) -> None:
        """Merge the two senses that are most alike."""
        if not (nearest := self._tree().nearest):
            raise SemgraphError("There are not two senses to merge.")
        self.merge(*nearest)

    def undo(self, edit: str | None = None) -> None:
        """Take back the last edit that the history shows, or the one with this id."""
        standing = [outcome.id for outcome in self.history.edits if not outcome.undone]
        self._mark_undone(edit or next(reversed(standing), None), True)

    def redo(self, edit: str) -> None:
        self._mark_undone(edit, False)

    def _mark_undone(self, edit: str | None, undone: bool) -> None:
        if edit not in [outcome.id for outcome in self.history.edits]:
            raise SemgraphError("There is no such correction.")

        def changed(edits: Edits) -> Edits:
            return tuple(
                e.model_copy(update={"undone": undone}) if e.id == edit else e for e in edits
            )

        self._corrections.change(self.history.key, changed)

    def _tree(self) -> Divisions:
        if self.history.divisions is None:
            raise SemgraphError(NO_TREE)
        return self.history.divisions

    def _label(self, sense: str) -> str:
        if sense not in self._names:
            raise SemgraphError(f"There is no sense {sense}. There are {', '.join(self._names)}.")
        return self._names[sense]

    def _real(self, sense: str) -> str:
        if sense == RESIDUAL:
            raise SemgraphError("The residual is not a sense. Hide it, or move its uses to one.")
        return self._label(sense)

    def _save(
        self, kind: Kind, said: str, senses: list[str], text: str = "", uses: str = ""
    ) -> None:
        marks = tuple(Mark() if sense == RESIDUAL else self._mark(sense) for sense in senses)
        edit = Edit(kind=kind, said=said, senses=marks, text=text, uses=uses)
        self._corrections.change(self.history.key, lambda edits: (*edits, edit))

    def _mark(self, sense: str) -> Mark:
        uses, here = self.history.uses, pl.col("sense") == sense
        inside, outside = (set(_ids(uses.filter(side))) for side in (here, ~here))
        # A sentence that recurs in two periods may stand on both sides, and then tells nothing.
        own = inside - outside or inside
        return Mark(inside=" ".join(sorted(own)), outside=" ".join(sorted(outside - inside)))


def _ids(uses: pl.DataFrame) -> list[str]:
    return use_ids(uses.select("text", "start").iter_rows())


def _name(name: str) -> str:
    return _within(" ".join(name.split()), LONGEST_NAME, "name")


def _within(text: str, longest: int, what: str) -> str:
    if len(text) > longest:
        raise SemgraphError(
            f"A {what} can have {longest:,} characters, and this has {len(text):,}."
        )
    return text


def _excerpt(uses: pl.DataFrame) -> str:
    text, start, end = uses.select("text", "start", "end").row(0)
    return "…" * (start > 30) + text[max(0, start - 30) : end + 30] + "…" * (end + 30 < len(text))
