"""The user's studies, and the way from uploaded files to a new one."""

import streamlit as st

from semgraph.ui import address, hosting
from semgraph.ui.current_study import on_offer
from semgraph.ui.page import draw_top
from semgraph.ui.studies.cards import show_cards
from semgraph.ui.studies.upload_form import show_form, show_uploader
from semgraph.ui.text import heading, notice, plain_errors
from semgraph.workspace.uploads import corpus_of

draw_top("Studies")
if hosting.read_only():
    notice("This dashboard is read-only, so it takes no uploads and builds no studies.")
    st.stop()

offered = on_offer()
wanted = address.recall("upload")
chosen = next((s for s in offered if s.id == wanted and corpus_of(s.upload).exists()), None)

with plain_errors():
    if chosen:
        show_form(chosen)
        st.stop()
    if wanted:
        notice("That upload is no longer here.", "problem")
    bringing, listing = st.columns([2, 3], gap="large")
    with bringing:
        heading("Bring a corpus", 1)
        show_uploader()
    with listing:
        heading("Studies", 1)
        show_cards(offered)
