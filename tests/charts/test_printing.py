"""Figures as SVG and PNG: what is in the files, and where."""

import io
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import networkx as nx
import numpy as np
import plotly.graph_objects as go
import polars as pl
import pytest
from PIL import Image
from plotly.subplots import make_subplots

from semgraph import charts
from semgraph.charts.network.figure import Cell, networks_figure, period_graph
from semgraph.charts.network.graphml import edges_table, graphml
from semgraph.charts.network.interactive import network
from semgraph.charts.printing.picture import missing_letters, picture, pictures
from semgraph.charts.style import new_figure, plain
from semgraph.errors import SemgraphError
from semgraph.words.history import Cluster, History, Period, Sense, Share

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = [
    "<b>x</b><br>&amp;", "$x^$ and $y$", "_hidden", "=cmd|'/c'!A1", "![a](b) **c**", "../a\\b",
    "%{y} ]]> -->", "Ωμέγα жук", "חרב", "權力",
]  # fmt: skip
RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def awkward_history():
    """Every awkward text is a neighbour and a sense's label, and the first three are periods."""
    senses = [Sense(f"s{n + 1}", text, (), (), None, False) for n, text in enumerate(AWKWARD)]
    graph = nx.Graph()
    graph.add_node("form\x0cfeed", layer=0, sense=None)
    for sense in senses:
        graph.add_node(sense.label, layer=1, sense=sense.id)
        graph.add_edge("form\x0cfeed", sense.label, kind="both", similarity=None)
    shares = tuple(Share(sense.id, 0.1, 0.05, 0.2, ()) for sense in senses)
    clusters = tuple(Cluster(sense.id, (sense.label,), 4) for sense in senses)
    periods = [Period(name, 90, 40, 5.0, graph, clusters, shares) for name in AWKWARD[:2]]
    return History(
        "form\x0cfeed", "post", {}, "usage", "pooled", tuple(senses),
        (*periods, Period(AWKWARD[2], 3, 3, 0.1)), (), None, pl.DataFrame(),
    )  # fmt: skip


@pytest.mark.parametrize("name", ["shares_chart", "stacked_shares_chart", "flow_chart"])
def test_labels_and_periods_are_shown_as_written(name):
    shown = texts(picture(getattr(charts, name)(awkward_history())))
    assert set(AWKWARD) <= set(shown) and "too few: 3 uses" in shown
    assert all(shown.count(period) > 1 for period in AWKWARD[:3])


def test_a_network_has_its_words_and_legend_in_svg_and_graphml():
    history = awkward_history()
    shown = texts(picture(charts.network_chart(history, AWKWARD[1])))
    assert all(shown.count(text) == 2 for text in AWKWARD) and f"form feed, {AWKWARD[1]}" in shown
    assert "too few: 3 uses" in texts(picture(charts.network_chart(history, AWKWARD[2])))
    graph = period_graph(history, AWKWARD[0])
    read = nx.parse_graphml(graphml(graph))
    assert dict(read.nodes(data="sense_label")) == {"form feed": None} | {t: t for t in AWKWARD}
    assert read.graph["period"] == AWKWARD[0]
    assert edges_table(graph)["target_sense_label"].to_list() == AWKWARD


def test_a_png_is_white_at_300_dpi_and_nothing_touches_its_edge():
    figure = new_figure(200, showlegend=True, paper_bgcolor="black", yaxis_title="long " * 20)
    names = [f"sense {number}" for number in range(60)] + ["W" * 80]
    for name in names:
        figure.add_scatter(x=["early" * 8, "late" * 9], y=[1, 2], name=name)
    with matplotlib.style.context("dark_background"):
        files = pictures(figure)
    assert set(names) <= set(texts(files["svg"]))
    assert round(Image.open(io.BytesIO(files["png"])).info["dpi"][0]) == 300
    image = pixels(files["png"])
    assert all((edge == 255).all() for edge in (image[:9], image[-9:], image[:, :9], image[:, -9:]))


def colours_at(figure, *places):
    """Return the colours at parts of the plotting area, from its bottom left corner."""
    figure.update_xaxes(visible=False).update_yaxes(visible=False)
    figure.update_layout(width=200, height=200, margin=dict.fromkeys("lrtb", 0), showlegend=False)
    image = pixels(picture(figure, "png"))[24:-24, 24:-24]
    return [tuple(image[int((1 - y) * len(image)), int(x * len(image[0]))]) for x, y in places]


def test_bars_stack_or_stand_side_by_side():
    figure = new_figure(barmode="stack", xaxis_range=[-0.5, 1.5], yaxis_range=[0, 1])
    figure.add_bar(x=[0], y=[0.3], marker_color="red")
    figure.add_bar(x=[0, 1], y=[0.4, 0.2], marker_color="blue")
    places = (0.25, 0.25), (0.25, 0.65), (0.25, 0.75), (0.75, 0.1)
    assert colours_at(figure, *places) == [RED, BLUE, WHITE, BLUE]
    figure.update_layout(barmode="group")
    assert colours_at(figure, (0.15, 0.25), (0.35, 0.35), (0.15, 0.35)) == [RED, BLUE, WHITE]


def test_lines_and_bands_break_at_a_gap_and_subplots_keep_their_places():
    figure = make_subplots(2, 1, vertical_spacing=0)
    figure.add_scatter(
        y=[1, 1, None, 1, 1], mode="lines", line={"color": "red", "width": 9}, row=1, col=1
    )
    figure.add_scatter(
        x=[0, 1, 1, 0, None, 3, 4, 4, 3], y=[0, 0, 2, 2, None, 0, 0, 2, 2], mode="none",
        fill="toself", fillcolor="blue", row=2, col=1,
    )  # fmt: skip
    figure.update_xaxes(range=[0, 4]).update_yaxes(range=[0, 2])
    places = [(x, y) for y in (0.75, 0.25) for x in (0.1, 0.5, 0.9)]
    assert colours_at(figure, *places) == [RED, WHITE, RED, BLUE, WHITE, BLUE]


def test_an_axis_that_subplots_share_is_written_once():
    figure = new_figure(
        xaxis={"domain": [0, 0.4]}, xaxis2={"domain": [0.6, 1], "anchor": "y"}, showlegend=False
    )
    figure.add_scatter(x=[1], y=["row"]).add_scatter(x=[1], y=["row"], xaxis="x2")
    assert texts(picture(figure)).count("row") == 1


def test_crowded_ticks_are_thinned_and_a_scale_can_be_logarithmic():
    figure = new_figure(yaxis_type="log").add_scatter(
        x=[f"p{n}" for n in range(300)], y=[1, 1000] * 150
    )
    shown = texts(picture(figure))
    assert {"p0", "10", "100", "1,000"} <= set(shown) and 20 < len(shown) < 60


def test_a_networks_labels_do_not_overlap_even_in_the_widest_font(monkeypatch):
    monkeypatch.setattr(
        "semgraph.charts.printing.picture.choose_fonts", lambda _: (["DejaVu Sans"], "")
    )
    tree = nx.full_rary_tree(5, 60)
    nx.set_node_attributes(tree, nx.shortest_path_length(tree, 0), "layer")
    stems = ("government", "illicit", "hummingbird", "правительство", "war")
    graph = nx.relabel_nodes(tree, {n: f"{stems[n % 5]}{n}" for n in tree})
    nx.set_edge_attributes(graph, "both", "kind")
    svg = ElementTree.fromstring(picture(networks_figure([Cell(network(graph))], "")))
    outlines = [
        np.array(re.findall(r"-?[\d.]+", path.get("d")), float).reshape(-1, 2)
        for group in svg.iter(f"{SVG}g")
        if group.find(f"{SVG}text") is not None
        for path in group.iter(f"{SVG}path")
    ]
    assert len(outlines) == len(graph)
    for one, other in combinations(outlines, 2):
        assert ((one.min(0) >= other.max(0)) | (other.min(0) >= one.max(0))).any()


def test_an_animated_chart_is_saved_for_one_period(tmp_path):
    table = pl.DataFrame(
        {"word": "mail", "period": AWKWARD[:2], "similarity": [0.5, None], "size": [20.0, None]}
    ).with_columns(anchor=pl.lit("post"), x=400, y=200, peak=pl.lit(AWKWARD[0]))
    figure, path = charts.cloud_figure(table, AWKWARD[:2]), tmp_path / "cloud.svg"
    charts.save(figure, path, AWKWARD[0])
    assert sorted(texts(path.read_bytes())) == [
        f"Words used like “post”, {AWKWARD[0]}",
        "mail",
        f"nearest in {AWKWARD[0]}",
    ]
    charts.save(figure, path, AWKWARD[1])
    assert {f"Words used like “post”, {AWKWARD[1]}", "Too few uses in this period"} <= set(
        texts(path.read_bytes())
    )
    with pytest.raises(SemgraphError, match="Name the period"):
        charts.save(figure, path)
    with pytest.raises(SemgraphError, match=r"\.svg or \.png"):
        charts.save(figure, tmp_path / "cloud.jpg")


def test_threads_draw_the_same_bytes_and_leave_matplotlib_as_it_was():
    before = dict(matplotlib.rcParams)
    figure = new_figure(showlegend=True).add_scatter(y=[1, 2], name=plain("$x$"))
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(picture, [figure] * 4))) == 1
    assert dict(matplotlib.rcParams) == before


def test_letters_that_no_font_has_are_reported():
    rare = "\U00031000"  # a Chinese character that only special fonts have
    assert missing_letters(go.Figure(go.Scatter(y=[1], name=f"a ж {rare}"))) == rare


def test_charts_are_imported_only_when_asked_for():
    script = (
        "import sys, semgraph.cli, semgraph.charts.timeline;"
        "assert not {'matplotlib', 'semgraph.charts.shares'} & set(sys.modules);"
        "import semgraph.export; from semgraph.charts import *;"
        "assert not {'streamlit', 'matplotlib.pyplot', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
