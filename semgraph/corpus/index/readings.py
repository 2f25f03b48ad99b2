"""Tell apart the readings of a spelling: lives as a noun, and lives as a verb."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from semgraph.corpus.chunks import Chunks
from semgraph.corpus.grammar.classes import CLASSES
from semgraph.corpus.grammar.tagger import MODELS, Tagger

UNTAGGED = {"guess": pl.lit(None, pl.String), "pos": pl.lit(None, pl.String)}


def read_words(
    words: Iterable[pl.DataFrame], spellings: pl.DataFrame, language: str
) -> tuple[Iterable[pl.DataFrame], pl.DataFrame]:
    """Return the words with a reading's id as their `spelling`, and a row for each reading.

    That is the spelling's row, with the tagger's `guess` and the `pos` that it stands for.
    """
    given = spellings["lemma"].is_not_null() & spellings["tag"].is_not_null()
    if language not in MODELS or given.all():
        return (part.drop("sign", "clitic") for part in words), spellings.with_columns(**UNTAGGED)
    common = pl.col("listed") | ~pl.col("capital").all().over("modern")
    tagger = Tagger(spellings.select("modern", "count", "capital", listed=common), language)
    spooled, counts = Chunks(), pl.DataFrame(schema={"key": pl.Int64, "count": pl.Int64})
    shape = len(spellings), len(tagger.tags), len(CLASSES)
    for part in words:
        keys = np.ravel_multi_index((part["spelling"].to_numpy(), *tagger.tag(part)), shape)
        found = pl.DataFrame(np.unique(keys, return_counts=True), counts.schema, orient="col")
        counts = pl.concat([counts, found]).group_by("key").sum()
        spooled.append(part.drop("sign", "clitic").with_columns(spelling=keys))
    counts = counts.sort("key")
    keys = counts["key"].to_numpy()
    spelling, guess, pos = np.unravel_index(keys, shape)
    readings = spellings[spelling].drop("id").with_row_index("id")
    readings = readings.with_columns(
        counts["count"], guess=pl.Series(tagger.tags)[guess], pos=pl.Series(CLASSES)[pos]
    )
    numbered = (
        part.with_columns(spelling=keys.searchsorted(part["spelling"].to_numpy()).astype(np.uint32))
        for part in spooled
    )
    return numbered, readings
