"""Texts that are no rows of a table: whole files, and the documents of TEI and tagged files."""

from collections import Counter
from collections.abc import Iterator, Sequence

import polars as pl

from semgraph.corpus.chunks import PART, Chunks
from semgraph.corpus.dates.filenames import dates_in_names
from semgraph.corpus.readers.cells import tidy
from semgraph.corpus.readers.columns import plain
from semgraph.corpus.readers.tei import Text
from semgraph.settings import Reading

BATCH = 20_000  # texts held as Python objects at once
Record = dict[str, str | None]


class FileTexts:
    """Holds texts until all files are known, since their dates may depend on the others."""

    def __init__(self) -> None:
        self.files = Counter[str]()  # the texts in each; deleting a file withdraws them
        self._parts, self._waiting, self._size = Chunks(), list[Record](), 0
        self.by_name: tuple[str, str] | None = None  # a file that its name dates, and that date
        self.by_edition: list[str] = []

    def add(self, text: Text) -> None:
        self.files[text.file] += 1
        self._waiting.append(
            {
                "file": text.file,
                "number": str(self.files[text.file]),
                "text": text.text,
                "own": text.date,
                "edition": text.edition_date,
                **({} if text.tags is None else {"tags": text.tags}),
                **{f"column:{key}": value for key, value in text.details.items()},
            }
        )
        self._size += len(text.text) + len(text.tags or "")
        if self._size >= PART or len(self._waiting) >= BATCH:
            self._shelve()

    def _shelve(self) -> None:
        if self._waiting:
            schema = {key: pl.String for record in self._waiting for key in record}
            frame = pl.DataFrame(self._waiting, schema)
            untidy = frame.drop("file", "tags", strict=False)
            tidied = frame.with_columns(map(tidy, untidy))
            if "tags" in schema:  # tags count their text's characters
                tagged = frame["tags"].is_not_null()
                tidied = tidied.with_columns(frame["text"].zip_with(tagged, tidied["text"]))
            self._parts.append(tidied)
        self._waiting, self._size = [], 0

    def rows(self, described: Sequence[pl.DataFrame], reading: Reading) -> Iterator[pl.DataFrame]:
        """A date from a metadata table beats the text's own, which beats one in a name."""
        self._shelve()
        files = pl.DataFrame(
            [(file, date, self.files[file]) for file, date in dates_in_names(self.files).items()],
            {"file": pl.String, "name": pl.String, "texts": pl.Int64},
            orient="row",
        )
        details = pl.DataFrame(schema={"file": pl.String, "written": pl.String})
        details = pl.concat([details, *described], how="diagonal").unique("file", keep="first")
        roles = {"group": reading.group_column, "named_period": reading.period_column}
        for frame in self._parts:
            frame = frame.drop(set(details.columns) - {"file"}, strict=False)
            frame = frame.join(files, "file", maintain_order="left")
            frame = frame.join(details, "file", "left", maintain_order="left")
            own = {plain(column): column for column in frame.columns}
            for role, asked in roles.items():
                if asked and role not in details.columns and plain(f"column:{asked}") in own:
                    frame = frame.with_columns(pl.col(own[plain(f"column:{asked}")]).alias(role))
            undated = frame.filter(pl.col("written").is_null(), pl.col("own").is_null())
            named = undated.select("file", "name").drop_nulls()
            self.by_name = self.by_name or next(named.iter_rows(), None)
            late = undated.filter(pl.col("name").is_null()).drop_nulls("edition")
            self.by_edition += late["file"].to_list()
            numbered = pl.format("{}:{}", "file", "number")
            yield frame.with_columns(
                source=pl.when(pl.col("texts") > 1).then(numbered).otherwise("file"),
                written=pl.coalesce("written", "own", "name", "edition"),
            ).drop("file", "number", "texts", "own", "name", "edition")
