"""Two periods in one network, and all periods side by side."""

from collections.abc import Sequence

import networkx as nx
import plotly.graph_objects as go

from semgraph.charts.network.figure import Cell, networks_figure
from semgraph.charts.network.interactive import (
    CHANGE_COLOURS,
    PLAIN_LINK,
    Key,
    box_keys,
    network,
    sense_keys,
)
from semgraph.charts.network.layout import Canvas, place_words
from semgraph.charts.palette import sense_palette
from semgraph.charts.style import GREY, plain
from semgraph.charts.timeline import sample_note, sense_name, too_few
from semgraph.words.comparing import first_layer, joined_graph
from semgraph.words.history import History

WIDE = Canvas(1200, 400, 17)
MARKS = {"lost": "− ", "kept": "", "gained": "+ "}
SIDES = {"lost": -1, "kept": 0, "gained": 1}


def marked_graph(history: History, first: str, second: str) -> nx.Graph:
    """Return `joined_graph` for drawing: what was lost to the left, what was gained to the right.

    A node's name has a sign before its `word`, so that colour is not needed to read it.
    """
    graph = joined_graph(history, first, second)
    for word, node in graph.nodes(data=True):
        node.update(word=word, side=SIDES[node["change"]])
    return nx.relabel_nodes(graph, {w: MARKS[c] + w for w, c in graph.nodes(data="change")})


def change_legend(history: History, first: str, second: str, colouring: str) -> list[Key]:
    names = {
        "lost": f"− lost: only in {first}",
        "kept": "kept: in both",
        "gained": f"+ gained: only in {second}",
    }
    colours = CHANGE_COLOURS if colouring == "change" else dict.fromkeys(names, GREY)
    keys = [Key("dashes" if c == "lost" else "line", (colours[c],), names[c]) for c in names]
    graphs = [p.graph for p in history.periods if p.graph and p.period in (first, second)]
    return keys + _sense_keys(history, graphs) * (colouring != "change") + box_keys(graphs)


def sense_legend(history: History, graphs: Sequence[nx.Graph | None]) -> list[Key]:
    """Return one legend for several of a word's graphs."""
    drawn = list(filter(None, graphs))
    return [*_sense_keys(history, drawn), PLAIN_LINK, *box_keys(drawn)]


def _sense_keys(history: History, graphs: Sequence[nx.Graph]) -> list[Key]:
    return sense_keys(graphs, {s.id: sense_name(s) for s in history.senses}, sense_palette(history))


def two_periods_figure(
    history: History, first: str, second: str, colouring: str = "change"
) -> go.Figure:
    """Return what a word's graph lost, kept and gained, coloured by `change` or by `sense`."""
    graph = marked_graph(history, first, second)
    drawn = network(graph, colouring, canvas=WIDE, palette=sense_palette(history))
    keys = change_legend(history, first, second, colouring)
    return networks_figure([Cell(drawn)], f"{history.word}, {first} and {second}", keys, WIDE)


def small_graphs(history: History, whole: bool) -> tuple[list[nx.Graph | None], Canvas, int]:
    """Return each period's graph or its first layer, a canvas for one, and how many fill a row."""
    graphs = [
        p.graph if whole or p.graph is None else first_layer(p.graph) for p in history.periods
    ]
    columns = 2 if whole or len(graphs) in (2, 4) else 3
    return graphs, Canvas(1200 // columns - 8, 360 if whole else 180, 16), columns


def all_periods_figure(history: History, whole: bool = False) -> go.Figure:
    """Return a small graph for each period: its first layer, or the `whole` of it."""
    graphs, canvas, columns = small_graphs(history, whole)
    places, palette = place_words(graphs, canvas), sense_palette(history)
    cells = [
        Cell(
            network(graph, "sense", places, canvas=canvas, palette=palette) if graph else "",
            f"<b>{plain(p.period)}</b> · {sample_note(p) if graph else too_few(p)}",
        )
        for p, graph in zip(history.periods, graphs, strict=True)
    ]
    return networks_figure(cells, history.word, sense_legend(history, graphs), canvas, columns)
