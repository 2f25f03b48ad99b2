"""What the lines, the heatmap, the cloud and the map show of the demo's words."""

import re
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest

import semgraph
from semgraph import charts
from semgraph.charts.labelling import label_box
from semgraph.charts.neighbours.cloud_layout import cloud_table
from semgraph.charts.neighbours.heatmap import split_head
from semgraph.charts.neighbours.map_layout import map_table
from semgraph.charts.printing.picture import picture
from semgraph.charts.stills import still
from semgraph.temporal.heatmap import heatmap_table

PAGE = (6.5 * 72, 9 * 72)  # points, inside the margins


@pytest.fixture(scope="module")
def demo():
    return semgraph.open()


def printed(figure):
    """Return a picture's texts, and its smallest type in points once it fits a page."""
    svg = ElementTree.fromstring(picture(figure))
    size = [float(svg.get(side).removesuffix("pt")) for side in ("width", "height")]
    texts = list(svg.iter("{http://www.w3.org/2000/svg}text"))
    smallest = min(float(re.search(r"([\d.]+)px", text.get("style"))[1]) for text in texts)
    return [text.text for text in texts], smallest * min(1, *np.divide(PAGE, size))


def test_each_cell_of_the_heatmap_speaks_for_itself(demo):
    anchor = demo.anchor("energy")
    cells, dots, dashes = charts.heatmap_figure(heatmap_table(anchor), demo.periods).data
    assert dots.hoverinfo == dashes.hoverinfo == "skip" and cells.hoverongaps is not False
    marked = {name: set(zip(t.y, t.x, strict=True)) for name, t in (("top", dots), ("gap", dashes))}
    assert marked["gap"] and len(marked["top"]) == 10 * anchor.present.sum()
    for row, word in enumerate(cells.y):
        term = anchor.space.ids[word]
        for t, period in enumerate(demo.periods):
            value, text = anchor.similarities[t, term], cells.text[row][t]
            assert list(cells.customdata[row][t][:2]) == [word, period]
            assert text.startswith(f"{word}, {period}: ")
            assert np.isnan(value) == ((word, period) in marked["gap"]) == ("too few" in text)
            assert np.isnan(value) or f"{round(value, 4):.2f}" in text
            assert ((word, period) in marked["top"]) == (term in anchor.top_tens[t])


def test_normalised_colours_put_the_top_ten_high(demo):
    for word in demo.targets[:8]:
        table = heatmap_table(demo.anchor(word))
        cells = charts.heatmap_figure(table, demo.periods).data[0]
        shades = (np.ravel(cells.z) - cells.zmin) / (cells.zmax - cells.zmin)
        assert (shades[table["top_ten"]] > 0.5).mean() > 0.95


def test_the_head_of_a_heatmap_keeps_text_as_text(demo):
    periods = [f"<i>{period}" for period in demo.periods]
    head, rows = split_head(
        charts.heatmap_figure(heatmap_table(demo.anchor("power")), periods), periods
    )
    assert re.findall(r">&lt;i&gt;(.*?)<", head) == demo.periods
    assert not rows.layout.xaxis.visible and not rows.data[0].showscale


def test_lines_have_the_similarities_over_the_unrelated_range(demo):
    lines = demo.similar("power", ["war", "energy"])
    band, *drawn = charts.lines_figure(lines).data
    assert {line.name: list(line.y) for line in drawn} == lines.by_word("similarity")
    assert len({line.line.color for line in drawn}) == 2
    first = lines.table.filter(period=demo.periods[0])
    assert band.base[0] == first["low"].min()
    assert band.base[0] + band.y[0] == pytest.approx(first["high"].max())


@pytest.mark.parametrize("word", ["energy", "power"])
def test_the_maps_arrows_cross_no_label(demo, word):
    table = map_table(demo.anchor(word), 0)
    path = table.filter(kind="path")["x", "y"].to_numpy()
    for step, ends in enumerate(pairwise(path)):
        points = np.linspace(*ends, 300)
        for number, row in enumerate(table.to_dicts()):
            label = row["period" if row["kind"] == "path" else "word"]
            inside = abs(points - (row["x"], row["y"])) < np.divide(
                label_box(label, row["size"]), 2
            )
            assert number in (step, step + 1) or not inside.all(1).any(), label


def test_pictures_name_their_word_and_can_be_read_on_a_page(demo):
    anchor, periods = demo.anchor("energy"), demo.periods
    cloud = cloud_table(anchor)
    assert cloud["size"].min() >= 15 and cloud["size"].max() >= 26
    frame = periods.index(cloud.drop_nulls().sort("size")["period"][0])
    heatmap, smallest = charts.heatmap_figure(heatmap_table(anchor), periods), periods[frame]
    for figure, title, least in [
        (heatmap, "The top ten neighbours of “energy”", 7.5),
        (still(charts.cloud_figure(cloud, periods), frame), f"like “energy”, {smallest}", 6.5),
        (charts.map_figure(map_table(anchor, 0), periods), "The path of “energy”", 6.5),
        (charts.lines_figure(demo.similar("energy")), "Similarity to “energy”", 7.5),
    ]:
        texts, points = printed(figure)
        assert any(text.endswith(title) for text in texts) and points >= least
