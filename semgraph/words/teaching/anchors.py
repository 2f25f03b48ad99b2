"""Where the senses that have a definition or an example lie among the uses."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from semgraph.analysis.selection import Selection
from semgraph.models.dictionaries.entries import Entry, entry_vectors
from semgraph.progress import Progress
from semgraph.store.labels.scheme import OwnSense
from semgraph.words.teaching.vectors import UseVectors


def anchors_of(
    vectors: UseVectors, word: Selection, senses: Sequence[OwnSense], progress: Progress
) -> dict[int, np.ndarray]:
    """Return the vectors of those senses, by their places."""
    entries = {
        place: Entry(word.citation, own.definition or own.name, own.example)
        for place, own in enumerate(senses)
        if own.definition or own.example
    }
    if not entries:
        return {}
    read = partial(vectors.of_texts, progress=progress)
    return dict(zip(entries, entry_vectors(list(entries.values()), read), strict=True))
