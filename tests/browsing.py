"""Drive the real `semgraph app` in Chromium."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qsl, urlsplit

import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

PATIENCE = 120_000  # ms; a busy machine is slow, and nothing here measures time
expect.set_options(timeout=PATIENCE)
WINDOW = {"width": 1280, "height": 720}
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE *.localhost"
# Without a graphics processor, a spinner takes as much time as the work that it waits for.
NO_SPINNERS = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("*, ::before, ::after { animation: none !important; }");
    document.adoptedStyleSheets.push(sheet);
}"""
HOLDING_WORDS = """
import os, time
from semgraph.cli import main
from semgraph.words.tasks import QUEUE
def hold():
    while not os.path.exists("released"):
        time.sleep(0.1)
QUEUE.worker.submit(hold)
main()
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(study_path, folder, *options, home=None, holding_words=False):
    """Yield the dashboard's URL. It runs in `folder`, with an empty cache there.

    `options` are those of `semgraph app`, and `home` is where it keeps uploaded studies. One that
    is `holding_words` computes none until `release_words`, so a test need not outrun the models.
    """
    port, log = free_port(), folder / "server.log"
    program = ["-c", HOLDING_WORDS] if holding_words else ["-m", "semgraph"]
    command = [sys.executable, *program, "app", str(study_path), "--no-browser", *options]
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
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()
    assert "Traceback" not in log.read_text(), log.read_text()


def release_words(folder):
    (folder / "released").touch()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Chromium:
    """The tabs of one address share a profile, whose caches halve the time of loading a page."""

    def __init__(self, launcher, program, folder):
        self.launcher, self.program, self.folder, self.profiles = launcher, program, folder, {}

    def new_page(self, base_url, viewport):
        if base_url not in self.profiles:
            self.profiles[base_url] = self.launcher.launch_persistent_context(
                self.folder / str(len(self.profiles)), executable_path=self.program,
                args=[ONLY_LOOPBACK], base_url=base_url, viewport=WINDOW,
            )  # fmt: skip
        page = self.profiles[base_url].new_page()
        page.set_viewport_size(viewport)
        page.set_default_timeout(PATIENCE)
        page.runs = Runs(page)
        return page

    def close(self):
        for profile in self.profiles.values():
            profile.close()


class Runs:
    """Follows a page's script on the wire. The page itself looks idle until the server answers."""

    def __init__(self, page):
        self.page, self.state = page, "idle"
        page.on("websocket", self._follow)

    def _follow(self, connection):
        self.state = "idle"
        connection.on("framesent", lambda frame: self._sent(BackMsg.FromString(frame)))
        connection.on("framereceived", lambda frame: self._got(ForwardMsg.FromString(frame)))

    def _sent(self, message):
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            self.state = "asked"

    def _got(self, message):
        if self.state == "asked" and message.HasField("new_session"):
            self.state = "running"
        elif self.state == "running" and message.HasField("script_finished"):
            again = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            self.state = "running" if again else "idle"

    def wait(self):
        began = time.monotonic()
        while True:
            # Requests are sent, and answers drawn, from timers. These come after those.
            self.page.evaluate("new Promise(done => setTimeout(() => setTimeout(done, 20), 20))")
            waited = 1000 * (time.monotonic() - began)
            # A request for a fragment that has just gone is never answered.
            if self.state == "idle" or (self.state == "asked" and waited > PATIENCE / 10):
                return
            assert waited < PATIENCE, "The page's script does not end."


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, sync_playwright() as playwright:
        if program is None and not Path(playwright.chromium.executable_path).exists():
            pytest.fail("The browser tests need chromium on PATH, or: playwright install chromium")
        with closing(Chromium(playwright.chromium, program, Path(folder))) as browser:
            yield browser


@contextmanager
def tab(browser, url):
    """Yield a page that must raise no error, and must ask no other host for anything."""
    page = browser.new_page(base_url=url, viewport=WINDOW)
    page.add_init_script(NO_SPINNERS)
    elsewhere = re.compile(rf"(http|ws)s?://(?!{re.escape(urlsplit(url).netloc)}/)")
    foreign, errors = [], []
    # Requests are only watched, since routing them would turn the cache off.
    for kind in ("request", "websocket"):
        page.on(kind, lambda asked: elsewhere.match(asked.url) and foreign.append(asked.url))
    page.on("pageerror", lambda error: errors.append(str(error)))
    try:
        yield page
        expect(page.get_by_test_id("stException")).to_have_count(0)
    finally:
        page.close()
    assert (foreign, errors) == ([], [])


def settle(page):
    """Wait until the page's script has run to its end, for all that was done so far."""
    page.locator(".sg-brand").wait_for()
    page.runs.wait()
    page.locator("[data-testid=stApp][data-test-script-state=notRunning]").wait_for()
    assert page.get_by_test_id("stException").all_inner_texts() == []


def press(within, label, role="button"):
    """Click in a page, or in a part of it, once the last click has been answered."""
    settle(getattr(within, "page", within))
    within.get_by_role(role, name=label, exact=True).click()


def download(button):
    """Return what a button downloads. Each run makes it anew, and the old one then fails."""
    button.wait_for()
    settle(button.page)
    with button.page.expect_download() as started:
        button.click()
    return started.value


def visit(page, name):
    press(page.locator(".st-key-menu"), name, "link")
    expect(page).to_have_title(f"{name} · semgraph")
    settle(page)


def type_word(page, word):
    fill_in(page, "Word", word)


def upload(page, *files):
    """Send files from the Studies page, and ask for their preview. A file is (name, bytes)."""
    page.goto("/Studies")
    payload = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files]
    page.locator("input[type=file]").set_input_files(payload)
    page.get_by_role("button", name="Preview").click()


def pick_option(page, label, option):
    settle(page)
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()


def fill_in(page, label, text):
    settle(page)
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
    press(page, "Build")
    expect(card(page, name)).to_be_visible()
    return card(page, name)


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


def poll_late(page):
    """Have the page's last poll reach the server again just after it has turned to another page.

    That happens by itself whenever the browser is slow to hear of the turn.
    """

    def connect(browser):
        server, polls = browser.connect_to_server(), []

        def sent(frame):
            if BackMsg.FromString(frame).rerun_script.is_auto_rerun:
                polls[:] = [frame]
            server.send(frame)

        def got(frame):
            begun = ForwardMsg.FromString(frame).new_session.page_script_hash
            polled = polls and BackMsg.FromString(polls[0]).rerun_script.page_script_hash
            if begun and polled and begun != polled:
                server.send(polls.pop())
            browser.send(frame)

        browser.on_message(sent)
        server.on_message(got)

    page.route_web_socket("**/_stcore/stream", connect)
