"""One period's graph as a pyvis network, and its legend."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from pyvis.network import Network

from semgraph.charts.network.layout import USUAL, Canvas, Places, place_words
from semgraph.charts.palette import Palette
from semgraph.charts.style import GREY, RESIDUAL_COLOUR, sense_colour
from semgraph.graphs.alignment import RESIDUAL

BLUE, YELLOW = "#2f86d6", "#e8b400"
CHANGE_COLOURS = {"lost": "#d55e00", "kept": GREY, "gained": BLUE}
KINDS = {
    "distributional": "found in similar contexts",
    "substitution": "used in its place",
    "both": "found in similar contexts, and used in its place",
}
# Dark to light, without the ends that vanish on a black or a white page.
SHADES = np.array([(84, 48, 140), (33, 145, 140), (181, 214, 64)])
Span = tuple[float, float]


class Key(NamedTuple):
    """An entry of a legend. `mark` is box, strong, pale, ring, line, dashes or scale.

    A scale has a label in `stops` for each of its colours.
    """

    mark: str
    colours: tuple[str, ...]
    label: str
    sense: str | None = None
    stops: tuple[str, ...] = ()


PLAIN_LINK = Key("line", (GREY,), "link outside a sense")


def network(
    graph: nx.Graph,
    colouring: str = "sense",
    places: Places | None = None,
    span: Span | None = None,
    canvas: Canvas = USUAL,
    palette: Palette = sense_colour,
) -> Network:
    """Return a graph coloured by `sense`, by `kind` of edge, or by `similarity`.

    To compare periods, pass the same `places` and the same `span` of similarities for each.
    A `joined_graph` can also be coloured by `change`, and what it lost is dashed.
    """
    places = places or place_words([graph], canvas)
    span = span or similarity_span([graph])
    drawn = Network(f"{canvas.height}px", "100%", cdn_resources="in_line")
    drawn.toggle_physics(False)
    for word, node in graph.nodes(data=True):
        sense = node.get("sense") if colouring == "sense" else None
        colour = CHANGE_COLOURS[node["change"]] if colouring == "change" else palette(sense)
        drawn.add_node(
            word, shape="box", color=colour, x=places[word][0], y=places[word][1],
            margin=canvas.padding, layer=node["layer"], sense=node.get("sense"),
            strength=box_strength(node["layer"], colour),
            font={"size": canvas.font_size(node["layer"])}
            | ({"color": "#ffffff"} if sense == RESIDUAL else {}),
            **_compared(node),
        )  # fmt: skip
    for one, other, edge in graph.edges(data=True):
        ends, similarity = (graph.nodes[one], graph.nodes[other]), edge.get("similarity")
        measured = "unknown" if similarity is None else f"{similarity:.2f}"
        unknown = colouring == "similarity" and similarity is None
        drawn.add_edge(
            one, other, color=_edge_colour(edge, ends, colouring, span, palette), smooth=False,
            width=(1.4 if colouring in ("sense", "change") else 2.2),
            dashes=[3, 5] if unknown or edge.get("change") == "lost" else False,
            # Not `title`: pyvis renders every title as HTML if one of them contains "href".
            hint=KINDS[edge["kind"]], similarity=measured, **_compared(edge),
        )  # fmt: skip
    return drawn


def box_strength(layer: int, colour: str) -> float:
    """Return how much of its colour fills a word's box. The residual's is dark, as in the paper."""
    return ((1, 1, 0.72) if colour == RESIDUAL_COLOUR else (1, 0.42, 0.12))[min(layer, 2)]


def _compared(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """What only the nodes and edges of a comparison have."""
    names = ("word", "change", "period", "shared")
    return {name: attributes[name] for name in names if name in attributes}


def _edge_colour(
    edge: Mapping[str, Any],
    ends: tuple[Mapping[str, Any], ...],
    colouring: str,
    span: Span,
    palette: Palette,
) -> str:
    if colouring == "change":
        return CHANGE_COLOURS[edge["change"]]
    if colouring == "kind":
        return BLUE if edge["kind"] == "distributional" else YELLOW
    if colouring == "similarity":
        if edge.get("similarity") is None:
            return GREY
        return _shade((edge["similarity"] - span[0]) / max(span[1] - span[0], 1e-9))
    one, other = (end.get("sense") for end in ends)
    return palette(one) if one == other else GREY


def _shade(fraction: float) -> str:
    channels = (round(np.interp(fraction, (0, 0.5, 1), channel)) for channel in SHADES.T)
    return "#" + bytes(channels).hex()


def similarity_span(graphs: Iterable[nx.Graph | None]) -> Span:
    """Return the lowest and the highest similarity on any edge."""
    edges = (
        edge for graph in graphs if graph is not None for edge in graph.edges(data="similarity")
    )
    known = [similarity for _, _, similarity in edges if similarity is not None]
    return min(known, default=0.0), max(known, default=1.0)


def legend(
    graph: nx.Graph,
    colouring: str,
    labels: Mapping[str, str],
    span: Span,
    palette: Palette = sense_colour,
) -> list[Key]:
    """Return what a graph's colours and boxes mean. `labels` has the label of each sense."""
    if colouring == "kind":
        keys = [
            Key("line", (BLUE,), "found in similar contexts (distributional)"),
            Key("line", (YELLOW,), "used in its place (substitution), or both"),
        ]
    elif colouring == "similarity":
        scale = f"similarity, from {span[0]:.2f} (dark) to {span[1]:.2f} (light)"
        stops = tuple(f"similarity {value:.2f}" for value in np.linspace(*span, 3))
        unknown = any(similarity is None for _, _, similarity in graph.edges(data="similarity"))
        keys = [Key("scale", tuple(map(_shade, (0, 0.5, 1))), scale, stops=stops)]
        keys += [Key("dashes", (GREY,), "unknown")] * unknown
    else:
        keys = [*sense_keys([graph], labels, palette), PLAIN_LINK]
    return keys + box_keys([graph])


def sense_keys(
    graphs: Iterable[nx.Graph], labels: Mapping[str, str], palette: Palette
) -> list[Key]:
    shown = {sense for graph in graphs for _, sense in graph.nodes(data="sense")}
    keys = [
        Key("box", (palette(sense),), label, sense)
        for sense, label in labels.items()
        if sense in shown and sense != RESIDUAL
    ]
    return keys + [Key("box", (RESIDUAL_COLOUR,), "residual", RESIDUAL)] * (RESIDUAL in shown)


def box_keys(graphs: Iterable[nx.Graph]) -> list[Key]:
    """Explain strong and pale boxes, and rings, if the graphs have them."""
    nodes = [node for graph in graphs for _, node in graph.nodes(data=True)]
    layers = [
        Key("strong", (GREY,), "strong: a neighbour"),
        Key("pale", (GREY,), "pale: a neighbour’s neighbour"),
    ] * any(node["layer"] > 1 for node in nodes)
    return layers + [Key("ring", (GREY,), "in both graphs")] * any("shared" in n for n in nodes)
