"""A corpus whose senses are known, indexed as any other, with no model."""

from types import SimpleNamespace

import numpy as np
import polars as pl

from semgraph.analysis.outline import Outline
from semgraph.analysis.recording import record, with_senses
from semgraph.analysis.sampling import in_sentences
from semgraph.analysis.selection import select, uses_of
from semgraph.corpus.documents import read_documents
from semgraph.pipeline.stages.corpus import index_corpus
from semgraph.progress import Progress
from semgraph.senses.vectors import unit
from semgraph.settings import SenseSettings, choose
from semgraph.store.entries import Entries
from semgraph.store.texts import Texts

FILLERS = ["farmer", "sailor", "judge", "clerk", "widow", "miller", "doctor", "priest", "baker"]
VERBS = ["saw", "blamed", "praised", "found", "left", "feared", "chose", "kept", "sought", "named"]
PERIODS = "1900-1924,1925-1949,1950-1974,1975-1999"
# The last word gives the sense away, so that tests need no model to know it.
ENDINGS = ("today", "yesterday", "tomorrow")


def sentence(rng, word, sense):
    one, two, three, four = rng.choice(FILLERS, 4)
    verb, small = rng.choice(VERBS), rng.choice(["the", "a", "his", "our"])
    return f"Some {one} and {two} {verb} {small} {word}, said {three} {four} {ENDINGS[sense]}."


def document(rng, words):
    """`words` has pairs of a word as it is written and its sense."""
    return " ".join(sentence(rng, word, sense) for word, sense in words)


def yearly(share, uses=6, seed=0, written=("post", "post")):
    """A document a year, in which sense 1 has the `share` of that year."""
    rng, years = np.random.default_rng(seed), range(1900, 2000)
    senses = ((rng.random(uses) < share(year)).astype(int) for year in years)
    texts = [document(rng, [(written[s], s) for s in found]) for found in senses]
    return pl.DataFrame({"year": years, "text": texts})


def indexed(folder, corpus, **options):
    settings = choose(**{"periods": PERIODS} | options, phrases=False)
    folder.mkdir(exist_ok=True)
    index_corpus(folder, read_documents(corpus, settings.reading, 0), settings, Progress())
    return Texts(folder, "en", 0)


def sorted_uses(texts, word="post"):
    uses = in_sentences(texts, uses_of(texts, [select(texts, word)]).drop("repeat"))
    ending = pl.col("text").str.extract(r"(\w+)\.$")
    return uses.with_columns(sense=ending.replace_strict(ENDINGS, range(3)), typical=0)


def outlined(folder, corpus, **options):
    texts = indexed(folder, corpus, **options)
    return Outline(texts, select(texts, "post"), sorted_uses(texts))


def with_vectors(uses, meanings):
    """Give each use a vector near the direction that its sense has in `meanings`."""
    directions = np.eye(128)[np.array(meanings)[uses["sense"].to_numpy()]] + np.eye(128)[-1] / 2
    noise = np.random.default_rng(0).normal(size=directions.shape) / 40
    return uses.drop("sense", "typical").with_columns(
        pl.Series("vector", unit(directions + noise).astype(np.float16))
    )


def sorted_part(texts, seen):
    """Sort the uses of some words into senses, as a build does, with no dictionary."""
    found = [
        with_senses(texts, select(texts, key), uses, SenseSettings(), None)
        for (key,), uses in seen.group_by("key", maintain_order=True)
    ]
    uses = pl.concat(table for table, _ in found)
    return record(uses, uses, [row for _, row in found])


def analysed(texts, meanings):
    """Return what the ranking and the rivals need of a study. `meanings` has a list a word."""
    seen = pl.concat(with_vectors(sorted_uses(texts, w), found) for w, found in meanings.items())
    entries = Entries([sorted_part(texts, seen)])
    return SimpleNamespace(texts=texts, entries=entries, periods=texts.periods["period"].to_list())
