"""Training moves uses to their senses, and what it saves is what the product reads."""

import random
from dataclasses import replace
from types import SimpleNamespace

import polars as pl
import pytest
import torch
from tiny import _save_bert

from precompute.sense_model import tuning
from precompute.sense_model.__main__ import Recipe, train
from precompute.sense_model.material import Tag, Tagged, is_held_out, without_held_out
from precompute.sense_model.relatives import with_relatives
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
    material = SimpleNamespace(
        synsets=SYNSETS, senses={"plant": list(SYNSETS)}, uses=sentences, definitions=lambda _: ()
    )
    legs = (tuning.Leg(40, rate=5e-3, hidden=0.1), tuning.Leg(40, rate=5e-3, swapped=0.1))
    recipe = Recipe(str(tmp_path / "base"), 2, 0, rank, legs)
    train("own", replace(recipe, legs=legs[:1]), material, tmp_path)
    first = (tmp_path / "own.0.safetensors").stat().st_mtime_ns
    network = train("own", recipe, material, tmp_path)
    assert (tmp_path / "own.0.safetensors").stat().st_mtime_ns == first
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


def test_a_relative_takes_a_words_ending_and_brings_its_own_sense():
    synsets = {
        "n1": Synset(("spy",), "a secret agent", (), 18, (("~", "n2"),)),
        "n2": Synset(("plant",), "an agent put among the enemy", (), 18, ()),
        "n3": Synset(("gate",), "a door in a fence", (), 6, ()),
    }
    senses = {"spy": ["n1"], "plant": ["n2", "n4"], "gate": ["n3"]}
    material = SimpleNamespace(synsets=synsets, senses=senses)
    sentence = Tagged(
        "Two spies watch the gate", (Tag(4, 9, "spy", "n1"), Tag(20, 24, "gate", "n3"))
    )
    assert with_relatives(material, [sentence], 1, random.Random(0)) == [
        Tagged("Two plants watch the gate", (Tag(4, 10, "plant", "n2"), Tag(21, 25, "gate", "n3")))
    ]
