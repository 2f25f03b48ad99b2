"""Add texts to a study, or make another from it in other periods."""

import streamlit as st

from semgraph.ui import address
from semgraph.ui.text import attempt, note
from semgraph.workspace import builds, uploads
from semgraph.workspace.choices import LABELS
from semgraph.workspace.studies import Listed

PERIODS_HELP = "A length, such as `5y` or `6m`, or a list of ranges, such as `1997-2001,2002-2006`."


@st.dialog("Other periods")
def ask_periods(listed: Listed) -> None:
    note(
        f"This makes a new study from the sentences of {listed.name}, with your own senses and "
        "notes. Its ranking is soon ready if this computer built the first. The graphs follow."
    )
    with st.form("dividing", border=False):
        periods = st.text_input(
            LABELS["periods"], placeholder="10y", help=PERIODS_HELP, autocomplete="off"
        )
        asked = st.form_submit_button("Build", type="primary")
    if asked:
        with st.spinner("Starting…"):
            attempt(lambda: builds.start_in_periods(listed, periods.strip()))


@st.dialog("Add texts")
def ask_files(listed: Listed) -> None:
    note(
        f"These join the files of {listed.name}. A text that it has already counts once. You see "
        "the whole corpus before anything is built."
    )
    files = st.file_uploader(
        "Files or a zip", accept_multiple_files=True, label_visibility="collapsed",
        max_upload_size=uploads.LARGEST_UPLOAD // uploads.MB, key=f"more-{listed.id}",
    )  # fmt: skip

    def add() -> None:
        builds.add_texts(listed, [(file.name, file) for file in files])
        address.remember(upload=listed.id)

    if st.button("Add", type="primary", disabled=not files):
        with st.spinner("Unpacking…"):
            attempt(add)


def offer_to_take_out(listed: Listed) -> None:
    """Added files can be taken out again until a build has finished with them."""
    if uploads.has_additions(listed.upload) and st.button("Take out the added files"):
        attempt(lambda: builds.take_out_texts(listed))
