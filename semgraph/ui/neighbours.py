"""The four pictures of a word's neighbours, each with its controls and how to read it."""

import streamlit as st

from semgraph.analysis.selection import Selection
from semgraph.charts.neighbours.cloud import cloud_figure
from semgraph.charts.neighbours.cloud_layout import cloud_table
from semgraph.charts.neighbours.gif import cloud_gif
from semgraph.charts.neighbours.heatmap import heatmap_figure, split_head
from semgraph.charts.neighbours.lines import lines_figure
from semgraph.charts.neighbours.map import map_figure
from semgraph.charts.neighbours.map_layout import map_table
from semgraph.corpus.cleaning.report import summary
from semgraph.errors import WordError
from semgraph.settings import split_words
from semgraph.store.names import file_name
from semgraph.study import Study
from semgraph.temporal.anchor import Anchor
from semgraph.temporal.heatmap import heatmap_table
from semgraph.ui import address
from semgraph.ui.figure import offer_table, show_figure
from semgraph.ui.text import heading, note, notice

MOST_LINES = 12  # as many as there are colours
PICTURE_WIDTH = 960  # pixels; labels are placed for about this width
SCALES = ("normalised", "raw")


def _begin(study: Study, chosen: Selection, vectors: str, title: str) -> Anchor:
    anchor = study.anchor(chosen.key, vectors)
    heading(f"{title} “{anchor.name}”")
    if not anchor.present.all():
        one_form = anchor.space.by_form and chosen.found is None
        counts = study.frequency([f"={anchor.name}" if one_form else chosen.key])
        gaps = counts.filter(~anchor.present).select("period", "uses").rows()
        listed = ", ".join(f"{period} ({uses:,})" for period, uses in gaps)
        apart = " These vectors keep a word's forms apart." * one_form
        note(f"Too few distinct uses for a vector in {listed}.{apart}")
    if not anchor.neighbours():
        raise WordError(f"No word is similar to {anchor.name!r}: the corpus is too small.")
    return anchor


def show_lines(study: Study, chosen: Selection, vectors: str) -> None:
    _begin(study, chosen, vectors, "Similarity to")
    typed = address.recall("against")
    st.text_input(
        "Compare with", placeholder="Words or phrases, with commas. Empty: its nearest neighbours",
        width=520, autocomplete="off", **address.bound("against", typed),
    )  # fmt: skip
    asked, others = split_words(typed) or (), []
    for other in asked[:MOST_LINES]:
        try:
            others.append(study.select(other).key)
        except WordError as error:
            notice(str(error), "problem")
    lines = study.similar(chosen.key, others, vectors)
    for message in lines.notes:
        notice(message)
    if len(asked) > MOST_LINES:
        notice(f"Only the first {MOST_LINES} words are drawn.")
    note(
        "Higher means used in more similar contexts. The grey band is what 95% of unrelated words "
        "of like frequency reach. A line breaks where either word has too few uses. A small period "
        "is steadied by the periods beside it."
    )
    show_figure(lines_figure(lines), f"{file_name(chosen.key)}.similarity", lines.table)


def show_cloud(study: Study, chosen: Selection, vectors: str) -> None:
    anchor = _begin(study, chosen, vectors, "The cloud around")
    table, name = cloud_table(anchor), f"{file_name(chosen.key)}.cloud"
    note(
        "Larger means more similar. Each word keeps its place, and is left out where it has too "
        "few uses. Blue words are nearest early, and orange ones late."
    )
    with st.container(width=PICTURE_WIDTH):
        show_figure(cloud_figure(table, anchor.periods), name, table)
    with st.container():
        st.download_button(
            "Animation (GIF)", lambda: cloud_gif(table, anchor.periods, anchor.name), f"{name}.gif",
            "image/gif", on_click="ignore", type="tertiary", icon=":material/download:",
        )  # fmt: skip


def show_heatmap(study: Study, chosen: Selection, vectors: str) -> None:
    anchor = _begin(study, chosen, vectors, "The top ten neighbours of")
    scale = address.recall_option("scale", SCALES)
    st.radio(
        "Colours", SCALES, format_func=str.capitalize, horizontal=True,
        help="Normalised divides each row by its sum, to show when a word is near. "
        "Raw shows how near.",
        **address.bound("scale", scale),
    )  # fmt: skip
    note(
        "Rows are in the order in which they peak. A dot marks a period’s top ten, and a dash "
        "means too few uses."
    )
    table = heatmap_table(anchor)
    figure = heatmap_figure(table, anchor.periods, scale == "normalised")
    head, rows = split_head(figure, anchor.periods)
    with st.container(key="heatmap", width=PICTURE_WIDTH, gap=None):
        st.html(head)
        show_figure(rows, f"{file_name(chosen.key)}.heatmap", table, printed=lambda: figure)


def show_map(study: Study, chosen: Selection, vectors: str) -> None:
    anchor = _begin(study, chosen, vectors, "The path of")
    note(
        "Similar words lie together (t-SNE), in the colour of the period when they were nearest. "
        "The word stands among its nearest in each period. A step is solid if the word moved more "
        "than 95% of words of like frequency did, and dotted if not. Long distances mean little."
    )
    table = map_table(anchor, study.settings.seed)
    with st.container(width=PICTURE_WIDTH):
        show_figure(map_figure(table, anchor.periods), f"{file_name(chosen.key)}.map", table)


def show_cleaning(study: Study) -> None:
    """List what cleaning changed, if the study was built with it."""
    if (changes := study.cleaning()) is not None:
        with st.expander("What cleaning changed"):
            note(summary(changes))
            st.dataframe(changes.head(1000), hide_index=True)
            offer_table(changes, "cleaning", "All changes (CSV)")
