"""Controls that read as a sentence: “power from 1790 to 1990”."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from semgraph.ui import address
from semgraph.words.history import History, Period

PERIODS_SHOWN = 24  # at a time


def after_label(
    label: str, name: str, value: Any, record: Callable[[Any], None] | None = None
) -> dict[str, Any]:
    """Write a label into the row, and return the arguments of the widget that follows it."""
    st.text(label, width="content")
    return {"label": label, "label_visibility": "collapsed", **address.bound(name, value, record)}


def choose_periods(history: History, row: DeltaGenerator) -> tuple[Period, ...]:
    """Return all periods, or of very many the run that the user chooses."""
    periods = history.periods
    runs = {
        periods[t].period: periods[t : t + PERIODS_SHOWN]
        for t in range(0, len(periods), PERIODS_SHOWN)
    }
    start = address.recall_option("start", list(runs))
    if len(runs) > 1:
        with row:
            st.selectbox(
                options=list(runs), format_func=lambda name: f"{name} to {runs[name][-1].period}",
                width=240, **after_label("from", "start", start),
            )  # fmt: skip
    return runs[start]
