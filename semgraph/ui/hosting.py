"""What visitors may do."""

import os

READ_ONLY_VARIABLE = "SEMGRAPH_READ_ONLY"


def read_only() -> bool:
    """Say whether uploads, builds and edits are turned off."""
    return os.environ.get(READ_ONLY_VARIABLE) == "1"
