"""The word-centred graph (Kolli et al., section 3.1)."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

import networkx as nx

Kind = Literal["distributional", "substitution", "both"]


class Pick(NamedTuple):
    """A neighbour, how it was found, and the cluster of uses that it speaks for, if known."""

    word: str
    kind: Kind
    cluster: int | None = None


# Given a word, the cluster that led to it, and the two k: its neighbours.
Picker = Callable[[str, int | None, int, int], Iterable[Pick]]


def neighbourhood(target: str, layers: Sequence[tuple[int, int]], picks: Picker) -> nx.Graph:
    """Return the layered graph around a word.

    Each layer is (distributional k, substitution k). Nodes carry `layer` and `cluster`, and edges
    `kind`. A pick that is already in the graph adds an edge and uses up its slot.

    >>> near = {"post": ["mail", "job"], "mail": ["letter"], "job": ["mail"]}
    >>> picks = lambda word, _, k, __: [Pick(w, "distributional") for w in near[word][:k]]
    >>> sorted(neighbourhood("post", [(2, 0), (1, 0)], picks).nodes(data="layer"))
    [('job', 1), ('letter', 2), ('mail', 1), ('post', 0)]
    """
    graph = nx.Graph()
    graph.add_node(target, layer=0, cluster=None)
    frontier = [target]
    for layer, (distributional, substitution) in enumerate(layers, 1):
        introduced = []
        for word in frontier:
            for pick in picks(word, graph.nodes[word]["cluster"], distributional, substitution):
                if pick.word == word:
                    continue
                if pick.word not in graph:
                    graph.add_node(pick.word, layer=layer, cluster=pick.cluster)
                    introduced.append(pick.word)
                earlier = graph.get_edge_data(word, pick.word, {"kind": pick.kind})["kind"]
                graph.add_edge(word, pick.word, kind=pick.kind if earlier == pick.kind else "both")
        frontier = introduced
    return graph


def connectivity(graph: nx.Graph) -> dict[str, int]:
    """Count `nodes` and `edges`, and among the edges the `local` and the `global` ones.

    Local edges join words of one layer. Global edges join layers, beyond the one edge that
    introduced each word: they arise where neighbours share a neighbour.
    """
    layer = dict(graph.nodes(data="layer"))
    local = sum(layer[a] == layer[b] for a, b in graph.edges)
    nodes, edges = len(graph), graph.number_of_edges()
    return {"nodes": nodes, "edges": edges, "local": local, "global": edges - local - (nodes - 1)}
