"""Mount the parts of a page that run in the browser. Their files are in `browser/`."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

from semgraph.ui.events import inbox

ASSETS = Path(__file__).parent / "browser"


def _script(name: str) -> str:
    # A component is served as one module, which cannot import files beside it.
    return _joined("telling.js") + _joined(f"{name}.js", f"{name}/*.js")


@cache
def _joined(*patterns: str) -> str:
    paths = sorted(path for pattern in patterns for path in ASSETS.glob(pattern))
    return "".join(path.read_text(encoding="utf-8") for path in paths)


def styles() -> str:
    """Return all the style sheets as one element."""
    return f"<style>{_joined('*.css')}</style>"


def mount(name: str, key: str, data: dict[str, Any], **handlers: Callable[[Any], None]) -> None:
    """Run `browser/NAME.js`, or the scripts in `browser/NAME/`, on `data`.

    Each handler gets the value of the event of its name. The element lives for as long as a page
    mounts the same `key` in the same place. Style sheets in `browser/NAME/` are there before the
    script runs, whereas the page's own may arrive later.
    """
    component = st.components.v2.component(
        f"semgraph_{name}",
        js=_script(name),
        css=_joined(f"{name}/*.css") or None,
        isolate_styles=False,
    )
    own = inbox()
    component(
        key=key,
        data=data | {"inbox": own.address(key)},
        on_events_change=partial(own.receive, key, handlers),
    )
