"""The colours and the layout that all charts share. Each colour reads on white and on black."""

import re
from html import escape
from typing import Any

import plotly.graph_objects as go

from semgraph.graphs.alignment import RESIDUAL

# Okabe and Ito's colour-blind-safe set, continued from Paul Tol's. Dark blue is the residual's.
PALETTE = (
    "#e69f00", "#3fa7e0", "#009e73", "#cc79a7", "#d55e00", "#8f7ee7",
    "#b3b02c", "#a6761d", "#66c2b5", "#aa4499", "#ee8f8f", "#5f8f3a",
)  # fmt: skip
RESIDUAL_COLOUR = "#364db0"
GREY = "#8a93a0"
GRID = "rgba(138, 147, 160, 0.22)"
GAP = "rgba(138, 147, 160, 0.13)"
FONT = '"Source Sans", "Source Sans Pro", "Helvetica Neue", Arial, sans-serif'
IN_FILES = "in files"  # the `meta` of a legend's entry that the page explains in words instead


def colour(number: int) -> str:
    """Return the colour of a chart's first, second, ... series, counting from 0."""
    return PALETTE[number % len(PALETTE)]


def sense_colour(sense: str | None) -> str:
    """Return a sense's colour, which depends on its id alone. The target has no sense.

    Colours repeat after twelve senses, which `sense_palette` avoids within a period.

    >>> sense_colour("s1") == colour(0), sense_colour("residual") == RESIDUAL_COLOUR
    (True, True)
    """
    if sense is None:
        return GREY
    return RESIDUAL_COLOUR if sense == RESIDUAL else colour(int(sense[1:]) - 1)


def translucent(hex_colour: str, opacity: float) -> str:
    """Return a `#rrggbb` colour with an opacity from 0 to 1."""
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return f"rgba({red}, {green}, {blue}, {opacity})"


def plain(text: str) -> str:
    """Keep text from the corpus as text in a plotly label, which reads HTML, templates and TeX.

    >>> plain("<b>%{x}$")
    '&lt;b&gt;&#37;{x}&#36;'
    """
    return escape(text, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def printable(text: str) -> str:
    r"""Put a space for each character that XML cannot hold.

    >>> printable("form\x0cfeed")
    'form feed'
    """
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)


def file_title(title: str) -> dict[str, str]:
    """Return the `meta` of a figure whose files have a title. On a page, the heading serves."""
    return {"title": plain(title)}


def add_key(
    figure: go.Figure, label: str, mark: str, colour: str, on_page: bool = False,
    outline: tuple[str, float] = (GREY, 0),
) -> None:  # fmt: skip
    """Add a `box`, a `line` or `dashes` to the legend of a figure's files, and perhaps its own."""
    edge = {"color": outline[0], "width": outline[1]}
    figure.add_scatter(
        x=[None], y=[None], name=plain(label), mode="markers" if mark == "box" else "lines",
        marker={"color": colour, "symbol": "square", "size": 13, "line": edge}, hoverinfo="skip",
        line={"color": colour, "width": 2.2, "dash": "dot" if mark == "dashes" else "solid"},
        showlegend=on_page, meta=IN_FILES,
    )  # fmt: skip


def new_figure(height: int = 340, **layout: Any) -> go.Figure:
    """Return an empty figure in the shared layout, with `layout` on top."""
    axis: dict[str, Any] = {
        "gridcolor": GRID,
        "linecolor": GREY,
        "automargin": True,
        "zeroline": False,
    }
    axis["tickfont"] = {"size": 14}
    figure = go.Figure(
        layout={
            "template": "none",
            "height": height,
            "font": {"family": FONT, "size": 14},
            "colorway": PALETTE,
            "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
            "legend": {
                "orientation": "h",
                "x": 0,
                "y": 1.02,
                "yanchor": "bottom",
                "font": {"size": 14},
            },
            "hoverlabel": {"namelength": -1},
            "xaxis": axis | {"showgrid": False, "showline": True},
            "yaxis": axis,
        }
    )
    return figure.update_layout(layout) if layout else figure
