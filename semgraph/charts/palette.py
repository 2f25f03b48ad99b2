"""The colours of a word's senses, when it may have more senses than there are colours."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product

import numpy as np
from PIL import Image

from semgraph.charts.style import GREY, PALETTE, RESIDUAL_COLOUR, sense_colour
from semgraph.graphs.alignment import RESIDUAL
from semgraph.words.history import History

Palette = Callable[[str | None], str]
LIGHTNESS = (48, 76)  # in CIELAB; these show on a black page and on a white one
CHROMA = (25, 60)  # neither grey nor glaring
DISTINCT = 45  # a distance in CIELAB at which even pale tints of two colours differ


def sense_palette(history: History) -> Palette:
    """Return what gives each sense its colour, so that no period has one colour twice.

    The first twelve ids keep their `sense_colour`. A later sense takes a colour unlike the others
    of its periods, and if it can not one from the periods beside, which it would seem to continue.
    """
    ids = sorted((s.id for s in history.senses if s.id != RESIDUAL), key=lambda s: int(s[1:]))
    colours = {sense: sense_colour(sense) for sense in ids if int(sense[1:]) <= len(PALETTE)}
    if len(colours) == len(ids):
        return sense_colour
    periods, crowd = defaultdict[str, set[int]](set), 0
    for t, period in enumerate(history.periods):
        present = {share.sense for share in period.shares if share.share}
        if history.align != "pooled":  # a pooled sense has uses wherever it has a cluster
            present |= {cluster.sense for cluster in period.clusters if cluster.words}
        crowd = max(crowd, len(present))
        for sense in present:
            periods[sense].add(t)
    on_offer = _distinct_colours(2 * max(len(PALETTE), crowd))
    points = _lab(on_offer)
    apart = np.linalg.norm(points[:, None] - points, axis=2).clip(max=DISTINCT)
    taken, times = defaultdict[int, set[int]](set), np.zeros(len(on_offer))
    for sense in ids:
        if sense not in colours:
            here = {colour for t in periods[sense] for colour in taken[t]}
            near = {colour for t in periods[sense] for colour in taken[t - 1] | taken[t + 1]}
            alike = -apart[list(here)].min(0, initial=DISTINCT)
            beside = np.isin(range(len(on_offer)), list(near))
            colours[sense] = on_offer[np.lexsort((times, beside, alike))[0]]
        number = on_offer.index(colours[sense])
        times[number] += 1
        for t in periods[sense]:
            taken[t].add(number)
    return lambda sense: colours.get(sense or "") or sense_colour(sense)


@cache
def _distinct_colours(count: int) -> tuple[str, ...]:
    """Continue the palette, each time with the colour that is least like any before it."""
    grid = ["#" + bytes(rgb).hex() for rgb in product(range(15, 256, 15), repeat=3)]
    points = _lab(grid)
    usable = (np.digitize(points[:, 0], LIGHTNESS) == 1) & (
        np.digitize(np.hypot(*points.T[1:]), CHROMA) == 1
    )
    known = _lab([*PALETTE, GREY, RESIDUAL_COLOUR])
    nearest = usable * np.linalg.norm(points[:, None] - known, axis=2).min(1)
    colours = list(PALETTE)
    while len(colours) < count:
        colours.append(grid[best := nearest.argmax()])
        nearest = np.minimum(nearest, np.linalg.norm(points - points[best], axis=1))
    return tuple(colours)


def _lab(colours: Sequence[str]) -> np.ndarray:
    """Return `#rrggbb` colours in CIELAB, where distances are about what the eye sees."""
    pixels = bytes.fromhex("".join(colour[1:] for colour in colours))
    image = Image.frombytes("RGB", (len(colours), 1), pixels).convert("LAB")
    lightness, *hues = (np.asarray(band, float)[0] for band in image.split())
    return np.column_stack([lightness / 2.55, *(hue - 128 for hue in hues)])
