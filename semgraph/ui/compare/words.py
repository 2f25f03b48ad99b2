"""Two words under one slider, and the neighbours that they share."""

from dataclasses import replace
from html import escape

import polars as pl
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from semgraph.charts.network.layout import Canvas
from semgraph.charts.network.panels import Panel, panel_of
from semgraph.charts.shares import shares_chart
from semgraph.charts.table import Column, table_markup
from semgraph.charts.timeline import sample_note
from semgraph.settings import Layers
from semgraph.study import Study
from semgraph.ui import address
from semgraph.ui.compare.controls import after_label
from semgraph.ui.compare.lists import neighbour_buttons, show_lists
from semgraph.ui.demand import require
from semgraph.ui.figure import offer_table, show_figure
from semgraph.ui.network import current_period, open_neighbour, show_networks
from semgraph.ui.text import heading, note, notice
from semgraph.ui.word_box import HINT, LONGEST
from semgraph.words import comparing
from semgraph.words.history import History

HALF = Canvas(596, 360, 16)


def show_two_words(study: Study, history: History, layers: Layers, row: DeltaGenerator) -> None:
    def record(word: str | None) -> None:
        address.remember(other=(word or "").strip()[:LONGEST])

    stored = study.contents.entries.has_senses
    usual = next(filter(stored, comparing.lasting_neighbours(history)), "")
    typed = address.recall("other", usual)[:LONGEST]
    with row:
        beside = after_label("beside", "other", typed, record)
        st.text_input(placeholder=HINT, autocomplete="off", width=200, **beside)
    if not typed or (chosen := study.select(typed)).key == history.key:
        notice(f"Type another word to set beside “{history.word}”.")
        return
    require(study, chosen, refinable=False)
    other = study.history(chosen.key, history.method, layers=layers)
    shared = comparing.shared_neighbours(history, other)
    panels = [_ringed(history, shared), _ringed(other, shared)]
    captions = {
        a.period: f"{history.word}: {sample_note(a)} · {other.word}: {sample_note(b)}"
        for a, b in zip(history.periods, other.periods, strict=True)
    }
    period = current_period(history)
    show_networks(
        f"{history.key}\n{other.key}",
        panels,
        captions,
        period,
        canvas=HALF,
        on_open=lambda panel, word: record(word) if panel else open_neighbour(panel, word),
    )

    for column, each in zip(st.columns(2, gap="large"), (history, other), strict=True):
        with column:
            heading(f"The senses of “{each.word}”", 3)
            show_figure(shares_chart(each), f"{each.key} shares", each.shares(), each)
    note("Each word has its own senses, so colours do not match between the two.")

    heading("Neighbours in common")
    _show_shared(history, other, shared)


def _ringed(history: History, shared: pl.DataFrame) -> Panel:
    panel = panel_of(history)
    graphs = [graph if isinstance(graph, str) else graph.copy() for graph in panel.graphs]
    for period, graph in zip(history.periods, graphs, strict=True):
        if not isinstance(graph, str):
            graph.add_nodes_from(shared.filter(period=period.period)["neighbour"], shared=True)
    return replace(panel, graphs=graphs)


def _show_shared(one: History, other: History, shared: pl.DataFrame) -> None:
    rows: list[tuple[str, ...]] = []
    for a, b in zip(one.periods, other.periods, strict=True):
        if a.graph is None or b.graph is None:
            rows.append((escape(a.period), "–", "<small>too few uses</small>", ""))
            continue
        now = shared.filter(period=a.period)
        lists = [
            neighbour_buttons(now.with_columns(layer=layer).to_dicts(), each.key)
            for each, layer in ((one, "layer"), (other, "other_layer"))
        ]
        rows.append((escape(a.period), str(len(now)), *lists))
    titles = (Column(f"With “{each.word}”") for each in (one, other))
    columns = (Column("Period"), Column("In both graphs", True), *titles)
    show_lists("shared", table_markup(columns, rows), one, other)
    note("Bold words are in that word’s first layer. Click one for its sentences with that word.")
    offer_table(shared, f"{one.word} and {other.word} shared neighbours")
