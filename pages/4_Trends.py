"""How often words are used, and how the size and density of a word's graph change."""

import streamlit as st

from semgraph.charts.connectivity import connectivity_chart, connectivity_table
from semgraph.charts.frequency import frequency_chart
from semgraph.charts.style import PALETTE
from semgraph.errors import WordError
from semgraph.ui import address
from semgraph.ui.controls import choose_layers, choose_method
from semgraph.ui.demand import require
from semgraph.ui.figure import show_figure
from semgraph.ui.page import set_up
from semgraph.ui.text import heading, note, notice, plain_errors
from semgraph.ui.word.evidence import show_evidence
from semgraph.ui.word_box import current_word, look_up, word_box

study = set_up("Trends")

with plain_errors():
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        word_box(study, current_word(study))
        st.text_input(
            "Compare its frequency with", placeholder="Other words, with commas between",
            autocomplete="off", **address.bound("compare", address.recall("compare")),
        )  # fmt: skip
        method = choose_method(study)
        layers = choose_layers(study)
    if (chosen := look_up(study)) is None:
        st.stop()

    left, right = st.columns(2, gap="large")
    with left:
        heading("Relative frequency")
        words = [chosen.key]
        others = [word for word in address.recall("compare").split(",") if word.strip()]
        if len(others) >= len(PALETTE):
            notice(f"Only the first {len(PALETTE)} words are drawn.")
        for word in others[: len(PALETTE) - 1]:
            try:
                words.append(study.select(word).key)
            except WordError as error:
                notice(str(error), "problem")
        frequency = study.frequency(list(dict.fromkeys(words)))
        show_figure(frequency_chart(frequency), f"{chosen.name} frequency", frequency)
    with right:
        heading(f"The graph of “{chosen.name}”")
        history = study.history(
            chosen.key, method, layers=layers, sample_size=require(study, chosen)
        )
        show_figure(
            connectivity_chart(history),
            f"{chosen.name} graph",
            connectivity_table(history),
            history,
        )
        note(
            "Few words with many links suggest one coherent meaning, and many words with few links "
            "suggest several. Local links join words of one layer. Global links arise where "
            "neighbours share a neighbour."
        )

show_evidence(study)
