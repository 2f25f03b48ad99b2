"""The result of a word's blind check."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from semgraph.analysis.descriptions import sense_id
from semgraph.senses.check import agreement
from semgraph.senses.intervals import wilson
from semgraph.store.labels.records import UNSURE, matched
from semgraph.words.own.placing import Placed

FEWEST_CHECKED = 10  # uses, for the shares to be corrected
UNANSWERED = -2


@dataclass(frozen=True)
class Agreement:
    """Of two people, on the `uses` to which both gave a sense. `kappa` is Cohen's."""

    one: str
    other: str
    uses: int
    same: float
    kappa: float | None


@dataclass(frozen=True)
class Checked:
    """`judged` counts the `drawn` uses to which someone gave a sense, and `answered` each one's.

    `accuracy` is how often the sorter's sense is a person's, with its 95% interval. `confusion`
    counts the answers, by the sorter's sense and then by the person's. A check is `outdated` if
    it did not offer every sense that there now is. Only people who have finished count.
    """

    drawn: int
    answered: dict[str, int]
    judged: int = 0
    accuracy: float | None = None
    low: float | None = None
    high: float | None = None
    confusion: dict[str, dict[str, int]] | None = None
    agreement: tuple[Agreement, ...] = ()
    outdated: bool = False
    taught_since: bool = False
    earlier: int = 0  # checks with answers that this one replaced

    @property
    def corrects(self) -> bool:
        """Whether the shares are corrected by this check."""
        return self.judged >= FEWEST_CHECKED and not self.outdated

    @property
    def people(self) -> int:
        return sum(count >= self.drawn for count in self.answered.values())


def answers_of(placed: Placed) -> dict[str, np.ndarray]:
    """Return, for each person who has finished, the sense that they gave each counted use.

    To stop halfway would let a person choose, by what they had seen, which uses count.
    """
    if (check := placed.scheme.check) is None:
        return {}
    ids, drawn = placed.counted["id"].to_list(), len(placed.scheme.checked)
    first = placed.counted["id"].is_first_distinct().to_numpy()
    numbers = placed.numbers | {UNSURE: UNANSWERED}
    return {
        person: np.where(first, [numbers[s or UNSURE] for s in matched(given, ids)], UNANSWERED)
        for person, given in check.answers.items()
        if len(given) >= drawn
    }


def checked(placed: Placed) -> Checked | None:
    if (check := placed.scheme.check) is None:
        return None
    people, machine = answers_of(placed), placed.counted["machine"].to_numpy()
    counts = {person: len(given) for person, given in check.answers.items()}
    offered = {placed.numbers[sense] for sense in check.senses}
    outdated = bool(set(placed.rows["sense"]) - offered - {-1})
    table = np.array(list(people.values()), int).reshape(len(people), len(machine))
    given = table != UNANSWERED
    if not (judged := given.any(0)).any():
        return Checked(len(placed.scheme.checked), counts, outdated=outdated)
    right = (table == machine).sum(0)[judged] / given.sum(0)[judged]
    accuracy, low, high = wilson(right.mean(), judged.sum()).round(4).tolist()
    senses = [*sorted({*machine[judged].tolist(), *table[given].tolist()} - {-1}), -1]
    confusion = {
        sense_id(a): {sense_id(b): int(((table == b) & (machine == a)).sum()) for b in senses}
        for a in senses
    }
    pairs = []
    for (one, a), (other, b) in combinations(people.items(), 2):
        if (both := (a != UNANSWERED) & (b != UNANSWERED)).any():
            pairs.append(Agreement(one, other, int(both.sum()), *agreement(a[both], b[both])))
    return Checked(
        len(placed.scheme.checked), counts, int(judged.sum()), accuracy, low, high, confusion,
        tuple(pairs), outdated, check.basis != placed.scheme.basis,
        sum(edit.kind == "check" and bool(edit.answers) for edit in placed.scheme.labels.edits) - 1,
    )  # fmt: skip
