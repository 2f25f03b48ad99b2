"""The word box. Its word is in the URL, and follows the user from page to page."""

import streamlit as st

from semgraph.errors import SemgraphError, WordError
from semgraph.study import Study
from semgraph.ui import address
from semgraph.ui.text import literal, notice
from semgraph.words.selection import Selection

WORD_PAGE = "pages/2_Word.py"
LONGEST = 200  # characters
HINT = "A word, =exact form, or phrase"


def go_to(word: str | None) -> None:
    """Make a word the current one. A larger sample asked for the last word does not carry over."""
    if word and word.strip():
        address.remember(word=word.strip()[:LONGEST], uses=None)


def choose_word(study: Study) -> Selection | None:
    """Draw the word box, and return its word, or None after saying why there is none.

    It runs no model.
    """
    typed = word_box(study)
    return look_up(study, typed)


def word_box(study: Study) -> str:
    """Draw the box and the list of target words, and return what was typed."""
    typed = address.recall("word", next(iter(study.targets), ""))[:LONGEST]
    with st.container(horizontal=True, gap="xsmall", width=430):
        st.text_input(
            "Word", placeholder=HINT, icon=":material/search:", label_visibility="collapsed",
            autocomplete="off", **address.bound("word", typed, go_to),
        )  # fmt: skip
        st.selectbox(
            "Target words", sorted(study.targets), index=None, placeholder="Target words",
            label_visibility="collapsed", width=160, **address.bound("target", None, go_to),
        )  # fmt: skip
    return typed


def look_up(study: Study, typed: str) -> Selection | None:
    """Return what was typed, or None after showing a message and any near spellings."""
    if not typed:
        notice("Type a word to begin.")
        return None
    try:
        return study.select(typed)
    except SemgraphError as error:
        near = error.suggestions if isinstance(error, WordError) else ()
        notice(
            str(error).replace(f"Near spellings: {', '.join(near)}.", "Did you mean:"), "problem"
        )
        with st.container(horizontal=True, gap="xsmall"):
            for word in near:
                st.button(literal(word), key=f"near-{word}", on_click=go_to, args=(word,))
        return None
