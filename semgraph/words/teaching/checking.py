"""A blind check: people give a random sample its senses, and see nothing of the machine's."""

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl

from semgraph.corpus.readers.cells import ROW
from semgraph.errors import SemgraphError
from semgraph.graphs.alignment import RESIDUAL
from semgraph.store.labels.records import UNSURE, Edit, WordLabels, digest, matched
from semgraph.words.editing import LONGEST_NAME, Editor, one_line
from semgraph.words.own.checked import FEWEST_CHECKED
from semgraph.words.teaching.questions import Question, answer_of, choices_of, question_of
from semgraph.words.teaching.tables import read_table

USUAL_SIZE, LARGEST = 30, 2000
FIRST = "Person 1"
Answers = dict[str, str]


def draw(editor: Editor, size: int) -> None:
    """Draw a sample, evenly from the periods, of the uses that the user has not been asked."""
    placed, scheme = editor.placed, editor.placed.scheme
    uses = placed.counted.filter(~pl.col("taught"), ~pl.col("id").is_in(list(scheme.skipped)))
    uses = uses.unique("id", keep="first", maintain_order=True)
    if not FEWEST_CHECKED <= size <= LARGEST:
        raise SemgraphError(f"A check has {FEWEST_CHECKED} to {LARGEST:,} uses.")
    if len(uses) < FEWEST_CHECKED:
        raise SemgraphError(
            f"A check needs {FEWEST_CHECKED} uses that were not taught, and there are {len(uses)}."
        )
    earlier = sum(edit.kind == "check" for edit in scheme.labels.edits)
    rng = np.random.default_rng([placed.texts.seed, earlier, int(digest(editor.history.key), 16)])
    shuffled = uses[rng.permutation(len(uses))]
    turn = pl.int_range(pl.len()).over("period")
    drawn = shuffled.sort(turn, maintain_order=True)["id"].head(size)
    # In the order of drawing, a person could tell each use's period.
    ids = " ".join(drawn[rng.permutation(len(drawn))])
    senses = tuple(own.id for own in placed.senses.values())
    said = f"Drew {len(drawn):,} uses for a blind check"
    editor.save(Edit(kind="check", said=said, senses=senses, uses=ids, basis=scheme.basis))


class Check:
    """A word's last check. Each `person` answers the same uses, in the same order.

    Senses are named as in a `Lesson`. The result is the `check` of the word's history.
    """

    def __init__(self, editor: Editor) -> None:
        self._editor, placed = editor, editor.placed
        if (edit := placed.scheme.check) is None:
            raise SemgraphError("This word has no check.")
        self._id, self._drawn, self._offered = edit.id, placed.scheme.checked, edit.senses
        numbers = sorted({placed.numbers[sense] for sense in edit.senses})
        self.senses = choices_of(editor, [placed.senses[number] for number in numbers])
        found = placed.in_corpus(set(self._drawn))
        ids = matched({use: use for use in self._drawn}, found["id"].to_list())
        rows = dict(zip(ids, found.iter_rows(named=True), strict=True))
        self._rows = {use: rows[use] | {"id": use} for use in self._drawn if use in rows}
        self.size = len(self._rows)

    @property
    def people(self) -> dict[str, int]:
        """How many uses each person has answered."""
        return {who: len(self._rows.keys() & given) for who, given in self._answers().items()}

    def next(self, person: str = FIRST) -> Question | None:
        """Return the next use that a person has not answered, or None if they have finished."""
        given = self._answers().get(person, {})
        row = next((row for use, row in self._rows.items() if use not in given), None)
        return None if row is None else question_of(self._editor.placed.texts, row, blind=True)

    def answer(self, question: Question, sense: str | None, person: str = FIRST) -> None:
        if question.id not in self._rows:
            raise SemgraphError("That use is not in this check.")
        self._add(person, {question.id: answer_of(sense, self.senses)})

    def back(self, person: str = FIRST) -> None:
        """Take back a person's last answer."""
        self._change(person, lambda given: dict(list(given.items())[:-1]))

    def sheet(self) -> pl.DataFrame:
        """Return the uses as a table to send, with an empty column for each `answer`."""
        names = {choice.own: choice for choice in self.senses}
        listed = [
            f"{code} = {names[own].name}" + f" ({meaning})" * bool(meaning)
            for code, own in enumerate(self._offered, 1)
            if own in names
            for meaning in [names[own].definition]
        ]
        choices = "; ".join([*listed, "0 = none of these", "? = can't tell"])
        rows = []
        for use, row in self._rows.items():
            asked = question_of(self._editor.placed.texts, row, blind=True)
            text, start, end = asked.use.text, asked.use.start, asked.use.end
            marked = f"{text[:start]}[[{text[start:end]}]]{text[end:]}"
            # With a letter in front, no spreadsheet takes the id for a number.
            rows.append((f"u{use}", None, marked, choices, asked.before, asked.after))
        names_of_columns = ("use", "answer", "sentence", "choices", "before", "after")
        return pl.DataFrame(rows, dict.fromkeys(names_of_columns, pl.String), orient="row")

    def read_sheet(self, source: Any, person: str) -> None:
        """Save the answers in a sheet that has come back: a file, or a DataFrame."""
        codes = {choice.name.casefold(): choice.own for choice in self.senses}
        codes |= {str(code): own for code, own in enumerate(self._offered, 1)}
        codes |= {"0": RESIDUAL, "none of these": RESIDUAL, "?": UNSURE, "can't tell": UNSURE}
        table, given = read_table(source, ("use", "answer")), {}
        for row, use, answer in table.select(ROW, "use", "answer").drop_nulls().iter_rows():
            if (use := use.removeprefix("u")) not in self._drawn:
                raise SemgraphError(f"Row {row} is not of this word's check. Nothing was saved.")
            if (code := answer.casefold().removesuffix(".0")) not in codes:
                raise SemgraphError(
                    f"Row {row} has the answer {answer[:40]!r}. Give a sense's number or name, 0 "
                    "for none of these, or ? for can't tell. Nothing was saved."
                )
            given[use] = codes[code]
        if not given:
            raise SemgraphError("The sheet's column “answer” is empty.")
        self._add(person, given)

    def _answers(self) -> dict[str, Answers]:
        return self._edit(self._editor.labels.scheme(self._editor.history.key).labels).answers

    def _edit(self, labels: WordLabels) -> Edit:
        if edit := next((e for e in labels.edits if e.id == self._id and not e.undone), None):
            return edit
        raise SemgraphError("This check was undone.")

    def _add(self, person: str, answers: Answers) -> None:
        gone = {use: UNSURE for use in self._drawn if use not in self._rows}
        self._change(person, lambda given: gone | given | answers)

    def _change(self, person: str, change: Callable[[Answers], Answers]) -> None:
        if not (person := one_line(person, LONGEST_NAME, "name")):
            raise SemgraphError("Say who is answering.")

        def changed(labels: WordLabels) -> WordLabels:
            edit = self._edit(labels)
            answers = edit.answers | {person: change(edit.answers.get(person, {}))}
            kept = {who: given for who, given in answers.items() if given}
            return labels.with_edit(edit.model_copy(update={"answers": kept}))

        self._editor.labels.change(self._editor.history.key, changed)
