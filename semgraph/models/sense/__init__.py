"""The vector of a use, from one model for all periods. docs/sense-model.md describes the models."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
import polars as pl

from semgraph.models.sense import pretrained, shipped
from semgraph.settings import SENSE_MODELS


class SenseEncoder(Protocol):
    """Puts the uses of one sense near each other, and unrelated uses near a cosine of 0."""

    @property
    def revision(self) -> str | None:
        """What changes whenever the vectors would."""

    def vectors(self, uses: pl.DataFrame, advance: Callable[[int], None] = ...) -> np.ndarray:
        """Return a vector of length 1 for each row of `text`, `start`, `end` and `citation`.

        A use's vector does not depend on the other rows. One that is marked `spare` gets NaN if
        it would take a pass of its own.
        """


def load_sense_encoder(name: str, revision: str | None = None) -> SenseEncoder:
    """Return one of `SENSE_MODELS`, or any encoder from a folder or the Hugging Face hub.

    Raises `ModelError` if it cannot be had.
    """
    return shipped.load(name) if name in SENSE_MODELS else pretrained.load(name, revision)
