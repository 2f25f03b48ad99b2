"""See how words change meaning over time.

`build` makes a study from dated texts, and `open` returns a `Study` that answers questions.
"""

from typing import Any

from semgraph.api import build, open, update
from semgraph.errors import CorpusError, ModelError, SemgraphError, StudyError, WordError

__all__ = [
    "CorpusError",
    "ModelError",
    "SemgraphError",
    "Study",
    "StudyError",
    "WordError",
    "build",
    "open",
    "update",
]


def __getattr__(name: str) -> Any:
    if name != "Study":
        raise AttributeError(f"module 'semgraph' has no attribute {name!r}")
    from semgraph.study import Study

    return Study
