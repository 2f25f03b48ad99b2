"""The method on one screen, and under it the figures by which to judge this study."""

import streamlit as st

from semgraph.ui.about import show_figures, show_method
from semgraph.ui.page import set_up
from semgraph.ui.text import heading, note, plain_errors

study = set_up("Method")

with st.container(gap="xsmall"):
    heading("How senses are found", 1)
    note("The pictures are a sketch for the word “plant”. This study’s own figures are below.")
show_method()

heading("This study")
with plain_errors():
    show_figures(study)
