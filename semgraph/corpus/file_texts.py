"""Texts that are no rows of a table: whole files, and the documents of TEI and tagged files."""

from collections import Counter
from collections.abc import Iterator, Sequence

import polars as pl

from semgraph.corpus.chunks import PART, Chunks
from semgraph.corpus.dates.evidence import Dated, DateNotes, ranked
from semgraph.corpus.dates.filenames import dates_in_names, why_undated
from semgraph.corpus.readers.cells import tidy
from semgraph.corpus.readers.columns import plain
from semgraph.corpus.readers.text import Text
from semgraph.settings import Reading

BATCH = 20_000  # texts held as Python objects at once
ASKED = ("file", "written", "dates", "dating_name")  # all that a text's date depends on
Record = dict[str, str | None]


class FileTexts:
    """Holds texts until all files are known, since their dates may depend on the others."""

    def __init__(self) -> None:
        self.files = Counter[str]()  # the texts in each; deleting a file withdraws them
        self.ids = set[str]()
        self.dating = DateNotes()
        self._parts, self._waiting, self._size = Chunks(), list[Record](), 0
        self._dates = dict[tuple[Dated, ...], int]()  # numbered, since many texts share theirs
        self._dating_names = dict[str, None]()

    def add(self, text: Text) -> None:
        self.files[text.file] += 1
        dating_name = text.file if text.dating_name is None else text.dating_name
        self._dating_names[dating_name] = None
        if text.id:
            self.ids.add(text.id)
        self._waiting.append(
            {
                "file": text.file,
                "number": str(self.files[text.file]),
                "id": text.id,
                "text": text.text,
                "dates": str(self._dates.setdefault(text.dates, len(self._dates))),
                "dating_name": dating_name,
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
            untidy = frame.drop("file", "id", "dating_name", "tags", strict=False)
            tidied = frame.with_columns(map(tidy, untidy))
            if "tags" in schema:  # tags count their text's characters
                tagged = frame["tags"].is_not_null()
                tidied = tidied.with_columns(frame["text"].zip_with(tagged, tidied["text"]))
            self._parts.append(tidied)
        self._waiting, self._size = [], 0

    def rows(self, described: Sequence[pl.DataFrame], reading: Reading) -> Iterator[pl.DataFrame]:
        """Yield the texts with their dates. A row of `described` is `about` a file or an id."""
        self._shelve()
        files = pl.DataFrame(
            list(self.files.items()), {"file": pl.String, "texts": pl.Int64}, orient="row"
        )
        names, own = dates_in_names(self._dating_names), list(self._dates)
        details = pl.DataFrame(schema={"about": pl.String, "written": pl.String})
        details = pl.concat([details, *described], how="diagonal")
        # ParlaMint describes each speech twice, and a corpus may have a table for each topic.
        details = details.group_by("about").agg(pl.all().drop_nulls().first()).drop_nulls("about")
        is_listed = pl.col("id").is_in(details["about"].implode())
        about = pl.when(is_listed).then("id").otherwise("file")
        for frame in self._parts:
            frame = frame.join(files, "file", maintain_order="left").with_columns(about=about)
            shared = [column for column in frame.columns if column in details.columns]
            shared.remove("about")
            frame = frame.join(details, "about", "left", suffix="*", maintain_order="left")
            frame = frame.with_columns(pl.coalesce(f"{c}*", c).alias(c) for c in shared)
            frame = _with_roles(frame.drop(f"{c}*" for c in shared), reading)
            cases = frame.select(ASKED).unique(maintain_order=True)
            found = [
                self._date(file, written, own[int(dates)], names[name], name)
                for file, written, dates, name in cases.iter_rows()
            ]
            dates = pl.DataFrame(found, {"chosen": pl.String, "undated": pl.String}, orient="row")
            frame = frame.join(cases.hstack(dates), ASKED, nulls_equal=True, maintain_order="left")
            numbered = pl.format("{}:{}", "file", "number")
            yield frame.with_columns(
                source=pl.when(pl.col("texts") > 1).then(numbered).otherwise("file"),
                written="chosen",
            ).drop("file", "number", "id", "about", "texts", "dates", "dating_name", "chosen")

    def _date(
        self, file: str, table: str | None, own: Sequence[Dated], named: str | None, name: str
    ) -> tuple[str | None, str | None]:
        """Return a text's date, or else why it has none."""
        if dates := ranked(table, own, named):
            self.dating.add(file, dates)
            return dates[0].value, None
        return None, why_undated(file) if name else None


def _with_roles(frame: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    own = {plain(column): column for column in frame.columns}
    for role, asked in (("group", reading.group_column), ("named_period", reading.period_column)):
        if asked and role not in frame.columns and plain(f"column:{asked}") in own:
            frame = frame.with_columns(pl.col(own[plain(f"column:{asked}")]).alias(role))
    return frame
