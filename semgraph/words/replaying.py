"""Apply the user's corrections, in order, to the senses that a study has now."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from semgraph.analysis.descriptions import sense_id
from semgraph.senses.tree import Tree
from semgraph.settings import FEWEST_USES
from semgraph.store.corrections import Edit, Edits, Mark
from semgraph.words.history import Divisions, Outcome

RESIDUAL, HIDDEN = -1, -2
SAME = 0.8  # of each one's uses are the other's, for a sense to be the one that was marked
GONE = "No sense now has the uses that this one had."


class _Inapplicable(Exception):
    pass


def _same(one: np.ndarray, other: np.ndarray) -> bool:
    return bool((one & other).sum() >= SAME * max(one.sum(), other.sum(), 1))


class Replay:
    """Each use's `sense` after the edits, with the `names` and `notes` that senses were given.

    Untouched senses keep their numbers, and so their colours. The word's own note is under None.
    """

    def __init__(self, ids: Sequence[str], sense: np.ndarray, tree: Tree, edits: Edits) -> None:
        self.ids, self.sense, self.tree = ids, sense.astype(int), tree
        self.names: dict[int, str] = {}
        self.notes: dict[int | None, str] = {}
        self.outcomes = tuple(map(self._apply, edits))

    def divisions(self, uses: pl.DataFrame) -> Divisions:
        """Return the next steps to finer and to coarser senses. `uses` has a row for each id."""
        groups = {s: self.sense == s for s in np.unique(self.sense[self.sense >= 0]).tolist()}
        found = {s: division for s in groups if (division := self.tree.division(groups[s]))}
        order = sorted(found, key=lambda s: found[s][0], reverse=True)
        divisible = {sense_id(s): uses.select("text", "start").filter(found[s][1]) for s in order}
        return Divisions(divisible, tuple(map(sense_id, self.tree.nearest(groups))))

    def _apply(self, edit: Edit) -> Outcome:
        applies, remark = False, ""
        if not edit.undone:
            try:
                senses = [self._find(mark) for mark in edit.senses]
                applies, remark = True, getattr(self, f"_{edit.kind}")(edit, *senses) or ""
            except _Inapplicable as why:
                remark = str(why) + f" The note was: “{edit.text}”" * (edit.kind == "note")
        return Outcome(edit.id, edit.said, edit.made, edit.undone, applies, remark)

    def _among(self, listed: str) -> np.ndarray:
        wanted = set(listed.split())
        return np.array([use in wanted for use in self.ids], bool) & (self.sense != HIDDEN)

    def _find(self, mark: Mark) -> int:
        """Compare senses only on the uses that were sampled both then and now."""
        if not mark.inside:
            return RESIDUAL
        inside, outside = self._among(mark.inside), self._among(mark.outside)
        shared = int(inside.sum())
        if shared < min(FEWEST_USES, len(mark.inside.split())):
            raise _Inapplicable(
                "Too few of the uses that it was made on are sampled and not hidden."
            )
        best = int(np.bincount(self.sense[inside] + 1).argmax()) - 1
        if best == RESIDUAL or not _same(inside, (self.sense == best) & (inside | outside)):
            raise _Inapplicable(GONE)
        return best

    def _fresh(self) -> int:
        number = np.setdiff1d(np.arange(len(self.sense) + 1), self.sense)[0]
        self.names.pop(number, None)
        self.notes.pop(number, None)
        return int(number)

    def _rename(self, edit: Edit, sense: int) -> None:
        self.names[sense] = edit.text

    def _note(self, edit: Edit, sense: int | None = None) -> None:
        self.notes[sense] = edit.text

    def _merge(self, edit: Edit, *senses: int) -> None:
        kept, *gone = sorted(set(senses))
        # A small sense's name must not come to stand for a large one.
        largest = max(senses, key=lambda sense: (self.sense == sense).sum())
        self.names[kept] = self.names.get(largest, "")
        self.sense[np.isin(self.sense, gone)] = kept
        self.notes[kept] = "\n".join(filter(None, (self.notes.get(s) for s in (kept, *gone))))

    def _split(self, edit: Edit, sense: int) -> None:
        whole, seen = self.sense == sense, self._among(edit.senses[0].inside)
        division, meant = self.tree.division(whole), self._among(edit.uses)
        for part in () if division is None else (division[1], whole & ~division[1]):
            if _same(part & seen, meant):
                self.sense[part] = self._fresh()
                return
        raise _Inapplicable("The sense no longer divides into those two parts.")

    def _hide(self, edit: Edit, sense: int) -> None:
        if np.isin(self.sense, (sense, HIDDEN)).all():
            raise _Inapplicable("It would hide every use.")
        self.sense[self.sense == sense] = HIDDEN

    def _move(self, edit: Edit, sense: int | None = None) -> str:
        moved, wanted = self._among(edit.uses), len(set(edit.uses.split()))
        found = len({use for use, here in zip(self.ids, moved, strict=True) if here})
        if not found:
            raise _Inapplicable("The uses that it moved are not sampled now, or are hidden.")
        if sense is None:
            sense = self._fresh()
            self.names[sense] = edit.text
        self.sense[moved] = sense
        return f"Only {found} of its {wanted} uses are sampled now." * (found < wanted)
