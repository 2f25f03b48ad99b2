"""Sense encoders give what their models give, whatever is read beside a use."""

import re
from functools import cache

import numpy as np
import polars as pl
import pytest
import torch
from tiny import _save_bert
from transformers import AutoModel, AutoTokenizer, MPNetConfig, MPNetModel

from semgraph.errors import ModelError
from semgraph.models import encoder as encoders
from semgraph.models.sense import load_sense_encoder
from semgraph.models.sense.shipped import weights_of
from semgraph.models.sense.windows import MARGIN, WINDOW, window
from semgraph.settings import SENSE_MODELS, SMALL_ENGLISH

BANKS = (
    "They fished from the bank of the river.",
    "Willows grew along the muddy banks of the stream.",
    "The bank raised its interest rates.",
    "She asked the Bank for a loan.",
)
small = cache(lambda: load_sense_encoder(SMALL_ENGLISH))


def uses_of(texts, pattern):
    rows = [(text, *found.span()) for text in texts for found in re.finditer(pattern, text)]
    return pl.DataFrame(rows, {"text": str, "start": int, "end": int}, orient="row")


@pytest.mark.parametrize("name", SENSE_MODELS)
def test_shipped_weights_stay_small(name):
    assert 1e6 < weights_of(name).stat().st_size <= 15e6


def test_uses_of_one_sense_lie_together_and_other_words_far_off():
    vectors = small().vectors(uses_of([*BANKS, "He ate the soup."], "(?i)banks?|soup"))
    cosines = vectors @ vectors.T
    assert np.allclose(cosines.diagonal(), 1, atol=1e-4)
    assert min(cosines[0, 1], cosines[2, 3]) > cosines[:2, 2:4].max() + 0.2
    assert np.abs(cosines[4, :4]).max() < 0.3


def test_eight_bits_agree_with_float32(monkeypatch):
    uses = uses_of(BANKS, r"\w+")
    quick = small().vectors(uses)
    monkeypatch.setattr(encoders, "has_fast_int8", lambda: False)
    assert (quick * load_sense_encoder(SMALL_ENGLISH).vectors(uses)).sum(1).min() > 0.98


def test_a_use_has_one_vector_whatever_is_read_with_it():
    uses = uses_of([" ".join(BANKS * 6), BANKS[0]], r"\w+")
    together = small().vectors(uses)
    for row in range(0, len(uses), 17):
        assert small().vectors(uses[row])[0] @ together[row] > 0.999


def test_every_token_has_context_in_its_window():
    for length in range(1, 400, 7):
        for token in range(length):
            at = window(token, length)
            assert at <= max(0, token - MARGIN + 1) and at + WINDOW >= min(length, token + MARGIN)


def test_odd_uses_get_vectors():
    rows = [("\u200b", 0, 1), ("a [MASK] b", 2, 8), ("x " * 300, 0, 599), ("end ", 3, 4)]
    uses = pl.DataFrame(rows, ["text", "start", "end"], orient="row")
    assert np.allclose(np.linalg.norm(small().vectors(uses), axis=1), 1, atol=1e-4)
    assert small().vectors(uses.clear()).shape == (0, 384)


def saved(folder, family, marks=()):
    """A model without a head, as sentence-transformers saves one."""
    _save_bert(folder, "the state of a nation our")
    tokenizer = AutoTokenizer.from_pretrained(folder)
    tokenizer.add_tokens(list(marks))
    model = AutoModel.from_pretrained(folder)
    if family == "mpnet":
        sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64}
        model = MPNetModel(MPNetConfig(num_hidden_layers=2, initializer_range=0.2, **sizes))
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    tokenizer.save_pretrained(folder / "own")
    model.save_pretrained(folder / "own")
    return lambda text: model.eval()(tokenizer(text, return_tensors="pt")["input_ids"])[0][0]


@pytest.mark.parametrize("family", ["bert", "mpnet"])
@torch.no_grad()
def test_a_word_in_context_model_reads_the_marked_sentence_whole(family, tmp_path):
    states = saved(tmp_path, family, ("<t>", "</t>"))
    found = load_sense_encoder(str(tmp_path / "own")).vectors(
        uses_of(["the state of a nation"], "[sn]\\w+")
    )
    marked = ("the <t> state </t> of a nation", "the state of a <t> nation </t>")
    for vector, text in zip(found, marked, strict=True):
        assert torch.cosine_similarity(torch.tensor(vector), states(text).mean(0), 0) > 0.995


@pytest.mark.parametrize("family", ["bert", "mpnet"])
@torch.no_grad()
def test_a_sentence_encoder_is_read_at_its_last_layer(family, tmp_path):
    states, encoder = saved(tmp_path, family), load_sense_encoder(str(tmp_path / "own"))
    texts = ("the state of a nation", "our state")
    for vector, text in zip(encoder.vectors(uses_of(texts, "state")), texts, strict=True):
        assert (
            torch.cosine_similarity(torch.tensor(vector), encoder.head(states(text)[2]), 0) > 0.98
        )


def test_a_folder_that_holds_no_model_is_refused(tmp_path):
    with pytest.raises(ModelError, match=r"config\.json"):
        load_sense_encoder(str(tmp_path))
