"""How soon the dashboard answers, in Chromium: from a key or a click to the frame that shows it."""

import json
import os
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import Page
from streamlit.testing.v1 import AppTest

from benchmarks.common import study
from semgraph.paths import bundled
from semgraph.ui import network
from semgraph.ui import page as top

browsing = import_module("tests.browsing")

WORDS, MOVES, VISITS = 20, 60, 5
LONGEST_PAUSE = 500  # ms between moves, so that some meet the server's answer to the one before
# An event's time stamp includes its wait for a busy page. A frame is on screen by the next one.
STOPWATCH = """
for (const kind of ["keydown", "click"])
  addEventListener(kind, (event) => (window.began = event.timeStamp), true);
window.drawn = () => document.querySelector(".sg-canvas")?.getAttribute("aria-label") ?? "";
window.until = async (done) => {
  while (!done()) await new Promise(requestAnimationFrame);
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - (window.began ?? 0);
};
"""
RANKED = "document.querySelector('.sg-links td a')"


def run() -> dict[str, Any]:
    opened, rng = study(), np.random.default_rng(0)
    words = rng.permutation(opened.changes()["word"].to_list())[: WORDS + 1].tolist()
    with (
        tempfile.TemporaryDirectory() as folder,
        browsing.chromium() as browser,
        browsing.serving(opened.path.resolve(), Path(folder)) as url,
    ):
        page = browser.new_page(base_url=url, viewport={"width": 1280, "height": 720})
        page.add_init_script(STOPWATCH)
        first, *again = (_load(page) for _ in range(1 + VISITS))
        page.goto(f"/Word?{urlencode({'word': words[0]})}")
        browsing.drawn_words(page)
        entered = [_enter(page, word, opened.select(word).name) for word in words[1:]]
        moves = _slide(page, len(opened.periods), rng)
        deeper = []
        for word in words[:VISITS]:
            page.goto(f"/Word?{urlencode({'word': word})}")
            deeper.append(_deepen(page, 3 if len(opened.settings.layers) != 3 else 2))
    return {
        "milliseconds": {
            "front_page_on_a_new_server": round(first),
            "front_page_again": _summary(again),
            "indexed_word_first_time": _summary(entered),
            "slider": _summary(moves),
            "changing_depth": _summary(deeper),
        }
    }


def on_server(path: Path, words: Sequence[str]) -> dict[str, int]:
    """Return the Word page's milliseconds of processor time until it sends one graph, and all.

    This needs no browser, and holds on a busy machine. The first word only warms the page up.
    """
    stamps: list[float] = []

    def stamped(module: Any, name: str) -> Any:
        real = getattr(module, name)

        def call(*arguments: Any, **options: Any) -> Any:
            result = real(*arguments, **options)
            stamps.append(1000 * time.process_time())
            return result

        return patch.object(module, name, call)

    variables, times = {"SEMGRAPH_STUDY": str(path), "SEMGRAPH_READ_ONLY": "0"}, []
    with patch.dict(os.environ, variables), stamped(top, "set_up"), stamped(network, "mount"):
        app = AppTest.from_file(bundled("app.py"), default_timeout=600)
        app.switch_page("pages/2_Word.py")
        for word in words:
            stamps.clear()
            app.query_params["word"] = word
            assert not app.run().exception
            times.append((stamps[1] - stamps[0], stamps[-1] - stamps[0]))
    medians = np.median(times[1:], axis=0)
    return dict(zip(("first_graph", "all_graphs"), map(round, medians), strict=True))


def _summary(times: Sequence[float]) -> dict[str, int]:
    return {"median": round(median(times)), "most": round(max(times)), "trials": len(times)}


def _timed(page: Page, act: Callable[[], None], done: str) -> float:
    page.evaluate(f"() => {{ window.elapsed = until(() => {done}); }}")
    act()
    return float(page.evaluate("window.elapsed"))


def _rest(page: Page) -> None:
    browsing.settle(page)
    page.wait_for_timeout(LONGEST_PAUSE)


def _load(page: Page) -> float:
    page.goto("/", wait_until="commit")
    elapsed = float(page.evaluate(f"until(() => {RANKED})"))
    _rest(page)
    return elapsed


def _enter(page: Page, word: str, name: str) -> float:
    box = page.get_by_role("textbox", name="Word", exact=True)
    box.fill(word)
    _rest(page)
    done = f"(drawn() + ',').startsWith({json.dumps(f'Graph of {name},')})"
    return _timed(page, partial(box.press, "Enter"), done)


def _slide(page: Page, count: int, rng: np.random.Generator) -> list[float]:
    page.get_by_role("slider", name="Period").press("Home")
    sweep = ["ArrowRight"] * (count - 1) + ["ArrowLeft"] * (count - 1)
    times = []
    for move in range(MOVES):
        shown = "document.querySelector('.sg-shown').textContent"
        done = f"{shown} !== {json.dumps(page.evaluate(shown))}"
        page.wait_for_timeout(rng.uniform(0, LONGEST_PAUSE))
        times.append(_timed(page, partial(page.keyboard.press, sweep[move % len(sweep)]), done))
    return times


def _deepen(page: Page, depth: int) -> float:
    browsing.drawn_words(page)
    page.get_by_role("button", name="Graph size").click()
    _rest(page)
    done = f"drawn() !== {json.dumps(page.evaluate('drawn()'))}"
    return _timed(page, page.get_by_role("radio", name=str(depth), exact=True).click, done)
