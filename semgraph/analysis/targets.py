"""The target words that a user asked for, as far as the corpus has them."""

from collections.abc import Sequence
from typing import NamedTuple

from semgraph.analysis.selection import Selection, counts_of, select, uses_of
from semgraph.errors import WordError
from semgraph.settings import FEWEST_USES
from semgraph.store.texts import Texts


class Targets(NamedTuple):
    found: list[Selection]
    faults: list[str]  # why each of the others cannot be a target
    remarks: list[str]


def given_targets(texts: Texts, words: Sequence[str]) -> Targets:
    found, faults, remarks = {}, [], []
    for typed in words:
        try:
            word = select(texts, typed)
            if uses_of(texts, [word])["repeat"].all():
                raise WordError(f"{typed!r} occurs only in repeated text.")
            found[word.key] = word
            if counts_of(texts, word).max() < FEWEST_USES:
                remarks.append(f"{typed!r} has too few uses for a graph in any period.")
        except WordError as error:
            faults.append(str(error))
    return Targets(list(found.values()), faults, remarks)
