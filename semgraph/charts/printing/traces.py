"""Draw a figure's traces, and return what stands for each of them in the legend."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D, offset_copy

from semgraph.charts.printing.paint import (
    INK,
    POINT,
    Spec,
    at,
    lettering,
    rgba,
    stroke,
    symbol,
    words,
)
from semgraph.charts.printing.sheet import Sheet
from semgraph.charts.style import PALETTE


def draw_traces(sheet: Sheet, traces: list[Spec]) -> list[Artist | None]:
    """Draw as plotly does: heatmaps, then bars, then scatters, each kind in the order given."""
    colours = sheet.layout.get("colorway", PALETTE)
    stacks: dict[tuple[object, ...], float] = defaultdict(float)
    keys: list[Artist | None] = []
    for number, trace in enumerate(traces):
        plot = sheet.plot(trace.get("xaxis", "x"), trace.get("yaxis", "y"))
        own = (trace.get(part, {}).get("color") for part in ("marker", "line"))
        colour = next((c for c in own if isinstance(c, str)), colours[number % len(colours)])
        if trace["type"] == "scatter":
            keys.append(_scatter(sheet, plot, trace, colour))
        elif trace["type"] == "bar":
            keys.append(_bars(sheet, plot, trace, colour, _slot(sheet, trace, traces), stacks))
        elif trace["type"] == "heatmap":
            _heatmap(sheet, plot, trace)
            keys.append(None)
        else:
            raise ValueError(f"A {trace['type']} trace cannot be drawn as a file.")
        if not any(len(trace.get(letter, ())) for letter in "xy"):
            keys[-1] = None  # as in plotly, a trace without points is not in the legend
    return keys


def _points(sheet: Sheet, trace: Spec) -> tuple[np.ndarray, np.ndarray]:
    count = min((len(trace[letter]) for letter in "xy" if letter in trace), default=0)
    x, y = (
        sheet.numbers(trace.get(f"{letter}axis", letter), trace.get(letter, range(count)))[:count]
        for letter in "xy"
    )
    return x, y


def _runs(x: np.ndarray, y: np.ndarray) -> Iterator[list[int]]:
    """The stretches between a trace's gaps."""
    known = np.isfinite(x + y)
    return (list(run) for kept, run in groupby(range(len(x)), known.__getitem__) if kept)


def _scatter(sheet: Sheet, plot: Axes, trace: Spec, colour: str) -> Artist:
    x, y = _points(sheet, trace)
    mode, opacity = trace.get("mode", "lines+markers"), trace.get("opacity", 1)
    key: Artist = Line2D([], [], linestyle="none")
    if trace.get("fill", "none") != "none":
        shade = rgba(trace.get("fillcolor", colour), opacity * (1 if "fillcolor" in trace else 0.5))
        key = Patch(facecolor=shade)
        if trace["fill"] != "toself":
            raise ValueError(f"A fill {trace['fill']} cannot be drawn as a file.")
        for run in _runs(x, y):
            plot.fill(x[run], y[run], facecolor=shade, linewidth=0, zorder=2)
    if "lines" in mode:
        line = stroke(trace.get("line", {}), colour, opacity)
        plot.plot(x, y, zorder=2, **line)
        key = Line2D([], [], **line)
    shown = np.flatnonzero(np.isfinite(x + y)).tolist()
    if "markers" in mode:
        marker = trace.get("marker", {})
        for _, alike in groupby(shown, lambda point: at(marker, point)):
            points = list(alike)
            one = at(marker, points[0])
            style = symbol(one, colour, opacity)
            if one.get("angleref") == "previous" and (p := points[0]):
                style["marker"] = _arrow(sheet, trace, x[p] - x[p - 1], y[p] - y[p - 1])
            if one.get("opacity") == 0 or not style["markersize"]:
                style["marker"] = "none"
            plot.plot(x[points], y[points], linestyle="none", zorder=2, clip_on=False, **style)
        if isinstance(key, Line2D):
            key.set(**symbol(at(marker, 0), colour, opacity))
    if "text" in mode:
        plot.update_datalim(np.column_stack([x, y])[shown])
        plot.autoscale_view()
        for point in shown:
            radius = at(trace.get("marker", {}), point).get("size", 6) / 2 * ("markers" in mode)
            place = at(trace.get("textposition", "middle center"), point)
            _write(sheet, plot, trace, point, (x[point], y[point]), place, radius + 2)
    return key


def _arrow(sheet: Sheet, trace: Spec, across: float, up: float) -> MarkerStyle:
    """An arrowhead along a step, on axes that have a range."""
    (left, right), (bottom, top) = (sheet.axis(trace.get(f"{k}axis", k))["range"] for k in "xy")
    angle = np.arctan2(up / (top - bottom) * sheet.height, across / (right - left) * sheet.width)
    return MarkerStyle(">", transform=Affine2D().scale(1, 0.7).rotate(angle))


def _write(
    sheet: Sheet, plot: Axes, trace: Spec, point: int, xy: tuple[float, float], place: str,
    gap: float,
) -> None:  # fmt: skip
    """Write a point's text on the side of it that `place` names, such as `top left`."""
    text = at(trace.get("text"), point)
    if not words(text):
        return
    vertical, horizontal = place.split()
    across = {"left": -1, "center": 0, "right": 1}[horizontal]
    up = {"bottom": -1, "middle": 0, "top": 1}[vertical]
    moved = offset_copy(
        plot.transData, sheet.figure, across * gap * POINT, up * gap * POINT, "points"
    )
    plot.text(
        *xy, words(text), transform=moved, zorder=2,
        ha=("right", "center", "left")[across + 1], va=("top", "center", "bottom")[up + 1],
        **lettering(text, at(trace.get("textfont", {}), point), sheet.font_size),
    )  # fmt: skip


def _slot(sheet: Sheet, trace: Spec, traces: list[Spec]) -> tuple[int, int]:
    """Which of the bars that stand side by side is this trace's, and how many there are."""

    def group(other: Spec) -> object:
        side_by_side = sheet.layout.get("barmode", "group") == "group"
        return other.get("offsetgroup", id(other) if side_by_side else None)

    groups = [
        group(other)
        for other in traces
        if all(other.get(name) == trace.get(name) for name in ("type", "xaxis", "yaxis"))
    ]
    groups = list(dict.fromkeys(groups))
    return groups.index(group(trace)), len(groups)


def _bars(
    sheet: Sheet, plot: Axes, trace: Spec, colour: str, slot: tuple[int, int],
    stacks: dict[tuple[object, ...], float],
) -> Artist:  # fmt: skip
    lying, marker = trace.get("orientation") == "h", trace.get("marker", {})
    places, sizes = _points(sheet, trace)[:: -1 if lying else 1]
    stacked = sheet.layout.get("barmode") in ("stack", "relative") and "base" not in trace
    steps = np.diff(np.unique(places[np.isfinite(places)]))
    # A stacked trace may skip places, and must still be as wide as the others.
    step = min(steps.min(initial=np.inf), 1 if stacked or not len(steps) else np.inf)
    room = step * (1 - sheet.layout.get("bargap", 0.2)) / slot[1]
    for point in np.flatnonzero(np.isfinite(places + sizes)).tolist():
        size, width = sizes[point], at(trace.get("width", room), point)
        stack = (plot, slot, places[point], size < 0)
        base = stacks[stack] if stacked else at(trace.get("base"), point) or 0
        centre = places[point] + (slot[0] - (slot[1] - 1) / 2) * room
        if "offset" in trace:
            centre = places[point] + at(trace["offset"], point) + width / 2
        stacks[stack] = base + size
        style = _bar_style(at(marker, point), colour, trace.get("opacity", 1))
        (bar,) = (plot.barh if lying else plot.bar)(centre, size, width, base, zorder=1.5, **style)
        if base:  # an axis ends at the foot of a bar only if that is zero
            bar.sticky_edges.x.clear()
            bar.sticky_edges.y.clear()
        where = at(trace.get("textposition", "auto"), point)
        if where != "none" and size:
            outside = ("bottom center", "top center", "middle left", "middle right")
            place = outside[2 * lying + int(size > 0)] if where == "outside" else "middle center"
            along = base + size / (1 if where == "outside" else 2)
            _write(
                sheet, plot, trace, point, (along, centre) if lying else (centre, along), place, 3
            )
    return Patch(**_bar_style(at(marker, 0), colour, trace.get("opacity", 1)))


def _bar_style(marker: Spec, colour: str, opacity: float) -> Spec:
    outline = marker.get("line", {})
    return {
        "facecolor": rgba(marker.get("color", colour), opacity * marker.get("opacity", 1)),
        "edgecolor": rgba(outline.get("color", "white")),
        "linewidth": outline.get("width", 0) * POINT,
    }


def _heatmap(sheet: Sheet, plot: Axes, trace: Spec) -> None:
    x, y = (sheet.numbers(trace.get(f"{k}axis", k), trace[k]) for k in "xy")
    shades = [(stop, rgba(colour)) for stop, colour in trace["colorscale"]]
    mesh = plot.pcolormesh(
        np.append(x - 0.5, x[-1] + 0.5), np.append(y - 0.5, y[-1] + 0.5),
        np.ma.masked_invalid(np.array(trace["z"], float)),
        cmap=LinearSegmentedColormap.from_list("", shades), vmin=trace.get("zmin"),
        vmax=trace.get("zmax"), edgecolors="white", linewidth=trace.get("xgap", 0) * POINT,
    )  # fmt: skip
    if trace.get("showscale", True):
        bar = trace.get("colorbar", {})
        title = words(bar.get("title", {}).get("text"))
        top = 1 - (title.count("\n") + 2) * sheet.font_size / sheet.height
        length = min(top, 160 / sheet.height)
        strip = sheet.figure.add_axes(
            (1 + 20 / sheet.width, top - length, 18 / sheet.width, length)
        )
        scale = sheet.figure.colorbar(mesh, strip, ticks=MaxNLocator(5, steps=[1, 2, 5, 10]))
        scale.outline.set_visible(False)
        if "ticktext" in bar:
            scale.set_ticks(bar["tickvals"], labels=list(map(words, bar["ticktext"])))
        strip.set_title(title, loc="left", **lettering("", {}, sheet.font_size))
        strip.tick_params(length=0, labelsize=sheet.font_size * POINT, labelcolor=INK)
