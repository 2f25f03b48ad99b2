"""Networks as a plotly figure, for files and notebooks. It draws what the page is given."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import plotly.graph_objects as go
from pyvis.network import Network

from semgraph.charts.network.interactive import Key, box_strength, legend, network, similarity_span
from semgraph.charts.network.layout import TOGETHER, USUAL, Canvas, Places, label_size, place_words
from semgraph.charts.palette import sense_palette
from semgraph.charts.style import GREY, RESIDUAL_COLOUR, add_key, new_figure, plain
from semgraph.charts.timeline import sense_name, too_few
from semgraph.words.comparing import period_of
from semgraph.words.history import History

INK = "#1c2430"
# Places leave room for the page's font, and the fonts of files are up to this much wider.
SPREAD = 1.15
TITLE, HEADING, BETWEEN, LEGEND = 36, 30, 16, 90  # pixels
RING = 2.5  # pixels


class Cell(NamedTuple):
    """A network, or the reason why there is none. A `heading` may hold plotly's markup."""

    drawn: Network | str
    heading: str = ""


def network_figure(history: History, period: str, colouring: str = "sense") -> go.Figure:
    """Return a period's graph as the Word page draws it, by `sense`, `kind` or `similarity`."""
    now, title = period_of(history, period), f"{history.word}, {period}"
    if now.graph is None:
        return networks_figure([Cell(too_few(now))], title)
    graphs, palette = [each.graph for each in history.periods], sense_palette(history)
    span, labels = similarity_span(graphs), {s.id: sense_name(s) for s in history.senses}
    drawn = network(now.graph, colouring, _places(history), span, palette=palette)
    keys = legend(now.graph, colouring, labels, span, palette)
    return networks_figure([Cell(drawn)], title, keys)


# For `from semgraph.charts import ...`, where `network_figure` is this module.
network_chart = network_figure


def placed_first(history: History) -> int | None:
    """Return the number of the period that is placed before the others, if there are many.

    A page can then draw it without making them.
    """
    drawn = {p.period: t for t, p in enumerate(history.periods) if not p.too_few}
    return drawn.get(history.opening) if len(drawn) > TOGETHER else None


def _places(history: History) -> Places:
    graphs, t = [period.graph for period in history.periods], placed_first(history)
    return place_words(graphs, first=None if t is None else graphs[t])


def period_graph(history: History, period: str, places: Places | None = None) -> nx.Graph | None:
    """Return a period's graph for export, with each node's `sense_label`, `colour` and place."""
    if (graph := period_of(history, period).graph) is None:
        return None
    graph, places = graph.copy(), places or _places(history)
    graph.graph.update(word=history.word, period=period, method=history.method, align=history.align)
    labels, palette = {s.id: sense_name(s) for s in history.senses}, sense_palette(history)
    for word, node in graph.nodes(data=True):
        x, y = map(float, places[word])
        sense = node["sense"]
        node.update(sense_label=labels.get(sense), colour=palette(sense), x=x, y=0 - y)
    return graph


def networks_figure(
    cells: Sequence[Cell],
    title: str,
    keys: Iterable[Key] = (),
    canvas: Canvas = USUAL,
    columns: int = 1,
) -> go.Figure:
    """Return networks that were placed on this `canvas`, in rows and over one legend."""
    width, height = room = _room_for(cells, canvas)
    row_height = height + HEADING * any(cell.heading for cell in cells)
    wide, tall = columns * (width + BETWEEN) - BETWEEN, -(-len(cells) // columns) * row_height
    layout: dict[str, Any] = {"annotations": [], "shapes": []}
    traces = []
    for n, cell in enumerate(cells):
        row, column = divmod(n, columns)
        x0, x1 = ((column * (width + BETWEEN) + end) / wide for end in (0, width))
        y0, y1 = (1 - ((row + 1) * row_height - end) / tall for end in (0, height))
        x, y = (f"{letter}{n + 1}" if n else letter for letter in "xy")
        across, down = (side / SPREAD / 2 for side in room)
        axis = {"visible": False, "fixedrange": True}
        layout[f"xaxis{x[1:]}"] = axis | {
            "range": [-across, across],
            "domain": [x0, x1],
            "anchor": y,
        }
        layout[f"yaxis{y[1:]}"] = axis | {"range": [down, -down], "domain": [y0, y1], "anchor": x}
        strokes: list[dict[str, Any]]
        if isinstance(cell.drawn, str):
            notes, strokes = [{"x": 0, "y": 0, "text": plain(cell.drawn)}], [{"x": [], "y": []}]
        else:
            notes, strokes = [_label(n, canvas) for n in cell.drawn.nodes], _strokes(cell.drawn)
        layout["annotations"] += [note | {"xref": x, "yref": y} for note in notes]
        traces += [
            go.Scatter(stroke, xaxis=x, yaxis=y, mode="lines", hoverinfo="skip", showlegend=False)
            for stroke in strokes
        ]
        if cell.heading:
            paper = {"xref": "paper", "yref": "paper"}
            corner = {"x": x0, "y": y1, "xanchor": "left", "yanchor": "bottom"}
            layout["annotations"].append(paper | corner | {"text": cell.heading})
            frame = {"type": "rect", "x0": x0, "x1": x1, "y0": y0, "y1": y1}
            layout["shapes"].append(paper | frame | {"line": {"color": GREY, "width": 0.5}})
    layout["annotations"] = [note | {"showarrow": False} for note in layout["annotations"]]
    figure = new_figure(
        tall + TITLE + LEGEND, width=wide, margin={"l": 0, "r": 0, "t": TITLE, "b": LEGEND},
        title={"text": plain(title), "x": 0.01}, showlegend=True, paper_bgcolor="white",
        plot_bgcolor="white", font={"color": INK}, legend={"y": 0, "yanchor": "top"}, **layout,
    ).add_traces(traces)  # fmt: skip
    for key in keys:
        _add_key(figure, key)
    return figure


def _room_for(cells: Iterable[Cell], canvas: Canvas) -> tuple[int, int]:
    """Return the width and height in pixels of a plot that any of these networks fits in."""
    reaches = [
        2 * np.abs([node["x"], node["y"]]) + label_size(node["id"], node["layer"], canvas)
        for cell in cells
        if not isinstance(cell.drawn, str)
        for node in cell.drawn.nodes
    ]
    width, height = SPREAD * np.max([(canvas.width / 2, canvas.height / 4), *reaches], 0) + 4
    return round(width), round(height)


def _strokes(drawn: Network) -> list[dict[str, Any]]:
    """One broken line for all the edges of a style."""
    ends = defaultdict[tuple[str, float, bool], list[Any]](list)
    for edge in drawn.edges:
        style = edge["color"], edge["width"], bool(edge["dashes"])
        ends[style] += [drawn.get_node(edge["from"]), drawn.get_node(edge["to"]), {}]
    return [
        {
            "x": [node.get("x") for node in nodes], "y": [node.get("y") for node in nodes],
            "line": {"color": colour, "width": width, "dash": "dot" if dashed else "solid"},
        }
        for (colour, width, dashed), nodes in ends.items()
    ]  # fmt: skip


def _label(node: dict[str, Any], canvas: Canvas) -> dict[str, Any]:
    target, ringed = node["layer"] == 0, node.get("shared", False)
    colour = INK if target else node["color"]
    dark = colour in (INK, RESIDUAL_COLOUR)
    return {
        "x": node["x"],
        "y": node["y"],
        "text": plain(node["id"]),
        "font": {"size": node["font"]["size"], "color": "white" if dark else INK},
        "bgcolor": _tint(colour, node["strength"]),
        "bordercolor": INK if ringed else _tint(colour, 1 if node["layer"] < 2 else 0.6),
        "borderwidth": RING if ringed else 1,
        "borderpad": canvas.padding - ringed,
    }


def _add_key(figure: go.Figure, key: Key) -> None:
    colour = key.colours[0]
    if key.mark == "scale":  # which plotly's legends lack
        for shade, label in zip(key.colours, key.stops, strict=True):
            add_key(figure, label, "line", shade, on_page=True)
    elif key.mark == "ring":
        add_key(figure, key.label, "box", "white", on_page=True, outline=(INK, RING))
    elif key.mark in ("strong", "pale"):
        fill = _tint(colour, box_strength(1 if key.mark == "strong" else 2, colour))
        add_key(figure, key.label, "box", fill, on_page=True, outline=(colour, 1))
    else:
        add_key(figure, key.label, key.mark, colour, on_page=True)


def _tint(colour: str, strength: float) -> str:
    """Mix a colour with white. A translucent one would let edges show through the label."""
    return "#" + bytes(round(255 - strength * (255 - c)) for c in bytes.fromhex(colour[1:])).hex()
