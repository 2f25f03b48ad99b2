"""A period's network as a plotly figure, for files and notebooks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import networkx as nx
import numpy as np
import plotly.graph_objects as go

from semgraph.charts.network.interactive import Key, legend, network, similarity_span
from semgraph.charts.network.layout import USUAL, Canvas, Places, label_size, place_words
from semgraph.charts.style import (
    GREY,
    RESIDUAL_COLOUR,
    add_key,
    new_figure,
    plain,
    sense_colour,
)
from semgraph.charts.timeline import sense_name, too_few
from semgraph.errors import SemgraphError
from semgraph.words.history import History, Period

INK = "#1c2430"
# Places leave room for the page's font, and the fonts of files are up to this much wider.
SPREAD = 1.15
TITLE, LEGEND = 36, 90  # pixels
Lines = Mapping[tuple[str, str], Mapping[str, Any]]


def network_figure(history: History, period: str, colouring: str = "sense") -> go.Figure:
    """Return a period's graph as the Word page draws it, by `sense`, `kind` or `similarity`."""
    now, title = _period(history, period), f"{history.word}, {period}"
    if now.graph is None:
        empty = graph_figure(nx.Graph(), {}, {}, title=title)
        return empty.add_annotation(x=0, y=0, text=too_few(now), showarrow=False)
    graphs = [each.graph for each in history.periods]
    places, span = place_words(graphs), similarity_span(graphs)
    drawn = network(now.graph, colouring, places, span)
    lines = {
        (edge["from"], edge["to"]): {
            "color": edge["color"], "width": edge["width"],
            "dash": "dot" if edge["dashes"] else "solid",
        }
        for edge in drawn.edges
    }  # fmt: skip
    keys = []
    for key in legend(now.graph, colouring, {s.id: sense_name(s) for s in history.senses}, span):
        if key.mark == "scale":  # which plotly's legends lack
            stops = zip(key.colours, np.linspace(*span, len(key.colours)), strict=True)
            keys += [Key("line", (colour,), f"similarity {value:.2f}") for colour, value in stops]
        else:
            keys.append(key)
    colours = {node["id"]: node["color"] for node in drawn.nodes}
    return graph_figure(now.graph, places, colours, keys, lines, title)


# For `from semgraph.charts import ...`, where `network_figure` is this module.
network_chart = network_figure


def period_graph(history: History, period: str) -> nx.Graph | None:
    """Return a period's graph for export, with each node's `sense_label`, `colour` and place."""
    if (graph := _period(history, period).graph) is None:
        return None
    graph, places = graph.copy(), place_words([each.graph for each in history.periods])
    graph.graph.update(word=history.word, period=period, method=history.method, align=history.align)
    labels = {sense.id: sense_name(sense) for sense in history.senses}
    for word, node in graph.nodes(data=True):
        x, y = map(float, places[word])
        sense = node["sense"]
        node.update(sense_label=labels.get(sense), colour=sense_colour(sense), x=x, y=0 - y)
    return graph


def _period(history: History, period: str) -> Period:
    periods = {each.period: each for each in history.periods}
    if period not in periods:
        raise SemgraphError(f"There is no period {period}. There are {', '.join(periods)}.")
    return periods[period]


def graph_figure(
    graph: nx.Graph,
    places: Places,
    colours: Mapping[str, str],
    keys: Iterable[Key] = (),
    lines: Lines | None = None,
    title: str = "",
    canvas: Canvas = USUAL,
) -> go.Figure:
    """Return any graph whose nodes have a `layer`, at the size at which its labels stay apart.

    `places` come from `place_words` with the same `canvas`, and `colours` has each word's
    `#rrggbb`. `lines` has a plotly line for each edge that is not plain grey.
    """
    width, height = room_for([graph], places, canvas)
    figure = new_figure(
        height + TITLE + LEGEND, width=width, margin={"l": 0, "r": 0, "t": TITLE, "b": LEGEND},
        title={"text": plain(title), "x": 0.01}, showlegend=True, paper_bgcolor="white",
        plot_bgcolor="white", font={"color": INK}, legend={"y": 0, "yanchor": "top"},
    )  # fmt: skip
    draw_graph(figure, graph, places, colours, lines, canvas, (width, height))
    for key in keys:
        add_key(figure, key.label, key.mark, key.colours[0], on_page=True)
    return figure


def room_for(graphs: Iterable[nx.Graph], places: Places, canvas: Canvas = USUAL) -> tuple[int, int]:
    """Return the width and height in pixels of a plot that any of these graphs fits in."""
    reaches = [
        2 * np.abs(places[word]) + label_size(word, layer, canvas)
        for graph in graphs
        for word, layer in graph.nodes(data="layer")
    ]
    width, height = SPREAD * np.max([(canvas.width / 2, canvas.height / 4), *reaches], 0) + 4
    return round(width), round(height)


def draw_graph(
    figure: go.Figure,
    graph: nx.Graph,
    places: Places,
    colours: Mapping[str, str],
    lines: Lines | None,
    canvas: Canvas,
    room: tuple[int, int],
    subplot: int = 1,
) -> None:
    """Draw a graph in a subplot, counting from 1, which must be `room_for` it in size."""
    number, lines = "" if subplot == 1 else str(subplot), lines or {}
    x, y = (side / SPREAD / 2 for side in room)
    hidden = {"visible": False, "fixedrange": True}
    figure.update_layout(
        {
            f"xaxis{number}": hidden | {"range": [-x, x]},
            f"yaxis{number}": hidden | {"range": [y, -y]},
        }
    )
    strokes = defaultdict[tuple[Any, ...], list[Any]](list)
    for one, other in graph.edges:
        line = {"color": GREY, "width": 1.4, **lines.get((one, other), lines.get((other, one), {}))}
        strokes[tuple(line.items())] += [places[one], places[other], (None, None)]
    figure.add_traces(
        [
            go.Scatter(
                x=[x for x, _ in ends], y=[y for _, y in ends], mode="lines", line=dict(line),
                xaxis=f"x{number}", yaxis=f"y{number}", hoverinfo="skip", showlegend=False,
            )
            for line, ends in strokes.items()
        ]
    )  # fmt: skip
    figure.layout.annotations += tuple(
        _label(word, layer, colours.get(word, GREY), canvas)
        | {"x": places[word][0], "y": places[word][1], "xref": f"x{number}", "yref": f"y{number}"}
        for word, layer in graph.nodes(data="layer")
    )


def _label(word: str, layer: int, colour: str, canvas: Canvas) -> dict[str, Any]:
    solid = layer == 0 or colour == RESIDUAL_COLOUR
    colour = INK if layer == 0 else colour
    return {
        "text": plain(word),
        "showarrow": False,
        "font": {"size": canvas.font_size(layer), "color": "white" if solid else INK},
        "bgcolor": _tint(colour, 1 if solid else 0.42 if layer == 1 else 0.12),
        "bordercolor": _tint(colour, 1 if layer < 2 else 0.6),
        "borderpad": canvas.padding,
    }


def _tint(colour: str, strength: float) -> str:
    """Mix a colour with white. A translucent one would let edges show through the label."""
    return "#" + bytes(round(255 - strength * (255 - c)) for c in bytes.fromhex(colour[1:])).hex()
