"""The findings of a study of format 1 or 2, worked out from its stored senses and then kept."""

import polars as pl

from semgraph.analysis.outline import Outline
from semgraph.analysis.selection import select, whole_word
from semgraph.store import cache
from semgraph.store.contents import Contents
from semgraph.store.entries import CHANGES
from semgraph.store.recipes import RECIPES
from semgraph.store.writing import fingerprint


def stored_changes(contents: Contents) -> pl.DataFrame:
    """Return the rows of changes, each with its finding."""
    changes = contents.entries.changes()
    if not changes["kind"].has_nulls():
        return changes
    key = f"{fingerprint(contents.manifest.stages, RECIPES, str(CHANGES))}/changes"
    if (kept := cache.fetch(key)) is not None:
        return pl.read_ipc(kept)
    texts, rows = contents.texts, []
    for word, id in changes["key", "word"].iter_rows():
        uses, row = contents.entries.senses(word, len(contents.periods))
        chosen = whole_word(texts, id) if word in texts.ids else select(texts, word)
        uses = uses.hstack(texts.sentences(uses["sentence"]))
        rows.append(row | Outline(texts, chosen, uses, least_p=row["p"]).row(row["labels"]))
    changes = pl.DataFrame(rows, CHANGES)
    cache.keep(key, changes.write_ipc(None, compression="zstd").getvalue())
    return changes
