"""What a piece of a build has at hand, in whichever process it runs."""

from threading import Lock

from semgraph.analysis.reading import Models, Reader
from semgraph.store.contents import Contents
from semgraph.store.manifest import Manifest


class Context:
    """The stages built so far, and the models. Pieces that run side by side share it."""

    def __init__(self, contents: Contents, models: Models) -> None:
        self.contents, self.models = contents, models
        self.texts, self.settings = contents.texts, contents.settings
        self._reader: Reader | None = None
        self._lock = Lock()

    def catch_up(self, manifest: Manifest) -> None:
        """Take in the stages finished since. A piece that starts late may know of fewer."""
        with self._lock:
            known = self.contents.manifest
            if manifest != known and len(manifest.stages) >= len(known.stages):
                self.contents = self.contents.grown(manifest)
                if self._reader and not self._reader.tuned:
                    self._reader = None

    @property
    def reader(self) -> Reader:
        with self._lock:
            if self._reader is None:
                self._reader = Reader(self.contents, self.models, ahead=True)
            return self._reader
