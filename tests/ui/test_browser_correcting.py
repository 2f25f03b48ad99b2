"""Reading the evidence and correcting senses, in the browser."""

import re

import polars as pl
import pytest
from browsing import chromium, drawn_words, serving, settle, tab
from playwright.sync_api import expect

import semgraph
from semgraph.paths import demo_path

MARKUP = "<img src=/x> **b** =1+1"
WORD = "/Word?word=power&period=1790-1829"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("correcting")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEMGRAPH_HOME", str(folder / "home"))
        with chromium() as browser, serving(demo_path(), folder) as url:
            yield browser, url


def close(page):
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)


def test_a_click_leads_to_the_sentences(running):
    history = semgraph.open().history("power")
    with tab(*running) as page:
        page.goto(WORD)
        rows, count = page.locator(".sg-use"), page.locator(".sg-kwic-tools .sg-note")
        page.get_by_role("button", name="Read its sentences").nth(1).click()
        uses = history.uses.filter(sense="s2", period="1790-1829")
        expect(count).to_contain_text(f"{len(uses)} uses")
        page.get_by_role("searchbox").fill("Barbary")
        expect(rows).to_have_count(uses["text"].str.contains("Barbary").sum())
        rows.first.locator("mark").click()
        expect(page.locator(".sg-passage dl")).to_contain_text("president")
        expect(page.locator(".sg-passage p span").first).to_be_visible()
        page.get_by_role("searchbox").fill("")
        page.get_by_role("button", name="Before").click()
        lefts = rows.locator(".sg-left").all_inner_texts()
        nearest = [re.findall(r"\w+", left.lower())[-1] for left in lefts if left.strip()]
        assert nearest == sorted(nearest) and len(set(nearest)) > 3
        close(page)

        box = drawn_words(page)["authority"]
        page.locator(".sg-canvas").click(position={"x": box["x"], "y": box["y"]})
        expect(page.get_by_role("dialog")).to_contain_text("could stand for “power”")
        expect(rows.first.locator("mark")).to_have_text(re.compile("power", re.IGNORECASE))
        page.get_by_role("button", name="Open “authority”").click()
        expect(page.locator(".sg-headline h1")).to_have_text("authority")


def test_senses_are_corrected_from_two_tabs(running):
    with tab(*running) as page, tab(*running) as other:
        cards = page.locator(".sg-sense h3")
        for opened in (page, other):
            opened.goto(WORD)
            expect(opened.locator(".sg-sense")).to_have_count(5)
            settle(opened)
        page.get_by_role("button", name="Correct", exact=True).nth(1).click()
        page.get_by_role("textbox", name="Name").fill(MARKUP)
        page.get_by_role("textbox", name="Note").fill(MARKUP)
        page.get_by_role("button", name="Save").click()
        expect(cards.nth(1)).to_have_text(MARKUP)
        expect(page.locator(".sg-legend").first).to_contain_text(MARKUP)
        expect(page.locator(".js-plotly-plot .legend")).to_contain_text(MARKUP)

        other.get_by_role("button", name="Coarser").click()
        expect(other.locator(".sg-sense")).to_have_count(4)
        expect(other.locator(".sg-sense h3").nth(1)).to_have_text(MARKUP)
        other.get_by_role("button", name="Undo").first.click()
        expect(other.locator(".sg-sense")).to_have_count(5)

        page.get_by_role("button", name="Read its sentences").first.click()
        page.get_by_role("checkbox", name="Tick this use").first.check()
        page.get_by_label("Move the ticked uses to").select_option(label="a new sense")
        expect(page.get_by_role("checkbox", name="Tick this use").first).not_to_be_checked()
        close(page)
        expect(cards).to_have_count(6)
        page.get_by_role("button", name="Correct", exact=True).last.click()
        page.get_by_role("button", name="Hide").click()
        expect(page.locator(".sg-headline")).to_contain_text("1 hidden use")
        page.get_by_role("button", name="Finer").click()
        expect(cards).to_have_count(6)

        with page.expect_download() as download:
            page.get_by_role("button", name="All corrections (CSV)").click()
        assert pl.read_csv(download.value.path())["undone"].to_list().count(False) == 5
        expect(page.locator("img")).to_have_count(0)
