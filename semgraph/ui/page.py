"""What every page starts with: its title, the menu and the study."""

import os
from pathlib import Path

import streamlit as st

from semgraph import api
from semgraph.store.manifest import MANIFEST
from semgraph.study import Study
from semgraph.ui import address
from semgraph.ui.component import styles
from semgraph.ui.text import notice, plain_errors

STUDY_VARIABLE = "SEMGRAPH_STUDY"


def set_up(title: str) -> Study:
    """Draw the top of a page, and return the study that all sessions share.

    `title` is the page's name in the menu: its file's name, without the number.
    """
    st.set_page_config(f"{title} · semgraph", layout="wide")
    st.html(styles())
    _menu(title)
    with plain_errors():
        return current_study()


def current_study() -> Study:
    """Return the study, opened again whenever a running build has added to it."""
    path = Path(os.environ.get(STUDY_VARIABLE) or api.demo_path()).expanduser()
    try:
        written = (path / MANIFEST).stat().st_mtime_ns
    except OSError:
        written = 0  # opening it says what is wrong
    return _open(path, written)


@st.cache_resource(max_entries=1, show_spinner=False)
def _open(path: Path, written: int) -> Study:
    return Study(path)


def _menu(title: str) -> None:
    pages = {"Discover": "app.py"} | {
        page.stem.partition("_")[2].replace("_", " "): f"pages/{page.name}"
        for page in sorted(api.bundled("pages").glob("[0-9]*.py"))
    }
    with st.container(key="menu", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html('<span class="sg-brand">semgraph</span>', width="content")
        for name, page in pages.items():
            with st.container(key="menu-here" if name == title else None, width="content"):
                st.page_link(page, label=name, query_params=address.carried())


@st.fragment(run_every=5)
def watch_index(study: Study) -> None:
    """Say that the index is not finished, and draw the page again when it has grown."""
    with plain_errors():
        if current_study() is not study:
            st.rerun()
    notice(
        "The index is still filling, so only some words are ranked. This page updates itself. "
        "If the build was interrupted, run the same command again to finish it."
    )
