"""A word's neighbours in one period, looked up in its vectors and entries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import networkx as nx
import numpy as np

from semgraph.analysis.selection import Selection, counts_of
from semgraph.analysis.steadying import SteadyVectors
from semgraph.graphs.neighbourhood import Pick, neighbourhood
from semgraph.senses.substitutes import by_points, tally
from semgraph.settings import FEWEST_USES, Layers
from semgraph.store.contents import Contents
from semgraph.store.entries import Entries

NEAREST = 30  # distributional neighbours among which a sense chooses
PROFILE = 12  # substitutes that stand for a sense
OWN_NEIGHBOURS = 2  # that each sense has in the first layer; one, if it has too few uses
ALIKE = 0.35  # the cosine of two words' uses that bears out a link; under 5% of random pairs do
AGREED = 0.35  # a steadied cosine of word vectors that needs only half of that
MOST_USES = 0.8  # some forms borrow their word's vector only if they are this much of its uses


@dataclass(frozen=True)
class Profile:
    """A cluster of the target's uses, as its neighbours see it."""

    support: dict[int, float]  # for each substitute, most voted first
    words: np.ndarray  # the best of those, and the target
    centre: np.ndarray  # their direction among the period's word vectors
    places: int  # in the first layer, at the least


class Neighbours:
    """Makes graphs for one period, and remembers each word's neighbours between them."""

    def __init__(self, contents: Contents, entries: Entries, period: int) -> None:
        self.texts, self.vectors = contents.texts, contents.vectors(period)
        self.entries, self.period = entries, period
        self._contents = contents
        self._nearest: dict[tuple[int, bool], tuple[np.ndarray, np.ndarray]] = {}
        self._voted: dict[tuple[str, bool], list[int]] = {}

    def graph(self, target: Selection, layers: Layers, clusters: np.ndarray | None = None,
              substitutes: np.ndarray | None = None) -> nx.Graph:  # fmt: skip
        """Return the target's graph.

        Without `clusters` it is the paper's. With the cluster of each sampled use (-1 for the
        residual) and those uses' `substitutes`, each cluster gets neighbours of its own, and
        further layers stay within the cluster that led to them. That graph also steadies the word
        vectors, counts every rank of substitutes, and leaves out the links that the words' uses do
        not bear out.
        """
        profiles = {} if clusters is None else self._profiles(target, clusters, substitutes)

        # Formats 1 and 2 have no centres, and keep the graphs that they were built with.
        centres = [] if clusters is None else self.entries.centres(target.key)
        steady = bool(centres)

        def picks(word: str, cluster: int | None, near: int, voted: int) -> Iterator[Pick]:
            if word == target.name:
                found = self._first_layer(target, near, voted, profiles, steady)
            else:
                found = self._further(word, cluster, near, voted, profiles, steady)
            # All forms of the target's word are the target.
            offered = [
                Pick(target.name if number == target.word else self.texts.names[number], *rest)
                for number, *rest in found
            ]
            kept = [
                p for p in offered if not steady or self._borne_out(target, word, p[0], centres)
            ]
            if word == target.name:  # no sense is left without its best substitute
                for pick in sorted(offered, key=lambda pick: pick.kind != "substitution"):
                    if not any(p.word == pick.word or p.cluster == pick.cluster for p in kept):
                        kept.append(pick)
            return iter(kept)

        return neighbourhood(target.name, layers, picks)

    def add_similarity(self, graph: nx.Graph, target: Selection) -> None:
        """Give each edge the cosine of its words' mean contextual vectors, or None if unknown."""
        keys = {word: target.key if word == target.name else word for word in graph}
        vectors = {word: self.entries.vector(key, self.period) for word, key in keys.items()}
        for one, other, edge in graph.edges(data=True):
            a, b = vectors[one], vectors[other]
            edge["similarity"] = None if a is None or b is None else round(float(a @ b), 3)

    @cached_property
    def _steady(self) -> SteadyVectors:
        return SteadyVectors(self._contents, self.period)

    def _near(self, word: int, count: int, steady: bool) -> tuple[np.ndarray, np.ndarray]:
        vectors = self._steady if steady else self.vectors
        if count > NEAREST:
            return vectors.nearest(word, count)
        if (word, steady) not in self._nearest:
            self._nearest[word, steady] = vectors.nearest(word, NEAREST)
        return self._nearest[word, steady]

    def _borne_out(
        self, target: Selection, word: str, neighbour: str, centres: list[np.ndarray]
    ) -> bool:
        """Say whether two words are used alike. Until their uses are read, they may be."""
        if target.name == neighbour:
            word, neighbour = neighbour, word
        is_target = word == target.name
        own = self.entries.vector(target.key if is_target else word, self.period)
        if own is None or (other := self.entries.vector(neighbour, self.period)) is None:
            return True
        # A minor sense hardly shows in the mean of all the target's uses.
        alike = max(float(vector @ other) for vector in [own, *centres * is_target])
        number = target.word if is_target else self.texts.ids[word]
        if alike >= ALIKE or alike < ALIKE / 2 or number is None:
            return alike >= ALIKE
        rows, cosines = self._near(number, NEAREST, True)
        return self.texts.ids[neighbour] in self.vectors.words[rows[cosines >= AGREED]]

    def _votes(self, key: str, steady: bool) -> list[int]:
        if (key, steady) not in self._voted:
            substitutes = self.entries.substitutes(key, self.period)
            self._voted[key, steady] = [] if substitutes is None else _voted(substitutes, steady)
        return self._voted[key, steady]

    def _profiles(
        self, target: Selection, clusters: np.ndarray, substitutes: np.ndarray | None
    ) -> dict[int, Profile]:
        assert substitutes is not None
        profiles = {}
        for cluster in np.unique(clusters[clusters >= 0]).tolist():
            words, _, support = tally(substitutes[clusters == cluster])
            best = np.argsort(-support, kind="stable")[:PROFILE]
            rows = self.vectors.rows(words[best])
            centre = support[best][rows >= 0] @ self.vectors.vectors[rows[rows >= 0]]
            profiles[cluster] = Profile(
                dict(zip(words.tolist(), support.tolist(), strict=True)),
                np.append(words[best], [] if target.word is None else [target.word]),
                centre / max(float(np.linalg.norm(centre)), 1e-9),
                OWN_NEIGHBOURS if (clusters == cluster).sum() >= FEWEST_USES else 1,
            )
        return profiles

    def _has_vector(self, target: Selection) -> bool:
        if target.word is None or target.forms is None:
            return target.word is not None
        all_forms = self.texts.words["uses"][target.word][self.period]
        return bool(counts_of(self.texts, target)[self.period] >= MOST_USES * all_forms)

    def _first_layer(
        self, target: Selection, near: int, voted: int, profiles: dict[int, Profile], steady: bool
    ) -> list[tuple]:
        def cluster_of(word: int) -> int | None:
            if len(profiles) < 2:
                return next(iter(profiles), None)
            if word in chosen or any(p.support.get(word, 0) >= 1 for p in profiles.values()):
                return max(profiles, key=lambda c: profiles[c].support.get(word, 0))
            vector = self.vectors.vectors[self.vectors.rows(np.array([word]))[0]]
            return max(profiles, key=lambda c: float(profiles[c].centre @ vector))

        chosen = self._votes(target.key, steady)[:voted]
        rows: Sequence[int] = []
        if target.word is not None and self._has_vector(target):
            rows = self._near(target.word, near, steady)[0][:near].tolist()
        found = [(w, "distributional", cluster_of(w)) for w in self.vectors.words[rows].tolist()]
        found += [(word, "substitution", cluster_of(word)) for word in chosen]
        for cluster, profile in profiles.items():
            taken = {word for word, _, _ in found}
            lacking = profile.places - len({word for word, _, own in found if own == cluster})
            spare = [word for word in profile.support if word not in taken]
            found += [(word, "substitution", cluster) for word in spare[: max(0, lacking)]]
        return found

    def _further(
        self,
        word: str,
        cluster: int | None,
        near: int,
        voted: int,
        profiles: dict[int, Profile],
        steady: bool,
    ) -> list[tuple]:
        rows, cosines = self._near(self.texts.ids[word], near, steady)
        if cluster is None:
            chosen = self._votes(word, steady)
        else:
            profile = profiles[cluster]
            fit = cosines + self.vectors.vectors[rows] @ profile.centre
            rows = rows[np.argsort(-fit, kind="stable")]
            substitutes = self.entries.substitutes(word, self.period)
            chosen = []
            if substitutes is not None:
                # Only those uses of the neighbour vote that could be said with the sense's words.
                shared = (substitutes[:, :, None] == profile.words).any(2).sum(1)
                chosen = _voted(substitutes[shared >= max(1, min(2, shared.max() - 1))], steady)
        found = [(w, "distributional", cluster) for w in self.vectors.words[rows[:near]].tolist()]
        return found + [(w, "substitution", cluster) for w in chosen[:voted]]


def _voted(substitutes: np.ndarray, steady: bool) -> list[int]:
    if steady:
        return by_points(substitutes)
    words, votes, _ = tally(substitutes)
    return list(words[votes > 0].tolist())
