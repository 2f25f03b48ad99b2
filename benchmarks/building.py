"""The time and memory of building the demo's corpus, with `quick` and with `default`."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.common import timed
from precompute.demo import WORDS, write_corpus

BEFORE_BROWSING = ("reading", "corpus", "vectors", "targets", "index")


def build(preset: str) -> dict[str, Any]:
    import resource  # not on Windows

    with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as out:
        write_corpus(Path(corpus))
        command = [sys.executable, "-m", "semgraph", "build", corpus, "--out", out, "--json"]
        command += ["--preset", preset, "--periods", "40y", "--words", ",".join(WORDS.split())]
        printed, seconds = timed(lambda: subprocess.check_output(command))
    stages = json.loads(printed)["stages"]
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return {
        "minutes": round(seconds / 60, 1),
        "minutes_to_ranking": round(sum(stages[s]["seconds"] for s in BEFORE_BROWSING) / 60, 1),
        "peak_gigabytes": round(peak / (1e9 if sys.platform == "darwin" else 1e6), 2),
        "stages": stages,
    }


def run() -> dict[str, Any]:
    return {preset: build(preset) for preset in ("quick", "default")}
