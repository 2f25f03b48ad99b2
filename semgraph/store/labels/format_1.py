"""Read labels of format 1, in which each edit listed the uses in and beside its senses."""

from collections import Counter

from semgraph.graphs.alignment import RESIDUAL
from semgraph.settings import Frozen
from semgraph.store.labels.records import Edit, Kind, Origin, WordLabels, digest, joined
from semgraph.store.labels.scheme import Scheme

SAME = 0.8  # of each one's uses are the other's, for two edits to have meant one sense


class _Mark(Frozen):
    inside: str = ""
    outside: str = ""


class _Edit(Frozen):
    kind: Kind
    said: str
    senses: tuple[_Mark, ...] = ()
    text: str = ""
    uses: str = ""
    undone: bool = False
    id: str
    made: str


class File(Frozen):
    format: int = 1
    words: dict[str, tuple[_Edit, ...]]


def migrated(edits: tuple[_Edit, ...]) -> WordLabels:
    """Return the same edits, with a sense of the user's for each set of uses that they meant."""
    labels = WordLabels()
    for old in edits:
        senses = []
        # A merged sense has the name of the first, which was the largest's.
        for mark in sorted(old.senses, key=lambda mark: -len(mark.inside)):
            labels, sense = _with_mark(labels, mark)
            senses.append(sense)
        if old.kind == "split" or (old.kind == "move" and not senses):
            origin = Origin(name=old.text, parent="".join(senses))
            labels = labels.model_copy(update={"senses": labels.senses | {old.id: origin}})
            senses.append(old.id)
        labels = labels.with_edit(Edit(**old.model_dump(exclude={"senses"}), senses=tuple(senses)))
    return labels


def _with_mark(labels: WordLabels, mark: _Mark) -> tuple[WordLabels, str]:
    if not mark.inside:
        return labels, RESIDUAL
    inside, outside = set(mark.inside.split()), set(mark.outside.split())
    redone = tuple(edit.model_copy(update={"undone": False}) for edit in labels.edits)
    now = Scheme(labels)
    # The edit may have been made while another, now undone, was in force.
    for scheme in (now, Scheme(labels.model_copy(update={"edits": redone}))):
        known = (scheme.drawn | scheme.examples).items()
        placed = {use: scheme.owner[sense].id for use, sense in known if sense != RESIDUAL}
        for sense, shared in Counter(placed[use] for use in inside & set(placed)).most_common(1):
            beyond = sum(placed.get(use) == sense for use in outside)
            if shared >= SAME * max(len(inside), shared + beyond):
                return labels, sense
    uses, others = (joined(side - set(now.examples)) for side in (inside, outside - set(now.drawn)))
    found = {digest(others): Origin(uses=others), digest(mark.inside): Origin(uses=uses)}
    return labels.model_copy(update={"senses": labels.senses | found}), digest(mark.inside)
