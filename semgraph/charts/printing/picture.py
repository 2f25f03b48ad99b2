"""A figure as a file for an article."""

import io
import warnings
from collections.abc import Iterator, Sequence
from math import sqrt
from pathlib import Path
from threading import Lock
from typing import Any

import matplotlib.style
import plotly.graph_objects as go
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.transforms import Bbox

from semgraph.charts.printing.fonts import choose_fonts
from semgraph.charts.printing.legend import draw_legend, draw_title
from semgraph.charts.printing.notes import draw_note, draw_shape
from semgraph.charts.printing.paint import Spec, is_array
from semgraph.charts.printing.sheet import Sheet
from semgraph.charts.printing.traces import draw_traces
from semgraph.charts.stills import frame_names, still
from semgraph.errors import SemgraphError

KINDS = ("svg", "png")
DPI = 300
MOST_PIXELS = 40e6  # a picture larger than about A2 gets fewer dots to the inch
BORDER = 0.08  # inches
SETTINGS = {
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "semgraph",  # the same figure gives the same bytes
    "text.parse_math": False,
    "text.hinting": "no_hinting",  # so that a label's width does not depend on the resolution
}
# Matplotlib's settings belong to the process, and each download has a thread of its own.
_DRAWING = Lock()


def save(figure: go.Figure, path: str | Path, period: str | None = None) -> None:
    """Write a chart as an `.svg` or a `.png` file. An animated one needs a `period`."""
    path, periods = Path(path).expanduser(), frame_names(figure)
    if (kind := path.suffix[1:].lower()) not in KINDS:
        raise SemgraphError(f"{path.name} must end in .svg or .png.")
    if periods:
        if period not in periods:
            raise SemgraphError(f"Name the period to save: one of {', '.join(periods)}.")
        figure = still(figure, periods.index(period))
    path.write_bytes(picture(figure, kind))


def pictures(figure: go.Figure, kinds: Sequence[str] = KINDS) -> dict[str, bytes]:
    """Return a figure as `svg` and `png`: dark on white, with its whole legend beneath it."""
    layout, traces = _parts(figure)
    fonts = {"font.family": choose_fonts(_text([layout, traces]))[0]}
    with (
        _DRAWING,
        matplotlib.style.context(["default", SETTINGS, fonts]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # `missing_letters` tells of these
        sheet = Sheet(layout, traces)
        FigureCanvasAgg(sheet.figure)
        keys = draw_traces(sheet, traces)
        for shape in layout.get("shapes", ()):
            draw_shape(sheet, shape)
        for note in layout.get("annotations", ()):
            draw_note(sheet, note)
        sheet.finish()
        inches = sheet.figure.get_tightbbox()
        drawn = inches.transformed(sheet.figure.dpi_scale_trans - sheet.figure.transFigure)
        known = set(sheet.figure.get_children())
        draw_legend(sheet, traces, keys, drawn)
        draw_title(sheet, drawn)
        added = [artist.get_window_extent() for artist in set(sheet.figure.get_children()) - known]
        to_inches = sheet.figure.dpi_scale_trans.inverted()
        box = Bbox.union([inches, *(extent.transformed(to_inches) for extent in added)])
        return {kind: _save(sheet, kind, box.padded(BORDER)) for kind in kinds}


def picture(figure: go.Figure, kind: str = "svg") -> bytes:
    """Return a figure as the contents of an `svg` or a `png` file."""
    return pictures(figure, [kind])[kind]


def missing_letters(figure: go.Figure) -> str:
    """Return the letters of a figure that no installed font has, and so its PNG cannot show."""
    return choose_fonts(_text(_parts(figure)))[1]


def _save(sheet: Sheet, kind: str, box: Bbox) -> bytes:
    buffer, dpi = io.BytesIO(), min(DPI, int(sqrt(MOST_PIXELS / box.width / box.height)))
    undated = dict.fromkeys(("Date", "Creator", "Format", "Type")) if kind == "svg" else None
    sheet.figure.savefig(buffer, format=kind, dpi=dpi, bbox_inches=box, metadata=undated)
    if kind != "svg":
        return buffer.getvalue()
    # A reader's machine may have none of our fonts, and would then use one with serifs.
    family = ", ".join(f"'{name}'" for name in matplotlib.rcParams["font.family"])
    svg = buffer.getvalue().decode()
    return svg.replace(
        f"font-family: {family}", f"font-family: {family}, Arial, sans-serif"
    ).encode()


def _parts(figure: go.Figure) -> tuple[Spec, list[Spec]]:
    layout = figure.layout.to_plotly_json()
    layout.pop("template", None)
    return layout, [t.to_plotly_json() for t in figure.data if t.visible in (None, True)]


def _text(part: Any) -> str:
    def strings(value: Any) -> Iterator[str]:
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict):
            for name, inner in value.items():
                if not name.startswith(("hover", "custom", "updatemenus")):
                    yield from strings(inner)
        elif is_array(value):
            for inner in value:
                yield from strings(inner)

    return "".join(strings(part))
