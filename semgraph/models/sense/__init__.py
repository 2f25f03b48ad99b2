"""The vector of a use, from one model for all periods."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl
import torch

from semgraph.models.encoder import Batch, Encoder, load, probe, quicken, run
from semgraph.models.hardware import device
from semgraph.models.passages import Passage, as_cited, places, plan, read_all

DEPTH = 2 / 3  # the top layers of a masked model serve its own task, and hold less of the sense


class SenseEncoder:
    def __init__(self, encoder: Encoder) -> None:
        self.revision = encoder.revision
        sample = probe(encoder)
        layers = encoder.layers[: round(DEPTH * len(encoder.layers))]
        quick = quicken(layers, encoder.embedding(sample), sample)[0]
        self.encoder = replace(encoder, layers=quick)

    def vectors(
        self,
        uses: pl.DataFrame,
        advance: Callable[[int], None] = lambda uses: None,
    ) -> np.ndarray:
        """Return a vector of length 1 for each row of `text`, `start`, `end` and `citation`."""

        @torch.inference_mode()
        def read(passages: list[Passage]) -> tuple[list[int], dict[str, np.ndarray]]:
            batch = Batch.of([passage.ids for passage in passages])
            rows, tokens, owners = places(passages)
            pieces = torch.tensor(tokens, device=device())
            below = self.encoder.embedding(batch)
            states = run(self.encoder.layers, below, batch, pieces).cpu().numpy()
            sizes = np.bincount(owners)
            means = np.add.reduceat(states, sizes.cumsum() - sizes) / sizes[:, None]
            return rows, {"vector": means / np.linalg.norm(means, axis=1, keepdims=True)}

        return read_all(read, plan(self.encoder, as_cited(uses), None), advance)["vector"]


def load_sense_encoder(name: str, revision: str | None) -> SenseEncoder:
    return SenseEncoder(load(name, revision))
