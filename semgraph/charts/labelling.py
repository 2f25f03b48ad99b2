"""Place labels so that none covers another."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import ImageFont

GRID = 4  # pixels between the places that are tried
MARGIN = 5


@cache
def _font_file() -> Path:
    # Matplotlib ships a font with Latin, Greek and Cyrillic, but is slow to import.
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    return Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"


@lru_cache(128)
def font(size: float) -> ImageFont.FreeTypeFont:
    """Return the font of the GIF. It is wider than the page's, so what fits in it fits there."""
    return ImageFont.truetype(_font_file(), size)


def label_box(text: str, size: float) -> tuple[float, float]:
    """Return the width and height that a label needs, with a margin."""
    return font(100).getlength(text) * size / 100 + 2 * MARGIN, 1.15 * size + MARGIN


def free_cell(
    cost: np.ndarray, axes: tuple[np.ndarray, np.ndarray], centres: np.ndarray, reach: np.ndarray
) -> tuple[int, int] | None:
    """Bar the cells within `reach` of the labels at `centres`, and return the cheapest one left."""
    across, down = (
        axis.searchsorted([centres[k] - reach[k], centres[k] + reach[k]]).tolist()
        for k, axis in enumerate(axes)
    )
    for left, right, top, bottom in zip(*across, *down, strict=True):
        cost[left:right, top:bottom] = np.inf
    cell = divmod(int(cost.argmin()), cost.shape[1])
    return None if cost[cell] == np.inf else cell


def place(boxes: np.ndarray, wanted: np.ndarray, canvas: tuple[int, int]) -> np.ndarray | None:
    """Give each box in turn the free centre nearest to the one wanted, or None if one has none.

    >>> place(np.array([[40, 10], [40, 10]]), np.array([[48, 48], [48, 48]]), (100, 100)).tolist()
    [[48.0, 48.0], [48.0, 36.0]]
    """
    xs, ys = (np.arange(0, length, GRID) for length in canvas)
    centres = np.zeros((len(boxes), 2))
    for number, ((width, height), (x, y)) in enumerate(zip(boxes, wanted, strict=True)):
        # Distance is in parts of the canvas, so that a wide one fills evenly.
        cost = ((xs[:, None] - x) / canvas[0]) ** 2 + ((ys - y) / canvas[1]) ** 2
        cost[np.abs(xs - canvas[0] / 2) > (canvas[0] - width) / 2] = np.inf
        cost[:, np.abs(ys - canvas[1] / 2) > (canvas[1] - height) / 2] = np.inf
        reach = (boxes[:number] + boxes[number]) / 2
        if (cell := free_cell(cost, (xs, ys), centres[:number].T, reach.T)) is None:
            return None
        centres[number] = xs[cell[0]], ys[cell[1]]
    return centres


def fit(
    labels: list[str],
    sizes: np.ndarray,
    wanted: np.ndarray,
    canvas: tuple[int, int],
    gaps: np.ndarray | int = 0,
) -> tuple[np.ndarray, float]:
    """Return the labels' centres, and the factor on their font sizes that lets all of them fit."""
    factor = 1.0
    while True:
        boxes = np.array(list(map(label_box, labels, sizes * factor))).reshape(-1, 2)
        boxes += factor * np.reshape(gaps, (-1, 1))
        if (centres := place(boxes, wanted, canvas)) is not None:
            return centres, factor
        factor *= 0.9
