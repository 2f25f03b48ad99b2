"""A word's nearest neighbours through the periods: lines, cloud, heatmap and map."""

import streamlit as st

from semgraph.temporal.periods import KINDS
from semgraph.ui import address, neighbours
from semgraph.ui.page import set_up
from semgraph.ui.text import plain_errors
from semgraph.ui.word.evidence import show_evidence
from semgraph.ui.word_box import choose_word

VIEWS = {
    "Lines": neighbours.show_lines,
    "Cloud": neighbours.show_cloud,
    "Heatmap": neighbours.show_heatmap,
    "Map": neighbours.show_map,
}

study = set_up("Neighbours over time")
chosen = choose_word(study)
if chosen is None:
    st.stop()

view = address.recall_option("view", list(VIEWS))
vectors = address.recall_option("vectors", KINDS)
with st.container(horizontal=True, gap="large"):
    st.segmented_control("Picture", list(VIEWS), required=True, **address.bound("view", view))
    st.segmented_control(
        "Word vectors", KINDS, format_func=str.capitalize, required=True,
        help="Sequential: word2vec learns each period starting from the one before, so it is "
        "steadier but remembers the past. Independent: it learns each period on its own, with a "
        "word's forms joined. Trust what both show.",
        **address.bound("vectors", vectors),
    )  # fmt: skip

with plain_errors():
    VIEWS[view](study, chosen, vectors)
    neighbours.show_cleaning(study)

show_evidence(study)
