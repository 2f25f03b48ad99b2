"""Show a chart, with its downloads."""

import plotly.graph_objects as go
import polars as pl
import streamlit as st

from semgraph.charts.spreadsheet import safe_csv


def show_figure(figure: go.Figure, name: str, numbers: pl.DataFrame | None = None) -> None:
    """Draw a figure. Its camera button saves `name`.svg, and `numbers` download as `name`.csv."""
    config = {
        "displaylogo": False,
        "displayModeBar": True,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"format": "svg", "filename": name},
    }
    figure.update_layout(dragmode=False)
    st.plotly_chart(figure, config=config, key=f"figure-{name}")
    if numbers is not None:
        offer_table(numbers, name)


def offer_table(table: pl.DataFrame, name: str, label: str = "Numbers (CSV)") -> None:
    st.download_button(
        label, lambda: safe_csv(table), f"{name}.csv", "text/csv", key=f"csv-{name}",
        on_click="ignore", type="tertiary", icon=":material/download:",
    )  # fmt: skip
