"""The words that stand near a sense's uses more often than chance would have it."""

import polars as pl

from semgraph.analysis.selection import Selection
from semgraph.corpus.index.sentences import WORD
from semgraph.store.texts import Texts

REACH = 60  # characters on either side
SHOWN = 8


def context_words(texts: Texts, chosen: Selection, uses: pl.DataFrame) -> dict[str, list[str]]:
    """Return the typical context words of each `sense` in `uses`."""
    own = [texts.ids[part] for part in chosen.citation.split() if part in texts.ids]
    own += [] if chosen.word is None else [chosen.word]
    start, end = pl.col("start").cast(pl.Int64), pl.col("end").cast(pl.Int64)
    first = (start - REACH).clip(0)
    window = pl.col("text").str.slice(first, end + REACH - first)
    # The window's ends may cut a word in two.
    window = pl.when(first > 0).then(window.str.replace(r"^\S*", "")).otherwise(window)
    cut = end + REACH < pl.col("text").str.len_chars()
    window = pl.when(cut).then(window.str.replace(r"\S*$", "")).otherwise(window)
    near = (
        uses.drop_nulls("sense")
        .select(
            "sense",
            "unit",
            size=pl.len().over("sense"),
            form=window.str.to_lowercase().str.extract_all(WORD),
        )
        .with_row_index("use")
        .explode("form")
        .join(texts.content_forms, on="form")
        .filter(~pl.col("word").is_in(own))
        .unique(["use", "word"])
        .group_by("sense", "word")
        .agg(pl.len(), pl.col("size").first(), units=pl.col("unit").n_unique())
        .filter(pl.col("len") > 1)
    )
    overall = texts.words["uses"].gather(near["word"]).arr.sum() / texts.periods["words"].sum()
    here = pl.col("len") / pl.col("size")
    by_chance = pl.lit(overall) * (2 * REACH / 6)
    own_part = here / here.sum().over("word")
    score = pl.col("units") / pl.col("size") * (here / by_chance).log() * own_part
    best = (
        near.with_columns(score=score)
        .filter(pl.col("score") > 0)
        .sort("score", "word", descending=True)
        .group_by("sense")
        .agg(pl.col("word").head(SHOWN))
    )
    return {sense: [texts.names[word] for word in words] for sense, words in best.iter_rows()}
