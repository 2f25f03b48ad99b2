"""The vectors of a word's uses, for teaching. They are cached, and never kept in the study."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from semgraph.progress import Progress, Step
from semgraph.settings import choose
from semgraph.store.contents import Contents
from semgraph.store.lookup.respelling import respell
from semgraph.store.manifest import FORMAT, Manifest

if TYPE_CHECKING:
    from semgraph.analysis.reading import RememberingEncoder

# What studies of formats 1 and 2 got for senses, unless their user chose a model.
FORMER_DEFAULTS = (
    "google-bert/bert-base-uncased",
    "distilbert/distilroberta-base",
    "google-bert/bert-base-german-cased",
    "FacebookAI/xlm-roberta-base",
)


def sense_model_now(manifest: Manifest, folder: Path) -> str:
    """Return the study's sense model, or today's default in the place of a former one."""
    old = manifest.settings.seen_from(folder)
    if manifest.format < FORMAT and old.sense_model in FORMER_DEFAULTS:
        return choose(preset=old.preset, language=old.language).sense_model
    return old.sense_model


def sorting_model(contents: Contents) -> str:
    """Return the name, for readers, of the model by which uses would now be sorted."""
    now = {"sense_model": sense_model_now(contents.manifest, contents.folder.resolve())}
    return contents.settings.model_copy(update=now).model_name("sense_model")


class UseVectors:
    """The sense encoder is loaded when the first vector is asked for."""

    def __init__(self, contents: Contents) -> None:
        self._contents, manifest = contents, contents.manifest
        self.settings = contents.settings
        self.model = sense_model_now(manifest, contents.folder)
        self.name = sorting_model(contents)
        self._revision = manifest.revisions["sense_model"] if manifest.format == FORMAT else None
        self._encoder: RememberingEncoder | None = None

    def of_uses(self, uses: pl.DataFrame, progress: Progress) -> np.ndarray:
        """Return a vector for each row of `sentence`, `start` and `end`."""
        texts = self._contents.texts
        read = uses.with_columns(texts.for_models(uses["sentence"]))
        return self.of_texts(respell(read, texts.usual_spellings, texts.language), progress)

    def of_texts(self, uses: pl.DataFrame, progress: Progress) -> np.ndarray:
        """Return a vector for each row of `text`, `start` and `end`."""
        if self._encoder is None:
            progress.start(Step.LOADING)
            from semgraph.analysis.reading import RememberingEncoder
            from semgraph.models.fetching import downloads_shown
            from semgraph.models.sense import load_sense_encoder

            with downloads_shown(progress):
                loaded = load_sense_encoder(self.model, self._revision)
            self._encoder = RememberingEncoder(self.model, loaded)
        progress.start(Step.USES, len(uses))
        return self._encoder.vectors(uses, progress.advance)
