"""The Word page while a word is taught or sorted."""

from collections.abc import Callable
from concurrent.futures import wait
from typing import Any

import streamlit as st

from semgraph.charts.timeline import counted
from semgraph.errors import SemgraphError
from semgraph.study import Study
from semgraph.ui import address
from semgraph.ui.hosting import told
from semgraph.ui.text import heading, note, notice
from semgraph.ui.word.asking import ask
from semgraph.ui.word.checking import show_checking
from semgraph.ui.word.correcting import may_correct, saving
from semgraph.words.history import History
from semgraph.words.tasks import QUEUE, Task
from semgraph.words.teaching.lesson import LAST_ANSWERS, Lesson

PATIENCE = 1.0  # seconds before a page shows progress in the place of the result
TABLES = ["csv", "tsv", "xlsx", "ods"]


def show_task(study: Study, history: History) -> bool:
    """Draw the screen for teaching, sorting or checking this word. Say if there was one."""
    if not may_correct(history):
        return False
    if st.session_state.get("sorting") == history.key:
        _sort(study, history)
    elif address.recall("teach") == history.key:
        _teach(study, history)
    elif address.recall("check") == history.key:
        show_checking(study, history)
    else:
        return False
    return True


def _leave() -> None:
    for name in ("sorting", "teaching", "starting"):
        st.session_state.pop(name, None)
    if job := st.session_state.pop("job", None):
        job[1].cancel()
    address.remember(teach=None)


def _result(wanted: tuple[Any, ...], work: Callable[[Task], Any]) -> Any:
    """Return what background work gives, or end the page with its progress or its fault."""
    if st.session_state.get("job", (None,))[0] != wanted:
        st.session_state["job"] = (wanted, QUEUE.add(work))
    task: Task = st.session_state["job"][1]
    if wait([task.future], PATIENCE).not_done:
        _progress(task)
        st.stop()
    try:
        return task.future.result()
    except SemgraphError as error:
        notice(told(error), "problem")
        st.button("Back to the word", on_click=_leave, key="failed")
        st.stop()


@st.fragment(run_every=0.5)
def _progress(task: Task) -> None:
    if task.future.done() or task.cancelled:
        st.rerun()
    with st.container(width=560):
        heading(f"{task.doing}…", 3)
        st.progress(task.fraction)
        note("The model reads each use only once, so this is quick the next time.")
        st.button("Cancel", on_click=_leave)


def _sort(study: Study, history: History) -> None:
    heading(f"Sorting every use of “{history.word}”")
    _result((study.manifest, history.key, "sort"), lambda task: study.sort(history, task))
    _leave()
    st.rerun()


def _teach(study: Study, history: History) -> None:
    scheme = history.placed.scheme if history.placed else None
    begun = bool(scheme and (scheme.start or scheme.answers))
    begun = begun or st.session_state.get("teaching") == history.key
    starting = st.session_state.get("starting") == history.key or not begun
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        heading(f"Teach the senses of “{history.word}”")
        if not starting:
            st.button(
                "Start again", on_click=st.session_state.update, args=({"starting": history.key},)
            )
        st.button("Back to the word", on_click=_leave)
        if not starting:
            st.button(
                "Sort every use",
                type="primary",
                on_click=st.session_state.update,
                args=({"sorting": history.key},),
            )
    if starting:
        _choose_start(study, history)
    else:
        _ask(
            _result(
                (study.manifest, history.key, "teach"),
                lambda task: study.teach(history, progress=task),
            )
        )


def _choose_start(study: Study, history: History) -> None:
    def begin(source: Any) -> None:
        with saving():
            if source is not None:
                study.start_senses(history, source)
            st.session_state.pop("starting", None)
            st.session_state.pop("job", None)
            st.session_state["teaching"] = history.key

    def from_table() -> None:
        if file := st.session_state["own-senses"]:
            begin((file.name, file.getvalue()))

    note(
        "You will see one sentence at a time, and say which sense it has. Twenty answers are "
        "often enough, and you can add senses as you meet them. Which senses do you start from?"
    )
    if problem := st.session_state.pop("unsaved", None):
        notice(problem, "problem")
    labels = "; ".join(sense.label for sense in history.senses[: history.sense_count])
    starts: list[tuple[str, str | None, str]] = [("These senses", None, labels)]
    if history.placed and history.placed.changed:
        starts.append(
            ("The automatic senses", "automatic", "As they were found, without your changes.")
        )
    starts += [
        ("The dictionary's", "dictionary", "One sense for each of the word's definitions."),
        ("Nothing", "nothing", "Name each sense when you first meet it."),
    ]
    for label, source, said in starts:
        with st.container(horizontal=True, vertical_alignment="center"):
            kind: Any = "primary" if source is None else "secondary"
            st.button(label, type=kind, width=190, on_click=begin, args=(source,))
            note(said)
    st.file_uploader(
        "Or a table of your own, with a column “name”, and perhaps “definition” and “example”",
        TABLES, key="own-senses", on_change=from_table, width=720,
    )  # fmt: skip
    if history.corrections:
        note("Any start but the first sets your senses so far aside. Undo brings them back.")


@st.fragment
def _ask(lesson: Lesson) -> None:
    try:
        question, changed, shares = lesson.next(), lesson.lately_changed, lesson.shares()
    except SemgraphError as error:
        return notice(told(error), "problem")
    status = f"{counted(lesson.answers, 'answer')}, each saved at once."
    if lesson.settled:
        status += " More answers have stopped changing anything: you can sort every use now."
    elif changed is not None:
        status += f" The last {LAST_ANSWERS} changed the sense of {changed:.0%} of the uses."
    ask(
        "lesson", question, lesson.senses, lesson.answer, lesson.back, lesson.add,
        status=status, settled=lesson.settled, shares=shares.rows(),
    )  # fmt: skip
