"""Show text that comes from a corpus or a user as text, never as Markdown or HTML."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from string import punctuation
from typing import Literal

import streamlit as st

from semgraph.errors import SemgraphError
from semgraph.ui.hosting import told


def notice(message: str, kind: Literal["info", "problem"] = "info") -> None:
    role = "alert" if kind == "problem" else "status"
    st.html(f'<div class="sg-notice sg-{kind}" role="{role}">{escape(message)}</div>')


def note(message: str) -> None:
    """Show a caption."""
    st.html(f'<p class="sg-note">{escape(message)}</p>')


def heading(title: str, level: int = 2) -> None:
    st.html(f'<h{level} class="sg-heading">{escape(title)}</h{level}>')


@contextmanager
def plain_errors() -> Iterator[None]:
    """End the page with a message, instead of a traceback, on a fault that the user can mend."""
    try:
        yield
    except SemgraphError as error:
        notice(told(error), "problem")
        st.stop()


def literal(text: str) -> str:
    r"""Escape text for a widget's label, which Streamlit reads as Markdown.

    >>> print(literal("![a](b)"))
    \!\[a\]\(b\)
    """
    return "".join(f"\\{c}" if c in punctuation else c for c in " ".join(text.split()))


def attempt(action: Callable[[], object]) -> None:
    """Do something and draw the page again, or say why it cannot be done."""
    try:
        action()
    except SemgraphError as error:
        notice(told(error), "problem")
    else:
        st.rerun()
