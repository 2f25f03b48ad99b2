"""Write the target words' graphs, senses and shares as JSON files."""

import json
from pathlib import Path

from semgraph.analysis.selection import select
from semgraph.graphs.alignment import OVERLAP, PERSISTENCE
from semgraph.progress import Progress, Step
from semgraph.store.contents import Contents
from semgraph.store.names import file_names
from semgraph.words.assembly import ALIGNS, Word


def export_targets(folder: Path, contents: Contents, progress: Progress) -> None:
    """Write a file for each target word: what `show --json` gives, by method and alignment."""
    keys = contents.manifest.targets
    progress.start(Step.EXPORTING, len(keys))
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
