"""`python -m benchmarks.ablation FOLDER LANGUAGE [MODEL]`: what each of the senses' rules is worth.

The scores are those of `semgraph evaluate`, with one setting changed at a time.
"""

import json
import sys
from pathlib import Path
from typing import Any

from semgraph.evaluation.dwug import observe, predict, score
from semgraph.evaluation.folder import read_uses
from semgraph.progress import Progress
from semgraph.settings import SenseSettings, choose

CHANGES: dict[str, dict[str, float]] = {
    "as shipped": {},
    "always one sense": {"apart": 9, "stray": -9},
    "apart 0.05 lower": {"apart": SenseSettings().apart - 0.05},
    "apart 0.05 higher": {"apart": SenseSettings().apart + 0.05},
    "no chance": {"chance": 0},
    "no shading": {"shading": 0},
    "no twins": {"twins": 0},
    "no alike": {"alike": -1},
    "no stray": {"stray": -9},
    "no smallest share": {"smallest_share": 0},
}


def ablate(folder: Path, language: str, model: str | None = None) -> dict[str, Any]:
    settings = choose(language=language, sense_model=model)
    seen, rows = observe(read_uses(folder), settings, Progress()), {}
    for name, change in CHANGES.items():
        changed = settings.model_copy(update={"senses": settings.senses.model_copy(update=change)})
        scores = score(predict(seen, changed), folder)
        rows[name] = {measure: scores[measure] for measure in ("ari", "spearman")}
    return rows


if __name__ == "__main__":
    print(json.dumps(ablate(Path(sys.argv[1]), *sys.argv[2:]), indent=1))
