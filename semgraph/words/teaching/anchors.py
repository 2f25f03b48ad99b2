"""Where senses that have only a definition lie among the uses."""

from collections.abc import Sequence

import numpy as np

from semgraph.progress import Progress
from semgraph.store.labels.scheme import OwnSense
from semgraph.words.own.placing import Placed
from semgraph.words.teaching.vectors import UseVectors


def anchors_of(
    vectors: UseVectors, placed: Placed, senses: Sequence[OwnSense], progress: Progress
) -> dict[int, np.ndarray]:
    return {}
