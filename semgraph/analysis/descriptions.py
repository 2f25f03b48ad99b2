"""Corrections for senses."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from semgraph.analysis.context import context_words
from semgraph.analysis.selection import Selection
from semgraph.corpus.index.lexicon import is_content
from semgraph.corpus.index.sentences import WORD
from semgraph.graphs.alignment import RESIDUAL
from semgraph.senses.substitutes import telling
from semgraph.store.texts import Texts

SENSE_WORDS = 10
LABEL_WORDS = 3
COMPOUND = 0.25  # of a sense's uses stand beside one word, for the label to add the pair
MOSTLY = 0.6  # of them, for the pair to be the whole label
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
    context, compounds = context_words(texts, chosen, uses), _compounds(texts, uses)
    senses, found = uses["sense"].to_numpy(), {}
    for sense in uses["sense"].drop_nulls().unique():
        inside = senses == sense
        best = telling(substitutes, inside, SENSE_WORDS, texts.rarity)
        words, near = tuple(texts.names[word] for word in best), tuple(context.get(sense, ()))
        sure = np.isin(substitutes[inside, :2], best[:LABEL_WORDS]).any(1).mean() >= SURE
        label = ", ".join(words[:LABEL_WORDS]) or chosen.name
        compound, part = compounds.get(sense, ("", 0.0))
        beside = compound or (f"near {', '.join(near[:2])}" if near and not sure else "")
        if part >= MOSTLY:
            label = compound
        elif beside:
            label = f"{', '.join(words[:2]) or chosen.name} ({beside})"
        found[sense] = Description(label, words, near)
    return found


def _compounds(texts: Texts, uses: pl.DataFrame) -> dict[str, tuple[str, float]]:
    """Return the pair, such as `cloud computing`, that marks a sense, and its part of the uses."""
    text, start, end = pl.col("text"), pl.col("start").cast(pl.Int64), pl.col("end")
    first = (start - 40).clip(0)
    sides = uses.drop_nulls("sense").select(
        "sense",
        size=pl.len().over("sense"),
        form=text.str.slice(start, end - start),
        before=text.str.slice(first, start - first).str.extract(f"({WORD}) $"),
        after=text.str.slice(end, 40).str.extract(f"^ ({WORD})"),
    )
    other, form, count = pl.col("value"), pl.col("form"), pl.col("len")
    pair = pl.when(variable="before").then(other + " " + form).otherwise(form + " " + other)
    pairs = (
        sides.unpivot(["before", "after"], index=["sense", "size", "form"])
        .drop_nulls()
        .group_by("sense", "size", "variable", other=other.str.to_lowercase())
        .agg(pl.len(), pair=pair.str.to_lowercase().mode().min())
        .filter(count > 2, count > count.sum().over("variable", "other") / 2)
        .select("sense", "other", "pair", part=count / pl.col("size"))
        .filter(pl.col("part") >= COMPOUND)
        .sort("part", "pair")
    )
    return {
        sense: (pair, part)
        for sense, other, pair, part in pairs.iter_rows()
        if is_content(other, texts.language)
    }
