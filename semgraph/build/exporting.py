"""Write the target words' graphs, senses and shares as JSON files."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from semgraph.build.progress import Progress
from semgraph.graphs.alignment import OVERLAP, PERSISTENCE
from semgraph.store.contents import Contents
from semgraph.store.writing import fingerprint
from semgraph.words.assembly import ALIGNS, Word
from semgraph.words.selection import select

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


def export_targets(folder: Path, contents: Contents, progress: Progress) -> None:
    """Write a file for each target word: what `show --json` gives, by method and alignment."""
    keys = contents.manifest.targets
    progress.start("Exporting the target words", len(keys))
    for key, name in zip(keys, file_names(keys), strict=True):
        word = Word(contents, contents.entries, select(contents.texts, key))
        histories = [
            word.history(method, align, contents.settings.layers, OVERLAP, PERSISTENCE).to_json()
            for method, aligns in ALIGNS.items()
            for align in aligns
        ]
        text = json.dumps(histories, ensure_ascii=False, separators=(",", ":"))
        (folder / f"{name}.json").write_bytes(text.encode())
        progress.advance(1)
