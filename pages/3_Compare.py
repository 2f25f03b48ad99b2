"""A word against itself in other periods, against another word, or across the corpus's groups."""

import streamlit as st

from semgraph.ui.compare.groups import show_groups
from semgraph.ui.compare.periods import show_all_periods, show_two_periods
from semgraph.ui.compare.words import show_two_words
from semgraph.ui.controls import choose_layers, choose_method, choose_option
from semgraph.ui.demand import require
from semgraph.ui.page import set_up
from semgraph.ui.text import heading, plain_errors
from semgraph.ui.word.evidence import show_evidence
from semgraph.ui.word_box import current_word, look_up, word_box

VIEWS = {"periods": "Two periods", "all": "All periods", "words": "Two words", "groups": "Groups"}

study = set_up("Compare")

with plain_errors():
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        word_box(study, current_word(study))
        view = choose_option("across", "Compare", VIEWS)
        st.space("stretch")
        if view == "groups":  # only uses belong to documents
            method, layers = "usage", study.settings.layers
        else:
            method, layers = choose_method(study), choose_layers(study)
    if (chosen := look_up(study)) is None:
        st.stop()
    history = study.history(chosen.key, method, layers=layers, sample_size=require(study, chosen))
    row = st.container(key="compared", horizontal=True, vertical_alignment="center")
    with row:
        heading(history.word, 1)

    if view == "periods":
        show_two_periods(history, row)
    elif view == "all":
        show_all_periods(history, row)
    elif view == "words":
        show_two_words(study, history, layers, row)
    else:
        show_groups(study, history, row)

show_evidence(study)
