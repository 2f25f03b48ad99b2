"""Cleaning, on real text with a scanner's damage added: what is restored, and what is harmed."""

import json
import random
import re
import sys
from collections import Counter
from functools import partial
from typing import Any

import polars as pl

from precompute.demo import addresses
from semgraph.corpus.cleaning.cleaner import Cleaner, Cleaning
from semgraph.corpus.documents import read_documents
from semgraph.corpus.index.lexicon import fold
from semgraph.corpus.index.scanning import split
from semgraph.settings import Reading

# Each kind of damage, as a pattern and what a scanner makes of it.
DAMAGE = {
    "vv": ("[wW]", lambda found: "vv" if found[0] == "w" else "VV"),
    "long s": ("s(?=[a-z])", lambda found: "ſ"),
    "long s as f": ("s(?=[a-z])", lambda found: "f"),
    "ligature": ("ff|fi|fl", lambda found: {"ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ"}[found[0]]),
}
BREAKS = {"broken": "-\n", "broken, no hyphen": "\n"}
PLAIN_WORD = re.compile(r"(?<![\w'’-])[A-Za-z]{2,}(?![\w'’-])")


def damage(text: str, rate: float, rng: random.Random) -> tuple[str, dict[int, tuple[str, str]]]:
    """Return a damaged text, and each plain word's form and damage by its place.

    A place counts the characters that are not spaces, which splitting into sentences keeps.
    """
    pieces, truth, done, place = [], {}, 0, 0
    for match in PLAIN_WORD.finditer(text):
        word, kind = match[0], rng.choice([*DAMAGE, *BREAKS]) if rng.random() < rate else "sound"
        scanned = re.sub(*DAMAGE[kind], word) if kind in DAMAGE else word
        if kind in BREAKS and len(word) > 5:
            cut = rng.randint(2, len(word) - 3)
            scanned = word[:cut] + BREAKS[kind] + word[cut:]
        between = text[done : match.start()]
        if between == " " and rng.random() < 0.1:
            between = "\n"  # most lines end between two words, which must stay two
        place += len("".join(between.split()))
        truth[place] = (word.lower(), "sound" if scanned == word else kind)
        place += len("".join(scanned.split()))
        pieces += [between, scanned]
        done = match.end()
    return "".join([*pieces, text[done:]]), truth


def _cleaned(texts: list[str]) -> dict[tuple[int, int], str]:
    """Return the form that is read at each document and place."""
    documents, read = pl.DataFrame({"text": texts}), partial(split, language="en")
    sentences, uses = Cleaner(Cleaning("en", ocr=True), read, [documents]).read(documents)
    size = pl.col("text").str.replace_all(" ", "").str.len_chars()
    sentences = sentences.with_columns(at=(size.cum_sum() - size).over("document"))
    spaces = pl.col("text").str.head(pl.col("start")).str.count_matches(" ", literal=True)
    places = uses.join(sentences, "sentence").select(
        "document", pl.col("at") + pl.col("start") - spaces, "spelling"
    )
    return {(document, at): fold(spelling) for document, at, spelling in places.iter_rows()}


def measure(texts: list[str], rate: float) -> dict[str, Any]:
    """Try to damage a part of the words, clean the result, and compare word by word."""
    rng = random.Random(0)
    damaged = [damage(text, rate, rng) for text in texts]
    read = _cleaned([text for text, _ in damaged])
    words, wrong, examples = Counter[str](), Counter[str](), Counter[str]()
    for document, (_, truth) in enumerate(damaged):
        for place, (form, kind) in truth.items():
            words[kind] += 1
            if (found := read.get((document, place))) != form:
                wrong[kind] += 1
                examples[f"{kind}: {form} as {found}"] += 1
    sound, altered = words.pop("sound"), wrong.pop("sound", 0)
    return {
        "damaged": words.total(),
        "restored": round(1 - wrong.total() / words.total(), 4) if words else None,
        "restored_by_kind": {
            kind: round(1 - wrong[kind] / words[kind], 4) for kind in sorted(words)
        },
        "sound": sound,
        "altered": round(altered / sound, 6),
        "commonest_faults": dict(examples.most_common(8)),
    }


def run(texts: list[str] | None = None) -> dict[str, Any]:
    texts = texts or addresses()["text"].to_list()
    rates = {"undamaged": 0, "light": 0.1, "heavy": 1}
    return {name: measure(texts, rate) for name, rate in rates.items()}


if __name__ == "__main__":
    # With a corpus as its argument, it measures on a sample of that instead.
    given = None
    if sys.argv[1:]:
        found = read_documents(sys.argv[1:], Reading(), 0, least_periods=1).table["text"]
        found = found.sample(min(len(found), 10_000), seed=0)
        # Removing a French document is no fault, so only English ones are scored.
        english = found.str.count_matches(r"\b(the|of|and|to)\b") / found.str.count_matches(r"\w+")
        given = found.filter(english > 0.03).to_list()
    print(json.dumps(run(given), indent=1, ensure_ascii=False))
