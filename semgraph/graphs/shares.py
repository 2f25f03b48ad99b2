"""A sense's share as its part of the nodes (Kolli et al., section 3.4)."""

from collections import Counter
from collections.abc import Sequence


def sense_shares(clusters: Sequence[frozenset[str]], senses: Sequence[str]) -> dict[str, float]:
    """Return each sense's part of one period's nodes. The residual counts as a sense.

    >>> sense_shares([frozenset("ab"), frozenset("c"), frozenset("d")], ["s1", "residual", "s1"])
    {'s1': 0.75, 'residual': 0.25}
    """
    sizes: Counter[str] = Counter()
    for cluster, sense in zip(clusters, senses, strict=True):
        sizes[sense] += len(cluster)
    return {sense: size / sizes.total() for sense, size in sizes.items()}
