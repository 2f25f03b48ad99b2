"""A pretrained encoder with corrections to train, in bfloat16."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from semgraph.models.encoder import MAPS, Batch, load, run
from semgraph.models.linear import Dense
from semgraph.models.passages import Passage
from semgraph.models.sense.pooling import Through, mean_states, tokens_of
from semgraph.models.sense.views import views

WIDTH = 384  # of a use's vector
VIEWS = (0.6, 0.2, 0.2)  # the weights of the last state, the middle state and the passage
HEAD_RATE = 3e-4
WARM_UP = 0.04  # of the steps


class Corrected:
    """A linear map. A `rank` of 0 leaves it as it is, and None trains all of it."""

    def __init__(self, dense: Dense, rank: int | None) -> None:
        self.dense, self.half = dense, {"weight": dense.weight, "bias": dense.bias}
        self.trained: dict[str, Tensor] = {}
        if rank is None:
            self.trained = {name: value.clone() for name, value in self.half.items()}
        elif rank:
            outputs, inputs = dense.weight.shape
            down = torch.randn(rank, inputs) / inputs**0.5
            self.trained = {"down": down, "up": torch.zeros(outputs, rank)}
        self.half = {name: value.bfloat16() for name, value in self.half.items()}

    def __call__(self, x: Tensor) -> Tensor:
        return Dense(**self.half | {k: value.bfloat16() for k, value in self.trained.items()})(x)

    def stored(self) -> dict[str, Tensor]:
        """Return the correction as `semgraph.models.sense.shipped` reads it."""
        if "weight" not in self.trained:
            return {name: value.half() for name, value in self.trained.items()}
        change = self.trained["weight"] - self.dense.weight
        scale = change.abs().amax(1, keepdim=True).clamp_min(1e-12) / 127
        rounded = (change / scale).round().to(torch.int8)
        return {"change": rounded, "scale": scale, "bias": self.trained["bias"]}


class Network:
    """The lowest `depth` layers of a base model, of which the lowest `frozen` are not trained."""

    def __init__(self, base: str, depth: int, frozen: int, rank: int | None) -> None:
        encoder = load(base, None)
        self.about = {"base": base, "revision": encoder.revision, "depth": depth}
        self.tokens, self.mask, self.embedding = tokens_of(encoder), encoder.mask, encoder.embedding
        self.maps: dict[str, Corrected] = {}
        self.layers = []
        for at, layer in enumerate(encoder.layers[:depth]):
            maps: dict[str, Any] = {
                name: Corrected(getattr(layer, name), rank if at >= frozen else 0) for name in MAPS
            }
            self.maps |= {f"{at}.{name}": corrected for name, corrected in maps.items()}
            self.layers.append(replace(layer, **maps))
        self.head = Dense(torch.eye(WIDTH, self.embedding.words.shape[1]), torch.zeros(WIDTH))
        self.through: Through = run

    def states(self, passages: Sequence[Passage]) -> Tensor:
        """Return the mean state of each span."""

        def network(sequences: list[list[int]], read: Tensor) -> Tensor:
            batch = Batch.of(sequences)
            return self.through(self.layers, self.embedding(batch).bfloat16(), batch, read)

        with sdpa_kernel(SDPBackend.MATH):  # the fused kernel's gradient is slow on a processor
            return mean_states(network, passages)

    def vectors(self, passages: Sequence[Passage]) -> Tensor:
        return functional.normalize(self.head(self.states(passages)))

    @torch.no_grad()
    def aim(self, batches: Iterable[Sequence[Passage]], targets: Tensor) -> None:
        """Start the head as the rotation that best turns the batches' states towards targets."""
        states, mean, deviation = self._standardised(batches)
        left, _, right = torch.linalg.svd(targets.T @ states, False)
        weight = 4 * (left @ right) / deviation / len(mean) ** 0.5
        self.head = Dense(weight.contiguous(), -weight @ mean)

    @torch.no_grad()
    def open_head(self, batches: Iterable[Sequence[Passage]]) -> None:
        """Replace the head by the main axes of all three views.

        The trained head keeps only what WordNet's definitions hold. People hear more in a use.
        """
        self.through = views
        states, mean, deviation = self._standardised(batches)
        scale = torch.tensor(VIEWS).sqrt().repeat_interleave(len(mean) // len(VIEWS))
        states *= scale
        axes = torch.linalg.eigh(states.T @ states)[1][:, -WIDTH:].flip(1).T
        weight = axes * scale / deviation
        self.head = Dense(weight.contiguous(), -weight @ mean)

    def _standardised(self, batches: Iterable[Sequence[Passage]]) -> tuple[Tensor, Tensor, Tensor]:
        states = torch.cat([self.states(batch) for batch in batches])
        mean, deviation = states.mean(0), states.std(0)
        each = deviation.view(-1, self.embedding.words.shape[1])  # a row for each view
        deviation = each.clamp_min(each.median(1, keepdim=True).values / 2).flatten()
        return (states - mean) / deviation, mean, deviation

    def _trained(self) -> dict[str, Tensor]:
        body = {f"{k}.{n}": v for k, one in self.maps.items() for n, v in one.trained.items()}
        return body | {"head.weight": self.head.weight, "head.bias": self.head.bias}

    def keep(self, path: Path) -> None:
        """Save all that is trained, unrounded, to `resume` from."""
        save_file({key: value.detach() for key, value in self._trained().items()}, path)

    @torch.no_grad()
    def resume(self, path: Path) -> None:
        kept = load_file(path)
        for key, value in self._trained().items():
            value.copy_(kept[key])

    def save(self, path: Path) -> None:
        weights = {"head.weight": self.head.weight.half(), "head.bias": self.head.bias}
        for key, corrected in self.maps.items():
            weights |= {f"{key}.{name}": value for name, value in corrected.stored().items()}
        weights = {key: value.detach().contiguous() for key, value in weights.items()}
        save_file(weights, path, {"model": json.dumps(self.about)})


class Descent:
    """AdamW over so many steps. The rate warms up, and then falls to `final` times itself."""

    def __init__(self, network: Network, steps: int, rate: float, final: float = 0.0) -> None:
        body = [value for one in network.maps.values() for value in one.trained.values()]
        head = [network.head.weight, network.head.bias]
        self.trained = [value.requires_grad_() for value in body + head]
        groups = [{"params": body, "lr": rate}, {"params": head, "lr": HEAD_RATE}]
        self.optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)

        def part(step: int) -> float:
            done = step / steps
            return 0.01 + min(done / WARM_UP, final + (1 - final) * (1 - done) / (1 - WARM_UP))

        self.schedule = torch.optim.lr_scheduler.LambdaLR(self.optimiser, part)

    def step(self, loss: Tensor) -> None:
        self.optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.trained, 1.0)
        self.optimiser.step()
        self.schedule.step()
