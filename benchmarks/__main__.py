"""`python -m benchmarks [NAME ...]`. With no name, the benchmarks of speed run."""

import importlib
import json
import sys

SPEED = ("substitutes", "reading", "words", "pages")
SLOW = ("periods", "planted", "sampling", "cleaning", "drift", "scale")
FINDINGS = ("findings.ranking", "findings.dating", "findings.intervals")
KNOWN = (*SPEED, *SLOW, *FINDINGS)

if __name__ == "__main__":
    names = sys.argv[1:] or SPEED
    if unknown := set(names) - {*KNOWN}:
        sys.exit(f"No such benchmark: {', '.join(unknown)}. Choose from {', '.join(KNOWN)}.")
    for name in names:
        result = importlib.import_module(f"benchmarks.{name}").run()
        print(json.dumps({name: result}, indent=1, ensure_ascii=False), flush=True)
