"""Clusters as islands of the graph without its target (Kolli et al., section 3.2)."""

import networkx as nx


def peripheral_graph(graph: nx.Graph, target: str) -> nx.Graph:
    """Return a view of the graph without the target and its edges."""
    return nx.restricted_view(graph, [target], [])


def peripheral_clusters(graph: nx.Graph, target: str) -> list[frozenset[str]]:
    """Return the connected components of the peripheral graph, largest first.

    >>> graph = nx.Graph([("bank", "shore"), ("shore", "river"), ("bank", "lender")])
    >>> [sorted(cluster) for cluster in peripheral_clusters(graph, "bank")]
    [['river', 'shore'], ['lender']]
    """
    clusters = map(frozenset, nx.connected_components(peripheral_graph(graph, target)))
    return sorted(clusters, key=lambda cluster: (-len(cluster), min(cluster)))
