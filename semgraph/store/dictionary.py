"""The dictionary that defines a study's senses: WordNet, or the user's table, which it keeps."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import polars as pl

from semgraph.errors import ModelError
from semgraph.models.dictionaries.entries import Dictionary, Entry
from semgraph.models.dictionaries.table import COLUMNS, Table, read_table
from semgraph.models.dictionaries.wordnet import load_wordnet
from semgraph.progress import Progress
from semgraph.store.contents import Contents
from semgraph.store.manifest import intact

WORDNET = "WordNet 3.0"
wordnet = cache(load_wordnet)


def usual_dictionary(language: str, progress: Progress) -> Dictionary | None:
    """Return WordNet for English. If it cannot be had, say so."""
    try:
        return wordnet() if language == "en" else None
    except ModelError as error:
        progress.say(f"{error} The senses get no definitions.")
        return None


def write_table(folder: Path, name: str, entries: Sequence[Entry]) -> None:
    rows = [(entry.word, entry.definition, entry.example) for entry in entries]
    pl.DataFrame(rows, COLUMNS, orient="row").write_csv(folder / name)


def table_file(contents: Contents) -> Path | None:
    if "dictionary" not in contents.manifest.stages:
        return None
    with intact(folder := contents.path("dictionary")):
        [path] = folder.glob("*.csv")
    return path


def dictionary_of(contents: Contents) -> Dictionary | None:
    """Return the study's dictionary, if it has one. Raises `ModelError` if WordNet is not here."""
    if path := table_file(contents):
        return Table(read_table(path))
    return wordnet() if contents.manifest.dictionary == WORDNET else None
