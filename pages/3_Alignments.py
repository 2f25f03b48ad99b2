"""The ways of joining each period's clusters into senses, side by side."""

import streamlit as st

from semgraph.charts.flow import flow_chart, flow_table
from semgraph.charts.network.layout import Canvas
from semgraph.charts.network.panels import panel_of
from semgraph.charts.shares import shares_chart
from semgraph.charts.stacked_shares import stacked_shares_chart
from semgraph.charts.timeline import ALIGNMENTS, period_tally, tally
from semgraph.graphs.alignment import OVERLAP, PERSISTENCE
from semgraph.ui import address
from semgraph.ui.controls import METHODS, choose_layers, choose_method, choose_option
from semgraph.ui.demand import require
from semgraph.ui.figure import show_figure
from semgraph.ui.network import captions_of, current_period, show_networks
from semgraph.ui.page import set_up
from semgraph.ui.text import heading, note, plain_errors
from semgraph.ui.word.evidence import show_evidence
from semgraph.ui.word_box import current_word, look_up, word_box
from semgraph.words.assembly import ALIGNS
from semgraph.words.grouping import UNALIGNED
from semgraph.words.history import History

MOST_OVERLAP = 6
EXPLANATION = (
    "Unaligned, every cluster of every period is a sense of its own. Aligned to previous, a "
    "cluster continues the one in the period before that shares most words with it. Aligned to "
    "history, it may continue one from any earlier period, so that a sense can come back."
)
POOLED = " Pooled, the uses of all periods are sorted together, and nothing needs aligning."


study = set_up("Alignments")

with plain_errors():
    count = len(study.periods)
    overlap = address.recall_number("overlap", OVERLAP, 1, MOST_OVERLAP)
    persistence = address.recall_number("persistence", PERSISTENCE, 1, count)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        word_box(study, current_word(study))
        method = choose_method(study)
        st.slider(
            "Least overlap", 1, MOST_OVERLAP, **address.bound("overlap", overlap),
            help="How many words two clusters must share to be one sense.",
        )  # fmt: skip
        st.slider(
            "Least persistence", 1, count, disabled=method != "components",
            help="How many periods a sense must last to stay out of the residual. Islands only.",
            **address.bound("persistence", persistence),
        )  # fmt: skip
        layers = choose_layers(study)
    if (chosen := look_up(study)) is None:
        st.stop()
    key, sample_size = chosen.key, require(study, chosen)

    def aligned(method: str, align: str | None = None) -> History:
        return study.history(
            key,
            method,
            align,
            layers=layers,
            overlap=overlap,
            persistence=persistence,
            sample_size=sample_size,
        )

    histories = {a: aligned(method, a) for a in ALIGNMENTS if a in (*ALIGNS[method], UNALIGNED)}
    usual = aligned(method)
    panels = [
        panel_of(h, ALIGNMENTS[a], [f"{period_tally(p)}\n{tally(h)}" for p in h.periods])
        for a, h in histories.items()
    ]
    canvas = Canvas(1200 // len(panels) - 8, 390, 14)
    show_networks(key, panels, captions_of(usual), current_period(usual), canvas=canvas)
    note(EXPLANATION + POOLED * (method == "usage"))

    heading("Shares under each alignment")
    for column, (align, history) in zip(st.columns(len(panels)), histories.items(), strict=True):
        with column:
            heading(ALIGNMENTS[align], 3)
            name = f"{chosen.name} {method} {align}"
            show_figure(stacked_shares_chart(history), name, history.shares(), history)

    heading("How clusters continue, merge and end")
    options = {align: ALIGNMENTS[align] for align in histories if align != UNALIGNED}
    align = choose_option("align", "Alignment", options, usual.align)
    flowing = histories[align]
    show_figure(flow_chart(flowing), f"{chosen.name} flow", flow_table(flowing), flowing)
    note(
        "A bar is a cluster, as tall as its share. A ribbon joins it to the one it continues, and "
        "narrows to pass a period that it skips."
    )

    heading("The two methods compared")
    for column, (other, title) in zip(st.columns(2, gap="large"), METHODS.items(), strict=True):
        with column:
            history = aligned(other)
            heading(f"{title}, {ALIGNMENTS[history.align].lower()}", 3)
            note(tally(history))
            show_figure(shares_chart(history), f"{chosen.name} {other}", history.shares(), history)
    note("Each method and alignment finds its own senses, so colours do not match between them.")

show_evidence(study)
