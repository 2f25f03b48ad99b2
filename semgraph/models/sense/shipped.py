"""The models that ship with semgraph: corrections to a base model from the hub.

A file's metadata names the `base`, its `revision` and the `depth` that is kept. A map of a layer,
such as `4.qkv`, is corrected by `up @ down`, or by the 8-bit `change` times each row's `scale`.
The `head` turns a use's `views` into its vector.
"""

import hashlib
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor

from semgraph.models import encoder
from semgraph.models.hardware import device, on_device_thread
from semgraph.models.linear import Dense
from semgraph.models.sense.pooling import Pooled, packed, tokens_of
from semgraph.models.sense.views import views

FOLDER = Path(__file__).with_name("weights")


def weights_of(name: str) -> Path:
    return FOLDER / f"{name}.safetensors"


def load(name: str) -> Pooled:
    return from_file(weights_of(name))


def from_file(path: Path) -> Pooled:
    with safe_open(path, "pt") as file:
        about = json.loads(file.metadata()["model"])
    return _corrected(encoder.load(about["base"], about["revision"]), about["depth"], path)


@on_device_thread
def _corrected(base: encoder.Encoder, depth: int, path: Path) -> Pooled:
    weights = {key: value.float().to(device()) for key, value in load_file(path).items()}
    layers = []
    for at, layer in enumerate(base.layers[:depth]):
        maps: dict[str, Any] = {
            name: _map(getattr(layer, name), weights, f"{at}.{name}") for name in encoder.MAPS
        }
        layers.append(replace(layer, **maps))
    revision = hashlib.sha256(path.read_bytes()).hexdigest()[:40]
    head = Dense(weights["head.weight"], weights["head.bias"])
    return Pooled(revision, tokens_of(base), packed(base, layers, views), head)


def _map(dense: Dense, weights: dict[str, Tensor], key: str) -> Dense:
    if f"{key}.up" in weights:
        return replace(dense, up=weights[f"{key}.up"], down=weights[f"{key}.down"]).merged()
    if f"{key}.change" in weights:
        change = weights[f"{key}.change"] * weights[f"{key}.scale"]
        return Dense(dense.weight + change, weights[f"{key}.bias"])
    return dense
