"""A study's documents, put together again from its sentences."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq

from semgraph.corpus.chunks import Chunks
from semgraph.store.manifest import intact, read_table
from semgraph.store.texts import Texts, write_parts

TAGGED = "tagged"
AT_ONCE = 50_000  # sentences


def write_tagged(folder: Path, documents: Chunks) -> None:
    """Keep the documents that came with their own lemmas, which their sentences do not show."""

    def tagged() -> Iterator[pl.DataFrame]:
        done = 0
        for part in documents:
            if "tags" in part.columns and part["tags"].count():
                yield part.select("text", "tags").with_row_index("document", done).drop_nulls()
            done += len(part)

    if next(tagged(), None) is not None:
        write_parts(folder, TAGGED, tagged())


def documents_of(texts: Texts) -> Iterator[pl.DataFrame]:
    """Yield `source`, `written`, `text`, `group`, the corpus's own columns, and any `tags`."""
    tagged = texts.folder / f"{TAGGED}.parquet"
    for sentences in _whole_documents(texts.folder / "sentences.parquet"):
        found = sentences.group_by("document", maintain_order=True).agg(
            pl.col("source", "group").first(),
            written=pl.col("date").first(),
            text=pl.col("text").str.join("\n\n"),
        )
        found = found.hstack(texts.own_columns(found["document"]))
        if tagged.exists():
            own = read_table(tagged, pl.col("document").is_in(found["document"].implode()))
            found = found.with_columns(tags=pl.lit(None, pl.String)).update(own, on="document")
        yield found.drop("document")


def _whole_documents(path: Path) -> Iterator[pl.DataFrame]:
    held: list[pl.DataFrame] = []
    with intact(path), pq.ParquetFile(path) as file:
        for batch in file.iter_batches(AT_ONCE):
            sentences = pl.concat([*held, pl.DataFrame(batch)])
            unfinished = pl.col("document") == pl.col("document").last()
            held = [sentences.filter(unfinished)]
            if len(whole := sentences.filter(~unfinished)):
                yield whole
    yield from held
