"""Join files and their texts to the table that describes them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

import polars as pl

from semgraph.corpus.readers.cells import ROW, Table
from semgraph.corpus.readers.columns import FILE_NAMES, TEXT_NAMES, plain

LONGEST_NAME = 300


class Catalogue:
    """The files and the ids of texts that a table may describe."""

    def __init__(self, files: Iterable[str], ids: Collection[str] = ()) -> None:
        self._endings, self._ids = defaultdict[str, list[str]](list), ids
        for file in files:
            parts = _stem(file).split("/")
            for start in range(len(parts)):
                self._endings["/".join(parts[start:])].append(file)

    def match(self, table: Table) -> list[str | None] | None:
        """Return the file or id that each row describes, or None if the table is about neither.

        A row may name its file with or without folders and extension, in any column.
        """
        if not self._endings:
            return None
        beside = _stem(table.name).rpartition("/")[0]

        def find(value: str | None) -> str | None:
            if value is None or len(value) > LONGEST_NAME:
                return None
            if value in self._ids:
                return value
            stem = _stem(value)
            for ending in (f"{beside}/{stem}", stem, stem.rpartition("/")[2]):
                if len(found := self._endings.get(ending, [])) == 1:
                    return found[0]
            return None

        found = _best(table.cells, find)
        # The cells of a large table are only a sample of it.
        whole = found and len(found) < table.height
        return _best(pl.concat(table.parts()).drop(ROW), find) if whole else found


def _best(cells: pl.DataFrame, find: Callable[[str | None], str | None]) -> list[str | None] | None:
    best: list[str | None] = []
    for column in cells:
        # A table with its own texts is a corpus, even if its years match some files' names.
        if plain(column.name) in TEXT_NAMES[:3] and not any(map(find, column.head(100))):
            return None
        matches = [find(value) for value in column]
        least = 1 if plain(column.name) in (*FILE_NAMES, "textid") else len(matches) / 2
        if _count(matches) >= least and _count(matches) > _count(best):
            best = matches
    return best or None


def _count(matches: list[str | None]) -> int:
    return len(set(matches) - {None})


def _stem(name: str) -> str:
    name = name.casefold().replace("\\", "/").removeprefix("./")
    return re.sub(
        r"(\.(txt|text|md|xml|tei|conllu|conll|vrt|vert|docx|pdf|html?))*(\.gz)?$", "", name
    )
