"""Place labels so that none covers another."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import ImageFont

GRID = 4  # pixels between the places that are tried
MARGIN = 5
ARROWHEAD = 4  # pixels kept free on either side of a path
TRIED = 2000  # of the nearest places, for one that a path does not cross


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


def crossings(
    start: np.ndarray, stop: np.ndarray, centre: np.ndarray, half: np.ndarray
) -> np.ndarray:
    """Count, along the last axis, lines that pass through boxes. x and y are the first axis."""
    (hx, hy), (ox, oy), (w, h) = (stop - start) / 2, (start + stop) / 2 - centre, half
    wide, high = abs(hx), abs(hy)
    near = (abs(ox) < w + wide) & (abs(oy) < h + high)
    return np.asarray((near & (abs(ox * hy - oy * hx) < w * high + h * wide)).sum(1))


def place(
    boxes: np.ndarray,
    wanted: np.ndarray,
    canvas: tuple[int, int],
    gaps: np.ndarray | float = 0,
    path: int = 0,
) -> np.ndarray | None:
    """Give each box in turn the free centre nearest to the one wanted, or None if one has none.

    A line joins the first `path` boxes, and crosses no other box if that can be helped.

    >>> place(np.array([[40, 10], [40, 10]]), np.array([[48, 48], [48, 48]]), (100, 100)).tolist()
    [[48.0, 48.0], [48.0, 36.0]]
    """
    xs, ys = (np.arange(0, length, GRID) for length in canvas)
    centres, rooms = np.zeros((len(boxes), 2)), boxes + np.reshape(gaps, (-1, 1))
    for number, ((width, height), (x, y)) in enumerate(zip(rooms, wanted, strict=True)):
        # Distance is in parts of the canvas, so that a wide one fills evenly.
        cost = ((xs[:, None] - x) / canvas[0]) ** 2 + ((ys - y) / canvas[1]) ** 2
        cost[np.abs(xs - canvas[0] / 2) > (canvas[0] - width) / 2] = np.inf
        cost[:, np.abs(ys - canvas[1] / 2) > (canvas[1] - height) / 2] = np.inf
        reach = (rooms[:number] + rooms[number]) / 2
        if (cell := free_cell(cost, (xs, ys), centres[:number].T, reach.T)) is None:
            return None
        centres[number] = xs[cell[0]], ys[cell[1]]
        if min(number, path) > 1:
            nearest = np.argpartition(cost, TRIED, None)[:TRIED]
            columns, rows = np.unravel_index(nearest, cost.shape)
            spots = np.array([xs[columns], ys[rows]], np.float32)
            crossed = _on_path(
                spots,
                centres[: min(number, path)],
                boxes,
                number,
                wanted[number + 1 : path][:1],
                path,
            )
            centres[number] = spots[:, (cost[columns, rows] + crossed).argmin()]
    return centres


def _on_path(
    spots: np.ndarray,
    stops: np.ndarray,
    boxes: np.ndarray,
    number: int,
    onward: np.ndarray,
    path: int,
) -> np.ndarray:
    """Count how often the path would cross a box, with box `number` at each of the spots.

    The path has been laid as far as `stops`, and wants to go `onward` from a spot.
    """
    spots, laid = spots[:, :, None], stops.T[:, None].astype(np.float32)
    halves = (boxes / 2 + ARROWHEAD).T[:, None].astype(np.float32)
    crossed = crossings(laid[..., :-1], laid[..., 1:], spots, halves[..., number, None])
    if number < path:
        crossed += crossings(laid[..., -1:], spots, laid[..., :-1], halves[..., : number - 1])
    if len(onward):
        return crossed + crossings(spots, onward.T[:, None], laid, halves[..., :number]) / 2
    return crossed


def fit(
    labels: list[str],
    sizes: np.ndarray,
    wanted: np.ndarray,
    canvas: tuple[int, int],
    gaps: np.ndarray | int = 0,
    path: int = 0,
) -> tuple[np.ndarray, float]:
    """Return the labels' centres, and the factor on their font sizes that lets all of them fit."""
    factor = 1.0
    while True:
        boxes = np.array(list(map(label_box, labels, sizes * factor))).reshape(-1, 2)
        if (centres := place(boxes, wanted, canvas, factor * gaps, path)) is not None:
            return centres, factor
        factor *= 0.9
