"""The control that hands over a word's report, its uses and all its files."""

from functools import partial

import streamlit as st

from semgraph.charts.spreadsheet import safe_csv
from semgraph.study import Study
from semgraph.ui.figure import offer_file
from semgraph.ui.hosting import read_only
from semgraph.words.history import History

OFFERS = {
    "html": (
        "report",
        "Report (HTML)",
        "One page to send or print, with figures, sentences and a methods paragraph.",
    ),
    "csv": (
        "uses and senses",
        "Uses with their senses (CSV)",
        "Every sampled or sorted use in its context, with its date and source.",
    ),
    "zip": (
        "files",
        "Everything (ZIP)",
        "Those two, every chart as SVG, PNG and CSV, and the graphs as GraphML. It takes a moment.",
    ),
}


def offer_report(study: Study, history: History) -> None:
    """Show the Publish button."""

    def make(kind: str) -> bytes:
        from semgraph import export  # matplotlib is slow to import

        if kind == "csv":
            return safe_csv(export.uses_table(study, history))
        write = export.report if kind == "html" else export.zipped
        return write(study, history)

    with st.popover("Publish", icon=":material/ios_share:", key="publish"):
        for kind, (name, label, explanation) in OFFERS.items():
            if kind == "zip" and read_only():
                continue  # it takes ten seconds of the server's time
            with st.container(gap=None, width=330):
                offer_file(label, partial(make, kind), f"{history.word} {name}", kind)
                st.caption(explanation)
