"""Reading, lemmatising and word2vec for all periods, against a plain NLTK and gensim script."""

import csv
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import simplemma
from gensim.models import Word2Vec
from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer

from benchmarks.common import timed
from precompute.demo import addresses
from semgraph.corpus.documents import read_documents
from semgraph.corpus.index.building import index_documents
from semgraph.corpus.index.stopwords import stopwords
from semgraph.models import word2vec
from semgraph.models.hardware import cores
from semgraph.pipeline.stages.training import train_vectors
from semgraph.progress import Progress
from semgraph.settings import Settings, choose
from semgraph.store.texts import Texts, write_texts


def plain_words(path: Path) -> dict[int, list[list[str]]]:
    """NLTK's own lemmatiser and stop words need a download, so this takes ours."""
    csv.field_size_limit(2**30)
    sentences, words, stop = PunktSentenceTokenizer(), NLTKWordTokenizer(), stopwords("en")
    periods = defaultdict(list)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            for sentence in sentences.tokenize(row["text"]):
                kept = (
                    w for w in words.tokenize(sentence.lower()) if w.isalpha() and w not in stop
                )
                periods[(int(row["year"]) - 1790) // 40].append(
                    [simplemma.lemmatize(w, "en") for w in kept]
                )
    return periods


def plain_vectors(periods: dict[int, list[list[str]]], settings: Settings) -> None:
    how = settings.vectors
    for sentences in periods.values():
        tokens = sum(map(len, sentences))
        Word2Vec(
            sentences, sg=1, vector_size=how.dimensions, window=how.window, workers=cores(),
            min_count=word2vec.min_count(how, tokens), epochs=word2vec.epochs(how, tokens),
        )  # fmt: skip


def our_words(path: Path, settings: Settings) -> Texts:
    documents = read_documents(path, settings.reading, settings.seed)
    index = index_documents(documents.table, documents.periods, "en", settings.phrases)
    write_texts(path.parent, index, documents.table)
    return Texts(path.parent, "en", settings.seed)


def run() -> dict[str, Any]:
    settings = choose(periods="40y")
    simplemma.lemmatize("words", "en")  # neither side pays for loading the dictionary
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "addresses.csv")
        addresses().select("year", "text").write_csv(path)
        periods, their_reading = timed(lambda: plain_words(path))
        their_vectors = timed(lambda: plain_vectors(periods, settings))[1]
        texts, reading = timed(lambda: our_words(path, settings))
        vectors = timed(lambda: train_vectors(Path(folder), texts, settings, Progress()))[1]
    return {
        "cores": cores(),
        "plain_seconds": {"reading": round(their_reading, 1), "vectors": round(their_vectors, 1)},
        "our_seconds": {"reading": round(reading, 1), "vectors": round(vectors, 1)},
        "times_faster": round((their_reading + their_vectors) / (reading + vectors), 2),
    }
