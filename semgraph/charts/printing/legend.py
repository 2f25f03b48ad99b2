"""The whole legend under a picture, and the title over it."""

from textwrap import fill

import numpy as np
from matplotlib.artist import Artist
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from semgraph.charts.printing.paint import INK, POINT, Spec, lettering, words
from semgraph.charts.printing.sheet import Sheet
from semgraph.charts.style import IN_FILES

LONGEST_LINE = 90  # characters
SIZE = 13
KEY, GAP, BETWEEN = 2.0, 0.6, 1.6  # in font sizes


def draw_legend(sheet: Sheet, traces: list[Spec], keys: list[Artist | None], drawn: Bbox) -> None:
    """Put the legend in as many columns as fit under what is `drawn`, in parts of the figure."""
    on_page = sheet.layout.get("showlegend", len(traces) > 1)
    entries = sorted(
        (
            (trace.get("legendrank", 1000), number, fill(words(trace["name"]), LONGEST_LINE), key)
            for number, (trace, key) in enumerate(zip(traces, keys, strict=True))
            if key is not None and "name" in trace
            if trace.get("meta") == IN_FILES or (on_page and trace.get("showlegend", True))
        )
    )
    if not entries:
        return
    labels = [label for _, _, label, _ in entries]
    rulers = (Text(text=label, fontsize=SIZE * POINT, figure=sheet.figure) for label in labels)
    widths = [ruler.get_window_extent().width + (KEY + GAP + BETWEEN) * SIZE for ruler in rulers]
    left = max(drawn.x0, 0)
    room = (max(drawn.x1, 1) - left) * sheet.width + BETWEEN * SIZE
    fitting = (
        count
        for count in range(1, min(len(labels), 8) + 1)
        if sum(column.max() for column in np.array_split(widths, count)) <= room
    )
    rows = -(-len(labels) // max(fitting, default=1))
    title = words(sheet.layout.get("legend", {}).get("title", {}).get("text"))
    legend = sheet.figure.legend(
        [key for *_, key in entries], labels, ncols=-(-len(labels) // rows), frameon=False,
        loc="upper left", bbox_to_anchor=(left, drawn.y0 - 12 / sheet.height), borderaxespad=0,
        borderpad=0, fontsize=SIZE * POINT, labelcolor=INK, handlelength=KEY, handletextpad=GAP,
        columnspacing=BETWEEN, title=title or None, title_fontsize=SIZE * POINT, alignment="left",
    )  # fmt: skip
    legend.get_title().set_color(INK)


def draw_title(sheet: Sheet, drawn: Bbox) -> None:
    title = sheet.layout.get("title", {})
    parts = sheet.layout.get("meta", {}).get("title"), title.get("text")
    if text := ", ".join(filter(None, map(words, parts))):
        sheet.figure.text(
            max(drawn.x0, 0), drawn.y1 + 10 / sheet.height, fill(text, LONGEST_LINE), va="bottom",
            **lettering("<b>", title.get("font", {}), 16),
        )  # fmt: skip
