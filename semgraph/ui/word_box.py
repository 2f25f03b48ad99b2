"""The word box. Its word is in the URL, and follows the user from page to page."""

from collections.abc import Callable

import streamlit as st

from semgraph.analysis.selection import Selection
from semgraph.errors import SemgraphError, WordError
from semgraph.study import Study
from semgraph.ui import address, hosting
from semgraph.ui.text import literal, notice

WORD_PAGE = "pages/2_Word.py"
LONGEST = 200  # characters
HINT = "Any word or phrase"
HELP = (
    "`post` covers its inflections, `=media` is one exact form, `aid -aids` leaves a form out, "
    "`post/noun` is one part of speech, and `white house` is a phrase."
)


def go_to(word: str | None) -> None:
    """Make a word the current one. The last word's period and larger sample do not carry over."""
    if word and word.strip():
        address.remember(word=word.strip()[:LONGEST], uses=None, period=None)


def open_word(word: str | None, **choices: str | None) -> None:
    """Ask for a word's page. A widget's callback cannot change pages, so `follow_word` does."""
    if word and word.strip():
        typed = word.strip()[:LONGEST]
        st.session_state["opening"] = address.carried(
            word=typed, uses=None, **{"period": None} | choices
        )


def follow_word() -> None:
    if choices := st.session_state.pop("opening", None):
        address.turn_to(WORD_PAGE, choices)


def choose_word(study: Study) -> Selection | None:
    """Draw the word box, and return its word, or None after saying why there is none.

    It runs no model.
    """
    word_box(study, current_word(study))
    return look_up(study)


def current_word(study: Study) -> str:
    return address.recall("word", next(iter(study.targets), ""))[:LONGEST]


def word_box(study: Study, typed: str, record: Callable[[str | None], None] = go_to) -> None:
    """Draw the box and the list of target words."""
    with st.container(horizontal=True, gap="xsmall", width=296):
        st.text_input(
            "Word", placeholder=HINT, icon=":material/search:", autocomplete="off", help=HELP,
            width=180, **address.bound("word", typed, record),
        )  # fmt: skip
        st.selectbox(
            "Target words", sorted(study.targets), index=None, placeholder="Browse", width=108,
            **address.bound("target", None, record),
        )  # fmt: skip


def look_up(study: Study) -> Selection | None:
    """Return the current word, or None after showing a message and any near spellings."""
    if not (typed := current_word(study)):
        notice("Type a word to begin.")
        return None
    try:
        return study.select(typed)
    except SemgraphError as error:
        near = error.suggestions if isinstance(error, WordError) else ()
        notice(
            hosting.told(error).replace(f"Near spellings: {', '.join(near)}.", "Did you mean:"),
            "problem",
        )
        with st.container(horizontal=True, gap="xsmall"):
            for word in near:
                st.button(literal(word), key=f"near-{word}", on_click=go_to, args=(word,))
        return None
