"""Names for senses and sources."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from semgraph.corpus.lexicon import is_content
from semgraph.corpus.sentences import WORD
from semgraph.graphs.alignment import RESIDUAL
from semgraph.senses.substitutes import telling
from semgraph.store.texts import Texts
from semgraph.words.context import context_words
from semgraph.words.selection import Selection

SENSE_WORDS = 10
LABEL_WORDS = 3
COMPOUND = 0.25  # of a sense's uses stand beside one word, for the pair to name the sense
SURE = 0.3  # of a sense's uses have a label's word among their best two, for it to stand alone
RESIDUAL_LABELS = {"usage": "uses that fit no sense", "components": "short-lived clusters"}


@dataclass(frozen=True)
class Description:
    label: str
    substitutes: tuple[str, ...]
    context: tuple[str, ...]


def sense_id(number: int) -> str:
    return f"s{number + 1}" if number >= 0 else RESIDUAL


def describe(
    texts: Texts, chosen: Selection, uses: pl.DataFrame, substitutes: np.ndarray
) -> dict[str, Description]:
    """Describe each `sense` of `uses`, which also has `text`, `start`, `end` and `unit`.

    A label is the substitutes that tell the sense from the others. The model has no good
    substitute for a name or for half of a compound, so there the context names the sense too.
    """
    context, compounds = context_words(texts, chosen, uses), _compounds(texts, chosen, uses)
    senses, found = uses["sense"].to_numpy(), {}
    for sense in uses["sense"].drop_nulls().unique():
        inside = senses == sense
        best = telling(substitutes, inside, SENSE_WORDS, texts.rarity)
        words, near = tuple(texts.names[word] for word in best), tuple(context.get(sense, ()))
        sure = np.isin(substitutes[inside, :2], best[:LABEL_WORDS]).any(1).mean() >= SURE
        label = ", ".join(words[:LABEL_WORDS]) or chosen.name
        if sense in compounds:
            label = compounds[sense] + f": {', '.join(words[:2])}" * bool(sure)
        elif near and not sure:
            label = f"{', '.join(words[:2]) or chosen.name} (near {', '.join(near[:2])})"
        found[sense] = Description(label, words, near)
    return found


def _compounds(texts: Texts, chosen: Selection, uses: pl.DataFrame) -> dict[str, str]:
    """Return the pair of words, such as `cloud computing`, that marks each sense that has one."""
    start, end, name = pl.col("start").cast(pl.Int64), pl.col("end"), pl.lit(chosen.name)
    first = (start - 40).clip(0)
    before = pl.col("text").str.slice(first, start - first).str.extract(f"({WORD}) $")
    after = pl.col("text").str.slice(end, 40).str.extract(f"^ ({WORD})")
    sides = uses.drop_nulls("sense").select(
        "sense", size=pl.len().over("sense"), before=before, after=after
    )
    other, count = pl.col("value").str.to_lowercase(), pl.col("len")
    pair = pl.when(variable="before").then(other + " " + name).otherwise(name + " " + other)
    pairs = (
        sides.unpivot(["before", "after"], index=["sense", "size"])
        .drop_nulls()
        .group_by("sense", "size", other=other, pair=pair)
        .len()
        .filter(count >= COMPOUND * pl.col("size"), count > 2, count > count.sum().over("pair") / 2)
        .sort("len", "pair")
    )
    rows = pairs.select("sense", "other", "pair").iter_rows()
    return {sense: pair for sense, other, pair in rows if is_content(other, texts.language)}


def source_names(sentences: pl.DataFrame) -> list[str]:
    """Return each sentence's group, if the corpus has groups, or else its document."""
    return sentences.select(pl.coalesce("group", "source")).to_series().to_list()
