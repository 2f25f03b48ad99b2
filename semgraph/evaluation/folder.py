"""Read a folder in the layout of the DWUG data sets."""

import re
import unicodedata
from pathlib import Path

import polars as pl

from semgraph.errors import CorpusError

USE_COLUMNS = ("identifier", "grouping", "context", "indexes_target_token")


def _read(path: Path, columns: tuple[str, ...]) -> pl.DataFrame:
    try:
        table = pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False, glob=False)
        table.select(columns)
    except (OSError, pl.exceptions.PolarsError) as error:
        raise CorpusError(
            f"{path} must be tab-separated UTF-8 with the columns {', '.join(columns)}."
        ) from error
    return table


def _tables(folder: Path, *patterns: str) -> list[Path]:
    """DWUG calls its files .csv and NorDiaChange .tsv. Where there are both, the first is read."""
    for pattern in patterns:
        paths = [path for suffix in ("tsv", "csv") for path in folder.glob(f"{pattern}.{suffix}")]
        if paths:
            return sorted({path.with_suffix(""): path for path in paths}.values())
    return []


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def read_uses(folder: Path) -> pl.DataFrame:
    """Return `key`, `identifier`, `period`, `text`, `start`, `end` and `citation` for each use."""
    tables = []
    for path in _tables(folder, "data/*/uses"):
        key, table = _composed(path.parent.name), _read(path, USE_COLUMNS)
        span = pl.col("indexes_target_token").str.extract_groups(r"^(\d+):(\d+)$").struct
        uses = table.select(
            "identifier", "grouping",
            key=pl.lit(key), text="context",
            start=span.field("1").cast(pl.Int64), end=span.field("2").cast(pl.Int64),
            citation=pl.lit(re.sub(r"_[a-z]{1,4}$", "", key)),
        )  # fmt: skip
        inside = (pl.col("start") < pl.col("end")) & (
            pl.col("start") < pl.col("text").str.len_chars()
        )
        faulty = uses.filter(~(inside & pl.col("grouping").is_not_null()).fill_null(False))
        if len(faulty):
            raise CorpusError(
                f"{path}: the use {faulty['identifier'][0]} needs a grouping, a context, and "
                "start:end within that context as indexes_target_token."
            )
        tables.append(uses)
    if not tables or not (uses := pl.concat(tables)).height:
        raise CorpusError(
            f"{folder} is not a DWUG folder: it has no uses in data/WORD/uses.csv or .tsv."
        )
    return uses.with_columns(period=(pl.col("grouping").rank("dense") - 1).cast(pl.UInt16))


def read_clusters(folder: Path) -> dict[str, dict[str, int]]:
    """Return each word's cluster for each use, as people's judgments gave them, without noise."""
    found = {}
    for path in _tables(folder, "clusters/opt/*", "clusters/*"):
        table = _read(path, ("identifier", "cluster"))
        table = table.select("identifier", pl.col("cluster").cast(pl.Int64, strict=False))
        found[_composed(path.stem)] = dict(table.filter(pl.col("cluster") >= 0).iter_rows())
    return found


def read_ratings(folder: Path) -> dict[str, pl.DataFrame]:
    """Return each word's judged pairs, as `one`, `other` and their mean `rating`.

    A rating of 0 means "cannot decide", and is left out.
    """
    found, pair = {}, ("identifier1", "identifier2")
    for path in _tables(folder, "data/*/judgments"):
        table = _read(path, (*pair, "judgment")).select(
            one=pl.min_horizontal(pair),
            other=pl.max_horizontal(pair),
            rating=pl.col("judgment").cast(pl.Float64, strict=False),
        )
        rated = table.filter(pl.col("rating").fill_nan(0) > 0)
        found[_composed(path.parent.name)] = rated.group_by("one", "other").mean()
    return found


def read_changes(folder: Path) -> dict[str, tuple[float, bool]]:
    """Return each word's graded and binary change, if the folder has them."""
    paths = _tables(folder, "stats/opt/stats_groupings", "stats/stats_groupings")
    if not paths:
        return {}
    table = _read(paths[0], ("lemma", "change_graded", "change_binary"))
    table = table.select(
        "lemma", pl.col("change_graded", "change_binary").cast(pl.Float64, strict=False)
    )
    return {
        _composed(word): (graded, bool(binary))
        for word, graded, binary in table.drop_nulls().iter_rows()
    }
