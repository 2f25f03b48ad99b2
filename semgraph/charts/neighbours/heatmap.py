"""The heatmap of a word's neighbours through the periods."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
import polars as pl

from semgraph.charts.style import GREY, IN_FILES, new_figure, plain

ROW = 19  # pixels


def heatmap_figure(
    table: pl.DataFrame, periods: Sequence[str], normalised: bool = True
) -> go.Figure:
    """Draw a `heatmap_table`. A gap is an empty cell with a dash."""
    terms = table["word"].unique(maintain_order=True).to_list()
    words = [plain(term) for term in terms]
    labels = [plain(period) for period in periods]
    raw, shares = (
        table[name].to_numpy().reshape(len(words), len(periods))
        for name in ("similarity", "normalised")
    )
    figure = new_figure(
        max(220, 70 + ROW * len(words)),
        xaxis={"type": "category", "side": "top", "showline": False},
        yaxis={"type": "category", "autorange": "reversed", "showgrid": False, "dtick": 1},
    )
    title = "Part of the<br>row's sum" if normalised else "Similarity"
    figure.add_heatmap(
        x=labels, y=words, z=shares if normalised else raw, text=raw.tolist(), colorscale="Viridis",
        xgap=2, ygap=2, hoverongaps=False,
        customdata=[[[term, period, None, None] for period in periods] for term in terms],
        hovertemplate="%{y}, %{x}: similarity %{text:.2f}<extra></extra>",
        colorbar={"title": title, "lenmode": "pixels", "len": 200, "y": 1, "yanchor": "top"},
    )  # fmt: skip
    rows, columns = np.nonzero(np.isnan(raw))
    figure.add_scatter(
        x=[labels[column] for column in columns], y=[words[row] for row in rows], mode="text",
        text="–", textfont={"color": GREY}, showlegend=False, name="–  too few uses", meta=IN_FILES,
        hovertemplate="%{y}, %{x}: too few uses<extra></extra>",
    )  # fmt: skip
    figure.update_xaxes(range=[-0.5, len(labels) - 0.5])
    return figure.update_yaxes(range=[len(words) - 0.5, -0.5], autorange=False)
