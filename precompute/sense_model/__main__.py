"""`python -m precompute.sense_model NLTK_DATA [NAME ...]` trains the shipped weights again."""

import argparse
import logging
import os
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from precompute.sense_model.material import Material
from precompute.sense_model.network import Network
from precompute.sense_model.targets import sense_rows, sense_targets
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
LATER = Leg(900, rate=8e-4, final=0.7, hidden=0.03, swapped=0.1, relatives=0.3)
RECIPES = {
    ENGLISH: Recipe(
        "google-bert/bert-base-uncased", 10, 4, 48,
        (
            FIRST, Leg(768, rate=7e-4, swapped=0.15),
            LATER, replace(LATER, steps=1800, rate=6e-4, final=0),
        ),
    ),
    MULTILINGUAL: Recipe(
        "FacebookAI/xlm-roberta-base", 10, 4, 48,
        (
            FIRST, Leg(600, rate=7e-4, swapped=0.15),
            replace(LATER, steps=1100, rate=6e-4, final=0),
        ),
    ),
    SMALL_ENGLISH: Recipe(
        "sentence-transformers/all-MiniLM-L6-v2", 6, 0, None,
        (Leg(1470, rate=2e-4, hidden=0.08),), teacher=ENGLISH,
    ),
}  # fmt: skip
LESSON_CHARACTERS, LESSON_STEPS, LESSON_RATE = 1_600_000, 900, 3e-4


def train(name: str, recipe: Recipe, material: Material, folder: Path) -> Network:
    """Return a trained network. The legs that `folder` holds are not trained again."""
    rows, places = sense_rows(material), folder / "targets.safetensors"
    if not places.exists():
        save_file({"targets": sense_targets(material, rows)}, places)
    targets = rows, load_file(places)["targets"]
    torch.manual_seed(0)
    network = Network(recipe.base, recipe.depth, recipe.frozen, recipe.rank)
    kept = [folder / f"{name}.{seed}.safetensors" for seed in range(len(recipe.legs))]
    done = max((seed + 1 for seed, path in enumerate(kept) if path.exists()), default=0)
    if done:
        network.resume(kept[done - 1])
    for seed, leg in list(enumerate(recipe.legs))[done:]:
        tuner = Tuner(network, material, targets, leg, seed)
        if not seed:
            tuner.aim()
        tuner.train()
        network.keep(kept[seed])
    Tuner(network, material, targets, FIRST, 0).finish()
    if recipe.teacher:
        uses = content_words(plain_text(material, LESSON_CHARACTERS))
        teach(network, load_sense_encoder(recipe.teacher), uses, LESSON_STEPS, LESSON_RATE)
    return network


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path, help="holds corpora/semcor.zip and wordnet.zip")
    parser.add_argument("names", nargs="*", default=list(RECIPES), help=", ".join(RECIPES))
    parser.add_argument(
        "--work", type=Path, default=Path("cache/training"), help="where a run keeps its progress"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(RECIPES):
        parser.error(f"no such model: {', '.join(unknown)}")
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("precompute").setLevel(logging.INFO)
    os.environ["NLTK_DATA"] = str(arguments.nltk_data)
    arguments.work.mkdir(parents=True, exist_ok=True)
    material = Material(load_wordnet(), arguments.nltk_data)
    for name in arguments.names:
        train(name, RECIPES[name], material, arguments.work).save(weights_of(name))
