"""Show a chart, with its downloads."""

import plotly.graph_objects as go
import polars as pl
import streamlit as st

FORMULA = r"^(\s*[=+\-@]|[\t\r])"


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


def safe_csv(table: pl.DataFrame) -> bytes:
    """Return a table as CSV that a spreadsheet reads as UTF-8, and in which it runs no formula.

    >>> safe_csv(pl.DataFrame({"word": ["=1+1"], "change": [-1]})).decode("utf-8-sig").split()
    ['word,change', "'=1+1,-1"]
    """
    defused = table.with_columns(pl.col(pl.String).str.replace(FORMULA, "'${1}"))
    defused.columns = pl.Series(table.columns).str.replace(FORMULA, "'${1}").to_list()
    return defused.write_csv().encode("utf-8-sig")
