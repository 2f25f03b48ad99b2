"""The vector of a use with its word in plain sight, from one untuned model for all periods."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl
import torch

from semgraph.models.encoder import Batch, Encoder, probe, quicken, run
from semgraph.models.hardware import device
from semgraph.models.passages import Passage, as_cited, places, plan, read_all

DEPTH = 2 / 3  # the top layers of a masked model serve its own task, and hold less of the sense


class VisibleModel:
    def __init__(self, encoder: Encoder) -> None:
        sample = probe(encoder)
        layers = encoder.layers[: round(DEPTH * len(encoder.layers))]
        quick = quicken(layers, encoder.embedding(sample), sample)[0]
        self.encoder = replace(encoder, layers=quick)

    def vectors(
        self,
        uses: pl.DataFrame,
        reduce: Callable[[np.ndarray], np.ndarray],
        advance: Callable[[int], None] = lambda uses: None,
    ) -> np.ndarray:
        """Return a reduced vector for each row of `text`, `start`, `end` and `citation`."""

        @torch.inference_mode()
        def read(passages: list[Passage]) -> tuple[list[int], dict[str, np.ndarray]]:
            batch = Batch.of([passage.ids for passage in passages])
            rows, tokens, owners = places(passages)
            pieces = torch.tensor(tokens, device=device())
            below = self.encoder.embedding(batch)
            states = run(self.encoder.layers, below, batch, pieces).cpu().numpy()
            sizes = np.bincount(owners)
            means = np.add.reduceat(states, sizes.cumsum() - sizes) / sizes[:, None]
            return rows, {"visible": reduce(means)}

        return read_all(read, plan(self.encoder, as_cited(uses), None), advance)["visible"]
