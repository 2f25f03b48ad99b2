"""How a build tells whoever is waiting what it is doing."""

from collections.abc import Callable
from enum import StrEnum


class Step(StrEnum):
    """What is being done. Forecasts and pages go by the member, and show its wording."""

    JOINING = "Joining the cluster"
    READING = "Reading the corpus"
    DOWNLOADING = "Downloading a language model, which is needed only once"
    LOADING = "Loading the language models"
    LOADING_WORKERS = "Loading the language models on the workers"
    INDEXING = "Finding sentences and words"
    WRITING_INDEX = "Writing the index"
    VECTORS = "Training word vectors"
    SEQUENTIAL = "Training word vectors through the periods"
    TUNING = "Tuning the masked model"
    CHECKING = "Checking it on held-out sentences"
    TARGET_USES = "Reading the uses of the target words"
    TARGET_SENSES = "Finding the senses of the target words"
    TARGET_EARLIEST = "Searching for the earliest uses of their senses"
    INDEX_USES = "Reading the uses of the vocabulary"
    INDEX_SENSES = "Finding the senses of the vocabulary"
    INDEX_EARLIEST = "Searching for the earliest uses of the vocabulary's senses"
    READY = "The senses and the ranking are ready, and can be browsed while the graphs are made"
    TARGET_SUBSTITUTES = "Finding words used in the place of the target words"
    TARGET_NEIGHBOURS = "Reading the uses of their neighbours"
    INDEX_SUBSTITUTES = "Finding words used in the place of the vocabulary"
    INDEX_NEIGHBOURS = "Reading the uses of the vocabulary's neighbours"
    GRAPHS = "Making the word's graphs"
    EXPORTING = "Exporting the target words"
    USES = "Reading the uses"
    EARLIEST = "Searching for the earliest uses"
    SORTING = "Sorting the uses"
    WAITING = "Waiting for the language models"


class Progress:
    """Silent. The command line overrides these. `advance` may be called from any thread."""

    def start(self, step: Step, total: float | None = None) -> None:
        """A step begins, and the one before is over."""

    def advance(self, amount: float) -> None:
        """Part of the step's total is done."""

    def say(self, note: str, lasting: bool = True) -> None:
        """Something that the user should know: for good, or only while the work goes on."""


class Parts(Progress):
    """Passes one step's progress on as parts of 1."""

    def __init__(self, advance: Callable[[float], None]) -> None:
        self._advance, self._total = advance, 1.0

    def start(self, step: Step, total: float | None = None) -> None:
        self._total = total or 1.0

    def advance(self, amount: float) -> None:
        self._advance(amount / self._total)
