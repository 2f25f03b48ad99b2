"""`semgraph app`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semgraph import api


def dashboard(
    study: Annotated[Path | None, Argument(help="The study; the demo if not given.")] = None,
    port: Annotated[int, Option(min=1, max=65535)] = 8501,
    address: Annotated[
        str, Option(help="Where to listen. Others can reach any but this.")
    ] = "127.0.0.1",
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
    read_only: Annotated[
        bool | None,
        Option(help="Turn off uploads, builds and edits. On if others can reach the address."),
    ] = None,
) -> None:
    """Open the dashboard."""
    from semgraph.ui.launch import launch

    launch(api.open(study).path, address, port, browser, read_only)
