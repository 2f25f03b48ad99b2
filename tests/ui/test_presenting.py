"""Clicking, playing and comparing networks, in Chromium on the demo."""

import re
from itertools import combinations

import networkx as nx
import polars as pl
import pytest
from browsing import (
    choices,
    chromium,
    download,
    drawn_words,
    press,
    serving,
    settle,
    tab,
    type_word,
    visit,
)
from playwright.sync_api import expect

import semgraph
from semgraph.temporal.heatmap import heatmap_table
from semgraph.ui.discover.stories import stories_of
from semgraph.words.comparing import neighbour_changes


@pytest.fixture(scope="module")
def demo():
    return semgraph.open()


@pytest.fixture(scope="module")
def running(demo, tmp_path_factory):
    with chromium() as browser, serving(demo.path.resolve(), tmp_path_factory.mktemp("run")) as url:
        yield browser, url


@pytest.fixture
def page(running):
    with tab(*running) as page:
        yield page


def at(box):
    return {"x": box["x"], "y": box["y"]}


def expect_sentences(page, title, period):
    """Check the dialog, close it, and return what it said."""
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".sg-heading")).to_have_text(title)
    expect(dialog.get_by_role("combobox", name="Period")).to_have_value(period)
    expect(dialog.locator("td.sg-word").first).to_be_visible()
    settle(page)
    text = dialog.inner_text()
    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)
    settle(page)
    return text


def saved(page, label):
    settle(page)
    page.get_by_role("button", name="Download").first.click()
    menu = page.get_by_test_id("stPopoverBody").locator("visible=true")
    file = download(menu.get_by_role("button", name=label))
    page.keyboard.press("Escape")
    expect(menu).to_have_count(0)
    return file.path()


def test_a_story_leads_to_its_graph(page, demo):
    page.goto("/")
    expect(page.locator(".sg-stories article")).to_have_count(3)
    expect(page.locator(".sg-table tbody tr").first).to_be_in_viewport()
    page.locator(".sg-stories article a").first.click()
    story = stories_of(demo)[0]
    assert set(drawn_words(page)) == set(demo.graph(story.history.key, story.period))
    assert choices(page)["period"] == story.period


def test_a_graph_leads_to_its_sentences_and_its_neighbours(page, demo):
    page.goto(f"/Word?word=power&period={demo.periods[3]}")
    period, canvas = demo.periods[4], page.locator(".sg-canvas")
    graph = demo.graph("power", period)
    near = next(w for w in graph["power"] if demo.ready(w) and demo.graph(w, period))
    page.get_by_role("slider", name="Period").press("ArrowRight")
    boxes = drawn_words(page)
    canvas.click(position=at(boxes["power"]))
    expect_sentences(page, "power", period)
    canvas.hover(position=at(boxes[near]))
    expect(page.locator(".sg-tooltip")).to_contain_text("Double-click")
    canvas.click(position=at(boxes[near]))
    expect_sentences(page, f"power and {near}", period)
    leaves = [edge for edge in graph.edges if graph.degree[edge[1]] == 1 and "power" not in edge]
    inner, outer = max(leaves, key=lambda edge: abs(boxes[edge[0]]["y"] - boxes[edge[1]]["y"]))
    canvas.click(position={k: (boxes[inner][k] + boxes[outer][k]) / 2 for k in "xy"})
    expect_sentences(page, f"{inner} and {outer}", period)
    sense = graph.nodes[near]["sense"]
    label = next(s.label for s in demo.history("power").senses if s.id == sense)
    page.locator(".sg-legend").get_by_role("button", name=label, exact=True).click()
    expect_sentences(page, f"power: {label}", period)

    assert set(nx.read_graphml(saved(page, "GraphML"))) == set(graph)
    canvas.dblclick(position=at(boxes[near]))
    expect(page.locator(".sg-headline h1")).to_have_text(near)
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(".sg-shown")).to_have_text(period)

    other = next(w for w in demo.targets if demo.history(w).change.period not in (None, period))
    type_word(page, other)
    expect(page.locator(".sg-shown")).to_have_text(demo.history(other).change.period)


def test_play_fades_and_the_large_view_takes_keys(page, demo):
    page.goto(f"/Word?word=power&period={demo.periods[-3]}")
    small = drawn_words(page)
    page.get_by_role("button", name="Zoom in").click()
    zoomed = drawn_words(page)
    page.evaluate(
        """() => {
            const animate = HTMLCanvasElement.prototype.animate;
            window.fades = 0;
            HTMLCanvasElement.prototype.animate = function (...how) {
                window.fades++;
                return animate.apply(this, how);
            };
        }"""
    )
    page.get_by_role("button", name="Play").click()
    expect(page).to_have_url(re.compile(f"period={demo.periods[-1]}"))
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert page.evaluate("fades") == 2
    expect(page.get_by_text(f"typical sentences in {demo.periods[-1]}")).to_be_visible()
    last = drawn_words(page)
    assert all(at(zoomed[word]) == at(last[word]) for word in zoomed.keys() & last.keys())
    page.get_by_role("button", name="Show the whole graph").click()

    page.emulate_media(reduced_motion="reduce")
    page.get_by_role("button", name="Present").click()
    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile(f"period={demo.periods[-2]}"))
    page.keyboard.press("Space")
    expect(page).to_have_url(re.compile(f"period={demo.periods[-1]}"))
    assert page.evaluate("fades") == 2
    assert drawn_words(page)["power"]["height"] > 1.2 * small["power"]["height"]
    page.keyboard.press("Escape")
    expect(page.locator(".sg-large")).to_have_count(0)


def test_every_comparison_leads_to_sentences(page, demo):
    first, second = demo.periods[1], demo.periods[4]
    page.goto(f"/Compare?word=power&first={first}&second={second}&groups=7")
    boxes = drawn_words(page)
    for a, b in combinations(boxes.values(), 2):
        assert any(
            abs(a[axis] - b[axis]) >= (a[size] + b[size]) / 2
            for axis, size in (("x", "width"), ("y", "height"))
        )
    lost = next(name for name in boxes if name.startswith("−"))
    page.locator(".sg-canvas").click(position=at(boxes[lost]))
    expect_sentences(page, f"power and {lost[2:]}", first)
    changes = neighbour_changes(demo.history("power"), first, second)
    gained = changes.filter(change="gained")["neighbour"][0]
    page.locator(".sg-lists").get_by_role("button", name=gained, exact=True).click()
    expect_sentences(page, f"power and {gained}", second)
    assert "− lost" in saved(page, "SVG").read_text()

    press(page, "All periods", "radio")
    expect(page.locator(".sg-panel h3")).to_have_text(demo.periods)
    page.locator(".sg-canvas").nth(2).click()
    expect_sentences(page, "power", demo.periods[2])
    for reach in ("All layers", "First layer"):
        press(page, reach, "radio")
        expect(page).to_have_url(re.compile(f"reach={reach.split()[0].lower()}"))
        settle(page)
        stage = page.locator(".sg-stage").first
        small = stage.bounding_box()
        page.get_by_role("button", name="Present").click()
        assert all(stage.bounding_box()[side] > small[side] for side in ("width", "height"))
        page.keyboard.press("Escape")

    press(page, "Two words", "radio")
    page.get_by_role("textbox", name="beside").fill("energy")
    page.keyboard.press("Enter")
    expect(page.locator(".sg-canvas").nth(1)).to_have_attribute(
        "aria-label", re.compile("of energy")
    )
    page.locator(".sg-canvas").nth(1).click()
    expect_sentences(page, "energy", page.locator(".sg-shown").inner_text())
    assert ">power and energy, " in saved(page, "SVG").read_text()
    assert set(pl.read_csv(saved(page, "CSV"))["word"]) == {"power", "energy"}

    press(page, "Groups", "radio")
    expect(page.get_by_text("Share of the group")).to_be_visible()
    settle(page)
    row = pl.read_csv(saved(page, "CSV")).drop_nulls("share").row(0, named=True)
    page.locator(".scatterlayer .point").first.click(force=True)
    text = expect_sentences(page, f"power: {row['label']} · {row['group']}", row["period"])
    assert f"\n{round(row['share'] * row['sampled'])} uses." in text
    assert choices(page).items() >= {("across", "groups"), ("other", "energy")}


def test_a_graph_has_its_colours_before_the_pages_styles_arrive(page):
    held = []
    page.route(re.compile(r"/Html\.[^/]*\.js"), lambda route: held.append(route))
    page.goto("/Word?word=power")
    drawn_words(page)
    fills = page.locator(".sg-network").evaluate(
        """root => root.view.panels[0].nodes.get()
            .filter(node => node.layer > 1).map(node => node.color.background)"""
    )
    assert held and fills
    assert min(int(channel) for fill in fills for channel in re.findall(r"\d+", fill)) > 100
    for route in held:
        route.continue_()
    settle(page)


def test_a_heatmaps_cells_answer_beside_a_gap_and_its_head_stays_in_sight(page, demo):
    table = heatmap_table(demo.anchor("energy")).with_row_index()
    count, gap = len(demo.periods), pl.col("similarity").is_null()
    cell = table.filter(~gap & (gap.shift(count) | gap.shift(-count))).row(-1, named=True)
    row, column = divmod(cell["index"], count)
    page.goto("/Neighbours_over_time?word=energy&view=Heatmap")
    expect(page.locator(".heatmaplayer image")).to_be_visible()
    settle(page)
    cells = page.locator(".nsewdrag")
    box = cells.bounding_box()
    x, y = (column + 0.5) / count * box["width"], (row + 0.5) / len(table) * count * box["height"]
    cells.hover(position={"x": x, "y": y}, force=True)
    expect(page.locator(".hovertext")).to_contain_text(f"{cell['word']}, {cell['period']}: simil")
    expect(page.locator(".sg-brand")).not_to_be_in_viewport()
    expect(page.locator(".sg-heat-head")).to_be_in_viewport(ratio=1)
    cells.click(position={"x": x, "y": y}, force=True)
    expect(page.get_by_role("dialog").locator(".sg-heading")).to_have_text(cell["word"])


def test_labels_do_not_overprint_on_a_phone(page):
    def assert_apart(labels):
        expect(labels.first).to_be_attached()
        boxes = labels.evaluate_all(
            """labels => labels.map(label => {
                const range = document.createRange();
                range.selectNodeContents(label);
                return range.getBoundingClientRect().toJSON();
            }).filter(box => box.width)"""
        )
        assert len(boxes) > 1
        for a, b in combinations(boxes, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            # A box is taller than its letters.
            down = (min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) / a["height"]
            assert across <= 0 or down < 0.3

    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/Word?word=power&view=Cloud")
    drawn_words(page)
    assert_apart(page.locator(".sg-ticks span"))
    visit(page, "Neighbours over time")
    assert_apart(page.locator(".textpoint text"))


def test_the_method_fits_one_screen(page):
    page.goto("/")
    page.get_by_role("link", name="How this works").click()
    expect(page.locator(".sg-cautions")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Loss: own model")).to_be_visible()
