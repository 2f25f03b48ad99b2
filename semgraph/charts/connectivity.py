"""The size of a word's graph over time, and how closely its neighbours are linked."""

import plotly.graph_objects as go
import polars as pl

from semgraph.charts.style import colour, file_title, new_figure
from semgraph.charts.timeline import gaps, period_axis
from semgraph.graphs.neighbourhood import connectivity
from semgraph.words.history import History

MEASURES = {
    "nodes": "words (nodes)",
    "edges": "links (edges)",
    "local": "links within a layer (local)",
    "global": "shared neighbours (global)",
}


def connectivity_table(history: History) -> pl.DataFrame:
    """Return `period`, `nodes`, `edges`, `local` and `global`, which are null in a gap."""
    rows = [
        {"period": period.period, **({} if period.graph is None else connectivity(period.graph))}
        for period in history.periods
    ]
    return pl.DataFrame(rows, {"period": pl.String(), **dict.fromkeys(MEASURES, pl.Int64())})


def connectivity_chart(history: History, height: int = 400) -> go.Figure:
    """Return lines for the nodes and edges, over bars for the local and global edges."""
    table = connectivity_table(history)
    figure = new_figure(
        height,
        xaxis=period_axis(table["period"].to_list()),
        yaxis={"rangemode": "tozero", "title": "Count"},
        bargap=0.45,
        meta=file_title(f"The graph of “{history.word}”"),
        **gaps(history.periods),
    )
    for number, (measure, name) in enumerate(MEASURES.items()):
        series = {"y": table[measure].to_list(), "name": name, "hovertemplate": "%{y}"}
        series["customdata"] = [[history.key, period, None, None] for period in table["period"]]
        marker = {"color": colour(number)}
        if measure in ("nodes", "edges"):
            symbol = "circle" if measure == "nodes" else "square"
            figure.add_scatter(
                mode="lines+markers", marker=marker | {"size": 9, "symbol": symbol}, **series
            )
        else:
            figure.add_bar(marker=marker, **series)
    return figure
