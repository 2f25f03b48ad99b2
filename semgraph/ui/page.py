"""What every page starts with: its title, the menu and the study."""

from html import escape

import streamlit as st

from semgraph.paths import bundled
from semgraph.store.writing import is_being_written
from semgraph.study import Study
from semgraph.ui import address, hosting
from semgraph.ui.component import styles
from semgraph.ui.current_study import current, current_study, on_offer
from semgraph.ui.demand import leave
from semgraph.ui.events import inbox
from semgraph.ui.text import notice, plain_errors
from semgraph.workspace import builds

FRONT_PAGE = "app.py"
LACKING = "Some words' graphs are not made yet."
STOPPED = {"cancelled": "was cancelled", "failed": "failed"}


def set_up(title: str) -> Study:
    """Draw the top of a page, and return the study that all sessions share.

    `title` is the page's name in the menu: its file's name, without the number.
    """
    draw_top(title)
    with plain_errors():
        return current_study()


def draw_top(title: str) -> None:
    """Draw the top of a page that needs no study."""
    st.set_page_config(f"{title} · semgraph", layout="wide")
    st.html(styles())
    with plain_errors():
        hosting.guard()
        inbox().deliver()  # the clicks of a run that was stopped
    if choices := st.session_state.pop("switching", None):
        address.turn_to(FRONT_PAGE, choices)
    _menu(title)


def open_study(id: str) -> None:
    """Ask for a study's front page, without the last one's word and period. For a callback."""
    st.session_state["switching"] = {"study": id}


def _menu(title: str) -> None:
    offered = on_offer()
    shown = current(offered)
    if shown and st.session_state.setdefault("study", shown.id) != shown.id:
        # What a session holds (a pick, a word being computed) belongs to the last study.
        leave()
        st.session_state.clear()
        st.session_state["study"] = shown.id
    pages = {"Discover": FRONT_PAGE} | {
        page.stem.partition("_")[2].replace("_", " "): f"pages/{page.name}"
        for page in sorted(bundled("pages").glob("[0-9]*.py"))
    }
    if hosting.read_only():
        pages.pop("Studies", None)
    # An unknown study is left behind, so that every link leads somewhere.
    choices = address.carried(upload=None) if shown else {}
    with st.container(key="menu", horizontal=True, vertical_alignment="center", gap="xxsmall"):
        st.html('<span class="sg-brand">semgraph</span>', width="content")
        for name, page in pages.items():
            with st.container(key="menu-here" if name == title else None, width="content"):
                st.page_link(page, label=name, query_params=choices)
        names = {listed.id: listed.name for listed in offered if listed.opens}
        with st.container(key="menu-study"):
            if hosting.read_only() and shown:
                st.html(f'<div class="sg-study-name">{escape(shown.name)}</div>')
            else:
                here = shown.id if shown and shown.id in names else None
                st.selectbox(
                    "Study", names, index=None if here is None else 0,
                    format_func=names.__getitem__, placeholder="Choose a study",
                    label_visibility="collapsed", **address.bound("study", here, open_study),
                )  # fmt: skip


@st.fragment(run_every=5)
def watch_index(study: Study) -> None:
    """Say whether the build goes on, and draw the page again when the study has grown."""
    with plain_errors():
        if current_study() is not study:
            st.rerun()
    listed = current(on_offer())
    uploaded = listed and listed.upload.exists() and not hosting.read_only()
    state = builds.status_of(listed).state if listed and uploaded else None
    if state == "running" or is_being_written(study.path):
        said = f"The build is still going on, and this page updates itself. {LACKING}"
        advice = "The Studies page shows how far it is." if uploaded else ""
    else:
        said = f"The build {STOPPED.get(state or '', 'stopped')} before its end. {LACKING}"
        advice = "Resume it on the Studies page." if uploaded else "The same command finishes it."
    notice(said if hosting.read_only() else f"{said} {advice}".strip())
