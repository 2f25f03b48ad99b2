"""The dialog with the sentences behind whatever was clicked."""

from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl
import streamlit as st

from semgraph.charts.style import sense_colour
from semgraph.charts.timeline import sense_name
from semgraph.errors import SemgraphError
from semgraph.graphs.alignment import RESIDUAL
from semgraph.store.texts import OWN
from semgraph.study import Study
from semgraph.ui import picking
from semgraph.ui.component import mount
from semgraph.ui.figure import offer_table
from semgraph.ui.hosting import told
from semgraph.ui.picking import Clicked
from semgraph.ui.text import heading, literal, note, notice
from semgraph.ui.word.correcting import may_correct, saving
from semgraph.ui.word_box import follow_word, open_word
from semgraph.words import evidence
from semgraph.words.history import History

MOST_ROWS = 3000  # sent to the browser
ALL, NEW = "All periods", "new"


class Listing(NamedTuple):
    """`total` counts the uses, of which `uses` may be a sample."""

    title: str
    uses: pl.DataFrame
    total: int
    remark: str = ""


def show_evidence(study: Study) -> None:
    """Open the dialog if something was just clicked. A page calls this last."""
    follow_word()
    if picked := picking.take():
        st.session_state["evidence"] = st.session_state.get("evidence", 0) + 1
        _dialog(study, picked, f"evidence-{st.session_state['evidence']}")


@st.dialog("Sentences", width="large", on_dismiss="rerun")
def _dialog(study: Study, picked: Clicked, key: str) -> None:
    if "opening" in st.session_state:
        st.rerun()
    try:
        _show(study, picked, key)
    except SemgraphError as error:
        notice(told(error), "problem")


def _show(study: Study, picked: Clicked, key: str) -> None:
    history, word = picked.history, study.select(picked.word)
    if history and history.editable and st.session_state.get(f"{key}-moved"):
        history = study.history(history.key, "usage", sample_size=history.sample_size)
    picked = replace(picked, word=word.key, history=history)
    own = history if history and history.key == word.key else None
    sense = next((s for s in own.senses if s.id == picked.sense), None) if own else None
    named = f" and {picked.neighbour}" if picked.neighbour else ""
    with st.container(key="evidence-head", horizontal=True, vertical_alignment="center"):
        among = f" · {picked.group[0]}" if picked.group else ""
        heading(word.name + (f": {sense_name(sense)}" if sense else named) + among)
        for other in dict.fromkeys(filter(None, (picked.neighbour, None if own else word.key))):
            label = f"Open “{literal(other)}”"
            st.button(label, on_click=open_word, args=(other,), icon=":material/hub:")
        periods = [ALL, *study.periods]
        chosen = st.selectbox(
            "Period", periods, periods.index(picked.period) if picked.period in periods else 0,
            key=f"{key}-period", width=150, label_visibility="collapsed",
        )  # fmt: skip
    listings = _listings(study, replace(picked, period=None if chosen == ALL else chosen), own)
    listings = [listing for listing in listings if listing.total] or listings[:1]
    titles = [f"{literal(listing.title)} ({listing.total:,})" for listing in listings]
    at = 0
    if len(listings) > 1:
        at = st.segmented_control(
            "Show", range(len(titles)), default=0, required=True, format_func=titles.__getitem__,
            label_visibility="collapsed", key=f"{key}-{[listing.title for listing in listings]}",
        )  # fmt: skip
    listing = listings[at]
    _table(study, listing, own, key)
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = min(MOST_ROWS, len(listing.uses))
        part = f" {shown:,} of {listing.total:,} are listed." * (shown < listing.total)
        note(listing.remark + part)
        offer_table(evidence.for_spreadsheet(listing.uses), f"{word.name} sentences", "Save (CSV)")


def _listings(study: Study, picked: Clicked, history: History | None) -> list[Listing]:
    period, name = picked.period, study.select(picked.word).name

    def every(word: str, title: str) -> Listing:
        counts = study.frequency([word])
        total = (counts.filter(period=period) if period else counts)["uses"].sum()
        return Listing(title, study.concordance(word, period, MOST_ROWS), int(total))

    def listed(title: str, uses: pl.DataFrame, remark: str) -> Listing:
        return Listing(title, uses, len(uses), remark)

    if other := picked.neighbour:
        links = study.links(picked.word, other, period, picked.history)
        stands, (forward, backward, together) = "“{}” could stand for “{}”", links.totals
        offered = "Sampled uses where the model, with the word hidden, suggests “{}”."
        return [
            Listing(stands.format(other, name), links.forward, forward, offered.format(other)),
            Listing(stands.format(name, other), links.backward, backward, offered.format(name)),
            Listing("In one sentence", links.together, together, "Sentences that hold both words."),
            every(other, f"All “{other}”"),
            every(picked.word, f"All “{name}”"),
        ]
    if history is None:
        return [every(picked.word, "Every use")]
    sampled = study.concordance(history, period)
    if picked.group:
        sampled = sampled.filter(pl.col("document").is_in(picked.group[1]))
    order = "The most typical come first."
    if picked.sense:
        return [listed("This sense", sampled.filter(sense=picked.sense), order)]
    return [listed("Sampled, with senses", sampled, order), every(picked.word, "Every use")]


def _table(study: Study, listing: Listing, history: History | None, key: str) -> None:
    uses = listing.uses.head(MOST_ROWS)
    sorted_here = history is not None and "sense" in uses.columns
    senses = {s.id: sense_name(s) for s in history.senses} if history and sorted_here else {}
    targets = {}
    if history and sorted_here and may_correct(history):
        targets = senses | {RESIDUAL: "residual: uses that fit no sense", NEW: "a new sense"}

    def move(asked: dict[str, Any]) -> None:
        if history and asked["to"] in targets:
            wanted = pl.DataFrame(asked["uses"], ["sentence", "start"], orient="row")
            moved = history.uses.join(wanted, on=["sentence", "start"], how="semi")
            with saving():
                study.edit(history).move(moved, None if asked["to"] == NEW else asked["to"])
                st.session_state[f"{key}-moved"] = True

    def read_around(sentence: int) -> None:
        st.session_state[f"{key}-passage"] = sentence

    if problem := st.session_state.pop("unsaved", None):
        notice(problem, "problem")
    opened = st.session_state.get(f"{key}-passage")
    columns = [name for name in uses.columns if name.startswith(OWN)]
    data = {
        "rows": uses.drop("text", "end", "document", "label", strict=False).to_dict(
            as_series=False
        ),
        "columns": {name: name.removeprefix(OWN) for name in columns},
        "senses": {sense: [label, sense_colour(sense)] for sense, label in senses.items()},
        "targets": targets,
        "passage": None if opened is None else {"of": opened, "rows": study.passage(opened).rows()},
        "empty": "There are no such sentences in this period.",
    }
    mount("concordance", key, data, move=move, passage=read_around)
