"""Definitions are chosen only where the match is sure."""

import numpy as np
import polars as pl

from semgraph.models.dictionaries.entries import Entry, entry_vectors
from semgraph.models.sense import load_sense_encoder
from semgraph.senses.definitions import define
from semgraph.senses.vectors import unit
from semgraph.settings import SMALL_ENGLISH, SenseSettings

SETTINGS = SenseSettings()


def test_a_sense_between_two_entries_gets_neither_and_is_not_unlisted():
    found = define(np.array([[1, 0.95, 0.5]]), np.eye(3)[:2], SETTINGS)
    assert found.entry.tolist() == [-1] and not found.unlisted.any()


def test_a_lone_entry_must_still_fit():
    assert define(np.array([[1, 1.8], [1, 0.5]]), np.eye(2)[:1], SETTINGS).entry.tolist() == [-1, 0]


def test_a_word_without_entries_is_left_alone():
    found = define(np.eye(3), np.empty((0, 3)), SETTINGS)
    assert (found.entry == -1).all() and not found.unlisted.any()


def test_no_entry_goes_to_two_senses():
    rng = np.random.default_rng(0)
    for _ in range(50):
        entries = unit(rng.normal(size=(4, 16)))
        meant = rng.integers(4, size=6)
        entry = define(entries[meant] + 0.05 * rng.normal(size=(6, 16)), entries, SETTINGS).entry
        assert sorted(entry[entry >= 0]) == sorted(set(meant))


def test_a_real_model_defines_a_real_word():
    encoder = load_sense_encoder(SMALL_ENGLISH)
    entries = [
        Entry("plant", "buildings for carrying on industrial labor", "they built a car plant"),
        Entry("plant", "a living organism that has leaves and roots", "she grows plants"),
    ]
    texts = ["Water the plant until its flowers open.", "The steel plant laid off its workers."]
    rows = [(text, text.index("plant"), text.index("plant") + 5) for text in texts]
    uses = encoder.vectors(pl.DataFrame(rows, ["text", "start", "end"], orient="row"))
    assert define(uses, entry_vectors(entries, encoder.vectors), SETTINGS).entry.tolist() == [1, 0]
