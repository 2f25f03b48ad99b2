"""Start the dashboard's server."""

import errno
import os
import socket
from pathlib import Path

from semgraph import terminal
from semgraph.errors import SemgraphError
from semgraph.paths import bundled


def launch(
    study_path: Path, address: str, port: int, browser: bool, read_only: bool | None = None
) -> None:
    """Serve a study until interrupted. Raises `SemgraphError` if the port cannot be had.

    Unless `read_only` says, it is on wherever other machines can reach the address.
    """
    _check_port(address, port)
    from streamlit.web import cli

    from semgraph.ui import hosting

    if read_only is None:
        read_only = hosting.read_only_at(address)
    os.environ["SEMGRAPH_STUDY"] = str(study_path.resolve())
    os.environ[hosting.READ_ONLY_VARIABLE] = str(int(read_only))
    if read_only:
        terminal.say("Read-only: uploads, builds and edits are off. --no-read-only allows them.")
    elif not hosting.is_loopback(address):
        terminal.say("Anyone who can reach this address can upload, edit and delete.", "red")
    host = "localhost" if address in ("0.0.0.0", "::") else address
    terminal.say(f"The dashboard is at http://{f'[{host}]' if ':' in host else host}:{port}")
    # These also override whatever Streamlit settings the user has for other apps.
    options = {
        "server.address": address,
        "server.port": port,
        "server.headless": not browser,
        "server.showEmailPrompt": False,
        "server.enableCORS": True,
        "server.enableXsrfProtection": True,
        "browser.serverAddress": host,
        # This also withholds an advertisement for developers' tools, which covers the controls.
        "logger.hideWelcomeMessage": True,
        "browser.gatherUsageStats": False,
    } | (hosting.READ_ONLY_OPTIONS if read_only else {})
    flags = [f"--{name}={value}" for name, value in options.items()]
    cli.main(["run", str(bundled("app.py")), *flags], "streamlit", standalone_mode=False)


def _check_port(address: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        socket.create_server((address, port), family=family).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SemgraphError(
                f"Port {port} is in use, perhaps by a dashboard that is already open at "
                f"http://127.0.0.1:{port}. Close that, or choose another port with --port."
            ) from None
        raise SemgraphError(
            f"The dashboard cannot listen on {address}, port {port}: {error.strerror}. "
            "Choose another --address or --port."
        ) from None
