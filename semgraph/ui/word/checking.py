"""The Word page during a blind check, and the check's result."""

from html import escape
from itertools import count

import streamlit as st

from semgraph.charts.findings.own_senses import check_said, confusion_table
from semgraph.charts.table import Column, table_markup
from semgraph.charts.timeline import counted
from semgraph.errors import SemgraphError
from semgraph.study import Study
from semgraph.ui import address
from semgraph.ui.figure import offer_table
from semgraph.ui.hosting import told
from semgraph.ui.text import heading, literal, note, notice
from semgraph.ui.word.asking import ask
from semgraph.ui.word.correcting import saving
from semgraph.words.history import History
from semgraph.words.own.checked import FEWEST_CHECKED
from semgraph.words.teaching.checking import FIRST, LARGEST, USUAL_SIZE, Check


def show_checking(study: Study, history: History) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        heading(f"Blind check of “{history.word}”")
        st.button(
            "Back to the word", on_click=address.remember, kwargs={"check": None, "person": None}
        )
    if history.check is None or history.check.outdated:
        return _offer_drawing(study, history)
    check, person = study.check(history), address.recall("person", FIRST)
    if check.next(person):
        _ask(check, person)
        if not check.people.get(person):
            _offer_sheet(check, history, person)
        return None
    _show_result(history)
    heading("A second opinion", 3)
    note("Another person answers the same uses, and sees neither your answers nor the machine's.")
    done = [who for who, answered in check.people.items() if answered >= check.size]
    other = next(name for n in count(2) if (name := f"Person {n}") not in done)
    st.button(
        f"{other} answers at this screen", on_click=address.remember, kwargs={"person": other}
    )
    _offer_sheet(check, history, other)
    with st.expander("Draw a new sample"):
        note("It takes the place of this one, and the methods paragraph says so.")
        _offer_drawing(study, history)


def _offer_drawing(study: Study, history: History) -> None:
    def draw() -> None:
        with saving():
            study.check(history, st.session_state["check-size"], again=True)
            address.remember(person=None)

    note(
        "You give a random sample of uses their senses, without seeing dates, sources or the "
        "machine's answers. That measures how often the machine is right, and corrects the shares "
        "for its errors. These answers never teach it, so finish teaching first."
    )
    if problem := st.session_state.pop("unsaved", None):
        notice(problem, "problem")
    with (
        st.form("drawing", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.number_input(
            "Uses to check", FEWEST_CHECKED, LARGEST, USUAL_SIZE, 10, key="check-size", width=180
        )
        st.form_submit_button("Draw the sample", type="primary", on_click=draw)


@st.fragment
def _ask(check: Check, person: str) -> None:
    try:
        question, done = check.next(person), check.people.get(person, 0)
    except SemgraphError as error:
        return notice(told(error), "problem")
    if question is None:
        st.rerun()
    ask(
        "check", question, check.senses, lambda asked, sense: check.answer(asked, sense, person),
        lambda: check.back(person), status=f"{person}: use {done + 1} of {check.size}.",
    )  # fmt: skip


def _offer_sheet(check: Check, history: History, person: str) -> None:
    key = f"sheet-{person}-{st.session_state.get('sheets', 0)}"

    def read() -> None:
        if file := st.session_state[key]:
            st.session_state["sheets"] = st.session_state.get("sheets", 0) + 1
            try:
                check.read_sheet((file.name, file.getvalue()), person)
                if left := check.size - check.people[person]:
                    raise SemgraphError(
                        f"The answers are saved, but {counted(left, 'row')} had none, and they "
                        "count only when all have. Put ? where you can't tell."
                    )
            except SemgraphError as error:
                st.session_state["sheet-problem"] = told(error)

    problem = st.session_state.pop("sheet-problem", None)
    with st.expander(f"Or send {literal(person)} a spreadsheet", expanded=bool(problem), width=720):
        offer_table(check.sheet(), f"{history.word} blind check", "Spreadsheet to fill in (CSV)")
        st.file_uploader(
            "Read it back, with the column “answer” filled in",
            ["csv", "tsv", "xlsx", "ods"],
            key=key,
            on_change=read,
        )
        if problem:
            notice(problem, "problem")


def show_check(history: History) -> None:
    """Show the result of the word's blind check under its senses, if there is one."""
    if history.check and history.check.judged:
        heading("Blind check")
        _show_result(history)


def _show_result(history: History) -> None:
    st.html(f'<p class="sg-checked">{escape(" ".join(check_said(history)))}</p>')
    if table := confusion_table(history):
        (corner, *titles), *rows = table
        columns = [Column(corner), *(Column(title, True) for title in titles)]
        with st.container(width=min(1200, 320 + 170 * len(titles))):
            st.html(table_markup(columns, ([escape(cell) for cell in row] for row in rows)))
