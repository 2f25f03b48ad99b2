"""The list of studies: each with its state, its build's progress and what can be done with it."""

from collections.abc import Callable, Sequence

import streamlit as st

from semgraph.errors import SemgraphError
from semgraph.pipeline.durations import roughly
from semgraph.store.manifest import read_manifest
from semgraph.ui import address, hosting
from semgraph.ui.current_study import forget
from semgraph.ui.page import open_study
from semgraph.ui.studies.growing import ask_files, ask_periods
from semgraph.ui.text import attempt, heading, note, notice
from semgraph.workspace import builds, studies
from semgraph.workspace.builds import Status
from semgraph.workspace.studies import Listed
from semgraph.workspace.uploads import corpus_of

POLL = 1.0  # seconds
STOPPED = {
    "cancelled": "The build was cancelled. Resuming keeps the work that was done.",
    "interrupted": "The build stopped before its end, perhaps because the computer was shut down "
    "or ran out of memory. Resuming keeps the work that was done.",
}
AS_IT_WAS = "The study is still as it was before this rebuild."


def show_cards(offered: Sequence[Listed]) -> None:
    """Draw a card for each study, with those that need attention first."""
    states = [(listed, builds.status_of(listed)) for listed in offered]
    for listed, status in sorted(states, key=lambda pair: not pair[0].upload.exists()):
        with st.container(border=True, gap="xsmall", key=f"card-{listed.id}"):
            _card(listed, status)


def _card(listed: Listed, status: Status) -> None:
    running, opens = status.state == "running", listed.opens
    stopped = status.state in ("failed", *STOPPED)
    rebuilt = stopped and builds.earlier_build(listed) is not None
    with st.container(gap=None):
        heading(listed.name, 3)
        note(_description(listed, status))
    if running:
        _progress(listed, opens)
    elif stopped:
        said = status.error or STOPPED[status.state]
        notice(f"{said} {AS_IT_WAS}" if rebuilt else said, "problem" if status.error else "info")
    actions = st.container(horizontal=True, gap="xsmall")
    if status.notes and not running:
        with st.expander("Notes from the build", type="compact"):
            for remark in status.notes:
                note(remark)
    if status.state in ("failed", "interrupted") and hosting.private():
        st.download_button(
            "The build's log", (listed.upload / builds.LOG).read_bytes, builds.LOG, "text/plain",
            f"log-{listed.id}", on_click="ignore", type="tertiary", icon=":material/download:",
        )  # fmt: skip

    def button(label: str, primary: bool = False, then: Callable[[], None] | None = None) -> bool:
        key = f"{label}-{listed.id}"
        return actions.button(label, key, on_click=then, type="primary" if primary else "secondary")

    if opens:
        button("Open", not stopped, lambda: open_study(listed.id))
    if running and button("Cancel"):
        builds.cancel(listed)
    if stopped and button("Resume", status.state != "failed"):
        with st.spinner("Starting…"):
            attempt(lambda: builds.resume(listed))
    if rebuilt and button("Abandon rebuild"):
        attempt(lambda: builds.abandon(listed))
    if not running and corpus_of(listed.upload).exists():
        label = {"new": "Continue", "done": "Rebuild"}.get(status.state, "Change settings")
        button(label, status.state in ("new", "failed"), lambda: _open_form(listed))
        if not stopped and button("Add texts"):
            ask_files(listed)
    if opens and not (running or stopped) and button("Other periods"):
        ask_periods(listed)
    if listed.can_be_named and button("Rename"):
        _ask_name(listed)
    if not running and listed.kind == "own" and button("Delete"):
        _confirm_deletion(listed)


def _open_form(listed: Listed) -> None:
    if listed.opens:  # the form starts from the study, not from changes that were never built
        builds.keep_draft(listed, None)
    address.remember(upload=listed.id)


def _description(listed: Listed, status: Status) -> str:
    if not listed.opens:
        return "Being built" if status.state == "running" else "Uploaded, and not built yet"
    try:
        manifest = read_manifest(listed.path)
    except SemgraphError as error:
        return hosting.told(error)
    periods = manifest.periods
    return (
        f"{len(periods)} periods, {periods[0]} to {periods[-1]} · {manifest.settings.preset} preset"
        + (" · graphs unfinished" * (not manifest.complete))
    )


@st.fragment(run_every=POLL)
def _progress(listed: Listed, opened: bool) -> None:
    status = builds.status_of(listed)
    if status.state != "running" or listed.opens != opened:
        st.rerun()
    st.progress(min(1.0, max(0.0, status.fraction)))
    left = "" if status.left is None else f" Time left: {roughly(status.left)}."
    note(f"{status.doing or 'Starting'}…{left}")
    note("The build goes on if you close this tab or stop the dashboard.")


@st.dialog("Rename this study")
def _ask_name(listed: Listed) -> None:
    with st.form("renaming", border=False):
        name = st.text_input("Name", listed.name, studies.LONGEST_NAME + 10, autocomplete="off")
        saved = st.form_submit_button("Save", type="primary")
    if saved:
        attempt(lambda: studies.rename(listed, name.strip() or listed.name))


@st.dialog("Delete this study?")
def _confirm_deletion(listed: Listed) -> None:
    heading(listed.name, 3)
    note(
        "The study, its uploaded corpus, and your corrections and notes will be deleted. "
        "This cannot be undone."
    )
    with st.container(horizontal=True):
        if st.button("Keep it", type="primary"):
            st.rerun()
        confirmed = st.button("Delete for good")
    if confirmed:
        attempt(lambda: _delete(listed))


def _delete(listed: Listed) -> None:
    forget(listed)
    builds.delete(listed)
    if address.recall("study") == listed.id:
        st.query_params.clear()
