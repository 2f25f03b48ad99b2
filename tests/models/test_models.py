"""The fast path gives what the model itself gives."""

import socket
from functools import cache
from itertools import pairwise

import numpy as np
import polars as pl
import pytest
import torch
from huggingface_hub import close_session
from transformers import AutoModelForMaskedLM

from semgraph.analysis.reading import Models, Reader, with_text
from semgraph.analysis.sampling import sample
from semgraph.models import encoder as encoders
from semgraph.models import tuning
from semgraph.models.encoder import Batch, probe, quicken, run
from semgraph.models.hardware import device
from semgraph.models.masked import MaskedModel
from semgraph.models.passages import plan
from semgraph.settings import PRESETS

ROBERTA, BERT = PRESETS["quick"]["model"], "google-bert/bert-base-uncased"
load = cache(encoders.load)


@pytest.fixture(scope="module")
def uses(study):
    texts = study.contents.texts
    words = [study.select(word) for word in ("power", "government", "state", "people")]
    return with_text(texts, sample(texts, words, 0, 15))


@pytest.mark.parametrize("name", [ROBERTA, BERT])
@torch.no_grad()
def test_packed_and_quickened_layers_agree_with_transformers(name, uses):
    encoder, reference = load(name, None), AutoModelForMaskedLM.from_pretrained(name)
    sequences = [passage.ids for passage in plan(encoder, uses, 0)][:30]
    batch = Batch.of(sequences)
    masks = (batch.ids == encoder.mask).nonzero()[:, 0]
    expected = torch.cat(
        [reference(torch.tensor([ids])).logits[0, [ids.index(encoder.mask)]] for ids in sequences]
    )

    def scores(layers):
        return encoder.head.tokens(
            encoder.head.transform(run(layers, encoder.embedding(batch), batch, masks))
        ).cpu()

    assert torch.allclose(
        scores(encoder.layers), expected, atol=2e-3 if device().type == "cpu" else 0.1
    )
    quick = scores(quicken(encoder.layers, encoder.embedding(probe(encoder)), probe(encoder))[0])
    tens = zip(quick.topk(10).indices.tolist(), expected.topk(10).indices.tolist(), strict=True)
    assert np.mean([len(set(a) & set(b)) for a, b in tens]) >= 9


@pytest.mark.parametrize("name", [ROBERTA, BERT])
def test_a_cached_model_asks_no_host_for_anything(name, monkeypatch):
    revision, asked = load(name, None).revision, []

    def offline(*details):
        asked.append(details)
        raise OSError

    close_session()  # or a connection left open by the download would go unseen
    monkeypatch.setattr(socket, "getaddrinfo", offline)
    assert [encoders.load(name, r).revision for r in (None, revision)] == [revision] * 2
    assert asked == []


@pytest.mark.parametrize("part", [None, 0, 0.2])
def test_every_use_is_read_once_at_its_own_tokens(part):
    encoder = load(ROBERTA, None)
    text = "A <mask> “naïve” 😀 reader posts letters daily, " + "and so on " * 90 + "by post."
    words = ["reader", "posts", "posts letters", "letters", "post."]
    rows = [(text, text.index(w), text.index(w) + len(w.strip("."))) for w in words]
    passages = plan(encoder, pl.DataFrame(rows, ["text", "start", "end"], orient="row"), part)
    read = {row: p.ids[a:b] for p in passages for a, b, row in p.spans}
    assert sum(len(p.spans) for p in passages) == len(read) == 5
    if part is None:
        assert [encoder.tokenizer.decode(read[row]).strip() for row in range(5)] == [
            w.strip(".") for w in words
        ]
    else:
        assert all(p.ids.count(encoder.mask) == len(p.spans) for p in passages)
        assert all(b[0] - a[0] > 1 for p in passages for a, b in pairwise(p.spans))
        assert (len(passages) == 5) == (part == 0)


def test_substitutes_are_real_words_of_the_period_and_never_the_word_itself(study, uses):
    reader = Reader(study.contents, Models.of_study(study.contents))
    found = reader.substitutes(uses, 0, lambda uses: None)["substitutes"].to_numpy()
    assert (found >= 0).all() and (study.contents.texts.distinct[found, 0] >= 5).all()
    assert (found != uses["word"].to_numpy()[:, None]).all()


def test_each_period_is_served_best_by_its_own_top(study):
    losses = study.losses()
    assert (losses["own"] < losses["untuned"]).all()
    assert losses["own"].mean() < losses["others"].mean()


def test_the_paper_preset_tunes_every_weight(uses):
    how = PRESETS["paper"]["tuning"].model_copy(update={"epochs": 3, "batch": 4, "rate": 1e-4})
    model = MaskedModel(load(ROBERTA, None), how.layers)
    sentences, _ = tuning.divide(model.encoder, uses["text"].to_list()[:4], None)
    weights = tuning.tune(model, sentences, how, seed=0)
    assert not torch.equal(
        weights["layers.0.qkv.weight"], model.encoder.layers[0].qkv.weight.half().cpu()
    )
    assert not torch.equal(weights["embedding.words"], model.encoder.embedding.words.half().cpu())
    untuned, tuned = tuning.held_out_losses(model, sentences, [dict, lambda: weights], how, 0)
    assert tuned < untuned
    top = model.top(weights, pl.DataFrame({"form": ["nation", "country"], "word": [1, 2]}))
    found = model.substitutes(uses.head(3), 0, top)
    assert np.sort(found[:, :2]).tolist() == [[1, 2]] * 3
