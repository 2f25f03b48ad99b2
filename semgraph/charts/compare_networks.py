"""Two periods in one network, and all periods side by side."""

from collections.abc import Sequence

import networkx as nx
import plotly.graph_objects as go

from semgraph.charts.network.figure import INK, draw_graph, graph_figure, room_for
from semgraph.charts.network.interactive import CHANGE_COLOURS, Key, legend, network
from semgraph.charts.network.layout import Canvas, place_words
from semgraph.charts.style import GREY, add_key, new_figure, plain, sense_colour
from semgraph.charts.timeline import sample_note, sense_name, too_few
from semgraph.words.comparing import first_layer, joined_graph
from semgraph.words.history import History

WIDE = Canvas(1200, 400, 17)
MARKS = {"lost": "− ", "kept": "", "gained": "+ "}
SIDES = {"lost": -1, "kept": 0, "gained": 1}
TITLE, LEGEND = 30, 90  # pixels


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
    if colouring == "change":
        return keys
    graphs = [p.graph for p in history.periods if p.period in (first, second)]
    return keys + [key for key in sense_legend(history, graphs) if key.sense]


def sense_legend(history: History, graphs: Sequence[nx.Graph | None]) -> list[Key]:
    """Return one legend for several of a word's graphs."""
    senses = nx.Graph()
    for graph in filter(None, graphs):
        senses.add_nodes_from(
            (sense, {"sense": sense}) for _, sense in graph.nodes("sense") if sense
        )
    return legend(senses, "sense", {s.id: sense_name(s) for s in history.senses}, (0, 1))


def two_periods_figure(
    history: History, first: str, second: str, colouring: str = "change"
) -> go.Figure:
    """Return what a word's graph lost, kept and gained, coloured by `change` or by `sense`."""
    graph = marked_graph(history, first, second)
    places = place_words([graph], WIDE)
    drawn = network(graph, colouring, places, canvas=WIDE)
    lines = {
        (e["from"], e["to"]): {"color": e["color"], "dash": "dot" if e["dashes"] else "solid"}
        for e in drawn.edges
    }
    return graph_figure(
        graph, places, {node["id"]: node["color"] for node in drawn.nodes},
        change_legend(history, first, second, colouring), lines,
        f"{history.word}, {first} and {second}", WIDE,
    )  # fmt: skip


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
    places, rows = place_words(graphs, canvas), -(-len(graphs) // columns)
    width, height = room = room_for(filter(None, graphs), places, canvas)
    tall = rows * (height + TITLE)
    figure = new_figure(
        tall + TITLE + LEGEND, width=columns * (width + 16),
        margin={"l": 0, "r": 0, "t": TITLE, "b": LEGEND}, showlegend=True,
        title={"text": plain(history.word), "x": 0.01}, legend={"y": 0, "yanchor": "top"},
        paper_bgcolor="white", plot_bgcolor="white", font={"color": INK},
    )  # fmt: skip
    for t, (period, graph) in enumerate(zip(history.periods, graphs, strict=True)):
        row, column = divmod(t, columns)
        x0, x1 = ((column + end) / columns for end in (0, width / (width + 16)))
        y0, y1 = (1 - ((row + 1) * (height + TITLE) - end) / tall for end in (0, height))
        drawn = graph or nx.Graph()
        senses = dict(drawn.nodes(data="sense"))
        lines = {
            (a, b): {"color": sense_colour(senses[a])} for a, b in drawn.edges
            if senses[a] == senses[b]
        }  # fmt: skip
        colours = {word: sense_colour(sense) for word, sense in senses.items()}
        draw_graph(figure, drawn, places, colours, lines, canvas, room, t + 1)
        number = str(t + 1) * bool(t)
        figure.layout[f"xaxis{number}"].update(domain=[x0, x1], anchor=f"y{number}")
        figure.layout[f"yaxis{number}"].update(domain=[y0, y1], anchor=f"x{number}")
        paper = {"xref": "paper", "yref": "paper"}
        figure.add_shape(
            paper | {"type": "rect", "x0": x0, "x1": x1, "y0": y0, "y1": y1},
            line={"color": GREY, "width": 0.5},
        )
        size = sample_note(period) if graph else too_few(period)
        figure.add_annotation(
            paper | {"x": x0, "y": y1, "xanchor": "left", "yanchor": "bottom", "showarrow": False},
            text=f"<b>{plain(period.period)}</b> · {size}",
        )
    for key in sense_legend(history, graphs):
        add_key(figure, key.label, key.mark, key.colours[0], on_page=True)
    return figure
