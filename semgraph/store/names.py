"""Names for a word's files."""

from collections import Counter
from collections.abc import Sequence
from urllib.parse import quote

from semgraph.store.writing import fingerprint

LONGEST_NAME = 80


def file_name(key: str) -> str:
    """Return a name for a word's files that is safe, and its own, on any system.

    >>> file_name("white house"), file_name("../=x")
    ('word-white%20house', 'word-..%2F%3Dx')
    """
    name = quote(key, safe="")
    return f"word-{name if len(name) <= LONGEST_NAME else name[:LONGEST_NAME] + fingerprint(key)}"


def file_names(keys: Sequence[str]) -> list[str]:
    """Return the words' file names, which differ by more than case, as Windows and macOS need.

    >>> file_names(["Essen", "essen", "Haus"])
    ['word-Essen', 'word-essen~2', 'word-Haus']
    """
    taken: Counter[str] = Counter()
    names = {}
    for key in sorted(keys):
        name = file_name(key)
        taken[name.lower()] += 1
        names[key] = name if taken[name.lower()] == 1 else f"{name}~{taken[name.lower()]}"
    return [names[key] for key in keys]
