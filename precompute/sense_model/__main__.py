"""`python -m precompute.sense_model NLTK_DATA [NAME ...]` trains the shipped weights again."""

import argparse
import logging
import os
from dataclasses import dataclass
from pathlib import Path

import torch

from precompute.sense_model.material import Material
from precompute.sense_model.network import Network
from precompute.sense_model.teaching import content_words, plain_text, teach
from precompute.sense_model.tuning import Leg, Tuner
from semgraph.models.dictionaries.wordnet import load_wordnet
from semgraph.models.sense import load_sense_encoder
from semgraph.models.sense.shipped import weights_of
from semgraph.settings import ENGLISH, MULTILINGUAL, SMALL_ENGLISH


@dataclass(frozen=True)
class Recipe:
    """After its legs, a model with a `teacher` learns that one's vectors on plain text."""

    base: str
    depth: int
    frozen: int
    rank: int | None
    legs: tuple[Leg, ...]
    teacher: str | None = None


FIRST = Leg(820, rate=1e-3, final=0.46, hidden=0.08)
RECIPES = {
    ENGLISH: Recipe(
        "google-bert/bert-base-uncased", 10, 4, 48, (FIRST, Leg(768, rate=7e-4, swapped=0.15))
    ),
    MULTILINGUAL: Recipe(
        "FacebookAI/xlm-roberta-base", 10, 4, 48, (FIRST, Leg(600, rate=7e-4, swapped=0.15))
    ),
    SMALL_ENGLISH: Recipe(
        "sentence-transformers/all-MiniLM-L6-v2", 6, 0, None,
        (Leg(1470, rate=2e-4, hidden=0.08),), teacher=ENGLISH,
    ),
}  # fmt: skip
LESSON_CHARACTERS, LESSON_STEPS, LESSON_RATE = 1_600_000, 900, 3e-4


def train(recipe: Recipe, material: Material) -> Network:
    torch.manual_seed(0)
    network = Network(recipe.base, recipe.depth, recipe.frozen, recipe.rank)
    tuner = Tuner(network, material, material.for_training())
    tuner.aim()
    for leg in recipe.legs:
        tuner.train(leg)
    tuner.finish()
    if recipe.teacher:
        uses = content_words(plain_text(material, LESSON_CHARACTERS))
        teach(network, load_sense_encoder(recipe.teacher), uses, LESSON_STEPS, LESSON_RATE)
    return network


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path, help="holds corpora/semcor.zip and wordnet.zip")
    parser.add_argument("names", nargs="*", default=list(RECIPES), help=", ".join(RECIPES))
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(RECIPES):
        parser.error(f"no such model: {', '.join(unknown)}")
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("precompute").setLevel(logging.INFO)
    os.environ["NLTK_DATA"] = str(arguments.nltk_data)
    material = Material(load_wordnet(), arguments.nltk_data)
    for name in arguments.names:
        train(RECIPES[name], material).save(weights_of(name))
