"""The similarity cloud as an animated GIF."""

import io
from collections.abc import Sequence

import polars as pl
from PIL import Image, ImageDraw

from semgraph.charts.labelling import font
from semgraph.charts.neighbours.cloud import MILLISECONDS, NO_VECTOR
from semgraph.charts.neighbours.cloud_layout import CANVAS
from semgraph.charts.neighbours.colours import period_colours
from semgraph.charts.style import GREY

HEADER = 56  # pixels


def cloud_gif(table: pl.DataFrame, periods: Sequence[str], word: str) -> bytes:
    """Return a `cloud_table` with one frame for each period, under the word and the period."""
    colours, (width, height), frames = period_colours(periods), CANVAS, []
    for number, period in enumerate(periods):
        image = Image.new("RGB", (width, height + HEADER), "white")
        draw = ImageDraw.Draw(image)
        draw.text((12, 24), word, "black", font(24), "lm")
        draw.text((width - 12, 24), " ".join(period.split()), colours[period], font(24), "rm")
        # The bar also keeps Pillow from merging frames that would be alike.
        left, right = (width * n / len(periods) for n in (number, number + 1))
        draw.line((0, HEADER - 8, width, HEADER - 8), GREY)
        draw.line((left, HEADER - 8, right, HEADER - 8), colours[period], 5)
        rows = table.filter(period=period).drop_nulls("size")
        for text, x, y, size, peak in rows["word", "x", "y", "size", "peak"].iter_rows():
            draw.text((x, y + HEADER), text, colours[peak], font(max(1, round(size))), "mm")
        if rows.is_empty():
            draw.text((width / 2, HEADER + height / 2), NO_VECTOR, GREY, font(20), "mm")
        frames.append(image.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE))
    buffer = io.BytesIO()
    frames[0].save(
        buffer, "GIF", save_all=True, append_images=frames[1:], duration=MILLISECONDS, loop=0
    )
    return buffer.getvalue()
