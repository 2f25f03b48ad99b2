"""The stage that turns documents into the index of sentences, words and uses."""

import hashlib
from importlib.metadata import version
from pathlib import Path
from typing import Any

import polars as pl

from semgraph.corpus.cleaning.cleaner import Cleaning
from semgraph.corpus.documents import Documents
from semgraph.corpus.grammar.segmenting import SEGMENTERS
from semgraph.corpus.index.building import index_documents
from semgraph.corpus.index.stopwords import stopwords
from semgraph.progress import Progress, Step
from semgraph.settings import Settings
from semgraph.store.documents import write_tagged
from semgraph.store.texts import write_texts


def index_inputs(corpus: str, settings: Settings) -> list[Any]:
    """Return all that the index depends on, given the corpus's fingerprint."""
    cleaned = [cleaning] if (cleaning := Cleaning.of(settings)) else []
    pos = [sorted({tag.upper() for tag in settings.pos})] if settings.pos else []
    language = settings.language
    stop = sorted(stopwords(language) if settings.stop_words is None else settings.stop_words)
    makers = [SEGMENTERS[language]] if language in SEGMENTERS else ["simplemma", "HanTa"]
    return [corpus, language, settings.phrases, stop, *map(version, makers), *cleaned, *pos]


def index_corpus(
    folder: Path, documents: Documents, settings: Settings, progress: Progress
) -> None:
    parts = documents.parts
    progress.start(Step.INDEXING, parts.height)
    index = index_documents(
        parts, documents.periods, settings.language, settings.phrases, progress.advance,
        Cleaning.of(settings), settings.pos, settings.stop_words,
    )  # fmt: skip
    progress.start(Step.WRITING_INDEX)
    write_texts(folder, index, parts)
    write_tagged(folder, parts)


def corpus_fingerprint(documents: Documents) -> str:
    digest = hashlib.sha256("\n".join(documents.periods).encode())
    for rows in documents.parts:
        digest.update(rows.select(pl.all().cast(pl.String)).write_ndjson().encode())
    return digest.hexdigest()[:16]
