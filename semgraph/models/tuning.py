"""Teach the masked model one period's language, and measure what it learnt."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from semgraph.models.encoder import MAPS, Batch, Encoder, run
from semgraph.models.hardware import bound_memory, device, on_device_thread
from semgraph.models.masked import MaskedModel, Weights, with_weights
from semgraph.settings import Tuning

LONGEST = 126  # tokens of a sentence that are trained on
HELD_OUT = 6000  # tokens, and at most a tenth of the period
TEST = Tuning(batch=16, masked=0.15)  # how those are hidden, so that any two tunings compare
WARM_UP = 0.06
# A token's bias gets a gradient of its own only when that token is the answer, which is seldom.
BIAS_BOOST = 10


@dataclass(frozen=True)
class Lesson:
    """A batch with some tokens hidden: where they were, and what they were."""

    batch: Batch
    places: Tensor
    answers: Tensor


def divide(
    encoder: Encoder, texts: Sequence[str], tokens: int | None
) -> tuple[list[list[int]], list[list[int]]]:
    """Return sentences to train on, up to `tokens`, and other sentences to hold out."""
    encoded = encoder.tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
    sentences = [[encoder.first, *e.ids[:LONGEST], encoder.last] for e in encoded if e.ids]

    def fitting(start: int, room: float) -> int:
        end = start
        while end < len(sentences) and room > 0:
            room -= len(sentences[end])
            end += 1
        return end

    held = min(fitting(0, HELD_OUT), len(sentences) // 10)
    return sentences[held : fitting(held, tokens or float("inf"))], sentences[:held]


def lessons(
    encoder: Encoder, sentences: Sequence[list[int]], tuning: Tuning, generator: torch.Generator
) -> Iterator[Lesson]:
    """Yield one shuffled pass, hidden as RoBERTa was: 80% masks, 10% random, 10% as they are."""
    order = torch.randperm(len(sentences), generator=generator).tolist()
    for at in range(0, len(order), tuning.batch):
        batch = Batch.of(sorted((sentences[i] for i in order[at : at + tuning.batch]), key=len))
        ids = batch.ids.cpu().clone()
        inner = ((ids != encoder.first) & (ids != encoder.last)).nonzero()[:, 0]
        count = max(1, round(len(inner) * tuning.masked))
        places = inner[torch.randperm(len(inner), generator=generator)[:count]]
        answers = ids[places]
        draw = torch.rand(len(places), generator=generator)
        noise = torch.randint(len(encoder.embedding.words), draw.shape, generator=generator)
        ids[places] = torch.where(draw < 0.8, encoder.mask, torch.where(draw < 0.9, noise, answers))
        on = device()
        yield Lesson(replace(batch, ids=ids.to(on)), places.to(on), answers.to(on))


def first_weights(model: MaskedModel, tuning: Tuning, generator: torch.Generator) -> Weights:
    """Return the tensors to train, named by their path in the encoder, changing nothing yet."""
    encoder = model.encoder
    maps: dict[str, Any] = {"head.dense": encoder.head.dense}
    norms = {"head.norm": encoder.head.norm}
    for number in range(model.split, len(encoder.layers)):
        layer = encoder.layers[number]
        maps |= {f"layers.{number}.{name}": getattr(layer, name) for name in MAPS}
        norms |= {f"layers.{number}.{n}": getattr(layer, n) for n in ("mix_norm", "out_norm")}
    weights = {"head.tokens.bias": encoder.head.tokens.bias}
    if tuning.rank is None:
        if tuning.layers is None:
            norms["embedding.norm"] = encoder.embedding.norm
            weights["embedding.words"] = encoder.embedding.words
            weights["embedding.positions"] = encoder.embedding.positions
        for path, part in (maps | norms).items():
            weights |= {f"{path}.weight": part.weight, f"{path}.bias": part.bias}
    else:
        for path, dense in maps.items():
            outputs, inputs = dense.weight.shape
            down = torch.randn(tuning.rank, inputs, generator=generator) / inputs**0.5
            weights |= {f"{path}.down": down, f"{path}.up": torch.zeros(outputs, tuning.rank)}
    return {path: value.clone().to(device()).requires_grad_() for path, value in weights.items()}


@on_device_thread
def tune(
    model: MaskedModel,
    sentences: Sequence[list[int]],
    tuning: Tuning,
    seed: int,
    advance: Callable[[int], None] = lambda tokens: None,
) -> Weights:
    """Return the weights of a top that was trained on these sentences."""
    generator = torch.Generator().manual_seed(seed)
    weights = first_weights(model, tuning, generator)
    learner = with_weights(_base(model, tuning), weights)
    bias = weights["head.tokens.bias"]
    boost = 1 if tuning.rank is None else BIAS_BOOST
    groups: list[dict[str, Any]] = [
        {"params": [value for value in weights.values() if value is not bias]},
        {"params": [bias], "lr": tuning.rate * boost, "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, lr=tuning.rate, betas=(0.9, 0.98), eps=1e-6)
    steps = max(1, tuning.epochs * -(-len(sentences) // tuning.batch))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * steps), 1 - step / steps)
    )
    for _ in range(tuning.epochs):
        for lesson in lessons(model.encoder, sentences, tuning, generator):
            states = model.trunk_states(lesson.batch, learner)
            _loss(learner, model.split, states, lesson).mean().backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            bound_memory()
            advance(len(lesson.batch.ids))
    return {path: value.detach().half().cpu() for path, value in weights.items()}


def _base(model: MaskedModel, tuning: Tuning) -> Encoder:
    return model.learner if tuning.rank else model.encoder


def _loss(encoder: Encoder, split: int, states: Tensor, lesson: Lesson) -> Tensor:
    states = run(encoder.layers[split:], states, lesson.batch, lesson.places)
    scores = encoder.head.tokens(encoder.head.transform(states))
    return functional.cross_entropy(scores, lesson.answers, reduction="none")


@on_device_thread
@torch.no_grad()
def held_out_losses(
    model: MaskedModel,
    sentences: Sequence[list[int]],
    tops: Sequence[Callable[[], Weights]],
    tuning: Tuning,
    seed: int,
) -> list[float]:
    """Return the mean masked loss of each top on the same hidden tokens."""
    tests = list(lessons(model.encoder, sentences, TEST, torch.Generator().manual_seed(seed)))
    shared = [model.trunk_states(test.batch, model.encoder) for test in tests]
    losses = []
    for top in tops:
        encoder = with_weights(_base(model, tuning), top())
        states = shared if model.split else [encoder.embedding(test.batch) for test in tests]
        parts = [_loss(encoder, model.split, x, t) for x, t in zip(states, tests, strict=True)]
        losses.append(round(torch.cat(parts).mean().item(), 4))
        bound_memory()
    return losses
