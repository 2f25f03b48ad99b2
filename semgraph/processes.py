"""Run a module of this package in a process of its own."""

import subprocess
import sys
from pathlib import Path
from typing import Any

# `-m` looks in the working folder first, so this one gives the child the very same package.
PACKAGE_PARENT = Path(__file__).parents[1]


def spawn(module: str, *arguments: object, **options: Any) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", f"semgraph.{module}", *map(str, arguments)]
    return subprocess.Popen(command, cwd=PACKAGE_PARENT, stdin=subprocess.DEVNULL, **options)
