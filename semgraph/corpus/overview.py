"""What a build would read: the answer to `semgraph inspect`."""

from typing import Any

import numpy as np

from semgraph.corpus.cleaning.cleaner import Cleaning
from semgraph.corpus.cleaning.report import summary
from semgraph.corpus.documents import read_documents
from semgraph.corpus.index.building import index_documents
from semgraph.corpus.index.language import CHARACTERS, DOCUMENTS, language_fault
from semgraph.corpus.index.stopwords import check_language
from semgraph.corpus.readers.tagged import check_pos
from semgraph.errors import Message
from semgraph.settings import Settings

TOP_WORDS = 10
ONE_PERIOD = Message("A study needs two periods or more.", "Try shorter ones with {periods}.")


def overview(corpus: Any, settings: Settings) -> dict[str, Any]:
    """Return the number of `documents`, what was `skipped`, the `periods`, and `notes`."""
    check_language(settings.language)
    documents = read_documents(corpus, settings.reading, settings.seed, least_periods=1)
    language, pos = settings.language, settings.pos
    check_pos(documents.parts, pos)
    index = index_documents(
        documents.parts, documents.periods, language, False,
        cleaning=Cleaning.of(settings), pos=pos, stop_words=settings.stop_words,
    )  # fmt: skip
    content = index.words.filter(~index.words["stop"])
    counts = content["distinct"].to_numpy().astype(np.int64)
    periods = index.periods.select("period", "documents", "words").to_dicts()
    for period, uses in zip(periods, counts.T, strict=True):
        best = np.argsort(-uses, kind="stable")[:TOP_WORDS]
        period["top_words"] = content["word"].gather(best[uses[best] > 0]).to_list()
    notes = list(documents.notes)
    if index.cleaning is not None:
        notes.append(summary(index.cleaning))
    if fault := language_fault(documents.some_texts(DOCUMENTS, CHARACTERS), language):
        notes.append(fault)
    if len(periods) < 2:
        notes.append(ONE_PERIOD)
    return {
        "documents": documents.parts.height,
        "skipped": documents.skipped.to_dicts(),
        "periods": periods,
        "notes": notes,
        **({} if index.cleaning is None else {"cleaning": index.cleaning.to_dicts()}),
    }
