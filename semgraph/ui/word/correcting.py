"""The controls that correct a word's senses, and the list of what was corrected."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape

import polars as pl
import streamlit as st

from semgraph.charts.table import Column, table_markup
from semgraph.charts.timeline import counted, sense_name
from semgraph.errors import SemgraphError
from semgraph.graphs.alignment import RESIDUAL
from semgraph.study import Study
from semgraph.ui.component import mount
from semgraph.ui.figure import offer_table
from semgraph.ui.hosting import read_only, told
from semgraph.ui.text import heading, note, notice
from semgraph.words.editing import LONGEST_NAME, LONGEST_NOTE, Editor
from semgraph.words.history import History, Sense
from semgraph.words.outcomes import Outcome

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


def _do(study: Study, history: History, action: Action) -> None:
    if may_correct(history):
        with saving():
            action(study.edit(history))


def offer_corrections(study: Study, history: History) -> None:
    """Draw, into the current row, the controls that act on all of a word's senses."""
    if not may_correct(history):
        return

    def button(label: str, icon: str, action: Action, help: str, possible: bool) -> None:
        st.button(
            label, icon=f":material/{icon}:", help=help, disabled=not possible,
            on_click=_do, args=(study, history, action),
        )  # fmt: skip

    many, standing = history.sense_count > 1, not all(edit.undone for edit in history.edits)
    button("Coarser", "merge", Editor.coarser, "Merge the two senses that are most alike.", many)
    button("Finer", "call_split", Editor.finer, "Split the most mixed sense in two.", True)
    button("Undo", "undo", Editor.undo, "Take back the last correction.", standing)
    if st.button("Note", icon=":material/edit_note:", help="Write a note on this word."):
        st.session_state["correcting"] = (history, None)


def show_state(history: History) -> None:
    """Say what the reader must know about corrections before reading the senses."""
    if problem := st.session_state.pop("unsaved", None):
        notice(problem, "problem")
    if lapsed := sum(not edit.applies and not edit.undone for edit in history.edits):
        verb = "applies" if lapsed == 1 else "apply"
        notice(
            f"{counted(lapsed, 'correction')} no longer {verb}, because the senses have changed. "
            "Nothing was dropped: see the list under the senses.",
            "problem",
        )
    if history.note:
        st.html(f'<p class="sg-own-note">{escape(history.note)}</p>')


def open_corrector(study: Study) -> None:
    """Open the dialog for a sense, or for the word's note, if one was asked for."""
    if asked := st.session_state.pop("correcting", None):
        _corrector(study, *asked)


@st.dialog("Correct")
def _corrector(study: Study, history: History, sense: Sense | None) -> None:
    def done(action: Action) -> None:
        _do(study, history, action)
        if problem := st.session_state.pop("unsaved", None):
            notice(problem, "problem")  # the dialog stays, and with it what was typed
        else:
            st.rerun()

    heading(sense_name(sense) if sense else history.word, 3)
    real = sense is not None and sense.id != RESIDUAL
    name, old = sense.label if sense else "", sense.note if sense else history.note
    with st.form("naming", border=False):
        if real:
            name = st.text_input("Name", name, LONGEST_NAME, autocomplete="off")
        text = st.text_area("Note", old, max_chars=LONGEST_NOTE)
        saved = st.form_submit_button("Save", type="primary")

    def save(editor: Editor) -> None:
        if sense and name != sense.label:
            editor.rename(sense.id, name)
        if text.strip() != old:
            editor.note(text, sense.id if sense else None)

    if saved:
        done(save)
    if sense is None:
        return
    others = {s.id: s.label for s in history.senses if s.id not in (sense.id, RESIDUAL)}
    if real and others:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            other = st.selectbox("The same sense as", others, None, others.__getitem__)
            merged = st.button("Merge", icon=":material/merge:", disabled=other is None)
        if merged and other:
            done(lambda editor: editor.merge(sense.id, other))
    with st.container(horizontal=True):
        split = real and st.button("Split in two", icon=":material/call_split:")
        hidden = st.button("Hide", icon=":material/visibility_off:")
    if split or hidden:
        done(lambda editor: (editor.split if split else editor.hide)(sense.id))
    st.caption(
        "Hidden uses are left out of the shares. To move single uses, tick them among the "
        "sense's sentences. Everything can be undone."
    )


def show_corrections(study: Study, history: History) -> None:
    """List this word's edits, and name the other words that have some."""
    every = study.corrections()
    if every.is_empty():
        return
    heading("Corrections")

    def act(asked: dict[str, str]) -> None:
        change = Editor.redo if asked["action"] == "Redo" else Editor.undo
        _do(study, history, lambda editor: change(editor, asked["edit"]))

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
    button = f'<button data-action="{action}" data-edit="{escape(edit.id)}">{action}</button>'
    said = escape(edit.said)
    return (
        escape(edit.made[:10]),
        f"<s>{said}</s>" if edit.undone else said,
        f"{state} <small>{escape(edit.remark)}</small>",
        button * changeable,
    )
