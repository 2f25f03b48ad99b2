"""A graph as files for other programs: GraphML, and a table of its edges."""

import io
from typing import Any

import networkx as nx
import polars as pl

from semgraph.charts.style import printable


def graphml(graph: nx.Graph) -> bytes:
    """Return a graph with its attributes, for Gephi, Cytoscape or NetworkX."""

    def writable(attributes: dict[str, Any]) -> dict[str, Any]:
        return {
            name: printable(value) if isinstance(value, str) else value
            for name, value in attributes.items()
            if value is not None  # GraphML has no null
        }

    clean = nx.Graph(**writable(graph.graph))
    clean.add_nodes_from((printable(word), writable(node)) for word, node in graph.nodes(data=True))
    clean.add_edges_from(
        (printable(one), printable(other), writable(edge))
        for one, other, edge in graph.edges(data=True)
    )
    buffer = io.BytesIO()
    nx.write_graphml(clean, buffer, named_key_ids=True)
    return buffer.getvalue()


def edges_table(graph: nx.Graph) -> pl.DataFrame:
    """Return each edge's `source`, `target` and attributes, and the layer and sense of each end."""
    rows = [
        {"source": one, "target": other, **edge}
        | {
            f"{end}_{name}": graph.nodes[word][name]
            for end, word in (("source", one), ("target", other))
            for name in ("layer", "sense", "sense_label")
            if name in graph.nodes[word]
        }
        for one, other, edge in graph.edges(data=True)
    ]
    if not rows:
        return pl.DataFrame(schema={"source": pl.String, "target": pl.String})
    return pl.DataFrame(rows, infer_schema_length=None)
