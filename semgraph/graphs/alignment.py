"""Join each period's clusters into senses by the words they share (Kolli et al., section 3.3)."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

RESIDUAL = "residual"
OVERLAP = 1  # words that two clusters share, at the least, to be one sense
PERSISTENCE = 2  # periods that a sense lasts, at the least, to stay out of the residual
Clusters = Sequence[Sequence[frozenset[str]]]  # for each period, its clusters
Place = tuple[int, int]  # a period, and a cluster's number in it


class Link(NamedTuple):
    """A later cluster that continues an earlier one, and how many words they share."""

    earlier: Place
    later: Place
    overlap: int


@dataclass(frozen=True)
class Alignment:
    """`senses[t][i]` is the sense of cluster i in period t. Several clusters may share one."""

    senses: list[list[str]]
    links: list[Link]


def unaligned(clusters: Clusters) -> Alignment:
    """Make each cluster a sense of its own."""
    return _align(clusters, 1, lambda period: range(0))


def align_to_previous(clusters: Clusters, overlap: int = OVERLAP) -> Alignment:
    """Give each cluster the sense of the one in the period before that shares most words.

    A cluster that shares fewer than `overlap` words with any starts a new sense.

    >>> a, b = frozenset({"mail"}), frozenset({"job"})
    >>> align_to_previous([[a], [b], [a, b]]).senses
    [['s1'], ['s2'], ['s3', 's2']]
    """
    return _align(clusters, overlap, lambda period: range(max(0, period - 1), period))


def align_to_history(clusters: Clusters, overlap: int = OVERLAP) -> Alignment:
    """Like `align_to_previous`, over all earlier periods, so that a sense can come back.

    >>> a, b = frozenset({"mail"}), frozenset({"job"})
    >>> align_to_history([[a], [b], [a, b]]).senses
    [['s1'], ['s2'], ['s1', 's2']]
    """
    return _align(clusters, overlap, range)


def _align(clusters: Clusters, overlap: int, earlier: Callable[[int], range]) -> Alignment:
    senses: list[list[str]] = []
    links = []
    count = 0
    for period, now in enumerate(clusters):
        senses.append([])
        for number, cluster in enumerate(now):
            # Ties go to the most recent period, and then to the cluster listed first.
            shared, then, negated = max(
                (
                    (len(cluster & other), t, -i)
                    for t in earlier(period)
                    for i, other in enumerate(clusters[t])
                ),
                default=(0, 0, 0),
            )
            if shared >= max(1, overlap):
                senses[period].append(senses[then][-negated])
                links.append(Link((then, -negated), (period, number), shared))
            else:
                count += 1
                senses[period].append(f"s{count}")
    return Alignment(senses, links)


def fold_residual(alignment: Alignment, persistence: int = PERSISTENCE) -> Alignment:
    """Move senses seen in fewer than `persistence` periods to the residual, and renumber.

    >>> fold_residual(Alignment([["s1", "s2"], ["s2", "s3", "s3"]], [])).senses
    [['residual', 's1'], ['s1', 'residual', 'residual']]
    """
    periods = Counter(sense for now in alignment.senses for sense in dict.fromkeys(now))
    lasting = [sense for sense, count in periods.items() if count >= persistence]
    names = {sense: f"s{number}" for number, sense in enumerate(lasting, 1)}
    return replace(
        alignment, senses=[[names.get(s, RESIDUAL) for s in now] for now in alignment.senses]
    )
