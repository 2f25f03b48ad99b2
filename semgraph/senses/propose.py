"""Sort a word's uses into senses, without being told how many, and without their dates.

Uses are cut into fine clusters by the islands of their nearest-neighbour graph. The clusters merge
for as long as their centres are alike, and each use then goes to the nearest sense.
docs/sense-model.md gives the reasons and the measurements.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from semgraph.senses.definitions import is_sure
from semgraph.senses.tree import Tree
from semgraph.senses.vectors import unit
from semgraph.settings import SenseSettings

MOST_FITTED = 1000  # further uses join the nearest sense
MOST_FINE = 40  # more uses make the fine clusters larger, and not more
LAST = 10.0  # further than any two clusters are


@dataclass(frozen=True)
class Proposal:
    """For each use: its sense, from 0 for the largest, or -1; and its typicality, 0 to 255."""

    sense: np.ndarray
    typical: np.ndarray
    tree: Tree


def propose(
    vectors: np.ndarray,
    formula: np.ndarray,
    settings: SenseSettings,
    fits: np.ndarray | None = None,
) -> Proposal:
    """Return the senses of a word's uses. `formula` marks those in sentences with boilerplate.

    `fits` has each use's cosine with each of the word's entries, if a dictionary has any.
    """
    vectors = vectors.astype(np.float32, copy=False)
    fitted = vectors[:: -(-len(vectors) // MOST_FITTED)]
    links = _links(fitted, settings)
    fine = _fine_clusters(links, settings)
    group = np.arange(fine.max() + 1)
    for kept, gone, distance in _merges(fitted, fine, _between(links, fine), settings):
        if distance > settings.apart:
            break
        group[group == gone] = kept
    sense = _nearest(vectors, _centres(fitted, group[fine], settings), settings)
    if fits is not None:
        sense = _without_twins(vectors, sense, fits, settings)
    sense = _by_size(_without_boilerplate(sense, formula, settings))
    if len(fitted) < len(vectors):
        fine = (vectors @ unit(sums_of(fitted, fine)).T).argmax(1)
    return Proposal(sense, _typicality(vectors, sense), _tree(vectors, sense, fine, settings))


def sums_of(vectors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return the sum of each group's vectors. Group -1 has none."""
    return np.asarray((groups == np.arange(groups.max() + 1)[:, None]) @ vectors)


def centre_distances(products: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return the cosine distance between the centres of each two groups of uses.

    `products` holds those of the groups' sums. Leaving out each use's product with itself keeps a
    small group's centre from seeming far from all.
    """
    within = (products.diagonal() - sizes) / (sizes * (sizes - 1)).clip(1)
    lengths = sizes.clip(1) * np.sqrt(np.where(sizes > 1, within, 1).clip(0.01))
    return np.asarray(1 - products / np.outer(lengths, lengths))


def _links(vectors: np.ndarray, settings: SenseSettings) -> np.ndarray:
    """Link each use with its nearest, as seen from the word's mean. A use has a weight of 1."""
    count = min(max(2, min(settings.links, len(vectors) // 8)), len(vectors) - 1)
    points = unit(vectors - vectors.mean(0))
    distances = -points @ points.T
    np.fill_diagonal(distances, np.inf)
    links = np.zeros_like(distances)
    np.put_along_axis(links, distances.argpartition(count, 1)[:, :count], 1, 1)
    return np.asarray((links + links.T) / max(2 * count, 1))


def _fine_clusters(links: np.ndarray, settings: SenseSettings) -> np.ndarray:
    """Group the uses from which a walk of four steps along the links leads to like places."""
    if len(links) < 2:
        return np.zeros(len(links), int)
    scale = links.sum(1) ** -0.5
    places = np.linalg.matrix_power(links * scale * scale[:, None], 4) * scale[:, None]
    products = places @ places.T
    squares = products.diagonal() + products.diagonal()[:, None] - 2 * products
    count = int(np.clip(len(links) // settings.fine, min(6, len(links) // 2), MOST_FINE))
    tree = linkage(squareform(np.sqrt(squares.clip(0)), checks=False), "ward")
    return np.asarray(fcluster(tree, count, "maxclust") - 1)


def _between(links: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return sums_of(sums_of(links, groups).T, groups)


def _merges(
    vectors: np.ndarray,
    fine: np.ndarray,
    links: np.ndarray,
    settings: SenseSettings,
    first_within: np.ndarray | None = None,
) -> Iterator[tuple[int, int, float]]:
    """Yield the two nearest clusters and their distance, and join the second to the first.

    Clusters count as nearer if they are small, or if many `links` run between them, as they do
    where one shades into the other. Those with one value in `first_within` join before any others.
    """
    sums, sizes = sums_of(vectors, fine).astype(np.float64), np.bincount(fine).astype(float)
    tables, barred = np.stack([sums @ sums.T, links]), np.diag(np.full(len(sizes), np.inf))
    if first_within is not None:
        barred += LAST * (first_within[:, None] != first_within)
    for _ in range(len(sizes) - 1):
        allowance = settings.chance + settings.shading * np.sqrt(tables[1])
        allowance *= np.sqrt(1 / sizes[:, None] + 1 / sizes)
        distances = centre_distances(tables[0], sizes) - allowance + barred
        kept, gone = sorted(divmod(int(distances.argmin()), len(sizes)))
        yield kept, gone, distances[kept, gone]
        tables[:, kept] += tables[:, gone]
        tables[:, :, kept] += tables[:, :, gone]
        sizes[kept] += sizes[gone]
        barred[gone] = barred[:, gone] = np.inf


def _centres(vectors: np.ndarray, groups: np.ndarray, settings: SenseSettings) -> np.ndarray:
    """Return the centres of the groups that are senses: large enough, and no heap of oddments."""
    sums, sizes = sums_of(vectors, groups), np.bincount(groups)
    alike = ((sums**2).sum(1) - sizes) / (sizes * (sizes - 1)).clip(1)
    senses = (sizes >= _fewest(len(vectors), settings)) & (alike >= settings.alike)
    senses[sizes.argmax()] = True
    return unit(sums[senses])


def _fewest(uses: int, settings: SenseSettings) -> float:
    return max(settings.smallest, settings.smallest_share * uses)


def _nearest(vectors: np.ndarray, centres: np.ndarray, settings: SenseSettings) -> np.ndarray:
    """Give each use the nearest sense that keeps enough uses, or -1 if it is far from all."""
    cosines = vectors @ centres.T
    sizes = np.bincount(cosines.argmax(1), minlength=len(centres))
    cosines = cosines[:, sizes >= min(_fewest(len(vectors), settings), sizes.max())]
    nearest = cosines.max(1)
    return np.where(nearest < settings.stray * np.median(nearest), -1, cosines.argmax(1))


def _without_twins(
    vectors: np.ndarray, sense: np.ndarray, fits: np.ndarray, settings: SenseSettings
) -> np.ndarray:
    """Join senses that lie near each other, and plainly fit the same entry best."""
    sums = sums_of(vectors, sense)
    centres, cosines = unit(sums), sums_of(fits, sense) / np.linalg.norm(sums, axis=1)[:, None]
    # A new sense also has a nearest entry, but fits it too little to be defined by it.
    entry, plain = cosines.argmax(1), is_sure(cosines.max(1), settings.rival, settings)
    twins = (entry[:, None] == entry) & np.outer(plain, plain)
    joined = connected_components(twins & (1 - centres @ centres.T < settings.twins))[1]
    return np.asarray(np.append(joined, -1)[sense])


def _without_boilerplate(
    sense: np.ndarray, formula: np.ndarray, settings: SenseSettings
) -> np.ndarray:
    sizes = np.bincount(sense + 1)[1:]
    formulaic = np.bincount(sense + 1, formula)[1:] >= settings.formulaic * sizes
    # Where every sentence has a heading, having one says nothing about a sense.
    if len(sizes) < 2 or formulaic[sizes.argmax()]:
        return sense
    return np.where(formulaic[sense], -1, sense)


def _by_size(sense: np.ndarray) -> np.ndarray:
    order = np.argsort(-np.bincount(sense + 1)[1:], kind="stable")
    return np.asarray(np.append(np.argsort(order), -1)[sense])


def _typicality(vectors: np.ndarray, sense: np.ndarray) -> np.ndarray:
    """A typical use is near its own sense's centre, and far from the others'."""
    cosines = np.pad(vectors @ unit(sums_of(vectors, sense)).T, ((0, 0), (0, 1)))
    rows = np.arange(len(sense))
    own = cosines[rows, sense]
    cosines[rows, sense] = 0
    return np.asarray((own - cosines.max(1) / 2).clip(0, 1) * 255).astype(np.uint8)


def _tree(
    vectors: np.ndarray, sense: np.ndarray, fine: np.ndarray, settings: SenseSettings
) -> Tree:
    """Join each sense's fine clusters, nearest first, and then the senses."""
    parts, part = np.unique((sense + 1) * MOST_FINE + fine, return_inverse=True)
    rows, after = [[one] for one in range(len(parts))], np.zeros(len(parts), int)
    steps = _merges(vectors, part, np.zeros((len(parts),) * 2), settings, parts // MOST_FINE)
    for step, (kept, gone, _) in enumerate(steps):
        after[rows[kept][-1]] = step
        rows[kept] += rows[gone]
    return Tree(np.argsort(rows[0])[part], after[rows[0][:-1]])
