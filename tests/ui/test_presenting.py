"""Clicking, playing and comparing networks, in Chromium on the demo."""

import re
from itertools import combinations

import networkx as nx
import polars as pl
import pytest
from browsing import choices, chromium, drawn_words, serving, settle, tab
from playwright.sync_api import expect

import semgraph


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


def press(page, label):
    page.get_by_role("radio", name=label, exact=True).click()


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


def download(page, label):
    page.get_by_role("button", name="Download").first.click()
    with page.expect_download() as file:
        page.get_by_role("button", name=label).locator("visible=true").click()
    page.keyboard.press("Escape")
    return file.value.path()


def test_a_story_leads_to_a_graph_and_its_sentences(page, demo):
    page.goto("/")
    expect(page.locator(".sg-stories article")).to_have_count(3)
    expect(page.locator(".sg-table tbody tr").first).to_be_in_viewport()
    page.get_by_text("Foreign powers give way").click()
    drawn_words(page)
    assert choices(page)["period"] == demo.periods[3]

    period, canvas = demo.periods[4], page.locator(".sg-canvas")
    graph = demo.graph("power", period)
    page.get_by_role("slider", name="Period").press("ArrowRight")
    boxes = drawn_words(page)
    canvas.click(position=at(boxes["power"]))
    expect_sentences(page, "power", period)
    canvas.hover(position=at(boxes["energy"]))
    expect(page.locator(".sg-tooltip")).to_contain_text("Double-click")
    canvas.click(position=at(boxes["energy"]))
    expect_sentences(page, "power and energy", period)
    leaves = [edge for edge in graph.edges if graph.degree[edge[1]] == 1 and "power" not in edge]
    inner, outer = max(leaves, key=lambda edge: abs(boxes[edge[0]]["y"] - boxes[edge[1]]["y"]))
    canvas.click(position={k: (boxes[inner][k] + boxes[outer][k]) / 2 for k in "xy"})
    expect_sentences(page, f"{inner} and {outer}", period)
    label = demo.history("power").senses[1].label
    page.locator(".sg-legend").get_by_role("button", name=label).click()
    expect_sentences(page, f"power: {label}", period)

    assert set(nx.read_graphml(download(page, "GraphML"))) == set(graph)
    canvas.dblclick(position=at(boxes["energy"]))
    expect(page.locator(".sg-headline h1")).to_have_text("energy")
    expect(page.get_by_role("dialog")).to_have_count(0)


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
    page.locator(".sg-lists").get_by_role("button", name="energy", exact=True).click()
    expect_sentences(page, "power and energy", second)
    assert "− lost" in download(page, "SVG").read_text()

    press(page, "All periods")
    expect(page.locator(".sg-panel h3")).to_have_text(demo.periods)
    page.locator(".sg-canvas").nth(2).click()
    expect_sentences(page, "power", demo.periods[2])

    press(page, "Two words")
    page.get_by_role("textbox", name="beside").fill("energy")
    page.keyboard.press("Enter")
    expect(page.locator(".sg-canvas").nth(1)).to_have_attribute(
        "aria-label", re.compile("of energy")
    )
    page.locator(".sg-canvas").nth(1).click()
    expect_sentences(page, "energy", page.locator(".sg-shown").inner_text())

    press(page, "Groups")
    expect(page.get_by_text("Share of the group")).to_be_visible()
    settle(page)
    row = pl.read_csv(download(page, "CSV")).drop_nulls("share").row(0, named=True)
    page.locator(".scatterlayer .point").first.click(force=True)
    text = expect_sentences(page, f"power: {row['label']} · {row['group']}", row["period"])
    assert f"\n{round(row['share'] * row['sampled'])} uses." in text
    assert choices(page).items() >= {("across", "groups"), ("other", "energy")}


def test_the_method_fits_one_screen(page):
    page.goto("/")
    page.get_by_role("link", name="How this works").click()
    expect(page.locator(".sg-cautions")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Loss: own model")).to_be_visible()
