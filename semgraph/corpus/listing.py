"""Lists of names, as notes and errors give them."""

from collections.abc import Sequence


def listed(names: Sequence[str], most: int = 3) -> str:
    """Return a list short enough for a sentence.

    >>> listed(["a", "b", "c", "d", "e"])
    'a, b, c and 2 more'
    """
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
