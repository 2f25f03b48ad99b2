"""See how words change meaning over time.

`build` makes a study from dated texts, and `open` returns a `Study` that answers questions.
"""

from typing import Any

# Importing a subpackage binds its name here. `semgraph.build` must be the function, so the
# subpackage of that name is imported first, and only then is the name bound again.
import semgraph.build.progress  # noqa: F401
from semgraph.api import build, open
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
]


def __getattr__(name: str) -> Any:
    if name != "Study":
        raise AttributeError(f"module 'semgraph' has no attribute {name!r}")
    from semgraph.study import Study

    return Study
