"""The charts, on histories small enough to check by eye."""

import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import networkx as nx
import polars as pl
import pytest

from semgraph.charts.connectivity import connectivity_chart, connectivity_table
from semgraph.charts.flow import flow_chart, flow_table
from semgraph.charts.frequency import frequency_chart
from semgraph.charts.network.interactive import BLUE, YELLOW, legend, network
from semgraph.charts.network.layout import Canvas, label_size, place_words
from semgraph.charts.shares import shares_chart
from semgraph.charts.sparkline import shares_sparkline
from semgraph.charts.stacked_shares import stacked_shares_chart
from semgraph.charts.style import GREY, RESIDUAL_COLOUR, sense_colour
from semgraph.graphs.alignment import Link
from semgraph.words.history import Cluster, History, Period, Sense, Share

MARKUP = '<a href="/x">%{y}</a>'
CHARTS = (shares_chart, stacked_shares_chart, flow_chart, connectivity_chart)


@pytest.fixture
def graph():
    graph = nx.Graph()
    graph.add_node("post", layer=0, sense=None)
    graph.add_nodes_from(["mail", "letter"], layer=1, sense="s1")
    graph.add_node("pole", layer=1, sense="residual")
    graph.add_edge("post", "mail", kind="distributional", similarity=0.2)
    graph.add_edge("post", "letter", kind="substitution", similarity=0.9)
    graph.add_edge("post", "pole", kind="both", similarity=None)
    graph.add_edge("mail", "letter", kind="both", similarity=0.5)
    return graph


@pytest.fixture
def history(graph):
    """Three clusters, of which one continues, one merges into it and one ends; then a gap."""
    shares = (Share("s1", 0.75, 0.6, 0.9, ()), Share("residual", 0.25, 0.1, 0.4, ()))
    before = (
        Cluster("s1", ("mail", MARKUP), 2),
        Cluster("s1", ("letter",), 1),
        Cluster("residual", ("pole",), 1),
    )
    after = (Cluster("s1", ("mail", "letter"), 2),)
    periods = (
        Period("1900", 90, 40, 5.0, graph, before, shares),
        Period("1910", 80, 40, 4.0, graph, after, shares),
        Period("1920", 3, 3, 0.1),
    )
    senses = tuple(Sense(sense, MARKUP, (), (), None, False) for sense in ("s1", "residual"))
    links = (Link((0, 0), (1, 0), 1),)
    return History(
        "post", "post", {}, "usage", "previous", senses, periods, links, None, pl.DataFrame()
    )


def edge_colours(graph, colouring):
    return {
        edge["to"] if edge["from"] == "post" else "inner": edge["color"]
        for edge in network(graph, colouring).edges
    }


def test_edges_are_coloured_by_kind_similarity_or_sense(graph):
    assert edge_colours(graph, "kind") == {
        "mail": BLUE,
        "letter": YELLOW,
        "pole": YELLOW,
        "inner": YELLOW,
    }
    shades = edge_colours(graph, "similarity")
    low, middle, high = (bytes.fromhex(shades[word][1:])[1] for word in ("mail", "inner", "letter"))
    assert low < middle < high and shades["pole"] == GREY
    assert legend(graph, "similarity", {}, (0.2, 0.9))[1].label == "unknown"
    assert edge_colours(graph, "sense") == {
        "mail": GREY,
        "letter": GREY,
        "pole": GREY,
        "inner": sense_colour("s1"),
    }
    assert network(graph).get_node("pole")["color"] == RESIDUAL_COLOUR


@pytest.mark.parametrize("size", [1, 2, 37, 200])
@pytest.mark.parametrize("canvas", [Canvas(), Canvas(290, 430, 14)])
def test_labels_never_overlap(size, canvas):
    graphs = []
    for period in range(4):
        tree = nx.full_rary_tree(5, size)
        nx.set_node_attributes(tree, nx.shortest_path_length(tree, 0), "layer")
        names = {n: f"{'word' * (n % 3 + 1)}{n}{period if n % 2 else ''}" for n in tree}
        graphs.append(nx.relabel_nodes(tree, names))
    places = place_words([None, *graphs], canvas)
    assert places["word0"] == (0, 0)
    for graph in graphs:
        boxes = [
            (*places[w], *label_size(w, layer, canvas)) for w, layer in graph.nodes(data="layer")
        ]
        for (x, y, w, h), (x2, y2, w2, h2) in combinations(boxes, 2):
            assert abs(x - x2) >= (w + w2) / 2 or abs(y - y2) >= (h + h2) / 2


@pytest.mark.parametrize("chart", CHARTS)
def test_a_gap_says_how_many_uses_it_has_and_labels_stay_text(chart, history):
    figure = chart(history)
    assert [(note.x, note.text) for note in figure.layout.annotations] == [(2, "too few: 3 uses")]
    assert "<a " not in str(figure.to_dict()) and "%{y}<" not in str(figure.to_dict())
    chart(replace(history, senses=(), links=(), periods=history.periods[2:]))


def test_shares_have_intervals_and_a_gap_is_not_zero(history):
    band, line, residual, _ = shares_chart(history).data
    assert band.y == (0.6, 0.6, 0.9, 0.9, None)
    assert (line.y, residual.y) == ((0.75, 0.75, None), (0.25, 0.25, None))
    assert line.line.color == stacked_shares_chart(history).data[0].marker.color
    assert "40 sampled of 90 uses" in line.hovertext[0]
    assert connectivity_table(history).rows()[1:] == [("1910", 4, 4, 1, 0), ("1920", *[None] * 4)]


def test_the_flow_tells_merging_from_ending(history):
    named = {trace.name: trace for trace in flow_chart(history).data}
    assert len(named["ends"].x) == 1
    assert named["merges into another"].x.count(None) == 1
    table = flow_table(history).select("period", "cluster", "from_cluster", "fate", "merges_into")
    assert table.rows() == [
        ("1900", 1, None, "continues", None),
        ("1900", 2, None, "merges", 1),
        ("1900", 3, None, "ends", None),
        ("1910", 1, 1, None, None),
    ]


@pytest.mark.parametrize("chart", CHARTS[:3])
def test_a_point_names_the_sentences_behind_it(chart, history):
    rows = {tuple(row) for trace in chart(history).data for row in trace.customdata or ()}
    assert {("post", "1910", "s1", None), ("post", "1900", "residual", None)} <= rows


def test_a_sparkline_has_the_senses_colours_the_residual_and_gaps():
    svg = shares_sparkline([[0.5, None], [0.3, None]], [MARKUP, "job"], ["1900", "1910"])
    assert all(colour in svg for colour in map(sense_colour, ("s1", "s2", "residual")))
    assert "1910: too few uses" in svg and "<a " not in svg


@pytest.mark.parametrize("method", ["usage", "components"])
@pytest.mark.parametrize("align", [None, "previous", "unaligned"])
def test_every_chart_draws_a_real_word(study, method, align):
    for chart in CHARTS:
        assert chart(study.history("post", method, align)).data


def test_frequency_has_a_line_for_each_word(study):
    lines = frequency_chart(study.frequency(["power", "post"])).data
    assert [line.name for line in lines] == ["power", "post"]


def test_charts_need_no_streamlit():
    names = ("connectivity", "flow", "frequency", "network.figure", "sparkline", "stacked_shares")
    imports = ", ".join(f"semgraph.charts.{name}" for name in names)
    script = f"import sys, {imports}; assert 'streamlit' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
