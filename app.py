"""Discover, the dashboard's front page: the words that changed most."""

import streamlit as st

from semgraph.analysis.units import design_of
from semgraph.charts.findings.wording import shift_said
from semgraph.charts.timeline import counted
from semgraph.ui import address
from semgraph.ui.controls import choose_option
from semgraph.ui.discover.ranking import choose_filters, choose_kind, show_arrivals, show_changes
from semgraph.ui.discover.stories import show_stories
from semgraph.ui.page import set_up, watch_index
from semgraph.ui.text import heading, note, notice, plain_errors
from semgraph.ui.word_box import follow_word, open_word, word_box

METHOD_PAGE = "pages/7_Method.py"
LISTS = {"changed": "Changed meaning", "new": "New words", "vanished": "Vanished words"}

study = set_up("Discover")
follow_word()

with plain_errors():
    sizes = study.sizes()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(gap="xsmall"):
            heading("Which words changed?", 1)
            with st.container(key="about", horizontal=True, vertical_alignment="center", gap=None):
                with st.container(width="content"):
                    note(
                        f"{counted(int(sizes['documents'].sum()), 'document')} and "
                        f"{sizes['words'].sum():,} words, in {len(sizes)} periods from "
                        f"{study.periods[0]} to {study.periods[-1]}."
                    )
                st.page_link(METHOD_PAGE, label="How this works", query_params=address.carried())
        word_box(study, "", open_word)

    show_stories(study)
    if not study.manifest.complete:
        watch_index(study)

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        shown = choose_option("list", "Show", LISTS)
        st.space("stretch")
        kind = choose_kind() if shown == "changed" else None
        filters = choose_filters(study)

    if shown != "changed":
        words = study.new_and_vanished(*filters).filter(kind=shown)
        if len(words):
            show_arrivals(study, words, shown)
        else:
            notice(f"No {shown} words match these filters.")
    elif len(changes := study.changes(*filters, kind)):
        if filters.between:
            note("Change, and what changed, compare these two periods. The rest covers them all.")
        if shifts := design_of(study.contents.texts).shifts:
            note(
                f"The texts change too: {shift_said(shifts[0], study.periods)}. "
                "A word's page can hold that constant."
            )
        show_changes(study, changes)
    else:
        notice("No ranked word matches these filters. A word needs enough uses in two periods.")
    if shown == "changed" and not study.settings.vocabulary:
        note("This study indexes only its target words. Build it again with words to rank.")
