"""One study's files, each read when it is first needed."""

from functools import cached_property
from pathlib import Path

from semgraph.store.entries import Entries, Part
from semgraph.store.manifest import Manifest
from semgraph.store.texts import Texts
from semgraph.store.vectors import WordVectors

# The stages that hold entries, in the order in which they answer for a word.
ENTRY_STAGES = ("targets", "index", "near", "around")


class Contents:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest, self.settings = folder, manifest, manifest.settings
        self.periods = manifest.periods
        self._vectors: dict[int, WordVectors] = {}

    def grown(self, manifest: Manifest) -> "Contents":
        """Return the same study with more stages, keeping the texts and vectors read so far."""
        later = Contents(self.folder, manifest)
        later.texts, later._vectors = self.texts, self._vectors
        return later

    def path(self, stage: str) -> Path:
        return self.folder / self.manifest.stages[stage]

    @cached_property
    def texts(self) -> Texts:
        return Texts(self.path("corpus"), self.settings.language, self.settings.seed)

    def vectors(self, period: int) -> WordVectors:
        if period not in self._vectors:
            self._vectors[period] = WordVectors.read(self.path("vectors"), period)
        return self._vectors[period]

    @cached_property
    def entries(self) -> Entries:
        stages = [stage for stage in ENTRY_STAGES if stage in self.manifest.stages]
        return Entries([Part.read(self.path(stage)) for stage in stages])
