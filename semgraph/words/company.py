"""The company that each sense keeps, period by period: its collocates and its frames."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from semgraph.analysis.kinds import TOKEN, adjacent
from semgraph.analysis.selection import Selection, counts_of
from semgraph.store.texts import Texts

WINDOW = 4  # words on either side
CHARACTERS = 100  # within which those lie
KEPT = {"collocate": 8, "frame": 4}  # for each sense and period, and of those that came or went
FEWEST = 2  # uses in a period, for it to be listed there
CHANCE = 0.005  # of so long an absence, below which it came or went
ITEM = ["sense", "kind", "with"]


def company(texts: Texts, chosen: Selection, uses: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each sense, period, and collocate or frame. docs/findings.md has more.

    `uses` have a numbered `sense`, and their sentences' columns. In the result, `places` has the
    sentence and start of each use counted, and `came` and `went` are periods, like `period`.
    """
    sizes = uses.group_by("sense", "period").len("size")
    read = np.bincount(uses["period"].to_numpy(), minlength=len(texts.periods))
    scale = pl.lit(pl.Series(counts_of(texts, chosen) / read.clip(1))).gather(pl.col("period"))
    uses = uses.filter(pl.col("sense") >= 0)
    found = pl.concat([_collocates(texts, chosen, uses), _frames(texts, chosen, uses)])
    table = (
        found.sort("sentence", "start")
        .group_by(*ITEM, "period", "word")
        .agg(
            count=pl.len(),
            documents=pl.col("document").n_unique(),
            places=pl.concat_list("sentence", "start"),
        )
        .filter(pl.col("count").sum().over(ITEM) >= FEWEST)
        .join(sizes, on=["sense", "period"])
    )
    overall = texts.words["uses"].gather(table["word"]).arr.get(table["period"])
    # A form that two words share may be filed under the one that this period lacks.
    overall = overall.clip(lower_bound=table["count"])
    # A sample's counts are scaled up to the corpus, from which the collocate's own count comes.
    together = pl.min_horizontal(pl.col("count") * scale, overall)
    dice = 2 * together / (pl.col("size") * scale + overall)
    table = _came_and_went(table.with_columns(log_dice=(14 + dice.log(2)).round(1)), sizes)
    table = table.sort(
        "sense", "kind", "period", pl.col("count") < FEWEST, -pl.col("log_dice"),
        -pl.col("count").cast(int), "with",
    )  # fmt: skip
    most = pl.col("kind").replace_strict(KEPT, return_dtype=pl.Int64)
    top = (pl.int_range(pl.len()).over("sense", "kind", "period") < most) & (
        pl.col("count") >= FEWEST
    )
    moving = pl.col("came").is_not_null() | pl.col("went").is_not_null()
    return (
        table.with_columns(top=top)
        .filter(pl.col("top").any().over(ITEM) | moving)
        .select(*ITEM, "period", "count", "log_dice", "top", "came", "went", "places")
    )


def _rows(uses: pl.DataFrame) -> Iterator[tuple[str, int, int]]:
    return uses.select("text", "start", "end").iter_rows()


def _listed(uses: pl.DataFrame, name: str, values: list[list[str]]) -> pl.DataFrame:
    places = uses.select("sense", "period", "document", "sentence", "start")
    return places.with_columns(pl.Series(name, values, pl.List(pl.String))).explode(name)


def _collocates(texts: Texts, chosen: Selection, uses: pl.DataFrame) -> pl.DataFrame:
    near = [
        TOKEN.findall(text[max(0, start - CHARACTERS) : start].lower())[-WINDOW:]
        + TOKEN.findall(text[end : end + CHARACTERS].lower())[:WINDOW]
        for text, start, end in _rows(uses)
    ]
    found = _listed(uses, "form", near)
    found = found.join(texts.content_forms, on="form")
    found = found.drop("form").filter(pl.col("word").ne_missing(chosen.word)).unique()
    names = texts.words["word"].gather(found["word"])
    return found.with_columns(names.alias("with"), kind=pl.lit("collocate"))


def _frames(texts: Texts, chosen: Selection, uses: pl.DataFrame) -> pl.DataFrame:
    """A frame is the word with the function word just before it, or just after it."""
    small, name = texts.stop_forms, chosen.citation
    frames = [
        [f"{before} {name}"] * (before in small) + [f"{name} {after}"] * (after in small)
        for before, after in (adjacent(*row) for row in _rows(uses))
    ]
    found = _listed(uses, "with", frames).drop_nulls("with")
    return found.select(
        pl.exclude("with"), pl.lit(None, pl.UInt32).alias("word"), "with", kind=pl.lit("frame")
    )


def _came_and_went(table: pl.DataFrame, sizes: pl.DataFrame) -> pl.DataFrame:
    """Mark what is absent from more of a sense's first or last uses than chance would have it."""
    size = pl.col("size")
    parts = sizes.sort("period").select(
        "sense",
        "period",
        since=(size.cum_sum(reverse=True) / size.sum()).over("sense"),
        until=(size.cum_sum() / size.sum()).over("sense"),
    )
    documents, period = pl.col("documents").sum(), pl.col("period")
    return table.join(parts, on=["sense", "period"]).with_columns(
        came=pl.when(pl.col("since").max() ** documents < CHANCE).then(period.min()).over(ITEM),
        went=pl.when(pl.col("until").max() ** documents < CHANCE).then(period.max() + 1).over(ITEM),
    )
