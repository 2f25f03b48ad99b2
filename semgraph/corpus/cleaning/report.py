"""The table of what cleaning changed: `read` is null for a word that was removed."""

import polars as pl

from semgraph.corpus.index.lexicon import fold

CHANGES = pl.Schema(
    {"scanned": pl.String(), "read": pl.String(), "why": pl.String(), "uses": pl.UInt32()}
)
REASONS = {
    "misread": "misreadings mended",
    "broken": "broken words joined",
    "list": "changed by your list",
    "garbage": "garbage words removed",
    "foreign": "foreign words removed",
}


def summary(changes: pl.DataFrame) -> str:
    """Return one sentence on what cleaning changed, with the commonest example of each kind."""
    parts = []
    for why, words in REASONS.items():
        if len(rows := changes.filter(why=why)):
            example = " → ".join(filter(None, rows.select("scanned", "read").row(0)))
            parts.append(f"{rows['uses'].sum():,} {words} ({example})")
    return f"Cleaning: {'; '.join(parts) or 'nothing needed changing'}."


def respelt(changes: pl.DataFrame, form: str) -> str:
    """Return the form that a spelling is indexed under, so that asking for Muth finds Mut."""
    read = changes.filter(pl.col("scanned").str.to_lowercase() == form)["read"].drop_nulls()
    return fold(read[0]) if len(read) else form
