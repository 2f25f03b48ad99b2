"""A pretrained BERT-family encoder, run on sentences packed end to end without padding."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from semgraph.errors import Message, ModelError
from semgraph.models.fetching import fetch
from semgraph.models.hardware import device, frozen, has_fast_int8, in_eight_bits, on_device_thread
from semgraph.models.linear import Dense

FAMILIES = ("bert", "roberta", "xlm-roberta", "camembert")
SETUP = ("config.json", "*token*.json", "vocab.*", "merges.txt", "*.model")
MAPS = ("qkv", "mix", "widen", "narrow")
Map = Callable[[Tensor], Tensor]


@dataclass
class Norm:
    weight: Tensor
    bias: Tensor
    eps: float

    def __call__(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, self.weight.shape, self.weight, self.bias, self.eps)


@dataclass(frozen=True)
class Batch:
    """Token sequences end to end. `runs` holds (count, length) for each run of equal lengths."""

    ids: Tensor
    positions: Tensor
    runs: list[tuple[int, int]]

    @classmethod
    def of(cls, sequences: Sequence[Sequence[int]]) -> "Batch":
        lengths = [len(sequence) for sequence in sequences]
        return cls(
            torch.tensor(list(chain.from_iterable(sequences)), device=device()),
            torch.tensor(list(chain.from_iterable(map(range, lengths))), device=device()),
            [(len(list(run)), length) for length, run in groupby(lengths)],
        )


@dataclass
class Embedding:
    words: Tensor
    positions: Tensor
    norm: Norm

    def __call__(self, batch: Batch) -> Tensor:
        words = functional.embedding(batch.ids, self.words)
        return self.norm(words + functional.embedding(batch.positions, self.positions))


@dataclass
class Layer:
    heads: int
    qkv: Map
    mix: Map
    mix_norm: Norm
    widen: Map
    narrow: Map
    out_norm: Norm

    def __call__(self, x: Tensor, batch: Batch, read: Tensor | None = None) -> Tensor:
        """Return the next states, of all tokens or only of the rows in `read`."""
        attended = []
        parts = self.qkv(x).split([count * length for count, length in batch.runs])
        for part, (count, length) in zip(parts, batch.runs, strict=True):
            q, k, v = part.view(count, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
            heads = functional.scaled_dot_product_attention(q, k, v)
            attended.append(heads.transpose(1, 2).reshape(count * length, -1))
        context = attended[0] if len(attended) == 1 else torch.cat(attended)
        if read is not None:
            context, x = context[read], x[read]
        x = self.mix_norm(self.mix(context).add_(x))
        return self.out_norm(self.narrow(functional.gelu(self.widen(x))).add_(x))


@dataclass
class Head:
    """What turns a state into a score for each token."""

    dense: Dense
    norm: Norm
    tokens: Dense

    def transform(self, x: Tensor) -> Tensor:
        return self.norm(functional.gelu(self.dense(x)))


@dataclass
class Encoder:
    """The parts of one pretrained model. `tokenizer` is a `tokenizers.Tokenizer`."""

    name: str
    revision: str | None
    tokenizer: Any
    first: int
    last: int
    mask: int
    embedding: Embedding
    layers: list[Layer]
    head: Head


def run(layers: Sequence[Layer], x: Tensor, batch: Batch, read: Tensor | None = None) -> Tensor:
    """Pass states through layers. The last works only on the rows in `read`, if given."""
    if not layers:
        return x if read is None else x[read]
    for layer in layers[:-1]:
        x = layer(x, batch)
    return layers[-1](x, batch, read)


def probe(encoder: Encoder) -> Batch:
    """Return a fixed spread of tokens, which is enough to show the model's large channels."""
    generator = torch.Generator().manual_seed(0)
    ids = torch.randint(len(encoder.embedding.words) // 4, (4, 24), generator=generator)
    ids[:, 0], ids[:, -1], ids[:, 8] = encoder.first, encoder.last, encoder.mask
    return Batch.of(ids.tolist())


def with_maps(layer: Layer, change: Callable[[Dense], Dense]) -> Layer:
    """Return a layer of plain maps with each of them changed."""
    maps: dict[str, Any] = {name: change(getattr(layer, name)) for name in MAPS}
    return replace(layer, **maps)


def quicken(layers: Sequence[Layer], x: Tensor, batch: Batch) -> tuple[list[Layer], Tensor]:
    """Return the layers in this machine's quickest arithmetic, and their output for `x`."""
    if not has_fast_int8():
        quick = [with_maps(layer, frozen) for layer in layers]
        return quick, run(quick, x, batch)
    quick = []
    for layer in layers:
        made: dict[str, Any] = {}

        def watched(name: str, dense: Any, made: dict[str, Any] = made) -> Map:
            def call(sample: Tensor) -> Tensor:
                made[name] = in_eight_bits(dense, None if name == "narrow" else sample)
                return made[name](sample)

            return call

        maps: dict[str, Any] = {name: watched(name, getattr(layer, name)) for name in MAPS}
        x = replace(layer, **maps)(x, batch)
        quick.append(replace(layer, **made))
    return quick, x


def load(name: str, revision: str | None, masked: bool = False) -> Encoder:
    """Return a language model from a folder, the local cache or the Hugging Face hub.

    Unless it is to be `masked`, its layers are enough, and `Encoder.head` may mean nothing.
    Raises `ModelError` if it cannot be had, is not whole, or is not of the BERT family.
    """
    # It is read as a folder, since `local_files_only` still lets a request out.
    folder = fetch(name, revision)
    from transformers import AutoConfig, AutoModelForMaskedLM, AutoTokenizer, logging

    def refusal(fault: str) -> ModelError:
        return ModelError(Message(f"The model {name} {fault}", "Name another with {model}."))

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(folder)
        if config.model_type not in FAMILIES or config.hidden_act != "gelu":
            raise refusal(f"is a {config.model_type} model, and none of {', '.join(FAMILIES)}.")
        tokenizer = AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
        model, report = AutoModelForMaskedLM.from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True, output_loading_info=True
        )
    except ModelError:
        raise
    except Exception as error:  # tokenizers raises a bare one
        raise refusal(f"could not be loaded: a file in {folder} is damaged.") from error
    # Whatever is missing, transformers fills with random numbers or leaves empty.
    if not config.vocab_size / 2 < len(tokenizer) <= config.vocab_size:
        raise refusal(
            f"knows {config.vocab_size:,} tokens and its tokeniser {len(tokenizer):,}, so they "
            "do not belong together."
        )
    missing = sorted(report["missing_keys"])
    if layers := [key for key in missing if key.startswith(model.base_model_prefix)]:
        raise refusal(f"lacks some of its weights, such as {layers[0]}.")
    if missing and masked:
        raise refusal("has no head for filling in a masked word, so it can suggest no words.")
    return _parts(name, revision_of(name, folder), model.requires_grad_(False), tokenizer)


def revision_of(name: str, folder: Path) -> str:
    """Return the hub's revision of a fetched model, or a digest of a folder's weights."""
    return _digest(folder.glob("*.safetensors")) if Path(name).is_dir() else folder.name


def folder_setup(name: str) -> list[str]:
    """Return a digest of a model's tokeniser and configuration, if it is a folder.

    A folder's revision covers only its weights, whereas the hub's covers every file.
    """
    if not Path(name).is_dir():
        return []
    return [_digest(path for pattern in SETUP for path in Path(name).glob(pattern))]


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in sorted(paths):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:40]


@on_device_thread
def _parts(name: str, revision: str | None, model: Any, tokenizer: Any) -> Encoder:
    """The weights are a map of their file, which stays in memory while any of them is held.

    So all are copied but the layers' matrices, which may be dropped for their 8-bit form.
    """

    def dense(*modules: Any) -> Dense:
        if len(modules) == 1:
            return Dense(modules[0].weight.data, modules[0].bias.data.clone())
        return Dense(torch.cat([m.weight for m in modules]), torch.cat([m.bias for m in modules]))

    def norm(module: Any) -> Norm:
        return Norm(module.weight.data.clone(), module.bias.data.clone(), module.eps)

    table = model.to(device()).base_model.embeddings
    if model.config.model_type == "bert":
        start, top = 0, model.cls.predictions
        head = Head(dense(top.transform.dense), norm(top.transform.LayerNorm), dense(top.decoder))
    else:
        start, top = table.padding_idx + 1, model.lm_head
        head = Head(dense(top.dense), norm(top.layer_norm), dense(top.decoder))
    words = table.word_embeddings.weight.data.clone()
    tied = head.tokens.weight.data_ptr() == table.word_embeddings.weight.data_ptr()
    head.tokens.weight = words if tied else head.tokens.weight.clone()
    head.dense.weight = head.dense.weight.clone()
    positions = table.position_embeddings.weight[start:] + table.token_type_embeddings.weight[0]
    layers = [
        Layer(
            model.config.num_attention_heads,
            dense(*(getattr(layer.attention.self, part) for part in ("query", "key", "value"))),
            dense(layer.attention.output.dense),
            norm(layer.attention.output.LayerNorm),
            dense(layer.intermediate.dense),
            dense(layer.output.dense),
            norm(layer.output.LayerNorm),
        )
        for layer in model.base_model.encoder.layer
    ]
    backend = tokenizer.backend_tokenizer
    backend.no_truncation()
    backend.no_padding()
    backend.encode_special_tokens = True  # "<mask>" in a user's text is just text
    return Encoder(
        name,
        revision,
        backend,
        tokenizer.cls_token_id,
        tokenizer.sep_token_id,
        tokenizer.mask_token_id,
        Embedding(words, positions, norm(table.LayerNorm)),
        layers,
        head,
    )
