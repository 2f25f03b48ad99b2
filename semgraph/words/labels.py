"""Names for senses and sources."""

import numpy as np
import polars as pl

from semgraph.senses.substitutes import telling
from semgraph.store.texts import Texts

SENSE_WORDS = 10
LABEL_WORDS = 3
RESIDUAL_LABELS = {"usage": "uses that fit no sense", "components": "short-lived clusters"}


def sense_id(number: int) -> str:
    return f"s{number + 1}"


def sense_labels(texts: Texts, word: str, substitutes: np.ndarray, senses: np.ndarray) -> list[str]:
    """Return a label for each sense from 0 up: the substitutes that tell it from the others."""
    best = (telling(substitutes, senses == s, LABEL_WORDS) for s in range(senses.max() + 1))
    return [", ".join(texts.names[number] for number in words) or word for words in best]


def source_names(sentences: pl.DataFrame) -> list[str]:
    """Return each sentence's group, if the corpus has groups, or else its document."""
    return sentences.select(pl.coalesce("group", "source")).to_series().to_list()
