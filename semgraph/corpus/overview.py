"""What a build would read: the answer to `semgraph inspect`."""

from typing import Any

import numpy as np

from semgraph.corpus.documents import read_documents
from semgraph.corpus.index import index_documents
from semgraph.corpus.stopwords import stopwords
from semgraph.settings import Settings

TOP_WORDS = 10


def overview(corpus: Any, settings: Settings) -> dict[str, Any]:
    """Return the number of `documents`, what was `skipped`, the `periods`, and `notes`."""
    stopwords(settings.language)
    documents = read_documents(corpus, settings.reading, settings.seed, least_periods=1)
    index = index_documents(documents.table, documents.periods, settings.language, phrases=False)
    counts = index.words["distinct"].to_numpy().astype(np.int64)
    periods = index.periods.select("period", "documents", "words").to_dicts()
    for period, uses in zip(periods, counts.T, strict=True):
        best = np.argsort(-uses, kind="stable")[:TOP_WORDS]
        period["top_words"] = index.words["word"].gather(best[uses[best] > 0]).to_list()
    notes = list(documents.notes)
    if len(periods) < 2:
        notes.append("A study needs two periods or more. Try shorter ones with --periods.")
    return {
        "documents": len(documents.table),
        "skipped": documents.skipped.to_dicts(),
        "periods": periods,
        "notes": notes,
    }
