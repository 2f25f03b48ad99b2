"""Drive the real `semgraph app` in Chromium."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 120_000  # ms; a busy machine is slow, and nothing here measures time
expect.set_options(timeout=PATIENCE)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(study_path, folder, *options, home=None):
    """Yield the dashboard's URL. It runs in `folder`, with an empty cache there.

    `options` are those of `semgraph app`, and `home` is where it keeps uploaded studies.
    """
    port, log = free_port(), folder / "server.log"
    command = [sys.executable, "-m", "semgraph", "app", str(study_path), "--no-browser", *options]
    environment = os.environ | {"SEMGRAPH_CACHE": str(folder / "cache")}
    environment |= {"SEMGRAPH_HOME": str(home)} if home else {}
    with log.open("w") as output:
        server = subprocess.Popen(
            [*command, "--port", str(port)],
            cwd=folder,
            env=environment,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while not _listens(port):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()
    assert "Traceback" not in log.read_text(), log.read_text()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        if program is None and not Path(playwright.chromium.executable_path).exists():
            pytest.fail("The browser tests need chromium on PATH, or: playwright install chromium")
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def tab(browser, url):
    """Yield a page that must raise no error, and must ask no other host for anything."""
    page = browser.new_page(base_url=url, viewport={"width": 1280, "height": 720})
    page.set_default_timeout(PATIENCE)
    foreign, errors = [], []

    def refuse(route):
        foreign.append(route.request.url)
        route.abort()

    page.route(re.compile(rf"^https?://(?!{re.escape(urlsplit(url).netloc)}/)"), refuse)
    page.on("websocket", lambda s: urlsplit(url).netloc in s.url or foreign.append(s.url))
    page.on("pageerror", lambda error: errors.append(str(error)))
    try:
        yield page
        expect(page.get_by_test_id("stException")).to_have_count(0)
    finally:
        page.close()
    assert (foreign, errors) == ([], [])


def settle(page):
    """Wait until the page's script has run to its end."""
    expect(page.locator(".sg-brand")).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    assert page.get_by_test_id("stException").all_inner_texts() == []


def visit(page, name):
    page.locator(".st-key-menu").get_by_role("link", name=name, exact=True).click()
    expect(page).to_have_title(f"{name} · semgraph")
    settle(page)


def type_word(page, word):
    box = page.get_by_role("textbox", name="Word", exact=True)
    box.fill(word)
    box.press("Enter")


def upload(page, *files):
    """Send files from the Studies page, and ask for their preview. A file is (name, bytes)."""
    page.goto("/Studies")
    payload = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files]
    page.locator("input[type=file]").set_input_files(payload)
    page.get_by_role("button", name="Preview").click()


def pick_option(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()


def fill_in(page, label, text):
    box = page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.press("Enter")


def card(page, name):
    """Return a study's card on the Studies page."""
    title = page.get_by_role("heading", name=name, exact=True)
    return page.locator("[class*=st-key-card-]").filter(has=title)


def start_build(page, name, words="", periods=""):
    """Build the upload whose preview is open, with the quick preset, and return its card."""
    pick_option(page, "Preset", "Quick")
    for label, text in (("Name", name), ("Target words", words), ("Periods", periods)):
        fill_in(page, label, text)
    page.get_by_role("button", name="Build", exact=True).click()
    expect(card(page, name)).to_be_visible()
    return card(page, name)


def bring(page, file, name, words="", periods=""):
    """Upload a file, build it to the end, and open the study's front page."""
    upload(page, file)
    built = start_build(page, name, words, periods)
    expect(built.get_by_role("button", name=re.compile("Rebuild|Resume"))).to_be_visible()
    assert built.locator(".sg-notice").all_inner_texts() == []
    built.get_by_role("button", name="Open").click()
    expect(page).to_have_title("Discover · semgraph")
    settle(page)


def tiny_corpus():
    """Return a file of real sentences with "power" or "union", which builds in seconds."""
    from precompute.demo import addresses

    sentence = pl.col("text").str.extract_all(r"[A-Z][^.\n]{20,70} (power|union) [^.\n]{10,70}\.")
    rows = addresses().select("year", "president", sentence).explode("text").drop_nulls()
    early, late = rows.sort("year", "text").head(50), rows.sort("year", "text").tail(50)
    table = pl.concat([early.with_columns(year=1800), late.with_columns(year=2000)])
    return "addresses.csv", table.write_csv().encode()


def choices(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def drawn_words(page):
    """Return each word of the first network, with its box in the canvas's pixels."""
    expect(page.locator(".sg-canvas").first).to_have_attribute("aria-label", re.compile("Graph of"))
    return page.locator(".sg-network").evaluate(
        """root => {
            const { network, nodes } = root.view.panels[0];
            network.redraw();
            return Object.fromEntries(nodes.getIds().map(word => {
                const { width, height } = network.body.nodes[word].shape;
                const scale = network.getScale();
                const centre = network.canvasToDOM(network.getPosition(word));
                return [word, { ...centre, width: width * scale, height: height * scale }];
            }));
        }"""
    )
