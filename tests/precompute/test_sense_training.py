"""Training moves uses to their senses, and what it saves is what the product reads."""

from types import SimpleNamespace

import polars as pl
import pytest
import torch
from tiny import _save_bert

from precompute.sense_model import tuning
from precompute.sense_model.material import Tag, Tagged, is_held_out, without_held_out
from precompute.sense_model.network import Network
from semgraph.models.dictionaries.wordnet import Synset
from semgraph.models.sense.shipped import from_file
from semgraph.models.sense.windows import plan

SYNSETS = {
    "n1": Synset(("plant",), "a factory", (), 6, ()),
    "n2": Synset(("plant",), "a living thing with leaves", (), 20, (("@", "n1"),)),
}
CONTEXTS = {"steel": "n1", "power": "n1", "green": "n2", "leafy": "n2"}


@pytest.mark.parametrize("rank", [4, None])
def test_trained_weights_part_the_senses_and_load_as_they_were_saved(rank, tmp_path, monkeypatch):
    monkeypatch.setattr(tuning, "AIMING", 2)
    sentences = [
        Tagged(f"{word} plant {end}", (Tag(6, 11, "plant", key),))
        for end in ("here", "there")
        for word, key in CONTEXTS.items()
    ]
    _save_bert(tmp_path / "base", " ".join(sentence.text for sentence in sentences))
    network = Network(str(tmp_path / "base"), depth=2, frozen=0, rank=rank)
    material = SimpleNamespace(synsets=SYNSETS, senses={"plant": list(SYNSETS)})
    tuner = tuning.Tuner(network, material, sentences)
    tuner.aim()
    tuner.train(tuning.Leg(80, rate=5e-3, hidden=0.1, swapped=0.1))
    tuner.finish()
    network.save(tmp_path / "own.safetensors")

    uses = pl.DataFrame({"text": [s.text for s in sentences]}).with_columns(start=6, end=11)
    vectors = torch.from_numpy(from_file(tmp_path / "own.safetensors").vectors(uses))
    assert (vectors * network.vectors(plan(network.tokens, uses))).sum(1).min() > 0.95
    same = torch.tensor([[a.tags == b.tags for a in sentences] for b in sentences])
    assert (vectors @ vectors.T)[same].min() > (vectors @ vectors.T)[~same].max()


def test_a_tenth_of_lemmas_and_the_measured_words_are_not_trained_on():
    lemmas = [f"word{n}" for n in range(2000)]
    tags = tuple(Tag(0, 1, lemma, "n1") for lemma in [*lemmas, "bank"])
    kept = {tag.lemma for tag in without_held_out([Tagged("text", tags)])[0].tags}
    assert kept == {lemma for lemma in lemmas if not is_held_out(lemma)}
    assert 1750 < len(kept) < 1850
