"""What the shipped models take from one pass, for each token of a use."""

from collections.abc import Sequence

import torch
from torch import Tensor

from semgraph.models.encoder import Batch, Layer, run

MIDDLE = 0.6  # of the layers


def views(layers: Sequence[Layer], x: Tensor, batch: Batch, read: Tensor) -> Tensor:
    """Return three states side by side, for each token in `read`.

    Its last state holds its sense, as far as WordNet knows it. Its middle state holds the nuances
    that training wears away. The mean last state of its passage holds what is spoken of.
    """
    depth = round(MIDDLE * len(layers))
    middle = run(layers[:depth], x, batch)
    last = run(layers[depth:], middle, batch)
    parts = last.split([count * length for count, length in batch.runs])
    passages = [
        part.view(count, length, -1)[:, 1:-1].sum(1) / max(length - 2, 1)  # it may have no token
        for part, (count, length) in zip(parts, batch.runs, strict=True)
    ]
    passage = (batch.positions == 0).cumsum(0)[read] - 1
    return torch.cat([last[read], middle[read], torch.cat(passages)[passage]], 1)
