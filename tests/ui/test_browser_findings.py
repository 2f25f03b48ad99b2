"""Findings in the demo's pages. No test depends on which senses the demo has."""

import re

import pytest
from browsing import choices, chromium, pick_option, serving, settle, tab
from playwright.sync_api import expect

from semgraph.paths import demo_path

SCROLLED = "document.querySelector('[data-testid=stMain]').scrollTop"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("findings")
    with chromium() as browser, serving(demo_path(), folder, home=folder / "home") as url:
        yield browser, url


@pytest.fixture
def page(running):
    with tab(*running) as page:
        yield page


def test_back_finds_discover_as_it_was_left(page):
    page.goto("/?least=50")
    pick_option(page, "Kind of change", "Fixed phrase")
    rows = page.locator(".sg-changes tbody tr")
    expect(rows.first).to_contain_text("fixed phrase")
    pick_option(page, "Kind of change", "All, meaning first")
    expect(rows.first).not_to_contain_text("fixed phrase")
    page.get_by_role("button", name="Show more").click()
    expect(rows).to_have_count(80)
    settle(page)
    link = rows.nth(60).get_by_role("link")
    link.scroll_into_view_if_needed()
    word, place, left = link.inner_text(), page.evaluate(SCROLLED), choices(page)
    link.click()
    expect(page.locator(".sg-headline h1")).to_have_text(word)
    settle(page)
    page.go_back()
    expect(rows).to_have_count(80)
    page.wait_for_function(f"Math.abs({SCROLLED} - {place}) < 5")
    assert left.items() <= choices(page).items() and place > 1000

    page.set_viewport_size({"width": 390, "height": 800})
    changed = rows.first.locator("td").nth(3).bounding_box()
    assert changed["width"] > 250 and changed["x"] + changed["width"] <= 390


def test_a_collocate_opens_its_sentences_and_an_early_use_can_be_confirmed(page):
    page.goto("/Word?word=power")
    button = page.locator(".sg-company td:nth-child(2) button").first
    word, count = re.match(r"(.+) (\d+) ·", button.inner_text()).groups()
    button.click()
    expect(page.get_by_role("dialog").get_by_role("heading", name=f"with “{word}”")).to_be_visible()
    expect(page.locator(".sg-use")).to_have_count(int(count))
    settle(page)
    page.keyboard.press("Escape")
    settle(page)

    card = page.locator(".sg-sense").first
    card.get_by_text("Earliest use").click()
    first = card.locator(".sg-candidate p").first
    rejected = first.inner_text()
    card.get_by_role("button", name="Not this sense").first.click()
    expect(first).not_to_have_text(rejected)
    card.get_by_role("button", name="It has this sense").first.click()
    expect(card.locator("summary", has_text="confirmed")).to_be_visible()
