"""A dashboard that others visit."""

import shutil
from contextlib import ExitStack
from threading import Event

import pytest
from browsing import chromium, drawn_words, press, release_words, serving, settle, tab, type_word
from playwright.sync_api import expect
from streamlit.testing.v1.util import patch_config_options

from semgraph import SemgraphError
from semgraph.paths import demo_path
from semgraph.ui import hosting
from semgraph.words.tasks import Queue

PAGES = ("/", "/Word?word=post", "/Alignments?word=post", "/Trends", "/Neighbours_over_time")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def test_ten_sessions_share_one_copy_of_the_demo(browser, tmp_path):
    with serving(demo_path(), tmp_path, "--read-only") as url, ExitStack() as stack:
        # Each tab has a session of its own.
        pages = [stack.enter_context(tab(browser, url)) for _ in range(10)]
        for page, path in zip(pages, PAGES * 2, strict=True):
            page.goto(path, wait_until="commit")
        for page in pages:
            expect(page.locator(".sg-links, .js-plotly-plot").first).to_be_visible()
            settle(page)
            expect(page.locator(".sg-problem")).to_have_count(0)
    assert (tmp_path / "server.log").read_text().count("Opened the study") == 1


def test_a_read_only_dashboard_is_bounded_and_shows_no_path(browser, study_path, tmp_path):
    home, served = tmp_path / "home", shutil.copytree(study_path, tmp_path / "public")
    shutil.copytree(study_path, home / "studies" / "private")
    with (
        serving(served, tmp_path, "--read-only", home=home, holding_words=True) as url,
        tab(browser, url) as page,
        tab(browser, url) as other,
    ):
        problem = page.locator(".sg-problem")
        page.goto("/Studies")
        expect(page.get_by_text("is read-only")).to_be_visible()
        expect(page.locator("input[type=file]")).to_have_count(0)
        expect(page.locator(".st-key-menu")).not_to_contain_text("Studies")
        for study in ("private", home / "studies" / "private"):
            page.goto(f"/?study={study}")
            expect(problem).to_contain_text("not here")
        page.goto("/Word?layers=10%2B10,5%2B5")
        expect(problem).to_contain_text(f"the limit is {hosting.LARGEST_GRAPH}")

        for visitor in (other, page):
            visitor.goto("/Word?word=power")
            drawn_words(visitor)
        for visitor in (other, page):
            type_word(visitor, "treaty")
            expect(visitor.get_by_role("progressbar")).to_be_visible()
        press(page, "Cancel")
        expect(page.get_by_role("button", name="Start again")).to_be_visible()
        release_words(tmp_path)
        expect(other.locator(".sg-headline h1")).to_have_text("treaty")

        (served / "study.json").unlink()
        page.goto("/")
        expect(problem).to_contain_text("The server's log says why")
        expect(page.locator("body")).not_to_contain_text(tmp_path.name)


@pytest.mark.parametrize(
    ("address", "variable", "expected"),
    [
        ("127.0.0.1", None, False),
        ("0.0.0.0", None, True),
        ("", None, True),
        ("0.0.0.0", "0", False),
        ("127.0.0.1", "1", True),
    ],
)
def test_streamlit_s_own_address_decides_unless_told(address, variable, expected, monkeypatch):
    monkeypatch.setenv(hosting.READ_ONLY_VARIABLE, variable or "")
    with patch_config_options({"server.address": address}):
        assert hosting.read_only() is expected


def test_the_line_is_bounded_and_work_goes_on_while_anyone_waits():
    queue, released = Queue(), Event()
    queue.longest = 2
    try:
        first, second = (queue.add(lambda task: released.wait()) for _ in range(2))
        assert [queue.ahead_of(task) for task in (first, second)] == [0, 1]
        with pytest.raises(SemgraphError, match="busy"):
            queue.add(print)
        second.join("one")
        second.join("another")
        second.leave("one")
        assert not second.cancelled
        second.leave("another")
        assert second.cancelled
        third = queue.add(lambda task: "done")
    finally:
        released.set()
    assert third.wait() == "done"
