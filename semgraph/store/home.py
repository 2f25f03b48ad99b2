"""Where the user's own things are kept when no folder was named for them."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """Return `SEMGRAPH_HOME`, or else this user's usual place for a program's data."""
    return Path(os.environ.get("SEMGRAPH_HOME") or user_data_path("semgraph")).expanduser()
