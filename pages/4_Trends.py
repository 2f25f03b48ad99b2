"""How often words and senses are used, and how the size and density of a word's graph change."""

import streamlit as st

from semgraph.charts.connectivity import connectivity_chart, connectivity_table
from semgraph.ui import address
from semgraph.ui.controls import choose_layers, choose_method
from semgraph.ui.demand import require
from semgraph.ui.figure import show_figure
from semgraph.ui.page import set_up
from semgraph.ui.text import heading, note, plain_errors
from semgraph.ui.word.evidence import show_evidence
from semgraph.ui.word.trends import show_trends
from semgraph.ui.word_box import current_word, look_up, word_box

COMPARE_HELP = "`lack` is a whole word, and `lack:s1` is its first sense."

study = set_up("Trends")

with plain_errors():
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        word_box(study, current_word(study))
        st.text_input(
            "Compare its frequency with", placeholder="Other words, with commas between",
            autocomplete="off", help=COMPARE_HELP,
            **address.bound("compare", address.recall("compare")),
        )  # fmt: skip
        method = choose_method(study)
        layers = choose_layers(study)
    if (chosen := look_up(study)) is None:
        st.stop()

    left, right = st.columns(2, gap="large")
    with left:
        heading("Relative frequency")
        show_trends(study, chosen)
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
