"""What is being shown (the study, word, period and settings), kept in the URL and across pages."""

from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx


def carried(**changes: object) -> dict[str, str]:
    """Return the choices so far, for a link to another page. A change to None drops one."""
    merged = st.query_params.to_dict() | changes
    return {name: str(value) for name, value in merged.items() if value not in (None, "")}


def link(page: str, **choices: str) -> str:
    """Return the address of a page with these choices alone, in the current study."""
    study = {"study": recall("study")} if recall("study") else {}
    return f"{page}?{urlencode(study | choices)}"


def turn_to(page: str, choices: dict[str, str]) -> None:
    """End this run, and draw another page.

    The browser polls the last page's fragments until it hears of the turn. Streamlit would answer
    such a poll after the new page, and so blank it. It ignores those for fragments that are gone.
    """
    if context := get_script_run_ctx():
        context.fragment_storage.clear()
    st.switch_page(page, query_params=choices)


def recall(name: str, default: str = "") -> str:
    return st.query_params.get(name) or default


def recall_option(name: str, options: Sequence[str], default: str | None = None) -> str:
    """Return a choice, or the default (else the first option) if it is not one of the options."""
    return recall(name) if recall(name) in options else default or options[0]


def recall_number(name: str, default: int, least: int, most: int) -> int:
    text = recall(name)
    return min(most, max(least, int(text))) if text.isdecimal() and len(text) < 10 else default


def remember(**choices: object) -> None:
    """Record choices. None forgets one."""
    if (kept := carried(**choices)) != carried():
        st.query_params.from_dict(kept)


def bound(name: str, value: Any, record: Callable[[Any], None] | None = None) -> dict[str, Any]:
    """Return the arguments that make a widget show `value`, and record a change under `name`.

    Streamlit's own binding forbids setting the URL from anywhere but the widget, and here a
    click on a node or on a row sets it too.
    """
    key = f"{name}-widget"
    st.session_state[key] = value

    def changed() -> None:
        if key not in st.session_state:  # the session has just turned to another study
            return
        if record:
            record(st.session_state[key])
        else:
            remember(**{name: st.session_state[key]})

    return {"key": key, "on_change": changed}
