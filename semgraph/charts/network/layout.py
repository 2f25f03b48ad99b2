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

from semgraph.charts.labelling import crossings, free_cell

CELL = 5  # pixels; labels are placed on a grid of this size
FULLEST = 0.42  # the most of the canvas that one graph's labels cover
ROUNDS = 50
TOGETHER = 8  # graphs
CLEAR = 0.6  # of an edge's length lies between the target and a word that has a side
DETOUR = 75  # pixels that a word will move so that no edge passes behind a label
TRIED = 50  # places, for each word
LETTER_WIDTHS = (
    dict.fromkeys("ijl.,'’", 0.27) | dict.fromkeys("frt -", 0.36) | {"m": 0.85, "w": 0.75}
)


class Canvas(NamedTuple):
    """A drawing area, and the size of a first-layer label in it, in pixels."""

    width: int = 720
    height: int = 375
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


def place_words(
    graphs: Sequence[nx.Graph | None], canvas: Canvas = USUAL, first: nx.Graph | None = None
) -> Places:
    """Return each word's place, around the target at (0, 0). Large graphs outgrow the canvas.

    A node with a `side` of -1 keeps to the left of the target, and one with 1 to the right.
    The words of `first` have the same places whatever the other graphs are.
    """
    drawn = list(filter(None, [first, *graphs]))
    shapes = (
        (tuple((w, n["layer"], n.get("sense")) for w, n in g.nodes(data=True)), tuple(g.edges))
        for g in drawn
    )
    sides = tuple(pair for g in drawn for pair in g.nodes(data="side") if pair[1])
    return dict(_place(tuple(dict.fromkeys(shapes)), sides, canvas, bool(first))) if drawn else {}


def label_size(word: str, layer: int, canvas: Canvas) -> tuple[float, float]:
    """Return the width and height of a word's box, erring on the large side."""
    ems = sum(1 if east_asian_width(c) in "WF" else LETTER_WIDTHS.get(c, 0.55) for c in word)
    font, frame = canvas.font_size(layer), 2 * canvas.padding + 2
    return ems * font * (1.1 if layer == 0 else 1) + frame + 4, font + frame


@lru_cache(64)
def _place(
    shapes: tuple[_Shape, ...], sides: tuple[tuple[str, int], ...], canvas: Canvas, led: bool
) -> Places:
    """If the graphs are `led`, the first is placed alone, and the others around its words."""
    pinned = _place(shapes[:1], sides, canvas, True) if led and len(shapes) > 1 else {}
    layers: dict[str, int] = {}
    for nodes, _ in shapes:
        for word, layer, _ in nodes:
            layers[word] = min(layer, layers.get(word, layer))
    words = list(dict.fromkeys([*pinned, *sorted(layers, key=layers.__getitem__)]))
    # Another graph may have any of the first one's words in its first layer, in larger type.
    layers |= {word: min(layer, 1) for word, layer, _ in shapes[0][0] if led}
    ids = {word: number for number, word in enumerate(words)}
    present = np.zeros((len(words), len(shapes)), bool)
    for t, (nodes, _) in enumerate(shapes):
        present[[ids[word] for word, _, _ in nodes], t] = True
    sizes = np.array([label_size(word, layers[word], canvas) for word in words]) + canvas.padding
    side = np.zeros(len(words))
    side[[ids[word] for word, _ in sides]] = [sign for _, sign in sides]
    wanted = _spread(shapes, ids, side, led)
    drawn: dict[tuple[int, ...], np.ndarray] = {}
    for t, (_, edges) in enumerate(shapes):
        for edge in edges:
            ends = tuple(sorted(map(ids.__getitem__, edge)))
            drawn.setdefault(ends, np.zeros(len(shapes), bool))[t] = True
    pairs = np.array(list(drawn), int).reshape(-1, 2)
    when = np.array(list(drawn.values()), bool).reshape(-1, len(shapes))
    crowding = (sizes.prod(1) @ present).max() / (FULLEST * canvas.width * canvas.height)
    area = np.array([canvas.width, canvas.height]) * max(1.0, sqrt(crowding))
    start = np.array([*pinned.values()] or [(0, 0)])
    while (places := _settle(start, wanted, side, sizes, present, pairs, when, area)) is None:
        area *= 1.1
    return {word: (x, y) for word, (x, y) in zip(words, places.tolist(), strict=True)}


def _spread(
    shapes: tuple[_Shape, ...], ids: dict[str, int], side: np.ndarray, led: bool
) -> np.ndarray:
    """Return where each word would like to be, between -1 and 1.

    Time grows with the cube of the words that are moved together. So many graphs go in turns,
    each from across the periods, and a word stays where its first turn left it.
    """
    places, fixed = np.zeros((len(ids), 2), np.float32), np.arange(len(ids)) == 0
    turns = ceil(len(rest := shapes[led:]) / TOGETHER)
    for some in [shapes[:1]] * led + [rest[turn::turns] for turn in range(turns)]:
        words = sorted({word for nodes, _ in some for word, _, _ in nodes}, key=ids.__getitem__)
        rows = [ids[word] for word in words]
        own = {word: row for row, word in enumerate(words)}
        places[rows] = _relax(some, own, side[rows], places[rows], ~fixed[rows])
        fixed[rows] = True
    measured = places[: len(shapes[0][0])] if led else places
    places /= np.maximum(np.quantile(np.abs(measured), 0.97, axis=0), 0.5)
    # Stretch the disc towards the corners of the canvas.
    stretch = np.hypot(*places.T) / np.maximum(np.abs(places).max(1), 1e-9)
    return np.asarray((places * stretch[:, None] ** 0.6).clip(-1, 1))


def _relax(
    shapes: tuple[_Shape, ...],
    ids: dict[str, int],
    side: np.ndarray,
    places: np.ndarray,
    free: np.ndarray,
) -> np.ndarray:
    """Move the `free` words by stress majorisation over some graphs at once."""
    weights, pulls = np.zeros((2, len(ids), len(ids)), np.float32)
    for nodes, edges in shapes:
        rows = np.ix_(*[[ids[word] for word, _, _ in nodes]] * 2)
        distances = _distances(nodes, edges)
        weights[rows] += distances**-2
        pulls[rows] += distances**-1
    np.fill_diagonal(pulls, 0)
    stiffness = (np.diag(weights.sum(1)) - weights)[free]
    inverse, held = np.linalg.inv(stiffness[:, free]), stiffness[:, ~free] @ places[~free]
    start, pulls, side = _fan(shapes, ids, places @ [1, 1j]), pulls[free], side[free]
    places = np.column_stack([start.real, start.imag]).astype(np.float32)
    for _ in range(ROUNDS):
        across, down = (np.subtract.outer(axis[free], axis) for axis in places.T.copy())
        push = pulls / np.sqrt(across * across + down * down + 1e-8)
        moved = inverse @ (push.sum(1)[:, None] * places[free] - push @ places - held)
        moved[:, 0] = np.where(side, side * np.maximum(abs(moved[:, 0]), CLEAR), moved[:, 0])
        places[free] = moved
    return places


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


def _fan(shapes: tuple[_Shape, ...], ids: dict[str, int], points: np.ndarray) -> np.ndarray:
    """Start each new word in a sector for its sense, or beyond the word that led to it."""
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
    start: np.ndarray,
    wanted: np.ndarray,
    side: np.ndarray,
    sizes: np.ndarray,
    present: np.ndarray,
    pairs: np.ndarray,
    when: np.ndarray,
    area: np.ndarray,
) -> np.ndarray | None:
    """Put each label in a free place near the one it wants, or return None if there is none.

    `start` has the places of the first words. `present` says which graphs have each word, and
    `when` which link each of the `pairs`.
    """
    cell = CELL * max(1.0, sqrt(area.prod() / 1e6))
    xs, ys = (cell * np.arange(-ceil(side / 2 / cell), ceil(side / 2 / cell) + 1) for side in area)
    places, halves = np.zeros(wanted.shape), sizes / 2
    places[: len(start)] = start
    counted = present.astype(np.float32)  # a product of booleans takes a hundred times as long
    together, meets = counted @ counted.T > 0, counted @ when.T.astype(np.float32) > 0
    for word in range(len(start), len(wanted)):
        reach = area / 2 - halves[word]
        x, y = wanted[word] * reach
        cost = np.add.outer(
            np.where((abs(xs) <= reach[0]) & (xs * side[word] >= 0), (xs - x) ** 2, np.inf),
            np.where(abs(ys) <= reach[1], (ys - y) ** 2, np.inf),
        )
        others = together[word, :word].nonzero()[0]
        centres, half = places[others].T, halves[others].T
        clear = half + halves[word][:, None]
        if (nearest := free_cell(cost, (xs, ys), centres, clear)) is None:
            return None
        # The nearest cell that is free, and the nearest of every fifth cell.
        coarse = cost[::5, ::5]
        columns, rows = 5 * np.array(divmod(coarse.argsort(None)[: TRIED + 1], coarse.shape[1]))
        columns[-1], rows[-1] = nearest
        spots = np.array([xs[columns], ys[rows]], np.float32)[:, :, None]
        lines = places[pairs[(pairs[:, 1] < word) & meets[word]]].T[:, :, None].astype(np.float32)
        hidden = crossings(lines[:, 0], lines[:, 1], spots, halves[word].tolist())
        edges = (pairs[:, 1] == word).nonzero()[0]
        edge, other = (meets[others[None], edges[:, None]] & (others != pairs[edges, :1])).nonzero()
        ends, boxes, box_halves = (
            part[:, None].astype(np.float32)
            for part in (places[pairs[edges[edge], 0]].T, centres[:, other], half[:, other])
        )
        hidden += crossings(spots, ends, boxes, box_halves)
        places[word] = spots[:, (cost[columns, rows] + DETOUR**2 * hidden).argmin(), 0]
    return places
