"""False alarms for words whose topic drifts while their sense stays.

`python -m benchmarks.findings.topics FOLDER LANGUAGE` takes each sense that people found in a DWUG
folder as a word of its own. Its uses are dated as they are, and then in the order of their topics.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy.stats import false_discovery_control
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer

from semgraph.corpus.index.stopwords import stopwords
from semgraph.evaluation.dwug import observe
from semgraph.evaluation.folder import read_clusters, read_uses
from semgraph.progress import Progress
from semgraph.senses.change import change_p
from semgraph.senses.findings import senses_of, vectors_of
from semgraph.senses.propose import sums_of
from semgraph.senses.summary import CLOSE, SIGNIFICANT
from semgraph.senses.vectors import unit
from semgraph.settings import Settings, choose

FEWEST = 40  # uses of a sense


def topics(uses: pl.DataFrame, language: str) -> np.ndarray:
    """Return each use's place on the main axis of its sentence's other words."""
    around = [text[:start] + text[end:] for text, start, end in uses["text", "start", "end"].rows()]
    stop = [word for word in stopwords(language) if word.isalpha()]
    counts = TfidfVectorizer(stop_words=stop, min_df=2).fit_transform(around)
    # The first axis only says how many common words a sentence has.
    return np.asarray(TruncatedSVD(2, random_state=0).fit_transform(counts)[:, 1])


def apart(vectors: np.ndarray, senses: np.ndarray, times: np.ndarray) -> float:
    """Return the distance between the sense that rose most and the one that fell most."""
    gains, centres = sums_of(times - times.mean(), senses), unit(sums_of(vectors, senses))
    return 1 - float(centres[gains.argmax()] @ centres[gains.argmin()])


def measure(seen: pl.DataFrame, folder: Path, settings: Settings) -> dict[str, Any]:
    gold = {use: c for word in read_clusters(folder).values() for use, c in word.items()}
    seen = seen.with_columns(gold=pl.col("identifier").replace_strict(gold, default=None))
    rows = []
    for uses in seen.drop_nulls("gold").partition_by("key", "gold"):
        if len(uses) >= FEWEST:
            senses, units = senses_of(uses, settings.senses).sense, np.arange(len(uses))
            row = {"split": senses.max() > 0}
            for name, at in (
                ("own_dates", uses["period"].to_numpy()),
                ("by_topic", topics(uses, settings.language)),
            ):
                row[name] = change_p(senses, at, units, 0)
                row[f"{name}_apart"] = apart(vectors_of(uses), senses, at)
            rows.append(row)
    table = pl.DataFrame(rows)
    found = {"senses": len(table), "split": table["split"].sum()}
    for name in ("own_dates", "by_topic"):
        flagged = table.filter(false_discovery_control(table[name]) < SIGNIFICANT)
        found |= {name: len(flagged), f"{name}_unwarned": (flagged[f"{name}_apart"] >= CLOSE).sum()}
    return found


if __name__ == "__main__":
    path, chosen = Path(sys.argv[1]), choose(language=sys.argv[2])
    print(json.dumps(measure(observe(read_uses(path), chosen, Progress()), path, chosen), indent=1))
