"""Other people's encoders, each read in the way that it was trained.

A masked language model is read at the word, two thirds of the way up. A model without that head,
such as one of sentence-transformers, was trained for its last layer and is read there. One whose
tokeniser has `<t>` and `</t>`, such as XL-LEXEME, gets those around the word, and is read whole.
"""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from semgraph.errors import Message, ModelError
from semgraph.models import encoder
from semgraph.models.fetching import fetch
from semgraph.models.hardware import device, on_device_thread
from semgraph.models.linear import Dense
from semgraph.models.sense.pooling import Network, Pooled, packed, tokens_of
from semgraph.models.sense.windows import Tokens

DEPTH = 2 / 3  # the top layers of a masked model serve its own task, and hold less of the sense
MASKED = ("ForMaskedLM", "ForPreTraining")
MARKS = ("<t>", "</t>")
# The mean state of these words stands for what all of a model's states have in common.
ORDINARY = (
    "The old farmer sold his horse and bought a small house near the river.",
    "Nobody could explain why prices had risen so quickly during the winter.",
    "She opened the letter, read it twice, and began to laugh.",
    "A new law gives every child the right to free medical care.",
    "Our results show that the second method works better on large samples.",
    "Soldiers crossed the border at night and burned several villages.",
    "Music and loud voices came from the kitchen, where they were cooking dinner.",
    "The team lost its final game because two good players were hurt.",
)


def load(name: str, revision: str | None) -> Pooled:
    from transformers import AutoConfig

    folder = fetch(name, revision)
    try:
        config = AutoConfig.from_pretrained(folder)
    except (OSError, ValueError) as error:
        raise _unreadable(name) from error
    masked = any(kind.endswith(MASKED) for kind in config.architectures or ())
    part = DEPTH if masked else 1
    if config.model_type in encoder.FAMILIES and config.hidden_act == "gelu":
        base = encoder.load(name, revision)
        tokens, network = tokens_of(base), packed(base, base.layers[: _depth(config, part)])
        revision = base.revision
    else:
        tokens, network = _through_transformers(name, folder, config, part)
        revision = encoder.revision_of(name, folder)
    opening, closing = map(tokens.tokenizer.token_to_id, MARKS)
    marks = None if opening is None or closing is None else (opening, closing)
    return Pooled(revision, tokens, network, _head(tokens, network, marks is None), marks)


def _depth(config: Any, part: float) -> int:
    layers: int = config.num_hidden_layers
    return round(part * layers)


def _unreadable(name: str) -> ModelError:
    fact = f"The model {name} could not be loaded as an encoder of text."
    return ModelError(Message(fact, "Name another with {sense_model}."))


def _through_transformers(
    name: str, folder: Path, config: Any, part: float
) -> tuple[Tokens, Network]:
    """For the families that the packed engine does not run, such as MPNet."""
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        tokenizer = AutoTokenizer.from_pretrained(folder)
        model, report = AutoModel.from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True, output_loading_info=True
        )
    except Exception as error:  # tokenizers raises a bare one
        raise _unreadable(name) from error
    lacking = [key for key in report["missing_keys"] if "pooler" not in key]
    if lacking or config.is_encoder_decoder or tokenizer.pad_token_id is None:
        raise _unreadable(name)
    on_device_thread(model.to)(device())
    backend, around = tokenizer.backend_tokenizer, tokenizer("")["input_ids"]
    backend.no_truncation()
    backend.no_padding()
    backend.encode_special_tokens = True
    depth = _depth(config, part)

    def states(sequences: list[list[int]], read: Tensor) -> Tensor:
        rows = [torch.tensor(ids, device=device()) for ids in sequences]
        ids = pad_sequence(rows, batch_first=True, padding_value=tokenizer.pad_token_id)
        real = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        found = model(input_ids=ids, attention_mask=real, output_hidden_states=part < 1)
        top: Tensor = found.hidden_states[depth] if part < 1 else found.last_hidden_state
        return top[real.bool()][read]

    return Tokens(backend, around[:1], around[1:]), states


@on_device_thread
@torch.no_grad()
def _head(tokens: Tokens, network: Network, standardise: bool) -> Dense:
    """A few channels of these models are large in every state, and would make all uses alike.

    A word-in-context model was trained on its own cosines, so those stay as they are.
    """
    encodings = tokens.tokenizer.encode_batch(list(ORDINARY), add_special_tokens=False)
    sequences = [[*tokens.before, *encoding.ids, *tokens.after] for encoding in encodings]
    ids = [token for sequence in sequences for token in sequence]
    words = [at for at, token in enumerate(ids) if token not in tokens.before + tokens.after]
    states = network(sequences, torch.tensor(words, device=device()))
    mean, deviation = states.mean(0), states.std(0) + 1e-4
    if not standardise:
        mean, deviation = torch.zeros_like(mean), torch.ones_like(deviation)
    return Dense(torch.diag(1 / deviation), -mean / deviation)
