"""Teach a word's senses by answering about one use at a time, and then sort every use."""

from collections.abc import Callable
from itertools import count
from threading import RLock

import numpy as np
import polars as pl

from semgraph.analysis.descriptions import sense_id
from semgraph.errors import SemgraphError
from semgraph.graphs.alignment import RESIDUAL
from semgraph.progress import Progress, Step
from semgraph.senses.propose import propose
from semgraph.senses.teach import Material, Sorter, typicality
from semgraph.settings import FEWEST_USES
from semgraph.store.labels.records import UNSURE, Edit, Origin, WordLabels, matched, new_id
from semgraph.store.labels.scheme import Scheme
from semgraph.words.editing import LONGEST_DEFINITION, Editor, free_name, one_line
from semgraph.words.own.placing import MOST_SORTED, PLACE, uses_up_to
from semgraph.words.teaching.anchors import anchors_of
from semgraph.words.teaching.questions import Choice, Question, answer_of, choices_of, question_of
from semgraph.words.teaching.starting import MOST_SENSES
from semgraph.words.teaching.vectors import UseVectors

POOL = 1200  # uses among which the next question is chosen
MOST_DRAWN = 1200  # uses of the machine's drawing that the sorter starts from
FEWEST_ANSWERS, LAST_ANSWERS, SETTLED = 10, 5, 0.02


class Lesson:
    """Every answer is saved at once, as an example of its sense.

    A sense is named by its `id` in `senses`, or by its name. "residual" is none of these, and
    None is can't tell.
    """

    def __init__(
        self, open_editor: Callable[[], Editor], vectors: UseVectors, progress: Progress
    ) -> None:
        self._open_editor, self._vectors, self._lock = open_editor, vectors, RLock()
        self._prepare(progress)

    def _prepare(self, progress: Progress) -> None:
        self._editor = editor = self._open_editor()
        placed, self.word = editor.placed, editor.history.key
        scheme, every = placed.scheme, placed.senses.values()
        offered = [own for own in every if scheme.start is None or own.id in scheme.owner]
        self._choices = choices_of(editor, offered)
        self._places = {m: n for n, own in enumerate(offered) for m in own.members}
        drawn = {use: s for s, seen in placed.seen.items() for use in seen.uses.split()}
        drawn = {use: s for use, s in (drawn | scheme.drawn).items() if s in self._places}
        places = {use: self._places[drawn[use]] for use in sorted(drawn)[:MOST_DRAWN]}
        sample = uses_up_to(placed.texts, placed.chosen, POOL).filter(repeat=False)
        more = placed.in_corpus({*places, *scheme.examples})
        columns = [*PLACE, "id", "text", "date", "source"]
        more = more.with_columns(repeat=False)
        parts = [
            part.select(columns).with_columns(sampled=part is sample) for part in (sample, more)
        ]
        self._pool = pool = pl.concat(parts, how="vertical_relaxed").unique(
            "id", keep="first", maintain_order=True
        )
        self._ids = pool["id"].to_list()
        self._material = Material(
            self._vectors.of_uses(pool, progress),
            np.array([-1 if n is None else n for n in matched(places, self._ids)]),
            anchors_of(self._vectors, placed.chosen, offered, progress),
        )
        self._learn(scheme)

    def _learn(self, scheme: Scheme) -> None:
        self._scheme, count = scheme, len(self._choices)
        places = self._places | {RESIDUAL: count}
        # The uses of a blind check never train, even if the user has moved them since.
        blind = np.array(matched(dict.fromkeys(scheme.checked, True), self._ids), bool)
        order = {use: (n, places[sense]) for n, (use, sense) in enumerate(scheme.examples.items())}
        found = matched(order, self._ids)
        known = sorted((*at, row) for row, at in enumerate(found) if at and not blind[row])
        _, self._senses, self._rows = np.array(known, int).reshape(-1, 3).T
        self._sorter = Sorter(self._material, self._rows, self._senses, count + 1)
        closed = dict.fromkeys((*scheme.examples, *scheme.skipped), True)
        self._open = self._pool["sampled"].to_numpy() & ~blind
        self._open &= ~np.array(matched(closed, self._ids), bool)

    def _refresh(self) -> None:
        """Follow the labels as they are now, whoever has changed them."""
        with self._lock:
            scheme = self._editor.labels.scheme(self.word)
            if scheme is self._scheme:
                return
            others = [
                [e for e in s.edits if e.kind not in ("teach", "add")]
                for s in (scheme, self._scheme)
            ]
            if others[0] == others[1] and set(scheme.owner) <= set(self._places):
                self._learn(scheme)
            else:
                self._prepare(Progress())

    @property
    def senses(self) -> list[Choice]:
        self._refresh()
        return list(self._choices)

    @property
    def answers(self) -> int:
        self._refresh()
        return len(self._scheme.answers)

    def next(self) -> Question | None:
        """Return the use that it is most useful to ask about, or None if none is left."""
        self._refresh()
        if not self._open.any():
            return None
        row = self._pool.row(self._sorter.most_useful(self._open), named=True)
        return question_of(self._editor.placed.texts, row)

    def answer(self, question: Question, sense: str | None) -> None:
        given = {question.id: answer_of(sense, self.senses)}
        # The senses on offer become the user's, since the answer was a choice among them.
        senses = {c.own for c in self._choices if c.own in self._editor.placed.seen}
        senses |= set(given.values()) - {RESIDUAL, UNSURE}

        def changed(labels: WordLabels) -> WordLabels:
            last = labels.edits[-1] if labels.edits else None
            if last is None or last.kind != "teach" or last.undone:
                last = Edit(kind="teach", said="")
            edit = _taught(last, last.answers.get("", {}) | given, {*last.senses, *senses})
            return labels.with_senses(self._editor.seen()).with_edit(edit)

        self._editor.labels.change(self.word, changed)

    def back(self) -> None:
        """Take back the last answer."""

        def changed(labels: WordLabels) -> WordLabels:
            last = next((e for e in reversed(Scheme(labels).edits) if e.kind == "teach"), None)
            if last is None:
                raise SemgraphError("There is no answer to take back.")
            if answers := dict(list(last.answers[""].items())[:-1]):
                return labels.with_edit(_taught(last, answers, set(last.senses)))
            return labels.model_copy(update={"edits": tuple(e for e in labels.edits if e != last)})

        self._editor.labels.change(self.word, changed)

    def add(self, name: str, definition: str = "") -> str:
        """Add a sense, and return its id."""
        with self._lock:
            if len(choices := self.senses) >= MOST_SENSES:
                raise SemgraphError(f"A word can have {MOST_SENSES} senses.")
            if not (name := free_name(name, dict(enumerate(c.name for c in choices)))):
                raise SemgraphError("Give the new sense a name.")
            number = next(n for n in count() if sense_id(n) not in [c.id for c in choices])
            definition, own = one_line(definition, LONGEST_DEFINITION, "definition"), new_id()
            edit = Edit(kind="add", said=f"Added the sense “{name}”", senses=(own,))
            self._editor.save(edit, {own: Origin(number=number, name=name, definition=definition)})
            self._places[own] = len(choices)
            self._choices.append(Choice(sense_id(number), name, definition, own))
            return sense_id(number)

    def shares(self) -> pl.DataFrame:
        """Return the `share` that each `sense` would now have in each `period`, near enough."""
        self._refresh()
        ids, sampled = [c.id for c in self._choices] + [RESIDUAL], self._pool["sampled"].to_numpy()
        periods = self._editor.placed.texts.periods["period"]
        table = np.zeros((len(periods), len(ids)), int)
        np.add.at(
            table, (self._pool["period"].to_numpy()[sampled], self._sorter.senses[sampled]), 1
        )
        rows = [
            (period, sense, size / sum(sizes), size)
            for period, sizes in zip(periods, table.tolist(), strict=True)
            for sense, size in zip(ids, sizes, strict=True)
            if sum(sizes) >= FEWEST_USES
        ]
        return pl.DataFrame(
            rows, {"period": str, "sense": str, "share": float, "uses": int}, orient="row"
        )

    @property
    def lately_changed(self) -> float | None:
        """The part of the uses that the last five answers put in another sense, after ten."""
        if min(self.answers, len(self._rows)) < FEWEST_ANSWERS:
            return None
        earlier = self._rows[:-LAST_ANSWERS], self._senses[:-LAST_ANSWERS]
        before = Sorter(self._material, *earlier, len(self._choices) + 1)
        return float(
            (before.senses != self._sorter.senses)[self._pool["sampled"].to_numpy()].mean()
        )

    @property
    def settled(self) -> bool:
        """Whether more answers have stopped changing anything."""
        changed = self.lately_changed
        return changed is not None and changed < SETTLED

    def sort(self, progress: Progress | None = None) -> None:
        """Give every use of the word a sense and a probability, and keep them with the study."""
        self._refresh()
        progress, placed = progress or Progress(), self._editor.placed
        sorter, scheme, senses = self._sorter, self._scheme, [c.own for c in self._choices]
        if not sorter.knows[:-1].any():
            raise SemgraphError("No sense has an example yet. Answer about some uses first.")
        uses = uses_up_to(placed.texts, placed.chosen, MOST_SORTED).unique(
            "id", maintain_order=True
        )
        vectors = self._vectors.of_uses(uses, progress)
        progress.start(Step.SORTING)
        chances = sorter.chances_of(vectors)
        sense, chance = chances.argmax(1), chances.max(1)
        tree = propose(vectors, uses["formula"].to_numpy(), self._vectors.settings.senses).tree
        table = uses.select(
            "id", sense=pl.Series([*senses, RESIDUAL]).gather(sense), probability=chance.round(3),
            typical=typicality(vectors, sense, chance), fine=tree.fine,
            join=np.append(tree.joins, 0)[tree.fine],
        )  # fmt: skip
        progress.advance(0)  # the last chance to cancel
        name = self._editor.labels.keep_sorting(table)
        edit = Edit(
            kind="sort",
            said="Sorted every use",
            senses=tuple(senses),
            text=name,
            basis=scheme.basis,
            model=self._vectors.name,
        )
        self._editor.save(edit)


def _taught(edit: Edit, answers: dict[str, str], senses: set[str]) -> Edit:
    said = f"Taught {len(answers):,} answer{'s' * (len(answers) != 1)}"
    return edit.model_copy(
        update={"said": said, "answers": {"": answers}, "senses": tuple(sorted(senses))}
    )
