"""Start a word's senses afresh: from the automatic ones, a dictionary, a table, or nothing."""

from pathlib import Path
from textwrap import shorten
from typing import Any

import polars as pl

from semgraph.analysis.selection import Selection
from semgraph.errors import SemgraphError
from semgraph.store.contents import Contents
from semgraph.store.dictionary import dictionary_of, wordnet
from semgraph.store.labels.records import Edit, Origin, joined, new_id
from semgraph.words.editing import LONGEST_DEFINITION, Editor, free_name, one_line
from semgraph.words.teaching.tables import read_table

MOST_SENSES = 32  # as many as there are keys to answer with
SHORT_NAME = 40  # characters
STARTS = {
    "automatic": "the automatic senses",
    "dictionary": "the dictionary's senses",
    "table": "a table of senses",
    "nothing": "nothing",
}


def start(contents: Contents, editor: Editor, source: Any) -> None:
    """Set the word's senses aside for new ones. `source` is a key of `STARTS`, or a table."""
    kind = source if isinstance(source, str) and source in STARTS.keys() - {"table"} else "table"
    if kind == "table" and isinstance(source, str) and not Path(source).suffix:
        raise SemgraphError(
            f"Start from automatic, dictionary, nothing, or a table's file, not {source!r}."
        )
    origins = []
    if kind == "automatic":
        groups = editor.placed.sampled.filter(pl.col("sense") >= 0).group_by("sense").agg("id")
        origins = [Origin(number=n, uses=joined(ids)) for n, ids in groups.sort("sense").rows()]
    elif kind == "dictionary":
        origins = _listed(_in_dictionary(contents, editor.placed.chosen))
    elif kind == "table":
        origins = _listed(_of_word(read_table(source, ("name",)), editor.placed.chosen.citation))
    new = {new_id(): origin for origin in origins}
    said = f"Started from {STARTS[kind]}"
    editor.save(Edit(kind="start", said=said, senses=tuple(new), text=kind), new)


def _in_dictionary(contents: Contents, chosen: Selection) -> list[dict[str, Any]]:
    """Of very many senses, the first of each part of speech are kept."""
    english = contents.settings.language == "en"  # the study may have been built without WordNet
    if (dictionary := dictionary_of(contents) or (wordnet() if english else None)) is None:
        raise SemgraphError("This study has no dictionary. Start from a table of your own.")
    word, _, pos = chosen.name.partition("/")
    entries = [e for e in dictionary.entries(chosen.citation) if not pos or e.pos in (pos, None)]
    if not entries:
        raise SemgraphError(f"The dictionary does not have “{word}”.")
    ranks = [sum(other.pos == e.pos for other in entries[:n]) for n, e in enumerate(entries)]
    kept = sorted(sorted(range(len(entries)), key=ranks.__getitem__)[:MOST_SENSES])
    rows: dict[str, dict[str, Any]] = {}
    for entry in map(entries.__getitem__, kept):
        short = shorten(entry.definition, SHORT_NAME, placeholder="…")
        names = (", ".join(entry.synonyms[:2]), short, f"{short} ({len(rows) + 1})")
        name = next(name for name in names if name and name.casefold() not in rows)
        definition = entry.definition[:LONGEST_DEFINITION]
        rows[name.casefold()] = {"name": name, "definition": definition, "example": entry.example}
    return list(rows.values())


def _of_word(table: pl.DataFrame, word: str) -> list[dict[str, Any]]:
    """One table may serve several words."""
    if "word" in table:
        table = table.filter(pl.col("word").str.to_lowercase() == word.lower())
    if not (rows := table.drop_nulls("name").to_dicts()):
        raise SemgraphError(f"The table has no senses of “{word}”.")
    return rows


def _listed(rows: list[dict[str, Any]]) -> list[Origin]:
    if len(rows) > MOST_SENSES:
        raise SemgraphError(f"There are {len(rows):,} senses, and the limit is {MOST_SENSES}.")
    names: dict[int, str] = {}
    origins = []
    for number, row in enumerate(rows):
        names[number] = free_name(row["name"], names)
        texts = {
            column: one_line(row.get(column) or "", LONGEST_DEFINITION, column)
            for column in ("definition", "example")
        }
        origins.append(Origin(number=number, name=names[number], **texts))
    return origins
