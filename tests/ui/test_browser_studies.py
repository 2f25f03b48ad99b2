"""Bringing a corpus, and switching studies, as a user with no terminal does it."""

import io
import re
import zipfile

import pytest
from browsing import (
    card,
    choices,
    chromium,
    download,
    fill_in,
    pick_option,
    poll_late,
    press,
    serving,
    settle,
    start_build,
    tab,
    tiny_corpus,
    upload,
    visit,
)
from playwright.sync_api import expect

from semgraph.paths import demo_path
from semgraph.workspace.studies import DEMO_NAME

MARKUP = "<img src=x> ![a](y) **b**"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def check_correct_and_publish(page, folder):
    """The rest of a linguist's job, on the word that is open."""
    page.get_by_role("button", name="Read its sentences").first.click()
    expect(page.locator(".sg-use mark").first).to_have_text("power")
    press(page.get_by_role("dialog"), "Close")
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)
    page.get_by_role("button", name="Correct", exact=True).first.click()
    fill_in(page, "Name", "might")
    expect(page.locator(".sg-sense h3").first).to_have_text("might")
    assert "might" in (folder / "labels.json").read_text(encoding="utf-8")
    settle(page)
    page.get_by_role("button", name="Download").last.click()
    for label in ("Picture (SVG)", "Numbers (CSV)"):
        file = download(page.get_by_role("button", name=label).last)
        assert b"might" in file.path().read_bytes()
    page.reload()
    expect(page.locator(".sg-sense h3").first).to_have_text("might")
    settle(page)


def test_a_corpus_is_uploaded_built_corrected_published_and_deleted(browser, tmp_path):
    home = tmp_path / "home"
    with serving(demo_path(), tmp_path, home=home) as url, tab(browser, url) as page:
        upload(page, tiny_corpus())
        expect(page.locator(".sg-preview .sg-date").first).to_have_text("1800")
        expect(page.locator(".sg-sizes tbody td:first-child")).to_have_text(["1800", "2000"])
        expect(page.get_by_text(re.compile("Building will take (under|about)"))).to_be_visible()

        fill_in(page, "Target words", "power, zebra")
        lacking = re.compile("'zebra' is not in this corpus.*“Target words”")
        expect(page.locator(".sg-problem")).to_contain_text(lacking)
        expect(page.get_by_role("button", name="Build", exact=True)).to_have_count(0)
        page.reload()
        expect(page.get_by_role("textbox", name="Target words")).to_have_value("power, zebra")

        study = start_build(page, "Addresses", words="power")
        press(study, "Cancel")
        expect(study).to_contain_text("was cancelled")
        press(study, "Rename")
        fill_in(page, "Name", MARKUP)
        press(study := card(page, MARKUP), "Resume")
        expect(study.get_by_role("progressbar")).to_be_visible()

    # Both the tab and the server are gone now.
    with serving(demo_path(), tmp_path, home=home) as url, tab(browser, url) as page:
        poll_late(page)
        page.goto("/Studies?word=cloud&period=1990-2026")
        study = card(page, MARKUP)
        press(study, "Open")
        expect(page.get_by_text("in 2 periods from 1800 to 2000")).to_be_visible()
        [folder] = (home / "studies").iterdir()
        assert choices(page) == {"study": folder.name}
        visit(page, "Word")
        expect(page.locator(".sg-headline h1")).to_have_text("power")
        expect(page.locator(".sg-sense cite").first).to_contain_text("addresses.csv")
        link = page.url
        check_correct_and_publish(page, folder)

        pick_option(page, "Study", DEMO_NAME)
        expect(page.get_by_text("in 6 periods from 1790-1829")).to_be_visible()
        page.goto(link)
        visit(page, "Studies")
        expect(study.get_by_role("button", name="Rebuild")).to_be_visible()
        expect(card(page, DEMO_NAME).get_by_role("button")).to_have_text(["Open", "Other periods"])
        expect(page.locator("img")).to_have_count(0)
        press(study, "Delete")
        press(page, "Keep it")
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert folder.exists()
        press(study, "Delete")
        press(page, "Delete for good")
        expect(study).to_have_count(0)
        assert list(home.glob(f"*/{folder.name}")) == []

        page.goto(link)
        expect(page.locator(".sg-problem")).to_contain_text("a study that is not here")
        visit(page, "Discover")
        expect(page.get_by_text("Which words changed?")).to_be_visible()


def test_the_preview_asks_what_it_cannot_tell(browser, tmp_path):
    rows = [
        f"written,printed,{MARKUP}",
        f"01/02/1990,1995,{MARKUP} and the rest of it",
        "02/01/1990,1995,The post was late again that day",
        "03/02/1990,1996,",
    ]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(f"../{MARKUP}.csv", "\n".join(rows))
    with serving(demo_path(), tmp_path, home=tmp_path) as url, tab(browser, url) as page:
        problem = page.locator(".sg-problem")
        upload(page, (f"{MARKUP}.zip", packed.getvalue()[:-9]))
        expect(problem).to_contain_text(f"{MARKUP}.zip cannot be opened")
        expect(page.locator("img")).to_have_count(0)

        upload(page, ("letters.zip", packed.getvalue()))
        expect(problem).to_contain_text("(written, printed). Name one with “Date column”.")
        pick_option(page, "Date column", "written")
        expect(problem).to_contain_text("two periods or more")
        expect(page.get_by_role("button", name="Build", exact=True)).to_have_count(0)
        fill_in(page, "Periods", "1m")
        expect(problem).to_contain_text("is first with “Day and month”")
        pick_option(page, "Day and month", "Day first")
        expect(page.locator(".sg-sizes td:first-child")).to_have_text(["1990-01", "1990-02"])
        page.get_by_text("1 skipped").click()
        expect(page.locator(".sg-skipped td")).to_have_text([f"{MARKUP}.csv:4", "no text"])
        expect(page.locator(".sg-preview .sg-text").first).to_contain_text(MARKUP)
        settle(page)
        expect(page.locator("img")).to_have_count(0)

        # A page of another site, whose name has been pointed at this machine, gets nothing.
        with tab(browser, url.replace("127.0.0.1", "elsewhere.localhost")) as stranger:
            stranger.goto("/Studies")
            expect(stranger.locator(".sg-problem")).to_contain_text("opens only at localhost")
            expect(stranger.get_by_text("letters")).to_have_count(0)
