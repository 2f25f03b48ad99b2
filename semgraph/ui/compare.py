"""The Compare page's views. Each draws its own controls into `row`, after the word."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from html import escape
from typing import Any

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
from semgraph.charts.groups import group_shares_chart
from semgraph.charts.network.layout import Canvas
from semgraph.charts.shares import shares_chart
from semgraph.charts.style import sense_colour
from semgraph.charts.table import Column, table_markup
from semgraph.charts.timeline import counted, sample_note, sense_name
from semgraph.settings import FEWEST_USES, Layers
from semgraph.study import Study
from semgraph.ui import address
from semgraph.ui.component import mount
from semgraph.ui.controls import choose_option
from semgraph.ui.demand import require
from semgraph.ui.figure import offer_figure, offer_table, show_figure
from semgraph.ui.network import Panel, current_period, panel_of, show_networks, show_stills
from semgraph.ui.picking import Clicked, pick, take
from semgraph.ui.text import heading, note, notice
from semgraph.ui.word_box import HINT, LONGEST
from semgraph.words import comparing
from semgraph.words.history import History, Period

HALF = Canvas(596, 360, 16)
COLOURINGS = {"change": "Change", "sense": "Sense"}
REACHES = {"first": "First layer", "all": "All layers"}
PERIODS_SHOWN = 24  # at a time
GROUPS_SHOWN = 8  # in a period, until the user chooses
NEIGHBOURS_VARY = (
    "A graph holds only the nearest neighbours, and another sample would give partly other ones. "
    "So a lost word may only have slipped down the list: rely on the shares and the sentences."
)
NO_COLUMNS = (
    "This corpus has no column that divides its documents into groups. To compare parties, genres "
    "or authors, build it from a table that has such a column beside the date and the text."
)


def _after(
    label: str, name: str, value: Any, record: Callable[[Any], None] | None = None
) -> dict[str, Any]:
    """Write a label into the row, and return the arguments of the widget that follows it."""
    st.text(label, width="content")
    return {"label": label, "label_visibility": "collapsed", **address.bound(name, value, record)}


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
        st.selectbox(options=periods[:-1], width=140, **_after("from", "first", first))
        st.selectbox(options=later, width=140, **_after("to", "second", second))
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
        swatch = f'<i class="sg-box" style="color:{sense_colour(sense.id)}"></i>'
        shares = [_share(history, period, sense.id) for period in (first, second)]
        lists = [
            _buttons(table.filter(sense=sense.id, change=change).to_dicts(), history.key)
            for change in comparing.CHANGES
        ]
        rows.append((swatch * (colouring == "sense") + escape(sense_name(sense)), *shares, *lists))
    _show_lists("changed", table_markup(columns, rows), history)
    note(f"First-layer neighbours are in bold. {NEIGHBOURS_VARY}")


def _share(history: History, period: str, sense: str) -> str:
    share = next((s for s in comparing.period_of(history, period).shares if s.sense == sense), None)
    if share is None:
        return "–"
    interval = "" if share.low is None else f" <small>{share.low:.0%}–{share.high:.0%}</small>"
    return _button(f"{share.share:.0%}", word=history.key, period=period, sense=sense) + interval


def _button(markup: str, **asked: str) -> str:
    """Return a button for `_show_lists`, which asks for the sentences of a `Clicked`."""
    data = " ".join(f'data-{name}="{escape(value)}"' for name, value in asked.items())
    return f'<button {data} title="Sentences from {escape(asked["period"])}">{markup}</button>'


def _buttons(neighbours: Iterable[dict], word: str) -> str:
    def button(row: dict) -> str:
        name = escape(row["neighbour"])
        markup = f"<b>{name}</b>" if row["layer"] == 1 else name
        return _button(markup, word=word, period=row["period"], neighbour=row["neighbour"])

    return ", ".join(map(button, neighbours))


def _show_lists(key: str, markup: str, *histories: History) -> None:
    def pressed(asked: dict[str, str]) -> None:
        for history in histories:
            if history.key == asked["word"]:
                word, period = asked["word"], asked["period"]
                pick(Clicked(word, period, asked.get("sense"), asked.get("neighbour"), history))

    mount("links", key, {"markup": f'<div class="sg-lists">{markup}</div>'}, press=pressed)


def _choose_periods(history: History, row: DeltaGenerator) -> tuple[Period, ...]:
    """Return all periods, or of very many the run that the user chooses."""
    periods = history.periods
    runs = {
        periods[t].period: periods[t : t + PERIODS_SHOWN]
        for t in range(0, len(periods), PERIODS_SHOWN)
    }
    start = address.recall_option("start", list(runs))
    if len(runs) > 1:
        with row:
            st.selectbox(
                options=list(runs), format_func=lambda name: f"{name} to {runs[name][-1].period}",
                width=240, **_after("from", "start", start),
            )  # fmt: skip
    return runs[start]


def show_all_periods(history: History, row: DeltaGenerator) -> None:
    history = replace(history, periods=_choose_periods(history, row))
    with row:
        whole = choose_option("reach", "Neighbours", REACHES, labelled=False) == "all"
    graphs, canvas, columns = small_graphs(history, whole)
    if not any(graphs):
        notice(f"“{history.word}” has too few uses for a graph, which needs {FEWEST_USES}.")
        return
    every = panel_of(history)
    panels = {
        p.period: replace(every, graphs=[graph or why], title=p.period, subtitle=sample_note(p))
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


def show_two_words(study: Study, history: History, layers: Layers, row: DeltaGenerator) -> None:
    def record(word: str | None) -> None:
        address.remember(other=(word or "").strip()[:LONGEST])

    stored = study.contents.entries.has_senses
    usual = next(filter(stored, comparing.lasting_neighbours(history)), "")
    typed = address.recall("other", usual)[:LONGEST]
    with row:
        beside = _after("beside", "other", typed, record)
        st.text_input(placeholder=HINT, autocomplete="off", width=200, **beside)
    if not typed or (chosen := study.select(typed)).key == history.key:
        notice(f"Type another word to set beside “{history.word}”.")
        return
    other = study.history(
        chosen.key, history.method, layers=layers, sample_size=require(study, chosen)
    )
    shared = comparing.shared_neighbours(history, other)
    panels = [_ringed(history, shared), replace(_ringed(other, shared), open=record)]
    captions = {
        a.period: f"{history.word}: {sample_note(a)} · {other.word}: {sample_note(b)}"
        for a, b in zip(history.periods, other.periods, strict=True)
    }
    period = current_period(history)
    show_networks(f"{history.key}\n{other.key}", panels, captions, period, canvas=HALF)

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
            _buttons(now.with_columns(layer=layer).to_dicts(), each.key)
            for each, layer in ((one, "layer"), (other, "other_layer"))
        ]
        rows.append((escape(a.period), str(len(now)), *lists))
    titles = (Column(f"With “{each.word}”") for each in (one, other))
    columns = (Column("Period"), Column("In both graphs", True), *titles)
    _show_lists("shared", table_markup(columns, rows), one, other)
    note("Bold words are in that word’s first layer. Click one for its sentences with that word.")
    offer_table(shared, f"{one.word} and {other.word} shared neighbours")


@st.cache_resource(max_entries=2, show_spinner=False)
def _columns(folder: str, _study: Study) -> pl.DataFrame:
    return comparing.grouping_columns(_study.contents.texts.own_columns())


def show_groups(study: Study, history: History, row: DeltaGenerator) -> None:
    texts = study.contents.texts
    columns = _columns(str(texts.folder), study)
    if not columns.width:
        notice(NO_COLUMNS)
        return
    name = address.recall_option("column", columns.columns)
    with row:
        by = _after("by", "column", name, lambda name: address.remember(column=name, groups=None))
        st.selectbox(options=columns.columns, width=170, **by)
    groups = columns[name].gather(history.uses["document"])
    units = texts.sentences(history.uses["sentence"])["unit"]
    shares = comparing.split_shares(history, groups, units)
    periods = [period.period for period in _choose_periods(history, row)]
    shown = _choose_groups(shares, row).filter(pl.col("period").is_in(periods))
    if shown["share"].is_null().all():
        notice(f"No group has {FEWEST_USES} sampled uses of “{history.word}” in any one period.")
        return
    show_figure(
        group_shares_chart(shown, history.key), f"{history.word} by {name}", shares, history
    )
    if (picked := take()) and picked.neighbour:
        # This chart's points name a group where others name a neighbour.
        theirs = history.uses["document"].filter(groups == picked.neighbour).to_list()
        pick(replace(picked, neighbour=None, group=(picked.neighbour, theirs)))
    note(
        "A point is a sense’s share of a group’s sampled uses, and its line the 95% interval. The "
        "interval allows for uses that come from one document; with a single document, it speaks "
        "of that document only. Groups may also differ in their years within a period."
    )


def _choose_groups(shares: pl.DataFrame, row: DeltaGenerator) -> pl.DataFrame:
    """Return the rows of the groups chosen, or else of each period's largest."""
    known, chosen = sorted(set(shares["group"])), []
    with suppress(ValueError, TypeError):
        asked = list(json.loads(address.recall("groups")))
        chosen = [group for group in known if group in asked]

    def record(groups: list[str]) -> None:
        address.remember(groups=json.dumps(groups, ensure_ascii=False) if groups else None)

    sizes = shares.unique(["period", "group"], maintain_order=True)
    rank = pl.col("sampled").rank("ordinal", descending=True).over("period")
    largest = sizes.filter(rank <= GROUPS_SHOWN)
    hint = (
        "All groups" if len(largest) == len(sizes) else f"The {GROUPS_SHOWN} largest of each period"
    )
    with row:
        st.multiselect(options=known, placeholder=hint, **_after("for", "groups", chosen, record))
    if chosen:
        return shares.filter(pl.col("group").is_in(chosen))
    return shares.join(largest, ["period", "group"], "semi", maintain_order="left")
