"""What was last clicked in a chart or a network, whose sentences the page is to show."""

from dataclasses import dataclass

import streamlit as st

from semgraph.words.history import History


@dataclass(frozen=True)
class Clicked:
    """The uses of `word` in a period, or in all if there is none.

    With a `sense` they are those of that sense in `history`. With a `neighbour` they are those
    that link the two words. A `group` has a name, and the documents to which they are limited.
    `among` has a title, and the `sentence` and `start` of the only uses to list. `listing` names
    the list to open first.
    """

    word: str
    period: str | None = None
    sense: str | None = None
    neighbour: str | None = None
    history: History | None = None
    group: tuple[str, list[int]] | None = None
    among: tuple[str, list[tuple[int, int]]] | None = None
    listing: str | None = None


def pick(picked: Clicked) -> None:
    """Ask for sentences. This may be called from a widget's callback."""
    st.session_state["picked"] = picked


def take() -> Clicked | None:
    """Return the pick that is waiting, and forget it."""
    picked: Clicked | None = st.session_state.pop("picked", None)
    return picked
