"""The screen that asks about one sentence, in teaching and in a blind check alike."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from semgraph.charts.style import sense_colour
from semgraph.ui.component import mount
from semgraph.ui.word.correcting import saving
from semgraph.words.teaching.questions import Choice, Question


def ask(
    key: str,
    question: Question | None,
    senses: Sequence[Choice],
    answer: Callable[[Question, str | None], None],
    back: Callable[[], None],
    add: Callable[[str], str] | None = None,
    **more: Any,
) -> None:
    """Draw a question. `more` has the `status` line, and may have `shares` to draw beside it."""

    def handle(event: dict[str, Any]) -> None:
        # The browser takes no key until the turn has changed, whatever came of the last.
        st.session_state["turn"] = st.session_state.get("turn", 0) + 1
        with saving():
            if event.get("back"):
                back()
            elif question and event.get("of") == question.id:
                answer(question, add(event["name"]) if add and "name" in event else event["sense"])

    shown = None
    if question:
        text, start, end = question.use.text, question.use.start, question.use.end
        shown = {
            "id": question.id,
            "parts": [question.before, text[:start], text[start:end], text[end:], question.after],
            "citation": question.use.citation,
        }
    data = {
        "question": shown,
        "senses": [[c.id, c.name, c.definition, sense_colour(c.id)] for c in senses],
        "residual": sense_colour("residual"),
        "adding": add is not None,
        "turn": st.session_state.get("turn", 0),
        "problem": st.session_state.pop("unsaved", ""),
    }
    mount("asking", key, data | more, answer=handle)
