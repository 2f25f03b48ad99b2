"""One period's clusters, and how those of all periods are joined."""

from collections.abc import Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np

from semgraph.analysis.descriptions import sense_id
from semgraph.graphs.alignment import (
    RESIDUAL,
    Alignment,
    Link,
    align_to_history,
    align_to_previous,
    unaligned,
)
from semgraph.graphs.components import peripheral_clusters
from semgraph.senses.substitutes import telling
from semgraph.settings import FEWEST_USES
from semgraph.store.texts import Texts
from semgraph.words.later import Patient

UNALIGNED = "unaligned"
CLUSTER_WORDS = 6  # the substitutes by which a cluster of uses is aligned


@dataclass(frozen=True)
class Grouping(Patient):
    """One period before alignment: its graph, its clusters, and each use's cluster, or -1."""

    graph: nx.Graph | None
    words: list[tuple[str, ...]]
    members: np.ndarray

    @property
    def too_few(self) -> bool:
        return len(self.members) < FEWEST_USES

    def with_senses(self, senses: Sequence[str]) -> nx.Graph | None:
        """Return the graph with a `sense` in the place of each node's `cluster`."""
        if self.graph is None:
            return None
        graph = self.graph.copy()
        for _, node in graph.nodes(data=True):
            cluster, outside = node.pop("cluster"), RESIDUAL if node["layer"] else None
            node["sense"] = outside if cluster is None else senses[cluster]
        return graph


def cluster_words(
    texts: Texts, substitutes: np.ndarray, members: np.ndarray
) -> list[tuple[str, ...]]:
    """Return the telling substitutes of each cluster of uses."""
    found = (
        telling(substitutes, members == cluster, CLUSTER_WORDS, texts.rarity)
        for cluster in range(members.max(initial=-1) + 1)
    )
    return [tuple(texts.names[word] for word in words) for words in found]


def by_islands(texts: Texts, graph: nx.Graph, target: str, substitutes: np.ndarray) -> Grouping:
    """A use illustrates the component that holds its best-ranked substitute."""
    order = {word: place for place, word in enumerate(graph)}
    islands = peripheral_clusters(graph, target)
    of_word = {word: c for c, island in enumerate(islands) for word in island}
    nx.set_node_attributes(graph, of_word, "cluster")
    by_id = {texts.ids[word]: cluster for word, cluster in of_word.items()}
    members = [next((by_id[w] for w in row if w in by_id), -1) for row in substitutes.tolist()]
    words = [tuple(sorted(island, key=order.__getitem__)) for island in islands]
    return Grouping(graph, words, np.array(members, int))


def aligned(groupings: Sequence[Grouping], align: str, overlap: int) -> Alignment:
    """Pooled clusters are senses already, and have their links from `pooled_links`."""
    if align == "pooled":
        counts = (grouping.members.max(initial=-1) + 1 for grouping in groupings)
        return Alignment([list(map(sense_id, range(count))) for count in counts], [])
    clusters = [list(map(frozenset, grouping.words)) for grouping in groupings]
    if align == UNALIGNED:
        return unaligned(clusters)
    return (align_to_previous if align == "previous" else align_to_history)(clusters, overlap)


def pooled_links(groupings: Sequence[Grouping]) -> tuple[Link, ...]:
    """Join each cluster to the last one of its sense."""
    links, last = [], dict[int, int]()
    for t, grouping in enumerate(groupings):
        for cluster, words in enumerate(grouping.words):
            if words and not grouping.too_few:
                if (then := last.get(cluster)) is not None:
                    shared = len(set(words) & set(groupings[then].words[cluster]))
                    links.append(Link((then, cluster), (t, cluster), shared))
                last[cluster] = t
    return tuple(links)
