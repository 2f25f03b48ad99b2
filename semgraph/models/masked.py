"""The masked model: one frozen trunk, and a tuned top for each period."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import polars as pl
import torch
from torch import Tensor

from semgraph.models.encoder import Batch, Encoder, Layer, probe, quicken, run, with_maps
from semgraph.models.hardware import device, frozen, on_device, on_device_thread
from semgraph.models.linear import Dense
from semgraph.models.passages import Passage, places, plan, read_all
from semgraph.settings import SUBSTITUTES

Weights = dict[str, Tensor]
SCORED_AT_ONCE = 256  # masks


def with_weights(encoder: Encoder, weights: Weights) -> Encoder:
    """Return the encoder with the tensor at each path, such as `layers.11.mix.up`, replaced."""

    def put(part: Any, path: list[str], value: Tensor) -> Any:
        if not path:
            return value
        if isinstance(part, list):
            at = int(path[0])
            return [*part[:at], put(part[at], path[1:], value), *part[at + 1 :]]
        return replace(part, **{path[0]: put(getattr(part, path[0]), path[1:], value)})

    for path, value in weights.items():
        value = value.to(device(), torch.float32)
        encoder = put(encoder, path.split("."), value)
        if path == "embedding.words":  # the head scores tokens with the same table
            encoder = put(encoder, ["head", "tokens", "weight"], value)
    return encoder


def _copied(layer: Layer) -> Layer:
    """Return a layer that holds nothing of the model's file in memory."""
    return with_maps(layer, lambda dense: replace(dense, weight=dense.weight.clone()))


@dataclass(frozen=True)
class Top:
    """A period's layers, and a head cut down to the tokens that are words of that period."""

    encoder: Encoder
    layers: list[Layer]
    scores: Dense
    owners: Tensor  # for each token kept, its place in `words`
    words: Tensor


class MaskedModel:
    """An encoder whose top `tuned` layers belong to the periods; None gives them every layer."""

    @on_device_thread
    def __init__(self, encoder: Encoder, tuned: int | None) -> None:
        self.split = max(0, len(encoder.layers) - tuned) if tuned else 0
        self._probe = probe(encoder)
        self._trunk, self._probed = quicken(
            encoder.layers[: self.split], encoder.embedding(self._probe), self._probe
        )
        own = [_copied(layer) for layer in encoder.layers[self.split :]]
        self.encoder = replace(encoder, layers=[*self._trunk, *own])

    @cached_property
    def learner(self) -> Encoder:
        """The encoder in the form that is quickest to train low-rank corrections on."""
        fixed, head = partial(frozen, tuning=True), self.encoder.head
        own = [with_maps(layer, fixed) for layer in self.encoder.layers[self.split :]]
        head = replace(head, dense=fixed(head.dense), tokens=fixed(head.tokens))
        return replace(self.encoder, layers=[*self._trunk, *own], head=head)

    @cached_property
    def whole_words(self) -> pl.DataFrame:
        """The tokens that can be a whole word, in lower case: `token` and `form`."""
        tokenizer = self.encoder.tokenizer
        count = min(tokenizer.get_vocab_size(), len(self.encoder.embedding.words))
        texts = [text.strip() for text in tokenizer.decode_batch([[i] for i in range(count)])]
        # A piece from inside a word is not what its own text is tokenised as.
        again = tokenizer.encode_batch_fast(texts, add_special_tokens=False)
        whole = [i for i, encoding in enumerate(again) if encoding.ids == [i]]
        return pl.DataFrame({"token": whole, "form": [texts[i].lower() for i in whole]})

    def trunk_states(self, batch: Batch, encoder: Encoder) -> Tensor:
        """Return the states below the top. `encoder` matters only if its embeddings are tuned."""
        return run(self._trunk, encoder.embedding(batch), batch)

    @on_device_thread
    def top(self, weights: Weights, forms: pl.DataFrame) -> Top:
        """Return a period's top. `forms` has the `form` and `word` id of each allowed answer."""
        encoder = with_weights(self.encoder, weights)
        merged = [with_maps(layer, Dense.merged) for layer in encoder.layers[self.split :]]
        layers = quicken(merged, self._probed, self._probe)[0]
        allowed = self.whole_words.join(forms, on="form").sort("word", "token")
        words, owners = np.unique(allowed["word"].to_numpy().astype(np.int64), return_inverse=True)
        tokens = torch.tensor(allowed["token"].to_list(), dtype=torch.long, device=device())
        scores = Dense(encoder.head.tokens.weight[tokens], encoder.head.tokens.bias[tokens])
        return Top(encoder, layers, frozen(scores), torch.tensor(owners), torch.tensor(words))

    def substitutes(
        self,
        uses: pl.DataFrame,
        masked: float,
        top: Top,
        advance: Callable[[int], None] = lambda uses: None,
    ) -> np.ndarray:
        """Hide each use of `text`, `start`, `end` and `word`, and return the `best` for the gap."""
        return best(top, self.states(uses, masked, top, advance), uses["word"])

    def states(
        self, uses: pl.DataFrame, masked: float, top: Top, advance: Callable[[int], None]
    ) -> np.ndarray:
        """Hide each use of `text`, `start` and `end`, and return what the head scores there.

        A use's state depends only on its sentence, and on the other uses given of that sentence.
        """

        @torch.inference_mode()
        def read(passages: list[Passage]) -> tuple[list[int], dict[str, np.ndarray]]:
            batch = Batch.of([passage.ids for passage in passages])
            rows, tokens, _ = places(passages)
            masks = torch.tensor(tokens, device=device())
            states = run(top.layers, self.trunk_states(batch, top.encoder), batch, masks)
            return rows, {"state": top.encoder.head.transform(states).cpu().numpy()}

        return read_all(read, plan(self.encoder, uses, masked), advance)["state"]


def best(top: Top, states: np.ndarray, own: pl.Series) -> np.ndarray:
    """Return the words offered for each state of a mask, given the id of the word that it hides.

    They are word ids, best first, never the use's own, and -1 where there are too few.
    The forms of a word pool their probabilities.
    """
    hidden = own.cast(pl.Int64).fill_null(-1).to_numpy()

    @torch.inference_mode()
    def score(at: int) -> np.ndarray:
        rows = slice(at, at + SCORED_AT_ONCE)
        some = torch.tensor(states[rows], dtype=torch.float32, device=device())
        return _best(top, some, torch.tensor(hidden[rows]))

    return np.concatenate([*on_device(score, range(0, len(states), SCORED_AT_ONCE))])


def _best(top: Top, states: Tensor, own: Tensor) -> np.ndarray:
    chances = top.scores(states).softmax(1).cpu()
    # On a GPU index_add_ sums in any order, so the processor pools the forms of each word.
    pooled = torch.zeros(len(top.words), len(states))
    pooled.index_add_(0, top.owners, chances.T.contiguous())
    pooled.masked_fill_(top.words[:, None] == own, -1)
    values, columns = pooled.T.topk(min(SUBSTITUTES, len(top.words)))
    found = np.full((len(states), SUBSTITUTES), -1, np.int32)
    found[:, : columns.shape[1]] = torch.where(values >= 0, top.words[columns], -1).numpy()
    return found
