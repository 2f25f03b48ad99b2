"""Bring each click in a component to its handler once, and in order.

Streamlit's triggers travel with one request. A quick second click replaces that request or stops
its callback, and a trigger of a component that has just left the page cannot be read. So a
component keeps its latest events, numbered, in its state, which travels with every request.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from threading import Lock
from typing import Any
from uuid import uuid4

import streamlit as st

Handlers = Mapping[str, Callable[[Any], None]]


@dataclass
class Inbox:
    """What one session has heard from its components, by their keys."""

    id: str = field(default_factory=lambda: uuid4().hex)
    heard: dict[str, int] = field(default_factory=dict)
    waiting: dict[str, Handlers] = field(default_factory=dict)
    lock: Lock = field(default_factory=Lock)  # a stopped run goes on beside the next for a while

    def address(self, key: str) -> str:
        """A tab outlives a restarted server, whose new session must not repeat its edits."""
        return f"{self.id} {key}"

    def receive(self, key: str, handlers: Handlers) -> None:
        with self.lock:
            self.waiting[key] = handlers
        self.deliver()

    def deliver(self) -> None:
        """Handle whatever waits. Streamlit may stop this at any use of the session's state."""
        with self.lock:
            for key, handlers in list(self.waiting.items()):
                while event := self._next(key):
                    self.heard[key] = event["number"]
                    if handler := handlers.get(event["name"]):
                        handler(event["value"])
                del self.waiting[key]

    def _next(self, key: str) -> dict[str, Any] | None:
        told = st.session_state.get(key, {}).get("events", ())
        own = (event for event in told if event["inbox"] == self.address(key))
        return next((event for event in own if event["number"] > self.heard.get(key, 0)), None)


def inbox() -> Inbox:
    found: Inbox = st.session_state.setdefault("inbox", Inbox())
    return found
