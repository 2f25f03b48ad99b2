"""How the results are made, and the figures by which to judge this study."""

import re
from html import escape

import streamlit as st

from semgraph.charts.table import Column, table_markup
from semgraph.study import Study
from semgraph.ui.component import ASSETS, mount
from semgraph.ui.text import note

LOSSES = (
    "Loss is how badly a model guesses hidden words in sentences that it was not tuned on: lower "
    "is better. Tuning has worked where a period's own model beats the other two."
)
# Formats 1 and 2 kept a note as the command had printed it, with a last sentence of advice.
OPTION_ADVICE = re.compile(r"(?<=\.) [^.]* --[a-z].*")


def show_method() -> None:
    # Mounted, because `st.html` drops SVG.
    mount("links", "method", {"markup": (ASSETS / "method.html").read_text(encoding="utf-8")})


def show_figures(study: Study) -> None:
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
    figures, remarks = st.columns([3, 2], gap="large")
    figures.html(table_markup(columns, rows))
    with remarks:
        note(LOSSES)
        note(
            f"Built with the {settings.preset} preset and seed {settings.seed}. Substitutes come "
            f"from {settings.model_name('model')}, and senses from "
            f"{settings.model_name('sense_model')}."
        )
        for remark in study.manifest.notes:
            note(OPTION_ADVICE.sub("", remark) if study.manifest.format < 3 else remark)
