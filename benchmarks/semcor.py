"""`python -m benchmarks.semcor NLTK_DATA [MODEL]`: senses and definitions of held-out lemmas."""

import json
import os
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_rand_score

from precompute.sense_model.material import Material, is_held_out
from semgraph.models.dictionaries.entries import entry_vectors
from semgraph.models.dictionaries.wordnet import WordNet, load_wordnet
from semgraph.models.sense import SenseEncoder, load_sense_encoder
from semgraph.senses.definitions import define
from semgraph.senses.propose import propose, sums_of
from semgraph.settings import SenseSettings, choose

FEWEST, MOST = 20, 100  # uses of a lemma
# Hypernym, hyponym, similar adjective, verb group, derivation, and "see also".
LINKED = {"@", "~", "&", "$", "+", "^"}


def held_out_uses(material: Material) -> dict[str, pl.DataFrame]:
    found, rng = defaultdict(list), random.Random(0)
    for sentence in material.semcor():
        for tag in sentence.tags:
            own = tag.synset in material.senses.get(tag.lemma, ())
            if own and is_held_out(tag.lemma) and " " not in tag.lemma:
                found[tag.lemma].append((sentence.text, tag.start, tag.end, tag.synset))
    return {
        lemma: pl.DataFrame(
            rng.sample(uses, min(len(uses), MOST)), ["text", "start", "end", "synset"], orient="row"
        )
        for lemma, uses in found.items()
        if len(uses) >= FEWEST
    }


def is_nearly_right(wordnet: WordNet, chosen: str, tagged: Counter[str]) -> bool:
    """It is the commonest tag of the sense's uses, is linked to that or its sister, or has 25%."""

    def linked(key: str, kinds: set[str]) -> set[str]:
        return {other for kind, other in wordnet.synset(key).links if kind in kinds}

    commonest = tagged.most_common(1)[0][0]
    return (
        chosen in {commonest, *linked(commonest, LINKED)}
        or bool(linked(commonest, {"@"}) & linked(chosen, {"@"}))
        or tagged[chosen] >= tagged.total() / 4
    )


def measure(
    words: dict[str, pl.DataFrame], wordnet: WordNet, encoder: SenseEncoder, settings: SenseSettings
) -> dict[str, Any]:
    aris, single, rows = [], [], []
    for lemma, uses in words.items():
        vectors = encoder.vectors(uses)
        entries = entry_vectors(wordnet.entries(lemma), encoder.vectors)
        found = propose(vectors, np.zeros(len(uses), bool), settings, vectors @ entries.T).sense
        aris.append(adjusted_rand_score(uses["synset"], found))
        single.append(uses["synset"].n_unique() == 1)
        keys, centres = wordnet.keys(lemma), sums_of(vectors, found)
        for sense, (entry, unlisted) in enumerate(
            zip(*define(centres, entries, settings), strict=True)
        ):
            tagged = Counter(uses["synset"].filter(found == sense))
            fitting = np.array([is_nearly_right(wordnet, key, tagged) for key in keys])
            row = {"defined": entry >= 0, "wrongly_unlisted": unlisted}
            if entry >= 0:
                row["right"] = keys[entry] == tagged.most_common(1)[0][0]
                row["right_or_nearly"] = fitting[entry]
            if not fitting.all():
                rest = define(centres[[sense]], entries[~fitting], settings)
                row["unlisted_without_its_entries"] = rest.unlisted[0]
                row["defined_without_its_entries"] = rest.entry[0] >= 0
            rows.append({name: float(value) for name, value in row.items()})
    means = pl.DataFrame(rows, infer_schema_length=None).mean().row(0, named=True)
    means |= {"ari": np.mean(aris), "ari_one_sense": np.mean(single)}
    return {"lemmas": len(words), "senses": len(rows)} | {k: round(v, 3) for k, v in means.items()}


def run(nltk_data: str, model: str | None = None) -> dict[str, Any]:
    """The definitions' thresholds were chosen on every other lemma, and are tested on the rest."""
    os.environ["NLTK_DATA"] = nltk_data
    wordnet, settings = load_wordnet(), choose(sense_model=model)
    words = list(held_out_uses(Material(wordnet, Path(nltk_data))).items())
    encoder = load_sense_encoder(settings.sense_model)
    return {
        half: measure(dict(words[first::2]), wordnet, encoder, settings.senses)
        for first, half in enumerate(("chosen on", "tested on"))
    }


if __name__ == "__main__":
    print(json.dumps(run(*sys.argv[1:]), indent=1))
