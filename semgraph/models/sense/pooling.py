"""From a network's states to one vector for each use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn import functional

from semgraph.models.encoder import Batch, Encoder, Layer, probe, quicken, run
from semgraph.models.hardware import device, on_device_thread
from semgraph.models.linear import Dense
from semgraph.models.passages import Passage, places, read_all
from semgraph.models.sense.windows import Tokens, marked, plan

# Given sequences of ids, and places in them when laid end to end, the states at those places.
Network = Callable[[list[list[int]], Tensor], Tensor]
Through = Callable[[Sequence[Layer], Tensor, Batch, Tensor], Tensor]  # as `run` and `views` are


@dataclass(frozen=True)
class Pooled:
    """A `SenseEncoder` that averages states and passes the mean through `head`.

    It averages the word's own pieces. With `marks`, the ids that go around the word, it averages
    the whole passage instead, which takes a pass for each use.
    """

    revision: str | None
    tokens: Tokens
    network: Network
    head: Dense
    marks: tuple[int, int] | None = None

    def vectors(
        self, uses: pl.DataFrame, advance: Callable[[int], None] = lambda uses: None
    ) -> np.ndarray:
        passages = plan(self.tokens, uses)
        if self.marks:
            passages = marked(passages, *self.marks)
        if "spare" in uses.columns:
            spare = uses["spare"].to_list()
            passages = [p for p in passages if not all(spare[row] for *_, row in p.spans)]
        vectors = np.full((len(uses), len(self.head.bias)), np.nan, np.float32)
        if rows := sorted(row for passage in passages for *_, row in passage.spans):
            vectors[rows] = read_all(self._read, passages, advance)["vector"]
        return vectors

    @torch.inference_mode()
    def _read(self, passages: list[Passage]) -> tuple[list[int], dict[str, np.ndarray]]:
        means = mean_states(self.network, passages)
        vectors = functional.normalize(self.head(means)).cpu().numpy()
        return [row for passage in passages for *_, row in passage.spans], {"vector": vectors}


def mean_states(network: Network, passages: Sequence[Passage]) -> Tensor:
    """Return the mean state of each span of the passages, in their order."""
    rows, pieces, owners = places(passages)
    states = network([p.ids for p in passages], torch.tensor(pieces, device=device())).float()
    owner = torch.tensor(owners, device=device())
    sums = states.new_zeros(len(rows), states.shape[1]).index_add(0, owner, states)
    return sums / owner.bincount()[:, None]


def tokens_of(encoder: Encoder) -> Tokens:
    return Tokens(encoder.tokenizer, [encoder.first], [encoder.last])


@on_device_thread
def packed(encoder: Encoder, layers: Sequence[Layer], through: Through = run) -> Network:
    """Return layers of an encoder as a network, in this machine's quickest arithmetic."""
    sample, embedding = probe(encoder), encoder.embedding
    quick = quicken(layers, embedding(sample), sample)[0]

    def states(sequences: list[list[int]], read: Tensor) -> Tensor:
        batch = Batch.of(sequences)
        return through(quick, embedding(batch), batch, read)

    return states
