"""What has come of each of the user's edits, in the study as it is now."""

from dataclasses import dataclass

from semgraph.graphs.alignment import RESIDUAL
from semgraph.store.labels.records import Edit, matched
from semgraph.words.own.placing import Placed


@dataclass(frozen=True)
class Outcome:
    """`remark` says why an edit does not apply, or applies only in part."""

    id: str
    said: str
    made: str
    undone: bool
    applies: bool
    remark: str = ""


def outcomes(placed: Placed) -> tuple[Outcome, ...]:
    in_force = {edit.id for edit in placed.scheme.edits}
    found = []
    for edit in placed.scheme.labels.edits:
        if edit.id in in_force:
            applies, remark = _state(placed, edit)
        else:
            applies, remark = False, "Set aside by a new start." * (not edit.undone)
        found.append(Outcome(edit.id, edit.said, edit.made, edit.undone, applies, remark))
    return tuple(found)


def _state(placed: Placed, edit: Edit) -> tuple[bool, str]:
    scheme = placed.scheme
    if edit.kind in ("sort", "check") and edit not in (scheme.sort, scheme.check):
        return False, "Replaced by a later one."
    if edit.kind == "sort" and scheme.sorting is None:
        return False, "Its file is missing or damaged. Sort every use again."
    if edit.kind == "sort" and placed.unsorted:
        return True, f"{placed.unsorted:,} of the word's uses are new since then."
    if edit.kind in ("move", "teach"):
        return _of_examples(placed, edit)
    numbers = {placed.numbers[sense] for sense in edit.senses if sense != RESIDUAL}
    if numbers and numbers <= set(placed.loose):
        return False, "The sense's texts are no longer in the corpus. Attach it to another."
    return True, ""


def _of_examples(placed: Placed, edit: Edit) -> tuple[bool, str]:
    given = [*edit.uses.split(), *edit.answers.get("", {})]
    uses = {use: use for use in given if use in placed.scheme.examples}
    left, counted = (
        len(set(matched(uses, table["id"].to_list())) - {None})
        for table in (placed.examples, placed.rows)
    )
    if left < len(uses):
        return left > 0, f"{len(uses) - left} of its {len(uses)} uses are no longer in the corpus."
    if counted < left and edit.kind == "move":
        return True, f"{left - counted} of its {left} uses count only once every use is sorted."
    return True, ""
