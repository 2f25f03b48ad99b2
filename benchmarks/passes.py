"""What a single pass of word2vec over a very large period would cost it in neighbours.

`python -m benchmarks.passes SOURCE` trains on one period of the large corpus of `benchmarks.scale`.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from benchmarks.scale import copies
from semgraph.corpus.chunks import Chunks
from semgraph.corpus.index.stopwords import stopwords
from semgraph.models import word2vec
from semgraph.models.dictionaries.wordnet import load_wordnet
from semgraph.settings import Vectors

WORDS = 100_000_000
BANDS = {"common": slice(2000), "middle": slice(2000, 10_000), "rare": slice(10_000, 30_000)}
NEAREST = 10


def _stream(table: pl.DataFrame) -> pl.DataFrame:
    terms = table.select(term=pl.col("text").str.to_lowercase().str.extract_all(r"\p{L}{2,}"))
    terms = terms.sample(fraction=1, shuffle=True, seed=0).with_row_index("sentence")
    return terms.explode("term").filter(~pl.col("term").is_in([*stopwords("en")]))


def _found(terms: list[str], vectors: np.ndarray) -> dict[str, float]:
    """Return the part of the words, most frequent first, with a synonym among their nearest."""
    wordnet, known, shares = load_wordnet(), set(terms), {}
    for band, rows in BANDS.items():
        hits = []
        for word, vector in list(zip(terms[rows], vectors[rows], strict=True))[::2]:
            listed = {other for key in wordnet.keys(word) for other in wordnet.synset(key).words}
            if synonyms := listed & known - {word}:
                nearest = np.argpartition(vectors @ -vector, NEAREST + 1)[: NEAREST + 1]
                hits.append(any(terms[row] in synonyms for row in nearest))
        shares[band] = round(float(np.mean(hits)), 3)
    return shares


def run(source: Path) -> dict[str, Any]:
    stream = Chunks(map(_stream, copies(source, WORDS, 1)))
    uses = word2vec.vocabulary(stream, Vectors())["uses"].to_numpy()
    order = np.argsort(-uses.astype(int))
    results: dict[str, Any] = {"content_words": stream.height}
    for settings in (Vectors(epochs=1), Vectors()):
        began = time.process_time()
        terms, vectors = word2vec.train(stream, settings, 0)
        seconds = {"cpu": round(time.process_time() - began)}
        shares = _found(terms[order].tolist(), vectors[order].astype(np.float32))
        results[f"{word2vec.epochs(settings, stream.height)} passes"] = seconds | shares
    return results


if __name__ == "__main__":
    print(json.dumps(run(Path(sys.argv[1])), indent=1))
