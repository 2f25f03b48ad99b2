"""The frequencies of words and senses, with the rivals that a sense may have."""

from functools import partial

import streamlit as st

from semgraph.analysis.selection import Selection
from semgraph.charts.frequency import frequency_chart
from semgraph.charts.style import PALETTE
from semgraph.errors import WordError
from semgraph.graphs.alignment import RESIDUAL
from semgraph.study import Study
from semgraph.ui import address
from semgraph.ui.figure import show_figure
from semgraph.ui.text import heading, literal, note, notice
from semgraph.words.history import History
from semgraph.words.rivals import word_and_sense

WHOLE, EACH = "whole", "each"
MOST_SAID = 6  # overtakings


def show_trends(study: Study, chosen: Selection) -> None:
    """Draw the word, or senses of it, with those it is compared with. It runs no model."""
    history = study.history(chosen.key, "usage") if study.ready(chosen.key) else None
    lines = [*_choose_own(chosen, history), *_others(study)]
    if len(lines) > len(PALETTE):
        notice(f"Only the first {len(PALETTE)} are drawn.")
    trends = study.trends(lines[: len(PALETTE)])
    figure = frequency_chart(trends.table, history=history)
    show_figure(figure, f"{chosen.name} frequency", trends.table, history)
    for overtaking in trends.overtakings[:MOST_SAID]:
        notice(str(overtaking))
    if trends.table["sense"].count():
        note("A sense's frequency is its share times its word's. Bands: 95% intervals.")
    if history:
        _offer_rivals(study, history)


def _choose_own(chosen: Selection, history: History | None) -> list[str]:
    senses = {
        f"{chosen.key}:{sense.id}": sense.label
        for sense in (history.senses if history else ())
        if sense.id != RESIDUAL
    }
    if not senses:
        return [chosen.key]
    options = {WHOLE: "The whole word", EACH: "Each of its senses"} | senses
    shown = address.recall_option("line", list(options))
    st.selectbox(
        "Show", options, format_func=options.__getitem__, label_visibility="collapsed",
        **address.bound("line", shown),
    )  # fmt: skip
    return {WHOLE: [chosen.key], EACH: list(senses)}.get(shown, [shown])


def _others(study: Study) -> list[str]:
    found = []
    for typed in [t for t in address.recall("compare").split(",") if t.strip()][: len(PALETTE)]:
        word, sense = word_and_sense(typed)
        try:
            if sense and not study.ready(word):
                raise WordError(f"The senses of {word!r} are not known yet. Open its page first.")
            study.trends([typed])
            found.append(typed)
        except WordError as error:
            notice(str(error), "problem")
    return found


def _offer_rivals(study: Study, history: History) -> None:
    if not len(rivals := study.rivals(history)):
        return
    heading("Possible rivals", 3)
    note("Senses of other words that lie near one of this word's, and move the other way.")
    labels = {sense.id: sense.label for sense in history.senses}
    for (sense,), own in rivals.group_by("sense", maintain_order=True):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            with st.container(width="content"):
                note(f"{labels[str(sense)]}:")
            for rival, label in own["rival", "label"].rows():
                plot = partial(address.remember, line=f"{history.key}:{sense}", compare=rival)
                name = literal(word_and_sense(rival)[0])
                st.button(name, key=f"rival-{sense}-{rival}", help=literal(label), on_click=plot)
