"""The colours of a word's senses, when it may have more senses than there are colours."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np

from semgraph.charts.style import GREY, PALETTE, RESIDUAL_COLOUR, sense_colour
from semgraph.graphs.alignment import RESIDUAL
from semgraph.words.history import History

Palette = Callable[[str | None], str]
LUMINANCE = (0.3, 0.59, 0.11)
READABLE = (85, 190)  # the luminances that show on a black page and on a white one


def sense_palette(history: History) -> Palette:
    """Return what gives each sense its colour, so that no period has one colour twice.

    The first twelve ids keep their `sense_colour`. A later sense takes a colour that is free in
    its periods, and if it can in those beside them, where it would seem to continue another.
    """
    ids = sorted((s.id for s in history.senses if s.id != RESIDUAL), key=lambda s: int(s[1:]))
    colours = {sense: sense_colour(sense) for sense in ids if int(sense[1:]) <= len(PALETTE)}
    if len(colours) == len(ids):
        return sense_colour
    periods, crowd = defaultdict[str, set[int]](set), 0
    for t, period in enumerate(history.periods):
        present = {share.sense for share in period.shares if share.share}
        present |= {cluster.sense for cluster in period.clusters if cluster.words}
        crowd = max(crowd, len(present))
        for sense in present:
            periods[sense].add(t)
    on_offer = _distinct_colours(2 * max(len(PALETTE), crowd))
    taken, times = defaultdict[int, set[str]](set), Counter[str]()
    for sense in ids:
        if sense not in colours:
            here = {colour for t in periods[sense] for colour in taken[t]}
            near = {colour for t in periods[sense] for colour in taken[t - 1] | taken[t + 1]}
            colours[sense] = min(on_offer, key=lambda c: (c in here, c in near, times[c]))
        times[colours[sense]] += 1
        for t in periods[sense]:
            taken[t].add(colours[sense])
    return lambda sense: colours.get(sense or "") or sense_colour(sense)


@cache
def _distinct_colours(count: int) -> tuple[str, ...]:
    """Continue the palette, each time with the colour that is least like any before it."""
    grid = np.array(list(product(range(30, 240, 15), repeat=3)))
    grid = grid[np.digitize(grid @ LUMINANCE, READABLE) == 1]

    def distances(colour: str) -> np.ndarray:
        return np.asarray((grid - list(bytes.fromhex(colour[1:]))) ** 2 @ (3, 4, 2))

    colours = list(PALETTE)
    nearest = np.min([distances(colour) for colour in (*colours, GREY, RESIDUAL_COLOUR)], 0)
    while len(colours) < count:
        colours.append("#" + bytes(grid[nearest.argmax()].tolist()).hex())
        nearest = np.minimum(nearest, distances(colours[-1]))
    return tuple(colours)
