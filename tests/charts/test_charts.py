"""The charts, on histories small enough to check by eye."""

import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import polars as pl
import pytest

import semgraph
from semgraph.charts.connectivity import connectivity_chart, connectivity_table
from semgraph.charts.flow import flow_chart, flow_table
from semgraph.charts.frequency import frequency_chart
from semgraph.charts.network.figure import period_graph, placed_first
from semgraph.charts.network.interactive import BLUE, YELLOW, legend, network
from semgraph.charts.network.layout import Canvas, label_size, place_words
from semgraph.charts.network.panels import Scene, panel_of
from semgraph.charts.palette import sense_palette
from semgraph.charts.printing.picture import picture
from semgraph.charts.shares import shares_chart
from semgraph.charts.sparkline import shares_sparkline
from semgraph.charts.stacked_shares import stacked_shares_chart
from semgraph.charts.style import GREY, RESIDUAL_COLOUR, sense_colour
from semgraph.charts.timeline import period_tally, tally
from semgraph.graphs.alignment import Link
from semgraph.words.history import Cluster, History, Period, Sense, Share
from semgraph.words.later import later

MARKUP = '<a href="/x">%{y}</a>'
CHARTS = (shares_chart, stacked_shares_chart, flow_chart, connectivity_chart)


@pytest.fixture(scope="module")
def demo():
    return semgraph.open()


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
def test_labels_never_overlap_and_a_graph_placed_first_stays(size, canvas):
    graphs = []
    for period in range(4 if size > 37 else 20):
        tree = nx.full_rary_tree(5, size)
        nx.set_node_attributes(tree, nx.shortest_path_length(tree, 0), "layer")
        names = {n: f"{'word' * (n % 3 + 1)}{n}{period if n % 2 else ''}" for n in tree}
        graphs.append(nx.relabel_nodes(tree, names))
    places = place_words([None, *graphs], canvas)
    assert places["word0"] == (0, 0)
    assert_apart(graphs, places, canvas)
    if size > 37:
        return
    # Words of the second layer come to the first, where their type is larger.
    nx.set_node_attributes(graphs[0], {word: 1 for word in graphs[0] if word != "word0"}, "layer")
    places = place_words(graphs, canvas, first := graphs[3])
    assert place_words([first], canvas, first).items() <= places.items()
    assert_apart(graphs, places, canvas)


def assert_apart(graphs, places, canvas):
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
def test_charts_of_a_real_word_show_its_numbers_in_its_colours(demo, method, align):
    history = demo.history("post", method, align)
    palette, shares = sense_palette(history), history.shares()
    expected = {(p, s): share for p, s, share in shares["period", "sense", "share"].rows() if share}
    for chart in (shares_chart, stacked_shares_chart):
        shown = {}
        for trace in chart(history).data:
            for (_, period, sense, _), share in zip(trace.customdata or (), trace.y, strict=False):
                assert (trace.marker.color or trace.line.color) == palette(sense)
                shown |= {(period, sense): share} if share else {}
        assert shown == expected
    nodes, edges, *_ = connectivity_chart(history).data
    assert list(zip(nodes.y, edges.y, strict=True)) == [
        (len(p.graph), len(p.graph.edges)) if p.graph else (None, None) for p in history.periods
    ]
    figure = flow_chart(history)
    labelled = next(trace for trace in figure.data if trace.customdata)
    table = flow_table(history)
    assert [tuple(row[1:3]) for row in labelled.customdata] == table["period", "sense"].rows()
    assert {palette(sense) for sense in table["sense"]} <= {t.fillcolor for t in figure.data}


def test_frequency_has_a_line_for_each_word(demo):
    table = demo.frequency(["power", "post"])
    assert {line.name: list(line.y) for line in frequency_chart(table).data} == {
        word: table.filter(word=word)["per_million"].to_list() for word in ("power", "post")
    }


def test_a_picture_names_its_word_and_its_method(history):
    islands = replace(history, method="components")
    frequency = pl.DataFrame({"word": "post", "period": "1900", "uses": 1, "per_million": 1.0})
    for figure, title in [
        (shares_chart(replace(history, align="pooled")), ">Senses of “post”<"),
        (stacked_shares_chart(history), "Senses of “post” (aligned to previous)"),
        (flow_chart(islands), "Senses of “post” (graph islands, aligned to previous)"),
        (connectivity_chart(history), "The graph of “post”"),
        (frequency_chart(frequency), "Frequency of “post”"),
    ]:
        assert title in picture(figure).decode()


@pytest.mark.parametrize("align", ["unaligned", "previous", "history"])
@pytest.mark.parametrize("layers", [None, [(12, 12)]])
def test_no_two_senses_of_a_graph_share_a_colour(demo, align, layers):
    history = demo.history("power", "components", align, persistence=1, layers=layers)
    scene = Scene([panel_of(history)])
    for t in range(len(history.periods)):
        drawn = {node["sense"]: node["color"] for node in scene.network(0, t).nodes}
        assert len(set(drawn.values())) == len(drawn)
        keys = {key.sense: key.colours[0] for key in scene.legend(0, t) if key.sense}
        assert keys | {None: GREY} == drawn
    assert sense_palette(history)("s1") == sense_colour("s1")


def test_a_tally_says_which_periods_it_counts(history):
    first, second, gap = history.periods
    nothing = replace(second, shares=(Share("s1", 0, 0, 0, ()), Share("residual", 1, 1, 1, ())))
    assert period_tally(nothing) == "This period: 0 senses · residual 100%"
    assert period_tally(first) == "This period: 1 sense · residual 25%"
    assert period_tally(gap) == "This period: too few: 3 uses"
    assert (
        tally(replace(history, periods=(first, nothing))) == "All periods: 1 sense · residual 62%"
    )


def test_a_ribbon_passes_beside_the_clusters_of_a_period_that_it_skips(history):
    mail, pole = (Cluster("s1", ("mail",), 2),), (Cluster("residual", ("pole",), 5),)
    periods = tuple(replace(history.periods[0], clusters=now) for now in (mail, pole, mail))
    traces = flow_chart(replace(history, periods=periods, links=(Link((0, 0), (2, 0), 1),))).data

    def heights(trace):
        x, y = np.array([trace.x, trace.y], float)
        return y[abs(x - 1) < 0.1]

    ending = next(trace for trace in traces if trace.fillcolor == RESIDUAL_COLOUR)
    assert heights(traces[0]).max() < heights(ending).min()
    assert len(next(trace for trace in traces if trace.name == "ends").x) == 1


def test_the_legend_explains_strong_and_pale_boxes(graph):
    assert "pale" not in [key.mark for key in legend(graph, "sense", {}, (0, 1))]
    graph.add_node("stamp", layer=2, sense="s1")
    graph.add_node("mast", layer=2, sense="residual")
    for colouring in ("sense", "kind", "similarity"):
        assert [key.mark for key in legend(graph, colouring, {}, (0, 1))][-2:] == ["strong", "pale"]
    strength = {node["id"]: node["strength"] for node in network(graph).nodes}
    assert strength["stamp"] < strength["mail"] and strength["mast"] < strength["pole"]


def test_two_words_are_one_picture_in_the_pages_layout_with_their_rings(history, graph):
    graph.nodes["mail"]["shared"] = True
    panels = [panel_of(history), panel_of(replace(history, word="job", key="job"))]
    scene = Scene(panels, canvas=Canvas(500, 300, 15))
    figure = scene.figure([0, 1], 0, "1900")
    assert figure.layout.title.text == "post and job, 1900"
    for k, axis in enumerate(("x", "x2")):
        notes = [note for note in figure.layout.annotations if note.xref == axis]
        placed = {node["id"]: (node["x"], node["y"]) for node in scene.network(k, 0).nodes}
        assert {note.text: (note.x, note.y) for note in notes} == placed
        assert [note.text for note in notes if note.borderwidth > 1] == ["mail"]
    assert {"post: residual", "job: residual", "in both graphs"} <= {t.name for t in figure.data}


def test_charts_need_no_streamlit():
    names = ("connectivity", "flow", "frequency", "network.figure", "sparkline", "stacked_shares")
    imports = ", ".join(f"semgraph.charts.{name}" for name in names)
    script = f"import sys, {imports}; assert 'streamlit' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_of_many_periods_one_is_drawn_without_the_others_and_stays_in_place(history):
    made = []

    def graph(t):
        made.append(t)
        tree = nx.relabel_nodes(nx.star_graph(6), lambda n: f"word{n * (t + 1)}")
        for word in tree:
            tree.add_node(word, layer=int(word != "word0"), sense=None)
        nx.set_edge_attributes(tree, "both", "kind")
        return tree

    periods = tuple(Period(str(t), 9, 9, 1.0, later(graph, t)) for t in range(12))
    history = replace(history, periods=periods)
    alone = Scene([panel_of(history, only=placed_first(history))]).places["post"]
    assert made == [11] and len(alone) == 7
    every = Scene([panel_of(history)]).places["post"]
    assert alone.items() < every.items()
    saved = period_graph(history, "3").nodes["word4"]
    assert (saved["x"], -saved["y"]) == every["word4"]
