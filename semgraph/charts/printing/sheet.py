"""A figure's subplots, with their scales, ticks and titles."""

from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator, FuncFormatter, MultipleLocator

from semgraph.charts.printing.paint import PIXELS, POINT, Spec, lettering, words
from semgraph.charts.style import GREY

WIDTH, HEIGHT = 720, 400  # of a figure that does not say
RULE = "#e2e5e9"


class Sheet:
    """The matplotlib figure is plotly's plotting area. Labels spill out, and the file grows."""

    def __init__(self, layout: Spec, traces: list[Spec]) -> None:
        self.layout, margin = layout, layout.get("margin", {})
        self.font_size = layout.get("font", {}).get("size", 14)
        self.width = layout.get("width", WIDTH) - margin.get("l", 0) - margin.get("r", 0)
        self.height = layout.get("height", HEIGHT) - margin.get("t", 0) - margin.get("b", 0)
        self.figure = Figure((self.width / PIXELS, self.height / PIXELS), PIXELS)
        self._categories: dict[str, dict[Any, int]] = {}
        self._plots: dict[tuple[str, str], Axes] = {}
        for trace in traces:
            for letter in "xy":
                name, values = (
                    self._leader(trace.get(f"{letter}axis", letter)),
                    trace.get(letter, ()),
                )
                if any(isinstance(value, str) for value in values):
                    first = self.axis(name).get("categoryarray", ())
                    known = self._categories.setdefault(name, {})
                    for value in (*first, *values):
                        if value is not None:
                            known.setdefault(value, len(known))

    def axis(self, name: str) -> Spec:
        """Return the layout of an axis that is named as traces name it: x, y, x2, ..."""
        found: Spec = self.layout.get(f"{name[0]}axis{name[1:]}", {})
        return found

    def _leader(self, name: str) -> str:
        return str(self.axis(name).get("matches", name))

    def numbers(self, name: str, values: Any) -> np.ndarray:
        """Return places on an axis. A missing value is NaN."""
        known = self._categories.get(self._leader(name), {})
        return np.array([known.get(value, value) for value in values], float)

    def plot(self, x: str, y: str) -> Axes:
        """Return the subplot with these two axes."""
        if (x, y) not in self._plots:
            (left, right), (bottom, top) = (self.axis(n).get("domain", (0, 1)) for n in (x, y))
            shared: Spec = {
                f"share{name[0]}": plot
                for names, plot in self._plots.items()
                for name, other in zip((x, y), names, strict=True)
                if self._leader(name) == self._leader(other)
            }
            box = (left, bottom, right - left, top - bottom)
            self._plots[x, y] = self.figure.add_axes(box, facecolor="none", **shared)
            self._plots[x, y].set_axisbelow(True)
        return self._plots[x, y]

    def plot_on(self, name: str) -> Axes:
        """Return the subplot that an axis is written beside. Others may share its scale."""
        drawn = (names[name[0] == "x"] for names in self._plots if name in names)
        other = self.axis(name).get("anchor", next(drawn, "yx"[name[0] == "y"] + name[1:]))
        return self.plot(*sorted((name, other)))

    def finish(self) -> None:
        """Give every subplot its ranges, ticks and titles, once all its traces are drawn."""
        for name, spec in self.layout.items():
            if name[1:5] == "axis" and "domain" in spec:
                self.plot_on(name[0] + name[5:])  # also one that no trace is in
        for (x, y), plot in self._plots.items():
            plot.spines[:].set_visible(False)
            self._scale(plot, x)
            self._scale(plot, y)
        for (x, y), plot in self._plots.items():
            self._label(plot, plot.xaxis, x)
            self._label(plot, plot.yaxis, y)
            if self.axis(x).get("visible", True):
                _slant_if_crowded(plot, self.axis(x))

    def _scale(self, plot: Axes, name: str) -> None:
        spec = self.axis(self._leader(name)) | self.axis(name)
        if logarithmic := spec.get("type") == "log":
            plot.set(**{f"{name[0]}scale": "log"})
        low, high = sorted(plot.get_xlim() if name[0] == "x" else plot.get_ylim())
        least = plot.dataLim.x0 if name[0] == "x" else plot.dataLim.y0
        if "range" in spec:
            low, high = (10**end if logarithmic else end for end in spec["range"])
        elif spec.get("rangemode") == "tozero" and least >= 0:
            low = 0
        if spec.get("autorange") == "reversed":
            high, low = sorted((low, high))
        plot.set(**{f"{name[0]}lim": (low, high)})

    def _label(self, plot: Axes, axis: Axis, name: str) -> None:
        spec, categories = self.axis(name), self._categories.get(self._leader(name))
        if not spec.get("visible", True):
            axis.set_visible(False)
            return
        limits, own = tuple(axis.get_view_interval()), plot is self.plot_on(name)
        if "tickvals" in spec:
            texts = spec.get("ticktext") or [_tick(value, spec) for value in spec["tickvals"]]
            axis.set_ticks(self.numbers(name, spec["tickvals"]), list(map(words, texts)))
            for tick, text in zip(axis.get_major_ticks(), texts, strict=False):
                for label in (tick.label1, tick.label2):
                    label.set_fontweight(lettering(text, {}, 0)["fontweight"])
        elif categories:
            axis.set_ticks(list(categories.values()), list(map(words, categories)))
        else:
            if "dtick" in spec:
                axis.set_major_locator(MultipleLocator(spec["dtick"]))
            elif spec.get("type") != "log":
                axis.set_major_locator(locator := AutoLocator())
                locator.set_params(steps=[1, 2, 5, 10])
            axis.set_major_formatter(FuncFormatter(lambda value, _: _tick(value, spec)))
        plot.set(**{f"{name[0]}lim": limits})  # ticks beyond the range have widened it
        usual = "bottom" if name[0] == "x" else "left"
        side, font = (
            spec.get("side", usual),
            lettering("", spec.get("tickfont", {}), self.font_size),
        )
        axis.set_tick_params(
            which="both", length=0, pad=6, labelsize=font["fontsize"], labelcolor=font["color"],
            **{f"label{usual}": False} | {f"label{side}": own and spec.get("showticklabels", True)},
        )  # fmt: skip
        plot.spines[side].set(
            visible=own and spec.get("showline", False), color=GREY, linewidth=POINT
        )
        if spec.get("showgrid", name[0] == "y" and not categories):
            axis.grid(color=RULE, linewidth=POINT)
        if spec.get("zeroline"):
            (plot.axvline if name[0] == "x" else plot.axhline)(0, c=GREY, lw=POINT, zorder=0.6)
        title = spec.get("title", {})
        font = lettering(title.get("text"), title.get("font", {}), self.font_size + 1)
        axis.set_label_text(words(title.get("text")) * own, **font)
        axis.set_label_position(side)
        axis.labelpad = 7


def _tick(value: float, spec: Spec) -> str:
    """Write a number in d3's format, which for our purposes is Python's.

    >>> _tick(0.2, {"tickformat": ".0%"}), _tick(-1500.0, {}), _tick(0.1 + 0.2, {})
    ('20%', '−1,500', '0.3')
    """
    form = spec.get("tickformat", ",.10g").replace("~", "").replace("d", ".0f")
    text = format(round(value, 10) + 0.0, form).replace("-", "−")
    return words(f"{spec.get('tickprefix', '')}{text}{spec.get('ticksuffix', '')}")


def _slant_if_crowded(plot: Axes, spec: Spec) -> None:
    labels = plot.get_xticklabels()
    boxes = [label.get_window_extent().padded(2) for label in labels]
    if spec.get("tickangle") or any(one.overlaps(other) for one, other in pairwise(boxes)):
        step = min((abs(b.x0 + b.x1 - a.x0 - a.x1) / 2 for a, b in pairwise(boxes)), default=np.inf)
        angle = 45 if step > 1.5 * max((box.height for box in boxes), default=0) else 90
        every = ceil(max((box.height for box in boxes), default=0) / step) if angle == 90 else 1
        for number, label in enumerate(labels):
            label.set_visible(number % every == 0)
            end = "left" if spec.get("side") == "top" else "right"
            label.set(rotation=angle, ha=end, va="center", rotation_mode="anchor")
