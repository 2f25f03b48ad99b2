"""What visitors may do."""

import logging
import os
from ipaddress import ip_address
from urllib.parse import urlsplit

import streamlit as st
from streamlit import config

from semgraph.errors import ModelError, SemgraphError, StudyError
from semgraph.words.tasks import QUEUE
from semgraph.workspace.choices import for_page

READ_ONLY_VARIABLE = "SEMGRAPH_READ_ONLY"  # "1" or "0"; if unset, the address decides

# The limits of a read-only dashboard.
MOST_USES = 600  # of a word in one period
MOST_WAITING = 8  # words being computed or in line for it
LARGEST_GRAPH = 200  # words
# Streamlit takes uploads from any session, even if no page has a box for them.
READ_ONLY_OPTIONS = {"server.maxUploadSize": 0}


def read_only() -> bool:
    """Say whether uploads, builds and edits are turned off."""
    return read_only_at(config.get_option("server.address"))


def read_only_at(address: str | None) -> bool:
    chosen = os.environ.get(READ_ONLY_VARIABLE)
    return chosen != "0" if chosen else not is_loopback(address)


def is_loopback(address: str | None) -> bool:
    """Say whether only this machine can reach a server that listens here.

    >>> [is_loopback(address) for address in ("localhost", "::1", "0.0.0.0", "", None)]
    [True, True, False, False, False]
    """
    try:
        return address == "localhost" or ip_address(address or "").is_loopback
    except ValueError:
        return False


def private() -> bool:
    """Say whether the visitor is the person who started the dashboard, who may see its paths."""
    return not read_only() and is_loopback(config.get_option("server.address"))


def guard() -> None:
    """Apply the limits, however the server was started. Raises `SemgraphError` for a stranger."""
    if not private():
        st.set_option("client.showErrorDetails", "none")  # a traceback is full of paths
    if read_only():
        QUEUE.longest = MOST_WAITING
        for name, value in READ_ONLY_OPTIONS.items():
            config.set_option(name, value)
    # Whoever chose to publish may do so under any name, and Streamlit checks names given to it.
    headers = st.context.headers
    if not (
        read_only()
        or config.get_option("server.allowedHosts")
        or is_own_page(headers.get("Host"), headers.get("Origin"))
    ):
        raise SemgraphError(
            "This dashboard can change studies, so it opens only at localhost or at a numeric "
            "address such as 127.0.0.1. A read-only dashboard can be published under a name."
        )


def is_own_page(host: str | None, origin: str | None) -> bool:
    """Say whether a connection comes from the dashboard's own page.

    Streamlit admits a site that points its name at this machine, and any page on another port.

    >>> is_own_page("127.0.0.1:8501", "http://127.0.0.1:8501")
    True
    >>> is_own_page("example.org:8501", "http://example.org:8501")
    False
    >>> is_own_page("localhost:8501", "http://localhost:3000")
    False
    """
    if host is None or origin is None:
        return True  # not a browser, so no other site is at work
    try:
        if (name := urlsplit(f"//{host}").hostname) != "localhost":
            ip_address(name or "")
        return urlsplit(origin).netloc == host
    except ValueError:
        return False


def told(error: SemgraphError) -> str:
    """Return an error's message, unless it could show a visitor a path on the server."""
    if private() or not isinstance(error, StudyError | ModelError):
        return for_page(error)
    logging.getLogger(__name__).warning("%s", error)
    if isinstance(error, ModelError):
        return "This server cannot load its language models, so only indexed words can be shown."
    return "The study cannot be read or written just now. The server's log says why."
