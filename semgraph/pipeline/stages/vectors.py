"""One period's word vectors."""

from collections.abc import Callable
from pathlib import Path

from semgraph.models import word2vec
from semgraph.pipeline.stages.streams import shuffled
from semgraph.settings import Settings
from semgraph.store.texts import Texts
from semgraph.store.vectors import write_vectors


def train_period(
    folder: Path, texts: Texts, settings: Settings, period: int, advance: Callable[[float], None]
) -> None:
    """Write a period's vectors. It advances by 1 in all."""
    stream = shuffled(texts, period, "word")
    write_vectors(folder, period, *word2vec.train(stream, settings.vectors, settings.seed, advance))
