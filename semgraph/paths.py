"""Where the package's own files are, and the user's when no folder was named for them."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """Return `SEMGRAPH_HOME`, or else this user's usual place for a program's data."""
    return Path(os.environ.get("SEMGRAPH_HOME") or user_data_path("semgraph")).expanduser()


def bundled(name: str) -> Path:
    """Return a file that a wheel keeps inside the package, and a checkout beside it."""
    package = Path(__file__).parent
    inside = package / "bundled" / name
    return inside if inside.exists() else package.parent / name


def demo_path() -> Path:
    return bundled("cache/demo")
