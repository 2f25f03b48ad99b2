"""Small cases worked out by hand from the formulas of Kolli et al., section 3."""

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semgraph.graphs.alignment import (
    RESIDUAL,
    Link,
    align_to_history,
    align_to_previous,
    fold_residual,
    unaligned,
)
from semgraph.graphs.components import peripheral_clusters
from semgraph.graphs.neighbourhood import Pick, connectivity, neighbourhood
from semgraph.graphs.shares import sense_shares

seeded = settings(derandomize=True, max_examples=60, deadline=None)
NEAR = {
    "trump": ["diamond", "casino", "never"],
    "diamond": ["heart"],
    "casino": ["trump"],
    "heart": ["spade"],
}
VOTED = {
    "trump": ["heart", "diamond", "developer", "never"],
    "diamond": ["heart"],
    "casino": ["hotel"],
    "heart": ["club"],
    "developer": ["hotel"],
}


def picker(near, voted):
    def picks(word, _, k_near, k_voted):
        yield from (Pick(w, "distributional") for w in near.get(word, [])[:k_near])
        yield from (Pick(w, "substitution") for w in voted.get(word, [])[:k_voted])

    return picks


def clusters(*periods):
    return [[frozenset(words) for words in period.split()] for period in periods]


@pytest.fixture
def trump():
    return neighbourhood("trump", [(2, 3), (1, 1)], picker(NEAR, VOTED))


def test_layers_are_the_union_of_both_kinds_of_neighbour(trump):
    assert dict(trump.nodes(data="layer")) == {
        "trump": 0, "diamond": 1, "casino": 1, "heart": 1, "developer": 1,
        "hotel": 2, "spade": 2, "club": 2,
    }  # fmt: skip


def test_edges_know_which_relations_hold(trump):
    assert {" ".join(sorted((a, b))): kind for a, b, kind in trump.edges(data="kind")} == {
        "diamond trump": "both",
        "casino trump": "distributional",
        "heart trump": "substitution",
        "developer trump": "substitution",
        "diamond heart": "both",
        "casino hotel": "substitution",
        "developer hotel": "substitution",
        "heart spade": "distributional",
        "club heart": "substitution",
    }


def test_local_and_global_connectivity(trump):
    # diamond-heart is within a layer; developer-hotel reaches a word that casino introduced.
    assert connectivity(trump) == {"nodes": 8, "edges": 9, "local": 1, "global": 1}


def test_components_and_their_shares(trump):
    found = peripheral_clusters(trump, "trump")
    assert found == [{"diamond", "heart", "spade", "club"}, {"casino", "developer", "hotel"}]
    assert sense_shares(found, ["s1", "s2"]) == {"s1": 4 / 7, "s2": 3 / 7}


def test_the_papers_settings_give_at_most_37_nodes():
    def fresh(word, _, k_near, k_voted):
        return [Pick(f"{word}.{n}", "substitution") for n in range(k_near + k_voted)]

    assert len(neighbourhood("w", [(3, 6), (1, 2)], fresh)) == 37


def test_previous_takes_the_largest_overlap_and_forgets_what_was_absent():
    found = align_to_previous(clusters("abc de", "cde x", "ab xy"))
    assert found.senses == [["s1", "s2"], ["s2", "s3"], ["s4", "s3"]]
    assert found.links == [Link((0, 1), (1, 0), 2), Link((1, 1), (2, 1), 1)]


def test_history_lets_a_sense_come_back():
    found = align_to_history(clusters("abc de", "cde x", "ab xy"))
    assert found.senses == [["s1", "s2"], ["s2", "s3"], ["s1", "s3"]]
    assert Link((0, 0), (2, 0), 2) in found.links


def test_history_prefers_a_larger_overlap_to_a_later_period():
    assert align_to_history(clusters("ab", "c", "abc")).senses[2] == ["s1"]
    assert align_to_history(clusters("a", "c", "ac")).senses[2] == ["s2"]


def test_several_clusters_may_continue_one_sense():
    assert align_to_previous(clusters("abcd", "ab cd")).senses == [["s1"], ["s1", "s1"]]


def test_least_overlap():
    assert align_to_previous(clusters("ab", "bc"), overlap=2).senses == [["s1"], ["s2"]]


def test_a_gap_breaks_previous_but_not_history():
    assert align_to_previous(clusters("a", "", "a")).senses == [["s1"], [], ["s2"]]
    assert align_to_history(clusters("a", "", "a")).senses == [["s1"], [], ["s1"]]


def test_residual_and_shares_under_each_alignment():
    periods = clusters("abc de", "cde x", "ab xy")
    previous, history = (fold_residual(f(periods)) for f in (align_to_previous, align_to_history))
    assert previous.senses == [[RESIDUAL, "s1"], ["s1", "s2"], [RESIDUAL, "s2"]]
    assert sense_shares(periods[0], previous.senses[0]) == {RESIDUAL: 3 / 5, "s1": 2 / 5}
    assert sense_shares(periods[2], history.senses[2]) == {"s1": 0.5, "s3": 0.5}
    assert fold_residual(history, persistence=3).senses == [[RESIDUAL] * 2] * 3


words = st.sampled_from("abcdefghij")
tables = st.dictionaries(words, st.lists(words, unique=True, max_size=4))
graphs = st.builds(
    lambda near, voted: neighbourhood("a", [(2, 2), (1, 2)], picker(near, voted)), tables, tables
)


@seeded
@given(graphs)
def test_clusters_partition_the_neighbours(graph):
    found = peripheral_clusters(graph, "a")
    assert sorted(word for cluster in found for word in cluster) == sorted(set(graph) - {"a"})
    assert dict(graph.nodes(data="layer")) == nx.shortest_path_length(graph, "a")
    assert connectivity(graph)["global"] >= 0


@seeded
@given(st.lists(graphs, min_size=1, max_size=5), st.integers(1, 3), st.integers(1, 3))
def test_alignments_keep_their_promises(history, overlap, persistence):
    periods = [peripheral_clusters(graph, "a") for graph in history]
    both = align_to_history(periods, overlap), align_to_previous(periods, overlap)
    counts = [len({s for now in a.senses for s in now}) for a in (*both, unaligned(periods))]
    assert counts == sorted(counts)
    for alignment in both:
        for (t, i), (u, j), shared in alignment.links:
            assert t < u and shared == len(periods[t][i] & periods[u][j]) >= overlap
            assert alignment.senses[t][i] == alignment.senses[u][j]
        folded = fold_residual(alignment, persistence).senses
        for sense in {s for now in folded for s in now} - {RESIDUAL}:
            assert sum(sense in now for now in folded) >= persistence
        for now, senses in zip(periods, folded, strict=True):
            assert not now or sum(sense_shares(now, senses).values()) == pytest.approx(1)
