"""A word against itself: two periods in one graph, or all side by side."""

from dataclasses import replace
from html import escape

import networkx as nx
import polars as pl
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from semgraph.charts.compare_networks import (
    WIDE,
    all_periods_figure,
    change_legend,
    marked_graph,
    sense_legend,
    small_graphs,
    two_periods_figure,
)
from semgraph.charts.network.panels import panel_of
from semgraph.charts.table import Column, table_markup
from semgraph.charts.timeline import counted, sample_note, sense_name
from semgraph.settings import FEWEST_USES
from semgraph.ui import address
from semgraph.ui.compare.controls import after_label, choose_periods
from semgraph.ui.compare.lists import neighbour_buttons, sentence_button, show_lists
from semgraph.ui.controls import choose_option
from semgraph.ui.figure import offer_figure
from semgraph.ui.network import show_stills
from semgraph.ui.text import heading, note, notice
from semgraph.words import comparing
from semgraph.words.history import History

COLOURINGS = {"change": "Change", "sense": "Sense"}
REACHES = {"first": "First layer", "all": "All layers"}
NEIGHBOURS_VARY = (
    "A graph holds only the nearest neighbours, and another sample would give partly other ones. "
    "So a lost word may only have slipped down the list: rely on the shares and the sentences."
)


def show_two_periods(history: History, row: DeltaGenerator) -> None:
    periods = [period.period for period in history.periods if period.graph is not None]
    if len(periods) < 2:
        notice(
            f"“{history.word}” has enough uses for a graph in {counted(len(periods), 'period')}, "
            f"and this needs two. A graph needs {FEWEST_USES} uses."
        )
        return
    first = address.recall_option("first", periods[:-1])
    later = periods[periods.index(first) + 1 :]
    second = address.recall_option("second", later, later[-1])
    with row:
        st.selectbox(options=periods[:-1], width=140, **after_label("from", "first", first))
        st.selectbox(options=later, width=140, **after_label("to", "second", second))
        st.space("stretch")
        st.text("Colour by", width="content")
        colouring = choose_option("marks", "Colour by", COLOURINGS, labelled=False)

    table = comparing.neighbour_changes(history, first, second)
    counts = ", ".join(f"{(table['change'] == c).sum()} {c}" for c in comparing.CHANGES)
    panel = replace(panel_of(history), graphs=[marked_graph(history, first, second)])
    keys = change_legend(history, first, second, colouring)
    caption = f"Neighbours from {first} to {second}: {counts}"
    with st.container(key="networks", gap=None):
        show_stills(history.key, {second: panel}, caption, keys, colouring, WIDE)
        offer_figure(
            lambda: two_periods_figure(history, first, second, colouring),
            f"{history.word} {first} to {second}", table,
            comparing.joined_graph(history, first, second),
        )  # fmt: skip

    heading("Lost, kept and gained, by sense")
    columns = (
        Column("Sense"), Column(first, True), Column(second, True),
        *(Column(change.capitalize()) for change in comparing.CHANGES),
    )  # fmt: skip
    rows = []
    for sense in history.senses:
        swatch = f'<i class="sg-box" style="color:{panel.palette(sense.id)}"></i>'
        shares = [_share(history, period, sense.id) for period in (first, second)]
        lists = [
            neighbour_buttons(table.filter(sense=sense.id, change=change).to_dicts(), history.key)
            for change in comparing.CHANGES
        ]
        rows.append((swatch * (colouring == "sense") + escape(sense_name(sense)), *shares, *lists))
    show_lists("changed", table_markup(columns, rows), history)
    note(f"First-layer neighbours are in bold. {NEIGHBOURS_VARY}")


def _share(history: History, period: str, sense: str) -> str:
    share = next((s for s in comparing.period_of(history, period).shares if s.sense == sense), None)
    if share is None:
        return "–"
    interval = "" if share.low is None else f" <small>{share.low:.0%}–{share.high:.0%}</small>"
    return (
        sentence_button(f"{share.share:.0%}", word=history.key, period=period, sense=sense)
        + interval
    )


def show_all_periods(history: History, row: DeltaGenerator) -> None:
    history = replace(history, periods=choose_periods(history, row))
    with row:
        whole = choose_option("reach", "Neighbours", REACHES, labelled=False) == "all"
    graphs, canvas, columns = small_graphs(history, whole)
    if not any(graphs):
        notice(f"“{history.word}” has too few uses for a graph, which needs {FEWEST_USES}.")
        return
    every = panel_of(history)
    panels = {
        p.period: replace(every, graphs=[graph or why], title=p.period, subtitles=[sample_note(p)])
        for p, graph, why in zip(history.periods, graphs, every.graphs, strict=True)
    }
    edges = [
        (period.period, one, other, edge["kind"], edge["similarity"])
        for period, graph in zip(history.periods, graphs, strict=True)
        for one, other, edge in (graph or nx.Graph()).edges(data=True)
    ]
    schema = dict.fromkeys(("period", "source", "target", "kind"), pl.String)
    table = pl.DataFrame(edges, schema | {"similarity": pl.Float64}, orient="row")
    caption, keys = "A word has the same place in every period.", sense_legend(history, graphs)
    with st.container(key="networks", gap=None):
        show_stills(history.key, panels, caption, keys, "sense", canvas, columns)
        offer_figure(lambda: all_periods_figure(history, whole), f"{history.word} periods", table)
