"""Mount the parts of a page that run in the browser. Their files are in `browser/`."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

ASSETS = Path(__file__).parent / "browser"


@cache
def _script(name: str) -> str:
    return (ASSETS / f"{name}.js").read_text(encoding="utf-8")


@cache
def styles() -> str:
    """Return all the style sheets as one element."""
    sheets = (path.read_text(encoding="utf-8") for path in sorted(ASSETS.glob("*.css")))
    return f"<style>{''.join(sheets)}</style>"


def mount(name: str, key: str, data: dict[str, Any], **handlers: Callable[[Any], None]) -> None:
    """Run `browser/NAME.js` on `data`. Each handler gets the value of the event of its name.

    The element lives for as long as a page mounts the same `key` in the same place.
    """

    def handle(event: str) -> None:
        if (value := st.session_state[key].get(event)) is not None:
            handlers[event](value)

    callbacks: dict[str, Any] = {f"on_{event}_change": partial(handle, event) for event in handlers}
    component = st.components.v2.component(
        f"semgraph_{name}", js=_script(name), isolate_styles=False
    )
    component(key=key, data=data, **callbacks)
