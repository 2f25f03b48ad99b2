"""Offer to update a study whose senses come from an earlier model."""

from functools import partial
from pathlib import Path

import streamlit as st

from semgraph.errors import OutdatedStudyError, SemgraphError
from semgraph.progress import Step
from semgraph.study import Study
from semgraph.ui import hosting
from semgraph.ui.text import heading, note, notice
from semgraph.words.tasks import QUEUE, Task

_UPDATES: dict[Path, Task] = {}  # shared by all sessions, so that a reload finds its update


def offer_update(study: Study, refusal: OutdatedStudyError) -> None:
    task = _UPDATES.get(study.path)
    if task and not task.cancelled and not task.future.done():
        return _progress(task)
    notice(str(refusal))
    if hosting.read_only():
        return None
    if task and not task.cancelled and (error := task.future.exception()):
        if not isinstance(error, SemgraphError):
            raise error
        notice(hosting.told(error), "problem")
    note(
        "All words get new senses, so shares will differ from those that you have seen. Your own "
        "senses and notes are kept. To keep today's results as well, copy the study's folder first."
    )
    if st.button("Update this study", type="primary"):
        _UPDATES[study.path] = QUEUE.add(partial(_update, study.path))
        st.rerun()


def _update(path: Path, task: Task) -> None:
    task.start(Step.LOADING)
    from semgraph.pipeline.updating import update_study  # imports torch

    update_study(path, task)


@st.fragment(run_every=1)
def _progress(task: Task) -> None:
    if task.future.done() or task.cancelled:
        st.rerun()
    heading(f"Updating the study: {task.doing.lower()}…", 3)
    st.progress(task.fraction)
    note("You can browse the indexed words meanwhile. A cancelled update carries on where it was.")
    st.button("Cancel", on_click=task.cancel)
