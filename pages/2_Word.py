"""One word: its graph in each period, its senses, their shares and their sentences."""

import streamlit as st

from semgraph.charts.shares import shares_chart
from semgraph.ui.controls import choose_layers, choose_method, choose_option
from semgraph.ui.demand import offer_refining, require
from semgraph.ui.figure import show_figure
from semgraph.ui.network import current_period, finish_networks, show_word
from semgraph.ui.page import set_up
from semgraph.ui.text import heading, note, plain_errors
from semgraph.ui.word.checking import show_check
from semgraph.ui.word.company import show_company
from semgraph.ui.word.correcting import (
    open_corrector,
    show_corrections,
)
from semgraph.ui.word.evidence import show_evidence
from semgraph.ui.word.forms import choose_forms
from semgraph.ui.word.publishing import offer_report
from semgraph.ui.word.senses import show_headline, show_samples, show_senses
from semgraph.ui.word.steps import offer_steps, show_state
from semgraph.ui.word.teaching import show_task
from semgraph.ui.word.when import show_when
from semgraph.ui.word_box import current_word, look_up, word_box

COLOURINGS = {"sense": "Sense", "kind": "Link", "similarity": "Similarity"}
COLOURING_HELP = (
    "**Link** tells word2vec neighbours from masked-model substitutes. **Similarity** is the "
    "cosine of two words' mean contextual vectors."
)

study = set_up("Word")

with plain_errors():
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        word_box(study, current_word(study))
        forms = st.container(width="content")
        st.space("stretch")
        method = choose_method(study)
        colouring = choose_option("colour", "Colour by", COLOURINGS, help=COLOURING_HELP)
        layers = choose_layers(study)
        publishing = st.container(width="content")
    if (chosen := look_up(study)) is None:
        st.stop()
    with forms:
        choose_forms(study, chosen)
    sample_size = require(study, chosen)
    history = study.history(chosen.key, method, layers=layers, sample_size=sample_size)
    period = current_period(history)

    with publishing:
        offer_report(study, history)
    if show_task(study, history):
        st.stop()
    show_headline(history)
    if history.remarks:
        note(" ".join(history.remarks))
    graph, shares = st.columns([3, 2], gap="medium")
    with graph:
        show_word(history, period, colouring)
    with shares:
        show_figure(shares_chart(history, 440), f"{history.word} shares", history.shares(), history)
        with st.container(key="beside-download", horizontal=True, vertical_alignment="center"):
            note("Bands: 95% intervals" if method == "usage" else "")
            offer_refining(study, history)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        heading(f"Senses, with typical sentences in {period}")
        offer_steps(study, history)
    with st.container():
        show_state(study, history)
    show_senses(study, history, period)

    with st.container():
        show_check(history)
        show_corrections(study, history)

    with st.container():
        show_when(history)
        show_company(history)

    heading("How much was read")
    with st.container(width=720):
        show_samples(history)
        note("Repeated sentences and boilerplate are counted among the uses, but sampled once.")
    finish_networks(history)

open_corrector(study)
show_evidence(study)
