"""Try a GPU on a layer like the models' own: `python -m semgraph.models.gpu_check cuda`."""

import sys

import torch
from torch import Tensor
from torch.nn import functional

from semgraph.models.encoder import Batch, Embedding, Layer, Norm, run
from semgraph.models.hardware import PROCESSOR, set_precision
from semgraph.models.linear import Dense

WIDTH, TOKENS, HEADS = 128, 300, 4
RUNS = [(3, 7), (1, 12), (2, 40)]  # sentences, and their length
# Of a result's length. CUDA's short mantissa is good to about a thousandth in each product.
TOLERANCE = 0.02


def results(where: torch.device) -> list[Tensor]:
    """Return two layers' scores for some tokens, and the gradients that tuning would follow."""
    generator = torch.Generator().manual_seed(0)
    weights = []

    def drawn(*shape: int) -> Tensor:
        weight = torch.randn(shape, generator=generator) / shape[-1] ** 0.5
        weights.append(weight.to(where).requires_grad_())
        return weights[-1]

    def dense(inputs: int, outputs: int) -> Dense:
        return Dense(drawn(outputs, inputs), drawn(outputs))

    def norm() -> Norm:
        return Norm(1 + drawn(WIDTH), drawn(WIDTH), 1e-5)

    positions = torch.cat([torch.arange(length).repeat(count) for count, length in RUNS])
    ids = torch.randint(TOKENS, positions.shape, generator=generator).to(where)
    batch, read = Batch(ids, positions.to(where), RUNS), torch.arange(0, len(ids), 5).to(where)
    embedding = Embedding(drawn(TOKENS, WIDTH), drawn(TOKENS, WIDTH), norm())
    layer = Layer(
        HEADS, dense(WIDTH, 3 * WIDTH), dense(WIDTH, WIDTH), norm(),
        dense(WIDTH, 4 * WIDTH), dense(4 * WIDTH, WIDTH), norm(),
    )  # fmt: skip
    scores = dense(WIDTH, TOKENS)(run([layer, layer], embedding(batch), batch, read))
    functional.cross_entropy(scores, ids[read]).backward()
    gradients = (weight.grad.cpu() for weight in weights if weight.grad is not None)
    return [scores.detach().cpu(), *gradients]


def agrees(kind: str) -> bool:
    """Say whether a device gives the processor's numbers. One that is no number never agrees."""
    expected = results(PROCESSOR)
    set_precision(kind)
    pairs = zip(results(torch.device(kind)), expected, strict=True)
    return all(bool((got - right).norm() <= TOLERANCE * right.norm()) for got, right in pairs)


if __name__ == "__main__":
    print(agrees(sys.argv[1]))
