"""The controls that correct a word's senses, and the list of what was corrected."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape

import polars as pl
import streamlit as st

from semgraph.analysis.descriptions import sense_id
from semgraph.charts.table import Column, table_markup
from semgraph.charts.timeline import sense_name
from semgraph.errors import SemgraphError
from semgraph.graphs.alignment import RESIDUAL
from semgraph.study import Study
from semgraph.ui.component import mount
from semgraph.ui.figure import offer_table
from semgraph.ui.hosting import read_only, told
from semgraph.ui.text import heading, note, notice
from semgraph.words.editing import LONGEST_DEFINITION, LONGEST_NAME, LONGEST_NOTE, Editor
from semgraph.words.history import History, Sense
from semgraph.words.own.outcomes import Outcome

Action = Callable[[Editor], None]


def may_correct(history: History) -> bool:
    return history.editable and not read_only()


@contextmanager
def saving() -> Iterator[None]:
    """Keep the reason why a correction was not saved, for the page to show."""
    try:
        yield
    except SemgraphError as error:
        st.session_state["unsaved"] = told(error)


def correct(study: Study, history: History, action: Action) -> None:
    if may_correct(history):
        with saving():
            action(study.edit(history))


def button(
    action: str, label: str, hint: str = "", possible: bool = True, main: bool = False
) -> str:
    """Return a button for the `actions` component, which takes a double click as one."""
    state = ' class="sg-main"' * main + " disabled" * (not possible)
    return f'<button data-action="{action}" title="{escape(hint)}"{state}>{escape(label)}</button>'


def offer_attaching(study: Study, history: History) -> None:
    """Name each sense whose texts have left the corpus, and offer to attach it to another."""
    others = {sense.id: sense.label for sense in history.senses if sense.id != RESIDUAL}
    for number in history.placed.loose if history.placed else ():
        own = history.placed.senses[number]  # type: ignore[union-attr]
        if not (own.name or own.note or own.definition):
            continue
        kept = f" Its note is kept: “{own.note}”" * bool(own.note)
        notice(
            f"The texts of your sense “{own.title}” are no longer in the corpus.{kept}", "problem"
        )
        if may_correct(history) and others:
            with (
                st.form(f"attach-{own.id}", border=False),
                st.container(horizontal=True, vertical_alignment="bottom"),
            ):
                to = st.selectbox(
                    "Give its name and note to", others, 0, others.__getitem__, width=420
                )
                if st.form_submit_button("Attach"):
                    with saving():
                        study.edit(history).attach(sense_id(number), to)
                    st.rerun()


def open_corrector(study: Study) -> None:
    """Open the dialog for a sense, or for the word's note, if one was asked for."""
    if asked := st.session_state.pop("correcting", None):
        _corrector(study, *asked)


@st.dialog("Correct", on_dismiss="rerun")
def _corrector(study: Study, history: History, sense: Sense | None) -> None:
    """It is all one form, so whichever button is pressed, what was typed is saved."""
    heading(sense_name(sense) if sense else history.word, 3)
    real = sense if sense and sense.id != RESIDUAL else None
    others = {s.id: s.label for s in history.senses if real and s.id not in (real.id, RESIDUAL)}
    old_note, other = sense.note if sense else history.note, None
    with st.form("naming", border=False):
        if real:
            name = st.text_input("Name", real.label, LONGEST_NAME, autocomplete="off")
            definition = st.text_input(
                "Definition", real.definition or "", LONGEST_DEFINITION, autocomplete="off"
            )
        text = st.text_area("Note", old_note, max_chars=LONGEST_NOTE, height=68)
        with st.container(horizontal=True):
            saved = st.form_submit_button("Save", type="primary")
            split = bool(real) and st.form_submit_button(
                "Split in two", icon=":material/call_split:"
            )
            hide = bool(sense) and st.form_submit_button("Hide", icon=":material/visibility_off:")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if others:
                other = st.selectbox("The same sense as", others, None, others.__getitem__)
            merge = bool(others) and st.form_submit_button("Merge", icon=":material/merge:")
    if sense:
        st.caption(
            "Hidden uses are left out of the shares. To move single uses, tick them among the "
            "sense's sentences. Everything can be undone."
        )

    def save(editor: Editor) -> None:
        if merge and other is None:
            raise SemgraphError("Choose the sense to merge this one with.")
        if text.strip() != old_note:
            editor.note(text, sense.id if sense else None)
        if real and merge and other:
            editor.merge(real.id, other, name=name * (name != real.label))
        elif real and name != real.label:
            editor.rename(real.id, name)
        if real and definition != (real.definition or ""):
            editor.define(real.id, definition)
        if sense and (split or hide):
            (editor.split if split else editor.hide)(sense.id)

    if saved or split or hide or merge:
        correct(study, history, save)
        if problem := st.session_state.pop("unsaved", None):
            notice(problem, "problem")  # the dialog stays, and with it what was typed
        else:
            st.rerun()


def show_corrections(study: Study, history: History) -> None:
    """List this word's edits, and name the other words that have some."""
    every = study.corrections()
    if every.is_empty():
        return
    heading("Corrections")

    def act(asked: dict[str, str]) -> None:
        change = Editor.redo if asked["action"] == "Redo" else Editor.undo
        correct(study, history, lambda editor: change(editor, asked["edit"]))

    if history.edits:
        columns = [Column(title) for title in ("Made", "Correction", "State", "")]
        rows = (_row(edit, may_correct(history)) for edit in reversed(history.edits))
        mount("actions", "corrections", {"markup": table_markup(columns, rows)}, act=act)
        note("Shares, the change score, p, graphs, summaries and exports all follow these.")
    elif history.key in every["word"]:
        note("This word's corrections apply to the senses of “Sort uses”, with all periods pooled.")
    others = every.filter(pl.col("word") != history.key, ~pl.col("undone"))["word"].unique().sort()
    if len(others):
        note(f"Also corrected in this study: {', '.join(_known(study, word) for word in others)}.")
    offer_table(every, "corrections", "All corrections (CSV)")


def _known(study: Study, word: str) -> str:
    try:
        return study.select(word).key
    except SemgraphError:
        return f"{word} (no longer in the corpus)"


def _row(edit: Outcome, changeable: bool) -> tuple[str, ...]:
    state = "In force" if edit.applies else "Undone" if edit.undone else "<b>Not applied</b>"
    action = "Redo" if edit.undone else "Undo"
    control = f'<button data-action="{action}" data-edit="{escape(edit.id)}">{action}</button>'
    said = escape(edit.said)
    return (
        escape(edit.made[:10]),
        f"<s>{said}</s>" if edit.undone else said,
        f"{state} <small>{escape(edit.remark)}</small>",
        control * changeable,
    )
