"""Networks under one period slider. The browser holds every period, so a move needs no server."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import networkx as nx
import polars as pl
import pyvis
import streamlit as st
from streamlit.components.v1 import declare_component

from semgraph.charts.network.figure import period_graph, placed_first
from semgraph.charts.network.graphml import edges_table
from semgraph.charts.network.interactive import Key
from semgraph.charts.network.layout import USUAL, Canvas
from semgraph.charts.network.packing import Packer
from semgraph.charts.network.panels import UNDER_WAY, Panel, Scene, panel_of
from semgraph.charts.style import RESIDUAL_COLOUR
from semgraph.charts.timeline import sample_note
from semgraph.ui import address
from semgraph.ui.component import mount
from semgraph.ui.figure import offer_figure
from semgraph.ui.picking import Clicked, pick
from semgraph.ui.word_box import go_to
from semgraph.words.history import History

VIS = max((Path(pyvis.__file__).parent / "lib").glob("vis-*"))


def captions_of(history: History) -> dict[str, str]:
    return {
        p.period: f"{sample_note(p)} · {p.per_million:,.1f} per million words"
        for p in history.periods
    }


def current_period(history: History) -> str:
    """Return the period chosen, or else the one that the word opens on."""
    drawn = [period.period for period in history.periods if not period.too_few]
    if st.session_state.pop("from-graph", False) and address.recall("period") not in drawn:
        address.remember(period=None)
    return address.recall_option("period", [p.period for p in history.periods], history.opening)


def show_word(history: History, period: str, colouring: str) -> None:
    """Draw one word's networks. Of many, only the first is drawn until `finish_networks`."""
    t = placed_first(history)
    # The scale of similarities is that of all periods.
    alone = t is not None and history.periods[t].period == period and colouring != "similarity"
    st.session_state["unfinished"] = alone = alone and st.session_state.get("drawn") != history.key
    if not alone:
        st.session_state["drawn"] = history.key
    panel = panel_of(history, only=t if alone else None)
    show_networks(history.key, [panel], captions_of(history), period, colouring)


def finish_networks(history: History) -> None:
    """Make the graphs that `show_word` left out, and run the page again. It opens no dialog."""
    if st.session_state["unfinished"]:
        for period in history.periods:
            # Streamlit can end a run that the user has overtaken whenever its state is used.
            _ = period.graph, st.session_state["unfinished"]
        st.session_state["drawn"] = history.key
        st.rerun()


def open_neighbour(panel: int, word: str) -> None:
    """Go to a word from another's graph, staying in the period if it has a graph there too."""
    period = address.recall("period")
    go_to(word)
    address.remember(period=period)
    st.session_state["from-graph"] = True


def show_networks(
    word: str,
    panels: Sequence[Panel],
    captions: Mapping[str, str],
    period: str,
    colouring: str = "sense",
    canvas: Canvas = USUAL,
    on_period: Callable[[str], None] = lambda period: address.remember(period=period),
    on_open: Callable[[int, str], None] = open_neighbour,
) -> None:
    """Draw panels side by side, over their downloads. `captions` has a line for each period.

    A double click on a neighbour calls `on_open` with the panel's number and the word.
    """
    scene, periods, packer = Scene(panels, colouring, canvas), list(captions), Packer()
    frames = [
        [_frame(scene, packer, k, t, p) for t, p in enumerate(periods)] for k in range(len(panels))
    ]
    legends = []
    for t in range(len(periods)):
        keys = [scene.legend(k, t) for k in range(len(panels))]
        if len(panels) > 1:  # each has its own senses, and the rest is said once
            for own, of_panel in zip(frames, keys, strict=True):
                own[t]["legend"] = [key._asdict() for key in of_panel if key.sense]
        common = (key for own in keys for key in own if len(panels) == 1 or not key.sense)
        legends.append([key._asdict() for key in dict.fromkeys(common)])
    data = {
        "period": period, "periods": periods, "captions": list(captions.values()),
        "legends": legends, "columns": len(panels), "styles": packer.styles,
    }  # fmt: skip
    with st.container(key="networks", gap=None):
        _mount("network", word, scene, frames, data, on_period, on_open)
        # Panels of one word are alternatives, and those of several words are one comparison.
        shown = range(len(panels))
        sets = [[k] for k in shown] if len(scene.places) == 1 else [list(shown)]
        for column, together in zip(st.columns(len(sets)), sets, strict=True):
            with column:
                _offer(scene, together, periods.index(period), period)


def _offer(scene: Scene, together: Sequence[int], t: int, period: str) -> None:
    panels = [scene.panels[k] for k in together]
    graphs = [
        graph
        for panel in panels
        if panel.history and (graph := period_graph(panel.history, period, scene.places[panel.key]))
    ]
    if not graphs:
        return
    named = (edges_table(g).select(pl.lit(g.graph["word"]).alias("word"), pl.all()) for g in graphs)
    table = pl.concat(named) if len(panels) > 1 else edges_table(graphs[0])
    name = f"{' and '.join(panel.key for panel in panels)} network {period} {panels[0].title}"
    offer_figure(lambda: scene.figure(together, t, period), name.strip(), table, *graphs)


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
    scene, packer = Scene(list(panels.values()), colouring, canvas, stills=True), Packer()
    frames = [[_frame(scene, packer, k, 0, period)] for k, period in enumerate(panels)]
    data = {
        "period": None, "periods": [], "captions": [caption],
        "legends": [[key._asdict() for key in keys]], "columns": columns, "styles": packer.styles,
    }  # fmt: skip
    _mount("stills", word, scene, frames, data, None, open_neighbour)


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
    scene: Scene,
    frames: Sequence[Sequence[dict[str, Any]]],
    data: dict[str, Any],
    on_period: Callable[[str], None] | None,
    on_open: Callable[[int, str], None],
) -> None:
    panels = scene.panels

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
        if on_period:  # the usual period is not yet in the address
            on_period(click["period"])
        on_open(click["panel"], click["word"])

    # Declaring a folder as a component is how Streamlit is asked to serve it.
    served = declare_component("vis", path=VIS)
    names = dict.fromkeys(panel.history.word if panel.history else word for panel in panels)
    data |= {
        "library": f"component/{served.name}/vis-network.min.js",
        "word": word,
        "name": " and ".join(names),
        "canvas": scene.canvas._asdict(),
        "residual": RESIDUAL_COLOUR,
        "panels": [
            {
                "title": panel.title,
                "labels": dict(panel.labels),
                "readable": panel.history is not None,
                "frames": own,
            }
            for panel, own in zip(panels, frames, strict=True)
        ],
    }
    moves = {"period": on_period} if on_period else {}
    mount("network", key, data, **moves, pick=picked, open=opened)


def _frame(scene: Scene, packer: Packer, k: int, t: int, period: str) -> dict[str, Any]:
    drawn, subtitles = scene.network(k, t), scene.panels[k].subtitles
    frame = {"period": period, "subtitle": subtitles[t] if subtitles else "", "legend": []}
    if isinstance(drawn, str):
        return frame | {"nodes": [], "edges": [], "message": drawn, "gap": drawn != UNDER_WAY}
    return frame | packer.pack(drawn) | {"message": ""}
