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
from semgraph.senses.findings import senses_of
from semgraph.senses.summary import SIGNIFICANT
from semgraph.settings import Settings, choose

FEWEST = 40  # uses of a sense


def topics(uses: pl.DataFrame, language: str) -> np.ndarray:
    """Return each use's place on the main axis of its sentence's other words."""
    around = [text[:start] + text[end:] for text, start, end in uses["text", "start", "end"].rows()]
    stop = [word for word in stopwords(language) if word.isalpha()]
    counts = TfidfVectorizer(stop_words=stop, min_df=2).fit_transform(around)
    # The first axis only says how many common words a sentence has.
    return np.asarray(TruncatedSVD(2, random_state=0).fit_transform(counts)[:, 1])


def measure(seen: pl.DataFrame, folder: Path, settings: Settings) -> dict[str, Any]:
    gold = {use: c for word in read_clusters(folder).values() for use, c in word.items()}
    seen = seen.with_columns(gold=pl.col("identifier").replace_strict(gold, default=None))
    rows = []
    for uses in seen.drop_nulls("gold").partition_by("key", "gold"):
        if len(uses) >= FEWEST:
            senses, units = senses_of(uses, settings.senses).sense, np.arange(len(uses))
            orders = uses["period"].to_numpy(), topics(uses, settings.language)
            rows.append([senses.max() > 0, *(change_p(senses, at, units, 0) for at in orders)])
    split, *found = np.array(rows).T
    own, by_topic = (int((false_discovery_control(p) < SIGNIFICANT).sum()) for p in found)
    return {"senses": len(rows), "split": int(split.sum()), "own_dates": own, "by_topic": by_topic}


if __name__ == "__main__":
    path, chosen = Path(sys.argv[1]), choose(language=sys.argv[2])
    print(json.dumps(measure(observe(read_uses(path), chosen, Progress()), path, chosen), indent=1))
