"""Turn the user's files into dated documents in periods."""

import gzip
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from semgraph.errors import CorpusError
from semgraph.settings import Reading

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Documents:
    table: pl.DataFrame
    periods: list[str]
    skipped: pl.DataFrame
    notes: list[str]


def read_documents(
    sources: "str | Path | Sequence[str | Path] | pl.DataFrame | pandas.DataFrame",
    reading: Reading,
    seed: int,
    *,
    least_periods: int = 2,
) -> Documents:
    """Return the documents of files, folders or a DataFrame, divided into periods."""
    if isinstance(sources, str | Path):
        sources = [sources]
    if isinstance(sources, Sequence):
        parts = [_read(Path(source)) for source in sources]
    else:
        frame = sources if isinstance(sources, pl.DataFrame) else pl.from_pandas(sources)
        parts = [("table", frame)]
    tables = []
    for name, frame in parts:
        date = reading.date_column or ("date" if "date" in frame.columns else "year")
        text = reading.text_column or "text"
        if date not in frame.columns or text not in frame.columns:
            raise CorpusError(f"{name} has no date or text column.")
        tables.append(
            frame.cast(pl.String).select(
                pl.col(date).alias("date"),
                pl.format("{}:{}", pl.lit(name), pl.int_range(pl.len()) + 1).alias("source"),
                pl.col(text).str.strip_chars().alias("text"),
                pl.lit(None, pl.String).alias("group"),
                pl.exclude(date, text).name.prefix("column:"),
            )
        )
    table = pl.concat(tables, how="diagonal").drop_nulls(["date", "text"])
    year = pl.col("date").str.slice(0, 4).cast(pl.Int32)
    first, last = table.select(year.min().alias("a"), year.max().alias("b")).row(0)
    spec = reading.periods or f"{(last - first) // 6 + 1}y"
    if spec.endswith("y"):
        step = int(spec[:-1])
        spans = [(a, min(a + step - 1, last)) for a in range(first, last + 1, step)]
    else:
        spans = [(int(part[:4]), int(part[-4:])) for part in spec.split(",")]
    index = {y: i for i, (a, b) in enumerate(spans) for y in range(a, b + 1)}
    table = table.select(
        year.replace_strict(index, default=None, return_dtype=pl.UInt16).alias("period"), pl.all()
    ).drop_nulls("period")
    if reading.sample:
        table = table.filter(pl.int_range(pl.len()).shuffle(seed).over("period") < reading.sample)
    if len(spans) < least_periods:
        raise CorpusError("The corpus has a single period.")
    return Documents(
        table.sort("period", "date", "text"),
        [f"{a}-{b}" if a < b else str(a) for a, b in spans],
        pl.DataFrame(schema={"where": pl.String, "why": pl.String}),
        [],
    )


def _read(path: Path) -> tuple[str, pl.DataFrame]:
    if path.is_dir():
        files = sorted(path.rglob("*.txt"))
        rows = {"date": [f.name for f in files], "text": [f.read_text("utf-8") for f in files]}
        return path.name, pl.DataFrame(rows).with_columns(pl.col("date").str.extract(r"(\d{4})"))
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return path.name, pl.read_ndjson(data) if ".jsonl" in path.name else pl.read_csv(data)
