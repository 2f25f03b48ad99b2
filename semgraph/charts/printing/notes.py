"""Draw a figure's shapes and annotations."""

from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse, Rectangle
from matplotlib.text import Annotation
from matplotlib.transforms import Transform, blended_transform_factory

from semgraph.charts.printing.paint import INK, POINT, Spec, lettering, rgba, stroke, words
from semgraph.charts.printing.sheet import Sheet

CLEAR = "rgba(0, 0, 0, 0)"


def _frame(sheet: Sheet, spec: Spec) -> Transform:
    """What a shape's or a note's numbers refer to: the paper, a subplot's box, or its scales."""

    def of(reference: str) -> Transform:
        if reference == "paper":
            return sheet.figure.transFigure
        plot = sheet.plot_on(reference.split()[0])
        return plot.transAxes if reference.endswith("domain") else plot.transData

    return blended_transform_factory(of(spec.get("xref", "x")), of(spec.get("yref", "y")))


def _place(sheet: Sheet, spec: Spec, end: str = "") -> tuple[float, float]:
    x, y = (sheet.numbers(spec.get(f"{k}ref", k), [spec.get(k + end, 0.5)])[0] for k in "xy")
    return x, y


def draw_shape(sheet: Sheet, shape: Spec) -> None:
    (x0, y0), (x1, y1) = _place(sheet, shape, "0"), _place(sheet, shape, "1")
    opacity, kind = shape.get("opacity", 1), shape.get("type", "rect")
    line = stroke(shape.get("line", {}), INK, opacity)
    common: Spec = {
        "transform": _frame(sheet, shape),
        "zorder": -1 if shape.get("layer") == "below" else 1,
    }
    if kind == "line":
        sheet.figure.add_artist(Line2D([x0, x1], [y0, y1], **line, **common))
        return
    line |= {
        "edgecolor": line.pop("color"),
        "facecolor": rgba(shape.get("fillcolor", CLEAR), opacity),
    }
    corner, centre = (x0, y0), ((x0 + x1) / 2, (y0 + y1) / 2)
    outline, origin = {"rect": (Rectangle, corner), "circle": (Ellipse, centre)}[kind]
    sheet.figure.add_artist(outline(origin, x1 - x0, y1 - y0, **line, **common))


def draw_note(sheet: Sheet, note: Spec) -> None:
    x, y = _place(sheet, note)
    font = lettering(note.get("text"), note.get("font", {}), sheet.font_size)
    padding = note.get("borderpad", 1) + note.get("borderwidth", 1)
    box = {
        "boxstyle": f"round,pad={padding * POINT / font['fontsize']},rounding_size=0.25",
        "facecolor": rgba(note.get("bgcolor", CLEAR)),
        "edgecolor": rgba(note.get("bordercolor", CLEAR)),
        "linewidth": note.get("borderwidth", 1) * POINT,
    }
    across, up, arrow = note.get("xshift", 0), note.get("yshift", 0), None
    if note.get("showarrow", True):
        across, up = across + note.get("ax", -10), up - note.get("ay", -30)
        arrow = {"arrowstyle": "->", "color": rgba(note.get("arrowcolor", INK))}
    drawn = Annotation(
        words(note.get("text")), (x, y), (across * POINT, up * POINT), _frame(sheet, note),
        "offset points", arrow, annotation_clip=False, rotation=-note.get("textangle", 0),
        ha=_anchor(note, "x", x, ("left", "center", "right")),
        va=_anchor(note, "y", y, ("bottom", "center", "top")),
        multialignment=note.get("align", "center"), zorder=2,
        bbox=box if note.keys() & {"bgcolor", "bordercolor"} else None, **font,
    )  # fmt: skip
    sheet.figure.add_artist(drawn).set_clip_on(False)


def _anchor(note: Spec, letter: str, value: float, sides: tuple[str, str, str]) -> str:
    """Plotly anchors a note on the paper by the side that is nearest to the paper's edge."""
    anchor: str = note.get(f"{letter}anchor", "auto")
    if anchor == "auto" and note.get(f"{letter}ref") == "paper":
        return sides[int(value > 1 / 3) + int(value >= 2 / 3)]
    return anchor if anchor in sides else "center"
