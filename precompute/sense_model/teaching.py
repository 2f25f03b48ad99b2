"""Teach a small network the vectors that a larger model gives every word of plain text."""

import logging
import random
import re
from collections import Counter
from itertools import islice

import polars as pl
import torch

from precompute.demo import addresses
from precompute.sense_model.material import Material
from precompute.sense_model.network import Descent, Network
from precompute.sense_model.tuning import AIMING, batches, rows_of
from semgraph.corpus.index.stopwords import stopwords
from semgraph.models.dictionaries.entries import as_use
from semgraph.models.sense import SenseEncoder
from semgraph.models.sense.windows import plan

SWAPPED = 0.3  # of the sentences get one word swapped, so that the pupil too heeds the context
log = logging.getLogger(__name__)


def plain_text(material: Material, characters: int) -> list[str]:
    """Return seeded sentences: equal parts of SemCor, addresses, examples and definitions."""
    rng, synsets = random.Random(0), material.synsets
    speeches = " ".join(" ".join(addresses()["text"]).split())
    sources = (
        [sentence.text for sentence in material.semcor(("brownv", "brown1"))],
        re.split(r"(?<=[a-z]{2}[.?!]) (?=[A-Z])", speeches),
        [text for synset in synsets.values() for text in synset.examples],
        [
            as_use(lemma, synsets[key].definition)[0]
            for lemma, keys in material.senses.items()
            for key in keys
            if len(keys) > 2 and " " not in lemma
        ],
    )
    sentences = []
    for source in sources:
        room = characters / len(sources)
        for text in rng.sample(source, len(source)):
            if room > 0 and len(text) < 300:
                sentences.append(text)
                room -= len(text)
    return sentences


def content_words(sentences: list[str]) -> pl.DataFrame:
    """Return `text`, `start`, `end` and `citation` for all but stop words, after some swaps."""
    rng, stop = random.Random(0), stopwords("en")

    def words(text: str) -> list[re.Match[str]]:
        return [word for word in re.finditer(r"[^\W\d]{2,}", text) if word[0].lower() not in stop]

    alike: dict[str, list[str]] = {}
    for word in (word[0].lower() for text in sentences for word in words(text)):
        alike.setdefault(word[-2:], []).append(word)
    rows = []
    for text in sentences:
        if rng.random() < SWAPPED and (found := words(text)):
            old = rng.choice(found)
            text = text[: old.start()] + rng.choice(alike[old[0].lower()[-2:]]) + text[old.end() :]
        rows += [(text, *word.span(), word[0].lower()) for word in words(text)]
    return pl.DataFrame(rows, ["text", "start", "end", "citation"], orient="row")


def teach(
    pupil: Network, teacher: SenseEncoder, uses: pl.DataFrame, steps: int, rate: float
) -> None:
    wanted = torch.from_numpy(teacher.vectors(uses))
    counts = Counter(uses["citation"])
    weights = torch.tensor([counts[word] ** -0.25 for word in uses["citation"]])
    lessons = batches(plan(pupil.tokens, uses), random.Random(0))
    first = list(islice(lessons, AIMING))
    pupil.aim(first, wanted[[row for batch in first for row in rows_of(batch)]])
    descent, losses = Descent(pupil, steps, rate), []
    for step, batch in enumerate(islice(lessons, steps), 1):
        rows = rows_of(batch)
        distances = 1 - (pupil.vectors(batch) * wanted[rows]).sum(1)
        descent.step(distances @ weights[rows] / 25)
        losses.append(distances.mean().item())
        if step % 100 == 0:
            log.info("step %d of %d: distance %.3f", step, steps, sum(losses[-100:]) / 100)
