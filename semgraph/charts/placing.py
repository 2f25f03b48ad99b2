"""Give each word one place for all of its graphs, so that no two labels of a graph overlap.

Words that never share a graph may share a place. That keeps the picture as compact as its
largest period, however many words come and go.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, pi, sqrt
from typing import NamedTuple
from unicodedata import east_asian_width

import networkx as nx
import numpy as np

CELL = 5  # pixels; labels are placed on a grid of this size
FULLEST = 0.42  # the most of the canvas that one graph's labels cover
ROUNDS = 50
DETOUR = 75  # pixels that a word will move so that no edge passes behind a label
TRIED = 50  # places, for each word
LETTER_WIDTHS = (
    dict.fromkeys("ijl.,'’", 0.27) | dict.fromkeys("frt -", 0.36) | {"m": 0.85, "w": 0.75}
)


class Canvas(NamedTuple):
    """A drawing area, and the size of a first-layer label in it, in pixels."""

    width: int = 720
    height: int = 400
    font: int = 17

    def font_size(self, layer: int) -> int:
        return round(self.font * (1.25, 1, 0.86)[min(layer, 2)])

    @property
    def padding(self) -> int:
        return self.font // 5


USUAL = Canvas()
Places = dict[str, tuple[float, float]]
# A graph's nodes, each with its layer and sense, and its edges.
_Shape = tuple[tuple[tuple[str, int, str | None], ...], tuple[tuple[str, str], ...]]


def place_words(graphs: Sequence[nx.Graph | None], canvas: Canvas = USUAL) -> Places:
    """Return each word's place, around the target at (0, 0). Large graphs outgrow the canvas."""
    shapes = tuple(
        (tuple((w, n["layer"], n.get("sense")) for w, n in g.nodes(data=True)), tuple(g.edges))
        for g in graphs
        if g is not None
    )
    return dict(_place(tuple(dict.fromkeys(shapes)), canvas)) if shapes else {}


def label_size(word: str, layer: int, canvas: Canvas) -> tuple[float, float]:
    """Return the width and height of a word's box, erring on the large side."""
    ems = sum(1 if east_asian_width(c) in "WF" else LETTER_WIDTHS.get(c, 0.55) for c in word)
    font, frame = canvas.font_size(layer), 2 * canvas.padding + 2
    return ems * font * (1.1 if layer == 0 else 1) + frame + 4, font + frame


@lru_cache(64)
def _place(shapes: tuple[_Shape, ...], canvas: Canvas) -> Places:
    layers: dict[str, int] = {}
    for nodes, _ in shapes:
        for word, layer, _ in nodes:
            layers[word] = min(layer, layers.get(word, layer))
    words = sorted(layers, key=layers.__getitem__)
    ids = {word: number for number, word in enumerate(words)}
    present = np.zeros((len(words), len(shapes)), bool)
    for t, (nodes, _) in enumerate(shapes):
        present[[ids[word] for word, _, _ in nodes], t] = True
    sizes = np.array([label_size(word, layers[word], canvas) for word in words]) + canvas.padding
    wanted = _spread(shapes, ids)
    drawn: dict[tuple[int, ...], np.ndarray] = {}
    for t, (_, edges) in enumerate(shapes):
        for edge in edges:
            ends = tuple(sorted(map(ids.__getitem__, edge)))
            drawn.setdefault(ends, np.zeros(len(shapes), bool))[t] = True
    pairs = np.array(list(drawn), int).reshape(-1, 2)
    when = np.array(list(drawn.values()), bool).reshape(-1, len(shapes))
    crowding = (sizes.prod(1) @ present).max() / (FULLEST * canvas.width * canvas.height)
    area = np.array([canvas.width, canvas.height]) * max(1.0, sqrt(crowding))
    while (places := _settle(wanted, sizes, present, pairs, when, area)) is None:
        area *= 1.1
    return {word: (x, y) for word, (x, y) in zip(words, places.tolist(), strict=True)}


def _spread(shapes: tuple[_Shape, ...], ids: dict[str, int]) -> np.ndarray:
    """Stress majorisation over all graphs at once. The result lies between -1 and 1."""
    count = len(ids)
    weights, pulls = np.zeros((count, count)), np.zeros((count, count))
    for nodes, edges in shapes:
        rows = np.ix_(*[[ids[word] for word, _, _ in nodes]] * 2)
        distances = _distances(nodes, edges)
        weights[rows] += distances**-2
        pulls[rows] += distances**-1
    np.fill_diagonal(weights, 0)
    np.fill_diagonal(pulls, 0)
    inverse = np.linalg.inv(np.diag(weights.sum(1)) - weights + 1 / count)
    points = _fan(shapes, ids)
    for _ in range(ROUNDS):
        push = pulls / np.maximum(np.abs(points[:, None] - points), 1e-6)
        np.fill_diagonal(push, 0)
        moved = push.sum(1) * points - push @ points.real - 1j * (push @ points.imag)
        points = inverse @ moved.real + 1j * (inverse @ moved.imag)
    points -= points[0]
    places = np.column_stack([points.real, points.imag])
    places /= np.maximum(np.quantile(np.abs(places), 0.97, axis=0), 0.5)
    # Stretch the disc towards the corners of the canvas.
    stretch = np.hypot(*places.T) / np.maximum(np.abs(places).max(1), 1e-9)
    return np.asarray((places * stretch[:, None] ** 0.6).clip(-1, 1))


def _distances(
    nodes: Sequence[tuple[str, int, str | None]], edges: Sequence[tuple[str, str]]
) -> np.ndarray:
    """Path lengths, with long edges at the target and words of one sense drawn together."""
    rows = {word: row for row, (word, _, _) in enumerate(nodes)}
    distances = np.full((len(nodes), len(nodes)), 9.0)
    for one, other in edges:
        a, b = rows[one], rows[other]
        distances[a, b] = distances[b, a] = 1.0 if nodes[a][1] and nodes[b][1] else 1.35
    # A shortest path turns only at a word with several edges.
    for via in np.flatnonzero((distances < 9).sum(1) > 1):
        np.minimum(distances, distances[:, via, None] + distances[via], out=distances)
    senses = np.array([sense or "" for _, _, sense in nodes])
    if len(set(senses)) > 2:
        far = (senses[:, None] == senses) & (distances > 2)
        distances[far] *= 0.75
    return distances


def _fan(shapes: tuple[_Shape, ...], ids: dict[str, int]) -> np.ndarray:
    """Start with a sector for each sense, and each word beyond the one that led to it."""
    points = np.zeros(len(ids), complex)
    jitter = np.exp(1j * np.random.default_rng(0).normal(0, 0.15, len(ids)))
    for nodes, edges in shapes:
        first = sorted((sense or "", word) for word, layer, sense in nodes if layer == 1)
        for place, (_, word) in enumerate(first):
            if not points[ids[word]]:
                points[ids[word]] = np.exp(2j * pi * place / len(first)) * jitter[ids[word]]
        for one, other in edges:
            if ids[other] and not points[ids[other]]:
                points[ids[other]] = 1.6 * points[ids[one]] * jitter[ids[other]]
    return points


def _settle(
    wanted: np.ndarray,
    sizes: np.ndarray,
    present: np.ndarray,
    pairs: np.ndarray,
    when: np.ndarray,
    area: np.ndarray,
) -> np.ndarray | None:
    """Put each label in a free place near the one it wants, or return None if there is none.

    `present` says which graphs have each word, and `when` which link each of the `pairs`.
    """
    cell = CELL * max(1.0, sqrt(area.prod() / 1e6))
    xs, ys = (cell * np.arange(-ceil(side / 2 / cell), ceil(side / 2 / cell) + 1) for side in area)
    places = np.zeros_like(wanted)
    for word in range(1, len(wanted)):
        reach = (area - sizes[word]) / 2
        x, y = wanted[word] * reach
        cost = np.add.outer(
            np.where(np.abs(xs) <= reach[0], (xs - x) ** 2, np.inf),
            np.where(np.abs(ys) <= reach[1], (ys - y) ** 2, np.inf),
        )
        others = np.flatnonzero((present[:word] & present[word]).any(1))
        half = (sizes[others] + sizes[word]) / 2
        low, high = places[others] - half, places[others] + half
        bounds = [
            np.searchsorted(axis, edge[:, k]).tolist()
            for k, axis in enumerate((xs, ys))
            for edge in (low, high)
        ]
        for left, right, top, bottom in zip(*bounds, strict=True):
            cost[left:right, top:bottom] = np.inf
        # Every fifth cell that is free, and the nearest one.
        coarse = cost[::5, ::5]
        columns, rows = np.unravel_index(coarse.argsort(None)[:TRIED], coarse.shape)
        nearest = np.unravel_index(cost.argmin(), cost.shape)
        if np.isinf(cost[nearest]):
            return None
        columns, rows = np.append(5 * columns, nearest[0]), np.append(5 * rows, nearest[1])
        spots = np.column_stack([xs[columns], ys[rows]])[:, None]
        lines = places[pairs[(pairs[:, 1] < word) & (when & present[word]).any(1)]]
        hidden = _crosses(lines[:, 0], lines[:, 1], spots, sizes[word]).sum(1)
        for edge in np.flatnonzero(pairs[:, 1] == word):
            end = pairs[edge, 0]
            around = others[(present[others] & when[edge]).any(1) & (others != end)]
            hidden += _crosses(spots, places[end], places[around], sizes[around]).sum(1)
        places[word] = spots[(cost[columns, rows] + DETOUR**2 * hidden).argmin(), 0]
    return places


def _crosses(
    start: np.ndarray, stop: np.ndarray, centre: np.ndarray, size: np.ndarray
) -> np.ndarray:
    """Say whether lines pass through boxes. The arguments broadcast, with x and y last."""
    half, offset = (stop - start) / 2, (start + stop) / 2 - centre
    (hx, hy), (ox, oy), (w, h) = ((a[..., 0], a[..., 1]) for a in (half, offset, size / 2))
    near = (abs(ox) < w + abs(hx)) & (abs(oy) < h + abs(hy))
    return np.asarray(near & (abs(ox * hy - oy * hx) < w * abs(hy) + h * abs(hx)))
