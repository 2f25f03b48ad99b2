"""Networks under one period slider. The browser holds every period, so a move needs no server."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import networkx as nx
import pyvis
from streamlit.components.v1 import declare_component

from semgraph.charts.network import Span, legend, network, similarity_span
from semgraph.charts.placing import USUAL, Canvas, Places, place_words
from semgraph.charts.style import RESIDUAL_COLOUR
from semgraph.charts.timeline import few_uses, sample_size, sense_name
from semgraph.settings import FEWEST_USES
from semgraph.ui import address
from semgraph.ui.component import mount
from semgraph.ui.word import go_to
from semgraph.words.history import History

VIS = max((Path(pyvis.__file__).parent / "lib").glob("vis-*"))


@dataclass(frozen=True)
class Panel:
    """A graph for each period, or else the reason why there is none."""

    graphs: Sequence[nx.Graph | str]
    labels: Mapping[str, str] = field(default_factory=dict)
    title: str = ""
    subtitle: str = ""


def panel_of(history: History, title: str = "", subtitle: str = "") -> Panel:
    graphs = [
        f"{p.period} has {few_uses(p)}: too few for a graph, which needs {FEWEST_USES}."
        if p.graph is None
        else p.graph
        for p in history.periods
    ]
    return Panel(graphs, {sense.id: sense_name(sense) for sense in history.senses}, title, subtitle)


def captions_of(history: History) -> dict[str, str]:
    return {
        p.period: f"{sample_size(p)} · {p.per_million:,.1f} per million words"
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
    """Draw panels side by side. `captions` has a line for each period, in order."""
    graphs = [graph for panel in panels for graph in panel.graphs if not isinstance(graph, str)]
    # A word's place must not depend on the sliders, which change the senses of later panels.
    bare = [_without_senses(graph) for graph in graphs[len(graphs) // len(panels) :]]
    places = place_words(graphs[: len(graphs) // len(panels)] + bare, canvas)
    span = similarity_span(graphs)
    # Declaring a folder as a component is how Streamlit is asked to serve it.
    served = declare_component("vis", path=VIS)
    data = {
        "library": f"component/{served.name}/vis-network.min.js",
        "word": word,
        "period": period,
        "periods": list(captions),
        "captions": list(captions.values()),
        "canvas": canvas._asdict(),
        "residual": RESIDUAL_COLOUR,
        "panels": [
            {
                "title": panel.title,
                "subtitle": panel.subtitle,
                "labels": dict(panel.labels),
                "frames": [_frame(g, panel, colouring, places, span, canvas) for g in panel.graphs],
            }
            for panel in panels
        ],
    }
    mount("network", "network", data, period=on_period, word=go_to)


def _without_senses(graph: nx.Graph) -> nx.Graph:
    bare = graph.copy()
    nx.set_node_attributes(bare, None, "sense")
    return bare


def _frame(
    graph: nx.Graph | str, panel: Panel, colouring: str, places: Places, span: Span, canvas: Canvas
) -> dict[str, Any]:
    if isinstance(graph, str):
        return {"nodes": [], "edges": [], "legend": [], "message": graph}
    drawn = network(graph, colouring, places, span, canvas)
    keys = [key._asdict() for key in legend(graph, colouring, panel.labels, span)]
    return {"nodes": drawn.nodes, "edges": drawn.edges, "legend": keys, "message": ""}
