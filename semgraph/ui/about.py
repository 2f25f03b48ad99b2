"""How the results are made, and the figures by which to judge this study."""

from html import escape

import streamlit as st

from semgraph.study import Study
from semgraph.ui.table import Column, table_markup
from semgraph.ui.text import note

METHOD = """
**Senses.** A language model reads a sample of a word's uses from every period, and uses that
are alike are sorted into one sense. The same model reads all periods, so that it cannot
create change itself. Uses that fit nowhere make up the *residual*.

**Labels.** The word is hidden in each sentence, and a model tuned to that period suggests words
to use in its place. The words that best tell a sense from the others make its label.

**Change.** The score says how far a word's uses differ between periods; 0 is no change. Whole
documents are then shuffled between periods, and *p* is how often chance gives as high a score.
*q* corrects *p* for the number of words tested. Words with *q* under 0.05 come first, each
ranked against words of like frequency.

**Graphs.** A word is linked to words found in similar contexts (word2vec) and to words used in
its place, and those to theirs. The *islands* method of Kolli and others takes the word out of
its graph, and counts each island that remains as a sense.

A change of topic or genre moves these figures too. Read the sentences before you report one.
"""
LOSSES = (
    "Loss is how badly a model guesses hidden words in sentences that it was not tuned on: lower "
    "is better. Tuning has worked where a period's own model beats the other two."
)


def show_about(study: Study) -> None:
    method, figures = st.columns(2, gap="large")
    method.markdown(METHOD)
    columns = [
        Column("Period"),
        *(
            Column(title, True)
            for title in ("Documents", "Words", "Loss: own model", "Untuned", "Other periods'")
        ),
    ]
    table = study.sizes().join(study.losses(), "period", "left", maintain_order="left")
    rows = [
        (
            escape(period),
            f"{documents:,}",
            f"{words:,}",
            *("–" if x is None else f"{x:.3f}" for x in losses),
        )
        for period, documents, words, *losses in table.select(
            "period", "documents", "words", "own", "untuned", "others"
        ).rows()
    ]
    settings = study.settings
    with figures:
        st.html(table_markup(columns, rows))
        note(LOSSES)
        note(
            f"Built with the {settings.preset} preset and seed {settings.seed}. Substitutes come "
            f"from {settings.model}, and senses from {settings.sense_model}."
        )
        for remark in study.manifest.notes:
            note(remark)
