"""Sort a word's uses into senses, without being told how many.

Uses are cut into many fine clusters, by the islands of their nearest-neighbour graph, and the
clusters merge for as long as they are alike. That is done at three resolutions, and uses that end
up together in most of them are one sense. docs/method.md gives the reasons and the measurements.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.linalg import eigh

from semgraph.senses.tree import Tree
from semgraph.senses.vectors import unit

# Each resolution is the uses in a fine cluster, and the neighbours that each use links to.
RESOLUTIONS = ((9, 5), (13, 7), (20, 10))
FINEST = 540  # more uses than this make the fine clusters larger, not more
MOST_FITTED = 3000  # further uses join the sense of their nearest neighbours
MASKED_WEIGHT = 1.3  # of the masked view against the visible one, in the graph
# How far apart two clusters are: these weights on their distance in the visible view, in the
# masked view and in time, less an allowance for the chance differences of small clusters.
VISIBLE, MASKED, TIME, CHANCE = 1.5, 1.0, 0.4, 1.3
APART = 0.68
# A large sample makes every nuance look certain. So its size counts for less than it is, and
# clusters must be further apart, by STRICTER for each factor of e.
SMALL_SAMPLE, USUAL_SAMPLE, STRICTER = 200, 300, 0.08
LAST = 1e6  # further than any two clusters are
FORMULAIC = 0.8  # a smaller group with this much in sentences with boilerplate is no sense
SMALLEST = 5  # uses in a sense
STRAY = 0.6  # a use fits nowhere if its neighbours are less than this near, against the median


@dataclass(frozen=True)
class Sorting:
    """For each use: its sense, from 0 for the largest, or -1; and its typicality, 0 to 255.

    `fine` is its cluster at the finest resolution.
    """

    sense: np.ndarray
    typical: np.ndarray
    fine: np.ndarray


def joint_view(visible: np.ndarray, masked: np.ndarray) -> np.ndarray:
    """Return both views side by side, each centred on the word and given its weight."""

    def spread(view: np.ndarray) -> np.ndarray:
        centred = view - view.mean(0)
        return np.asarray(centred / max(float(np.sqrt(centred.var(0).sum())), 1e-6))

    return np.hstack([spread(visible), MASKED_WEIGHT * spread(masked)])


def sort_uses(
    visible: np.ndarray,
    masked: np.ndarray,
    periods: np.ndarray,
    formula: np.ndarray | None = None,
    apart: float = APART,
) -> Sorting:
    """Return the senses of uses, given their vectors of length 1 in both views.

    `formula` marks uses in sentences with boilerplate. A smaller `apart` gives finer senses.
    """
    views = np.stack([visible, masked]).astype(np.float32)
    points = unit(joint_view(*views))
    fitted = np.unique(np.linspace(0, len(points) - 1, min(len(points), MOST_FITTED)).astype(int))
    sense, finest = np.zeros((2, len(points)), int)
    if len(fitted) >= 2 * SMALLEST:
        cosines = points[fitted] @ points[fitted].T
        np.fill_diagonal(cosines, -np.inf)
        nearest = np.argsort(-cosines, axis=1, kind="stable")[:, : len(fitted) // 2]
        apart += STRICTER * max(0.0, np.log(len(fitted) / SMALL_SAMPLE))
        votes: list[np.ndarray] = []
        for size, links in RESOLUTIONS:
            count = max(2, round(min(len(fitted), FINEST) / size))
            fine = _fine_clusters(nearest[:, :links], count)
            if not votes:
                finest[fitted] = fine
            votes.append(_merge(fine, views[:, fitted], periods[fitted], apart))
        sense[fitted] = _consensus(np.stack(votes, 1))
        rest = np.setdiff1d(np.arange(len(points)), fitted)
        for found in (sense, finest):
            found[rest] = nearest_sense(points[rest], points[fitted], found[fitted])
        sense[_strays(views[0], fitted)] = -1
    sizes = np.bincount(sense[sense >= 0])
    if formula is not None and len(sizes) > 1:
        formulaic = np.bincount(sense[sense >= 0], formula[sense >= 0]) >= FORMULAIC * sizes
        # Where every sentence has a heading, having one says nothing about a sense.
        if not formulaic[sizes.argmax()]:
            sizes[formulaic] = 0
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    renumbered = np.full(len(sizes) + 1, -1)
    renumbered[order] = np.arange(len(order))
    sense = renumbered[sense]
    return Sorting(sense, _typicality(views, sense), finest)


def nearest_sense(points: np.ndarray, known: np.ndarray, senses: np.ndarray) -> np.ndarray:
    """Give each point the commonest sense among its seven nearest in `known`."""
    found = [np.empty(0, int)]
    for at in range(0, len(points), 1000):
        nearest = np.argsort(-points[at : at + 1000] @ known.T, axis=1, kind="stable")[:, :7]
        found.append(np.eye(senses.max() + 2)[senses[nearest] + 1].sum(1).argmax(1) - 1)
    return np.concatenate(found)


def _fine_clusters(nearest: np.ndarray, count: int) -> np.ndarray:
    """Spectral clustering, with each axis weighted by how well it survives a walk of four steps."""
    size = len(nearest)
    links = np.zeros((size, size), np.float32)
    np.put_along_axis(links, nearest, 1, axis=1)
    links = links + links.T
    scale = links.sum(1) ** -0.5
    values, axes = eigh(
        links * scale * scale[:, None], subset_by_index=(size - count - 1, size - 1)
    )
    places = axes * scale[:, None] * values**4
    return np.unique(fcluster(linkage(places, "ward"), count, "maxclust"), return_inverse=True)[1]


def _merge(fine: np.ndarray, views: np.ndarray, periods: np.ndarray, apart: float) -> np.ndarray:
    """Join the two nearest clusters until all are further than `apart` from each other."""
    cluster = fine
    for kept, gone, distance in merges(fine, views, periods):
        if distance > apart:
            break
        cluster = np.where(cluster == gone, kept, cluster - (cluster > gone))
    return cluster


def merges(
    fine: np.ndarray, views: np.ndarray, periods: np.ndarray, first_within: np.ndarray | None = None
) -> Iterator[tuple[int, int, float]]:
    """Yield the two nearest clusters and their distance, and join them, until there is one.

    The second's number is then closed up. Clusters with the same value in `first_within` join
    before any others do.
    """
    member = np.eye(fine.max() + 1, dtype=np.float32)[fine].T
    sums = (member @ views).astype(np.float64)
    dates = member @ np.eye(periods.max() + 1)[periods]
    # For each two clusters, the sum of cosines over all pairs of different uses.
    products = sums @ sums.transpose(0, 2, 1) - np.diag(dates.sum(1))
    worth = min(1.0, USUAL_SAMPLE / len(fine)) ** 0.5
    groups = np.zeros(len(dates)) if first_within is None else first_within
    while len(dates) > 1:
        distances = _distances(products, dates, worth) + LAST * (groups[:, None] != groups)
        np.fill_diagonal(distances, np.inf)
        kept, gone = sorted(map(int, np.unravel_index(distances.argmin(), distances.shape)))
        yield kept, gone, distances[kept, gone]
        join = np.delete(np.eye(len(dates)), gone, 1)
        join[gone, kept] = 1
        products, dates, groups = join.T @ products @ join, join.T @ dates, np.delete(groups, gone)


def centre_distances(products: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean cosine of two groups' uses, and the cosine distance of their centres.

    `products` sums the cosines of all pairs of different uses, by view and by two groups. Leaving
    out each use's product with itself keeps a small group's centre from seeming far from all.
    """
    means = products / (np.outer(sizes, sizes) - np.diag(sizes)).clip(1)
    lengths = np.sqrt(np.einsum("vii->vi", means).clip(0.01))
    return means, 1 - means / (lengths[:, :, None] * lengths[:, None])


def _distances(products: np.ndarray, dates: np.ndarray, worth: float) -> np.ndarray:
    sizes = dates.sum(1)
    visible, masked = centre_distances(products, sizes)[1]
    chance = 1 / sizes[:, None] + 1 / sizes
    # Chi-square between the clusters' spreads over the periods, less what chance would give.
    shares = dates / sizes[:, None]
    both = (dates[:, None] + dates) / (sizes[:, None] + sizes)[..., None]
    chi = ((shares[:, None] - shares) ** 2 / both.clip(1e-9)).sum(-1)
    time = np.sqrt((chi - ((both > 0).sum(-1) + 1) * chance).clip(0, 4) / 4)
    allowance = CHANCE * np.sqrt(chance / worth)
    return np.asarray(VISIBLE * visible + MASKED * masked + TIME * time - allowance)


def _consensus(votes: np.ndarray) -> np.ndarray:
    sense = _average_link(votes)
    sizes = np.bincount(sense)
    large = np.flatnonzero(sizes >= min(SMALLEST, sizes.max()))
    for use in np.flatnonzero(~np.isin(sense, large)):
        agreement = [(votes[sense == other] == votes[use]).mean() for other in large]
        sense[use] = large[np.argmax(agreement)] if max(agreement) > 0 else -1
    return np.asarray(sense)


def _average_link(votes: np.ndarray) -> np.ndarray:
    """Join groups of uses for as long as, on average, most resolutions put their uses together.

    SciPy's `linkage` would do, but the distances nearly all tie, and rounding can then make it
    merge one cluster twice. These sums are whole numbers.
    """
    kinds, kind, sizes = np.unique(votes, axis=0, return_inverse=True, return_counts=True)
    group = np.eye(len(kinds), dtype=np.int64)
    differing = (kinds[:, None] != kinds).sum(-1) * np.outer(sizes, sizes)
    while group.shape[1] > 1:
        distances = group.T @ differing @ group / np.outer(sizes @ group, sizes @ group)
        np.fill_diagonal(distances, np.inf)
        kept, gone = np.unravel_index(distances.argmin(), distances.shape)
        if distances[kept, gone] > votes.shape[1] / 2:
            break
        group[:, kept] += group[:, gone]
        group = np.delete(group, gone, 1)
    return np.asarray(group.argmax(1)[kind])


def _strays(visible: np.ndarray, fitted: np.ndarray) -> np.ndarray:
    near = np.concatenate(
        [
            np.sort(visible[at : at + 1000] @ visible[fitted].T, axis=1)[:, -SMALLEST:-1].mean(1)
            for at in range(0, len(visible), 1000)
        ]
    )
    return np.asarray(near < STRAY * np.median(near))


def _typicality(views: np.ndarray, sense: np.ndarray) -> np.ndarray:
    """A typical use is near its own sense's centre, and far from the others'."""
    points = np.hstack(list(views))
    count = sense.max() + 1
    centres = unit(np.eye(count + 1)[sense][:, :count].T @ points)
    cosines = points @ centres.T / np.sqrt(2)
    rows = np.arange(len(sense))
    own = cosines[rows, sense].copy()
    cosines[rows, sense] = 0
    return np.asarray((own - cosines.max(1) / 2).clip(0, 1) * 255).astype(np.uint8)


@dataclass(frozen=True)
class Proposal:
    """For each use: its sense, from 0 for the largest, or -1; and its typicality, 0 to 255."""

    sense: np.ndarray
    typical: np.ndarray
    tree: Tree


def propose(vectors: np.ndarray, periods: np.ndarray, formula: np.ndarray) -> Proposal:
    """Return the senses of a word's uses. `formula` marks those in sentences with boilerplate."""
    sorting = sort_uses(vectors, vectors, periods, formula)
    parts, fine = np.unique(
        np.column_stack([sorting.sense, sorting.fine]), axis=0, return_inverse=True
    )
    rows, after = [[part] for part in range(len(parts))], np.zeros(len(parts), int)
    steps = merges(fine, np.stack([vectors, vectors]), periods, first_within=parts[:, 0])
    for step, (kept, gone, _) in enumerate(steps):
        after[rows[kept][-1]] = step
        rows[kept] += rows.pop(gone)
    tree = Tree(np.argsort(rows[0])[fine], after[rows[0][:-1]])
    return Proposal(sorting.sense, sorting.typical, tree)
