"""The dashboard, as a user meets it."""

import json
import re
import shutil
import socket
import subprocess
import sys
from itertools import combinations

import polars as pl
import pytest
from browsing import (
    choices,
    chromium,
    download,
    drawn_words,
    press,
    release_words,
    serving,
    settle,
    tab,
    type_word,
    visit,
)
from playwright.sync_api import expect

from semgraph import SemgraphError
from semgraph.paths import bundled
from semgraph.ui.launch import launch

MARKUP = "<img src=/x onerror=alert(1)> ![a](/y) **b**"


@pytest.fixture(scope="module")
def copy(study_path, tmp_path_factory):
    """The small study, with markup in every sentence and source."""
    path = shutil.copytree(study_path, tmp_path_factory.mktemp("served") / "study")
    [file] = path.glob("corpus-*/sentences.parquet")
    table = pl.read_parquet(file.read_bytes())
    table.with_columns(pl.col("text") + f" {MARKUP}", source=pl.lit(MARKUP)).write_parquet(file)
    return path


@pytest.fixture(scope="module")
def running(copy):
    with chromium() as browser, serving(copy, copy.parent, holding_words=True) as url:
        yield browser, url


@pytest.fixture
def page(running):
    with tab(*running) as page:
        yield page


def headline(page):
    return page.locator(".sg-headline h1")


def test_a_changed_word_leads_to_every_page(page, study):
    page.goto("/")
    links = page.locator(".sg-links a")
    expect(links).to_have_text(study.changes()["word"].to_list())
    press(page, "New words", "radio")
    expect(page.get_by_text("In use from")).to_be_visible()
    press(page, "Changed meaning", "radio")
    page.get_by_role("link", name="power", exact=True).click()
    expect(headline(page)).to_have_text("power")

    for name in ("Alignments", "Trends", "Neighbours over time"):
        visit(page, name)
        expect(page.locator(".js-plotly-plot").first).to_be_visible()
        expect(page.get_by_role("textbox", name="Word", exact=True)).to_have_value("power")
        assert choices(page)["word"] == "power"
    page.go_back()
    expect(page.get_by_text("The graph of “power”")).to_be_visible()


def test_the_slider_keeps_places_and_zoom(page, study):
    first, second = study.periods[:2]
    page.goto(f"/Word?word=power&period={first}")
    drawn_words(page)
    page.get_by_role("button", name="Zoom in").click()
    before = drawn_words(page)
    assert set(before) == set(study.graph("power", first))

    page.get_by_role("slider", name="Period").press("ArrowRight")
    expect(page.get_by_text(f"typical sentences in {second}")).to_be_visible()
    settle(page)
    after = drawn_words(page)
    assert choices(page)["period"] == second
    assert set(after) == set(study.graph("power", second))
    for word in before.keys() & after.keys():
        assert (before[word]["x"], before[word]["y"]) == (after[word]["x"], after[word]["y"])
    for a, b in combinations(after.values(), 2):
        assert (
            abs(a["x"] - b["x"]) >= (a["width"] + b["width"]) / 2
            or abs(a["y"] - b["y"]) >= (a["height"] + b["height"]) / 2
        )

    press(page, "Link", "radio")
    expect(page.locator(".sg-legend")).to_contain_text("used in its place")
    press(page, "Similarity", "radio")
    expect(page.locator(".sg-legend")).to_contain_text("(dark)")
    page.get_by_role("button", name="Graph size").click()
    press(page, "1", "radio")
    expect(page).to_have_url(re.compile("layers="))
    shallow = study.history("power", layers=[(3, 6)]).periods[1].graph
    expect(page.locator(".sg-canvas")).to_have_attribute(
        "aria-label", re.compile(rf"^[^,]*(,[^,]*){{{len(shallow) - 1}}}$")
    )


def test_the_sliders_realign(page, study):
    page.goto("/Alignments?word=power&method=components&persistence=3")
    tallies = page.locator(".sg-panel .sg-note")

    def expect_counts(**settings):
        counts = (
            study.history("power", "components", align, **settings).sense_count
            for align in ("unaligned", "previous", "history")
        )
        expect(tallies).to_have_text(
            [re.compile(f"All periods: {count} sense") for count in counts]
        )
        settle(page)

    expect_counts(persistence=3)
    page.get_by_role("slider", name="Least persistence").press("Home")
    expect_counts(persistence=1)
    page.get_by_role("slider", name="Least overlap").press("End")
    expect_counts(persistence=1, overlap=6)
    press(page, "Sort uses", "radio")
    expect(tallies).to_have_count(4)


def test_text_stays_text_and_faults_are_plain(page):
    page.goto("/Word?word=power&period=never&layers=x&uses=-1&method=none")
    expect(page.locator(".sg-sense cite").first).to_contain_text(MARKUP)
    expect(page.locator(".sg-sense mark").first).to_have_text(re.compile("powers?", re.IGNORECASE))
    page.get_by_role("button", name="Download").last.click()
    file = download(
        page.get_by_test_id("stPopoverBody").get_by_role("button", name="Numbers (CSV)")
    )
    assert "share" in pl.read_csv(file.path()).columns
    expect(page.locator("img")).to_have_count(0)

    type_word(page, f"{MARKUP} xylophone")  # the markup alone is in these texts
    expect(page.locator(".sg-problem")).to_contain_text("not in")
    expect(page.locator("img")).to_have_count(0)
    type_word(page, "powre")
    page.get_by_role("button", name="power", exact=True).click()
    expect(headline(page)).to_have_text("power")
    page.goto("/Word?layers=30%2B30,30%2B30")
    expect(page.locator(".sg-problem")).to_contain_text("the limit is")


def test_a_new_word_is_computed_cancelled_and_kept(page, copy):
    page.goto("/Word?word=power")
    expect(headline(page)).to_have_text("power")
    page.get_by_role("button", name="Forms: 2").click()
    page.get_by_text(re.compile(r"^power \(\d+\)$")).click()
    page.get_by_role("button", name="Use these forms").click()
    press(page, "Cancel")
    assert choices(page)["word"] == "=powers"
    press(page, "Start again")
    expect(page.get_by_role("progressbar")).to_be_visible()

    type_word(page, "country")
    release_words(copy.parent)
    expect(headline(page)).to_have_text("country")
    expect(page.locator(".sg-sense mark").first).to_contain_text("countr", ignore_case=True)

    page.reload()
    expect(headline(page)).to_have_text("country")
    word, box = next(item for item in drawn_words(page).items() if item[0] != "country")
    page.locator(".sg-canvas").dblclick(position={"x": box["x"], "y": box["y"]})
    expect(page.locator("h1.sg-heading")).to_have_text(word)


def test_a_study_is_reopened_when_its_index_is_finished(page, copy):
    file = copy / "study.json"
    finished = file.read_text()
    file.write_text(json.dumps(json.loads(finished) | {"complete": False}))
    try:
        page.goto("/")
        expect(page.get_by_text("before its end")).to_be_visible()
    finally:
        file.with_suffix(".new").write_text(finished)
        file.with_suffix(".new").replace(file)
    expect(page.get_by_text("before its end")).to_have_count(0)


def test_browsing_the_pages_loads_no_model_library(study_path):
    script = f"""
import os, sys
from streamlit.testing.v1 import AppTest
os.environ["SEMGRAPH_STUDY"] = {str(study_path)!r}
app = AppTest.from_file({str(bundled("app.py"))!r}, default_timeout=120).run()
for page in ("2_Word", "3_Alignments", "3_Compare", "4_Trends"):
    assert not app.exception, app.exception
    app.switch_page(f"pages/{{page}}.py").run()
assert not app.exception, app.exception
assert not {{"torch", "transformers", "gensim"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_busy_port_gets_a_message(study_path):
    with (
        socket.create_server(("127.0.0.1", 0)) as busy,
        pytest.raises(SemgraphError, match="in use"),
    ):
        launch(study_path, "127.0.0.1", busy.getsockname()[1], browser=False)
