"""Plotly's text, colours, dashes and symbols in matplotlib's terms."""

import re
from collections.abc import Sequence
from html import unescape
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba

from semgraph.charts.style import GREY, printable

Spec = dict[str, Any]  # a part of a plotly figure
Colour = tuple[float, float, float, float]

PIXELS = 96  # in an inch
POINT = 72 / PIXELS  # a pixel, in points
INK, FAINT_INK = "#1c2430", "#59626f"
DASHES = {"dot": (1, 1.4), "dash": (3.5, 2), "longdash": (6, 2), "dashdot": (4, 1.5, 1, 1.5)}
# Each with its size beside a circle's, since plotly gives its symbols about equal areas.
SYMBOLS = {
    "circle": ("o", 1.0), "square": ("s", 0.95), "diamond": ("D", 0.9), "star": ("*", 1.5),
    "triangle-up": ("^", 1.1), "triangle-down": ("v", 1.1), "triangle-left": ("<", 1.1),
    "triangle-right": (">", 1.1), "cross": ("P", 1.15), "x": ("X", 1.15), "line-ns": ("|", 1.4),
}  # fmt: skip


def words(markup: object) -> str:
    r"""Return what a plotly label shows. This undoes `plain`.

    >>> words("<b>1790–<br>1829</b> &lt;br&gt;")
    '1790–\n1829 <br>'
    """
    lines = re.split(r"<br\s*/?>", "" if markup is None else str(markup))
    shown = (printable(unescape(re.sub(r"<[^>]*>", "", line))) for line in lines)
    return "\n".join(" ".join(line.split()) for line in shown).strip()


def lettering(markup: object, font: Spec, size: float) -> Spec:
    """Return the arguments of a matplotlib text. `size` applies if the font has none."""
    colour = font.get("color", INK)
    bold = str(markup).startswith("<b>") or font.get("weight") in ("bold", 600, 700)
    return {
        "fontsize": font.get("size", size) * POINT,
        # The page's grey is a compromise with the dark theme, and too pale for paper.
        "color": rgba(FAINT_INK if colour == GREY else colour),
        "fontweight": "bold" if bold else "normal",
        "fontstyle": "italic" if str(markup).startswith("<i>") else "normal",
    }


def rgba(colour: str, opacity: float = 1) -> Colour:
    """Return a CSS colour as four numbers from 0 to 1.

    >>> rgba("rgba(255, 0, 0, 0.5)", 0.5), rgba("white")
    ((1.0, 0.0, 0.0, 0.25), (1.0, 1.0, 1.0, 1.0))
    """
    if colour.startswith("rgb"):
        red, green, blue, *alpha = map(float, re.findall(r"[\d.]+", colour))
        return red / 255, green / 255, blue / 255, opacity * (alpha or [1])[0]
    red, green, blue, own = to_rgba(colour)
    return red, green, blue, opacity * own


def stroke(line: Spec, colour: str, opacity: float = 1) -> Spec:
    """Return the arguments of a matplotlib line. `colour` applies if the line has none."""
    dash, width = line.get("dash", "solid"), line.get("width", 2)
    return {
        "color": rgba(line.get("color", colour), opacity),
        "linewidth": width * POINT,
        "linestyle": "-" if dash == "solid" or not width else (0, DASHES.get(dash, DASHES["dash"])),
    }


def symbol(marker: Spec, colour: str, opacity: float = 1) -> Spec:
    """Return the arguments of a matplotlib marker, from a plotly marker with no arrays in it."""
    name, outline = marker.get("symbol", "circle"), marker.get("line", {})
    shape, scale = SYMBOLS.get(name.removesuffix("-open"), SYMBOLS["circle"])
    opacity *= marker.get("opacity", 1)
    fill, hollow = rgba(marker.get("color", colour), opacity), name.endswith("-open")
    return {
        "marker": shape,
        "markersize": marker.get("size", 6) * scale * POINT,
        "markerfacecolor": "none" if hollow else fill,
        "markeredgecolor": fill if hollow else rgba(outline.get("color", INK), opacity),
        "markeredgewidth": outline.get("width", 1.5 * hollow) * POINT,
    }


def is_array(value: object) -> bool:
    return isinstance(value, Sequence | np.ndarray) and not isinstance(value, str)


def at(spec: Any, point: int) -> Any:
    """Return a style as it applies to one point: plotly takes a value for all, or one for each.

    >>> at({"size": [4, 8], "line": {"width": 1}}, 1)
    {'size': 8, 'line': {'width': 1}}
    """
    if isinstance(spec, dict):
        picked = {name: at(value, point) for name, value in spec.items()}
        return {name: value for name, value in picked.items() if value is not None}
    if is_array(spec):
        return spec[point] if point < len(spec) else None
    return spec
