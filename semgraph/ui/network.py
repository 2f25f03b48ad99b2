"""Networks under one period slider. The browser holds every period, so a move needs no server."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import pyvis
import streamlit as st
from streamlit.components.v1 import declare_component

from semgraph.charts.network.figure import network_figure, period_graph
from semgraph.charts.network.graphml import edges_table
from semgraph.charts.network.interactive import Key, Span, legend, network, similarity_span
from semgraph.charts.network.layout import USUAL, Canvas, Places, place_words
from semgraph.charts.style import RESIDUAL_COLOUR
from semgraph.charts.timeline import few_uses, sample_note, sense_name
from semgraph.settings import FEWEST_USES
from semgraph.ui import address
from semgraph.ui.component import mount
from semgraph.ui.figure import offer_figure
from semgraph.ui.picking import Clicked, pick
from semgraph.ui.word_box import go_to
from semgraph.words.history import History

VIS = max((Path(pyvis.__file__).parent / "lib").glob("vis-*"))


@dataclass(frozen=True)
class Panel:
    """A graph for each period, or else the reason why there is none.

    Only with a `history` does it have sentences and downloads. A double click on a neighbour
    calls `open`. A node's `word`, where it has one, is what its name stands for.
    """

    graphs: Sequence[nx.Graph | str]
    labels: Mapping[str, str] = field(default_factory=dict)
    title: str = ""
    subtitle: str = ""
    history: History | None = None
    open: Callable[[str], None] = go_to


def panel_of(history: History, title: str = "", subtitle: str = "") -> Panel:
    graphs = [
        f"{p.period} has {few_uses(p)}: too few for a graph, which needs {FEWEST_USES}."
        if p.graph is None
        else p.graph
        for p in history.periods
    ]
    labels = {sense.id: sense_name(sense) for sense in history.senses}
    return Panel(graphs, labels, title, subtitle, history)


def captions_of(history: History) -> dict[str, str]:
    return {
        p.period: f"{sample_note(p)} · {p.per_million:,.1f} per million words"
        for p in history.periods
    }


def current_period(history: History) -> str:
    """Return the period chosen, or else the one of most change, or the last with a graph."""
    drawn = [period.period for period in history.periods if period.graph is not None]
    usual = (history.change and history.change.period) or next(reversed(drawn), None)
    return address.recall_option("period", [period.period for period in history.periods], usual)


def show_networks(
    word: str,
    panels: Sequence[Panel],
    captions: Mapping[str, str],
    period: str,
    colouring: str = "sense",
    canvas: Canvas = USUAL,
    on_period: Callable[[str], None] = lambda period: address.remember(period=period),
) -> None:
    """Draw panels side by side, over their downloads. `captions` has a line for each period."""
    # A word's place must not depend on the sliders, which change the senses of later panels.
    of_word = defaultdict[str, list[nx.Graph]](list)
    for panel in panels:
        known = of_word[_key(panel)]
        known += map(_without_senses, _drawn(panel)) if known else _drawn(panel)
    places = {key: place_words(graphs, canvas) for key, graphs in of_word.items()}
    span = similarity_span(graph for panel in panels for graph in _drawn(panel))
    frames = [
        [
            _frame(graph, name, colouring, places[_key(panel)], span, canvas)
            | {"legend": _keys(graph, colouring, panel, span)}
            for graph, name in zip(panel.graphs, captions, strict=True)
        ]
        for panel in panels
    ]
    data = {"period": period, "periods": list(captions), "captions": list(captions.values())}
    with st.container(key="networks", gap=None):
        _mount("network", word, panels, frames, canvas, len(panels), data, on_period)
        for column, panel in zip(st.columns(len(panels)), panels, strict=True):
            if panel.history and (graph := period_graph(panel.history, period)) is not None:
                drawing = partial(network_figure, panel.history, period, colouring)
                name = f"{panel.history.key} network {period} {panel.title}".strip()
                with column:
                    offer_figure(drawing, name, edges_table(graph), graph)


def show_stills(
    word: str,
    panels: Mapping[str, Panel],
    caption: str,
    keys: Sequence[Key],
    colouring: str,
    canvas: Canvas,
    columns: int = 1,
) -> None:
    """Draw a panel with one graph for each of some periods, over one legend and with no slider."""
    graphs = [graph for panel in panels.values() for graph in _drawn(panel)]
    places, span = place_words(graphs, canvas), similarity_span(graphs)
    frames: list[list[dict[str, Any]]] = [
        [_frame(panel.graphs[0], period, colouring, places, span, canvas) | {"legend": []}]
        for period, panel in panels.items()
    ]
    frames[0][0]["legend"] = [key._asdict() for key in keys]
    data = {"period": None, "periods": [], "captions": [caption]}
    _mount("stills", word, list(panels.values()), frames, canvas, columns, data, None)


def pick_in(history: History, graph: nx.Graph, period: str, names: Sequence[str]) -> Clicked:
    """Return the sentences behind a node, or behind the edge between two."""
    nearest = sorted(names, key=lambda name: graph.nodes[name]["layer"])
    words = [graph.nodes[n].get("word", n) for n in nearest if graph.nodes[n]["layer"]]
    clicked = graph.edges[names] if len(names) == 2 else graph.nodes[names[0]]
    period = clicked.get("period", period)
    if len(words) == 2:
        return Clicked(words[0], period, neighbour=words[1])
    return Clicked(history.key, period, neighbour=next(iter(words), None), history=history)


def _mount(
    key: str,
    word: str,
    panels: Sequence[Panel],
    frames: Sequence[Sequence[dict[str, Any]]],
    canvas: Canvas,
    columns: int,
    data: dict[str, Any],
    on_period: Callable[[str], None] | None,
) -> None:
    # A click may have been made on an earlier picture, so whatever it names may be gone.
    def picked(click: dict[str, Any]) -> None:
        k, period, names = click["panel"], click["period"], click["words"]
        if k >= len(panels) or (history := panels[k].history) is None:
            return
        graphs = {f["period"]: g for f, g in zip(frames[k], panels[k].graphs, strict=True)}
        if not names:
            pick(
                Clicked(history.key, period if on_period else None, click["sense"], history=history)
            )
        elif isinstance(graph := graphs.get(period), nx.Graph) and (
            graph.has_edge(*names) if len(names) == 2 else names[0] in graph
        ):
            pick(pick_in(history, graph, period, names))

    def opened(click: dict[str, Any]) -> None:
        if click["panel"] < len(panels):
            panels[click["panel"]].open(click["word"])

    # Declaring a folder as a component is how Streamlit is asked to serve it.
    served = declare_component("vis", path=VIS)
    names = dict.fromkeys(panel.history.word if panel.history else word for panel in panels)
    data |= {
        "library": f"component/{served.name}/vis-network.min.js",
        "word": word,
        "name": " and ".join(names),
        "canvas": canvas._asdict(),
        "columns": columns,
        "residual": RESIDUAL_COLOUR,
        "panels": [
            {
                "title": panel.title,
                "subtitle": panel.subtitle,
                "labels": dict(panel.labels),
                "readable": panel.history is not None,
                "frames": own,
            }
            for panel, own in zip(panels, frames, strict=True)
        ],
    }
    moves = {"period": on_period} if on_period else {}
    mount("network", key, data, **moves, pick=picked, open=opened)


def _key(panel: Panel) -> str:
    return panel.history.key if panel.history else ""


def _drawn(panel: Panel) -> list[nx.Graph]:
    return [graph for graph in panel.graphs if not isinstance(graph, str)]


def _without_senses(graph: nx.Graph) -> nx.Graph:
    bare = graph.copy()
    nx.set_node_attributes(bare, None, "sense")
    return bare


def _frame(
    graph: nx.Graph | str, period: str, colouring: str, places: Places, span: Span, canvas: Canvas
) -> dict[str, Any]:
    if isinstance(graph, str):
        return {"period": period, "nodes": [], "edges": [], "message": graph}
    drawn = network(graph, colouring, places, span, canvas)
    return {"period": period, "nodes": drawn.nodes, "edges": drawn.edges, "message": ""}


def _keys(graph: nx.Graph | str, colouring: str, panel: Panel, span: Span) -> list[dict[str, Any]]:
    keys = [] if isinstance(graph, str) else legend(graph, colouring, panel.labels, span)
    return [key._asdict() for key in keys]
