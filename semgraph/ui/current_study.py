"""Which study a session is looking at, and the one copy of it that all sessions share."""

import gc
import os
from pathlib import Path

import streamlit as st
from streamlit.logger import get_logger

from semgraph.errors import SemgraphError
from semgraph.paths import demo_path
from semgraph.store.manifest import MANIFEST
from semgraph.study import Study
from semgraph.ui import address, hosting
from semgraph.workspace import studies
from semgraph.workspace.studies import Listed

STUDY_VARIABLE = "SEMGRAPH_STUDY"
MOST_OPEN = 3  # studies in memory


def on_offer() -> list[Listed]:
    """Return the studies that this server shows. The first is the one it was started with."""
    first = studies.given(Path(os.environ.get(STUDY_VARIABLE) or demo_path()))
    return [first] if hosting.read_only() else studies.listed_with(first)


def current(offered: list[Listed]) -> Listed | None:
    """Return the study that the URL names, or the first if it names none."""
    wanted = address.recall("study", offered[0].id)
    return next((listed for listed in offered if listed.id == wanted), None)


def current_study() -> Study:
    """Return the study, opened again whenever a running build has added to it."""
    listed = current(on_offer())
    if listed is None:
        raise SemgraphError(
            "This link is to a study that is not here. It may have been deleted, or be on "
            "another computer. Choose a study in the menu."
        )
    if listed.kind == "own" and not listed.opens:
        raise SemgraphError(f"{listed.name} is not built yet. The Studies page shows its state.")
    return _open(listed.path)[0]


def forget(listed: Listed) -> None:
    """Let go of a study that is about to be deleted."""
    _open.clear(listed.path)


def _written(path: Path) -> int:
    try:
        return (path / MANIFEST).stat().st_mtime_ns
    except OSError:
        return 0  # opening it says what is wrong


def _is_fresh(kept: tuple[Study, int]) -> bool:
    return kept[1] == _written(kept[0].path)


@st.cache_resource(max_entries=MOST_OPEN, show_spinner=False, validate=_is_fresh)
def _open(path: Path) -> tuple[Study, int]:
    gc.collect()  # a study refers to itself, so only this frees one that the cache has dropped
    written = _written(path)
    study = Study(path)
    # Read under the cache's lock, or sessions that arrive together would each read a copy.
    _ = study.contents.texts, study.contents.entries
    get_logger(__name__).info("Opened the study %s", path)
    return study, written
