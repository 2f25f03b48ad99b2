"""Show a chart, with its downloads. A file is made only when it is asked for."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import networkx as nx
import plotly.graph_objects as go
import polars as pl
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from semgraph.charts.network.graphml import graphml
from semgraph.charts.spreadsheet import safe_csv
from semgraph.charts.stills import frame_names, still
from semgraph.ui.component import mount
from semgraph.ui.picking import Clicked, pick
from semgraph.ui.text import literal
from semgraph.words.history import History

ICON = ":material/download:"
LONGEST_NAME = 100
SQUEEZE = 0.9  # labels are placed for the font of files, and the page's is narrower
TYPES = {
    "svg": "image/svg+xml",
    "png": "image/png",
    "csv": "text/csv",
    "graphml": "application/graphml+xml",
    "html": "text/html",
    "zip": "application/zip",
}


def show_figure(
    figure: go.Figure,
    name: str,
    numbers: pl.DataFrame | None = None,
    history: History | None = None,
    printed: Callable[[], go.Figure] | None = None,
) -> None:
    """Draw a figure over its downloads. `name` names the files, and is unique in the page.

    A click on a point whose `customdata` is `[word, period, sense, neighbour]` asks for its
    sentences. The sense is one of `history`. `printed` makes the files' figure, if it is another.
    A figure with a width of its own scrolls in a narrow window, where its labels would collide.
    """

    def clicked(row: list[str | None]) -> None:
        word, period, sense, neighbour = row
        if word:
            pick(Clicked(word, period, sense, neighbour, history))

    figure.update_layout(dragmode=False)
    with st.container(key=f"chart-{name}", gap=None):
        with _room(name, figure.layout.width):
            st.plotly_chart(figure, config={"displayModeBar": False}, key=f"figure-{name}")
        if any(trace.customdata is not None for trace in figure.data):
            _listen(name, "point", clicked)
        if figure.frames:
            _offer_frame(figure, name, numbers)
        else:
            offer_figure(printed or (lambda: figure), name, numbers)


def offer_figure(
    make_figure: Callable[[], go.Figure],
    name: str,
    numbers: pl.DataFrame | None = None,
    *graphs: nx.Graph,
) -> None:
    """Show only the downloads. `make_figure` runs in another thread, and cannot use Streamlit."""
    with _menu(name):
        _offer_pictures(make_figure, name)
        _offer_numbers(name, numbers, *graphs)


def offer_table(table: pl.DataFrame, name: str, label: str = "Numbers (CSV)") -> None:
    offer_file(label, lambda: safe_csv(table), name, "csv", key=f"csv-{name}")


def offer_file(
    label: str, make: Callable[[], bytes], name: str, kind: str, key: str | None = None
) -> None:
    """Show a button that downloads `name`.`kind`."""
    st.download_button(
        label, make, f"{download_name(name)}.{kind}", TYPES[kind], key=key or f"file-{kind}-{name}",
        on_click="ignore", type="tertiary", icon=ICON,
    )  # fmt: skip


def download_name(name: str) -> str:
    """Return a name that any system takes for a file's, and for no path.

    >>> download_name('../a/b: "c" 1990-1999')
    'a b c 1990-1999'
    """
    words = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|;]', " ", name).split()
    return " ".join(words).strip(". ")[-LONGEST_NAME:] or "semgraph"


def _room(name: str, width: int | None) -> DeltaGenerator:
    key = f"room-{name.encode().hex()}"
    if width:
        least = f".st-key-{key} > * {{ min-width: {round(SQUEEZE * width)}px; }}"
        st.html(f"<style>.st-key-{key} {{ overflow: auto hidden; }} {least}</style>")
    return st.container(key=key)


def _menu(name: str) -> DeltaGenerator:
    return st.popover("Download", type="tertiary", icon=ICON, key=f"menu-{name}").container(
        gap=None
    )


def _listen(name: str, event: str, handler: Callable[[Any], None], known: int = 0) -> None:
    # Streamlit refuses a component's key that has two underscores in a row.
    key = f"listener-{event}-{name.encode().hex()}"
    mount("figure", key, {"of": event, "known": known}, **{event: handler})


@st.fragment
def _offer_frame(figure: go.Figure, name: str, numbers: pl.DataFrame | None) -> None:
    """Offer the period that an animated figure showed when its menu was opened."""
    periods, key = frame_names(figure), f"frame-{name}"
    frame = st.session_state.get(key, figure.layout.sliders[0].active) % len(periods)
    with st.container(gap=None):
        _listen(name, "frame", lambda shown: st.session_state.update({key: int(shown)}), frame)
        with _menu(name):
            what = f"Picture of {literal(periods[frame])}"
            _offer_pictures(partial(still, figure, frame), f"{name} {periods[frame]}", what)
            _offer_numbers(name, numbers)


def _offer_pictures(make_figure: Callable[[], go.Figure], name: str, what: str = "Picture") -> None:
    def draw(kind: str) -> bytes:
        from semgraph.charts.printing.picture import picture  # matplotlib is slow to import

        return picture(make_figure(), kind)

    for kind in ("svg", "png"):
        offer_file(f"{what} ({kind.upper()})", partial(draw, kind), name, kind)


def _offer_numbers(name: str, numbers: pl.DataFrame | None, *graphs: nx.Graph) -> None:
    if numbers is not None:
        offer_file("Numbers (CSV)", partial(safe_csv, numbers), name, "csv")
    for number, graph in enumerate(graphs):
        word = graph.graph["word"] if len(graphs) > 1 else ""
        label = f"Graph of {literal(word)} (GraphML)" if word else "Graph (GraphML)"
        make, key = partial(graphml, graph), f"file-graphml-{name}-{number}"
        offer_file(label, make, f"{name} {word}", "graphml", key)
