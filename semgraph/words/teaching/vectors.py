"""The vectors of a word's uses, for teaching. They are cached, and never kept in the study."""

import io
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from semgraph.progress import Progress, Step
from semgraph.settings import choose
from semgraph.store import cache
from semgraph.store.contents import Contents
from semgraph.store.labels.records import digest
from semgraph.store.lookup.respelling import respell
from semgraph.store.manifest import FORMAT, Manifest
from semgraph.store.recipes import RECIPES
from semgraph.store.writing import fingerprint

if TYPE_CHECKING:
    from semgraph.models.sense import SenseEncoder

# What studies of formats 1 and 2 got for senses, unless their user chose a model.
FORMER_DEFAULTS = (
    "google-bert/bert-base-uncased",
    "distilbert/distilroberta-base",
    "google-bert/bert-base-german-cased",
    "FacebookAI/xlm-roberta-base",
)
READ = ("text", "start", "end")


def sense_model_now(manifest: Manifest, folder: Path) -> str:
    """Return the study's sense model, or today's default in the place of a former one."""
    old = manifest.settings.seen_from(folder)
    if manifest.format < FORMAT and old.sense_model in FORMER_DEFAULTS:
        return choose(preset=old.preset, language=old.language).sense_model
    return old.sense_model


class UseVectors:
    """The sense encoder is loaded only for uses that it has not read before."""

    def __init__(self, contents: Contents) -> None:
        self._contents, manifest = contents, contents.manifest
        self.settings = contents.settings
        self.model = sense_model_now(manifest, contents.folder)
        self._revision = manifest.revisions["sense_model"] if manifest.format == FORMAT else None

    @cached_property
    def encoder(self) -> "SenseEncoder":
        from semgraph.models.sense import load_sense_encoder

        return load_sense_encoder(self.model, self._revision)

    def of_uses(self, word: str, uses: pl.DataFrame, progress: Progress) -> np.ndarray:
        """Return a vector for each row of `sentence`, `start` and `end`."""
        texts = self._contents.texts
        read = uses.with_columns(texts.for_models(uses["sentence"]))
        return self.of_texts(word, respell(read, texts.usual_spellings, texts.language), progress)

    def of_texts(self, word: str, uses: pl.DataFrame, progress: Progress) -> np.ndarray:
        """Return a vector for each row of `text`, `start` and `end`."""
        key = f"uses/{fingerprint(self.model, self._revision, RECIPES)}/{word}"
        ids = np.array([digest(str(row), 16) for row in uses.select(READ).iter_rows()], "S16")
        known, vectors = _unpacked(cache.fetch(key))
        new, first = np.unique(ids, return_index=True)
        if len(lacking := np.sort(first[~np.isin(new, known)])):
            progress.start(Step.LOADING)
            from semgraph.models.fetching import downloads_shown

            with downloads_shown(progress):
                encoder = self.encoder
            progress.start(Step.USES, len(lacking))
            found = encoder.vectors(uses[lacking].select(READ), progress.advance).astype(np.float16)
            vectors = np.vstack([vectors, found]) if len(known) else found
            known = np.concatenate([known, ids[lacking]])
            np.savez(buffer := io.BytesIO(), ids=known, vectors=vectors)
            cache.keep(key, buffer.getvalue())
        order = np.argsort(known)
        return vectors[order[np.searchsorted(known, ids, sorter=order)]].astype(np.float32)


def _unpacked(data: bytes | None) -> tuple[np.ndarray, np.ndarray]:
    if data is None:
        return np.empty(0, "S16"), np.empty((0, 0), np.float16)
    with np.load(io.BytesIO(data), allow_pickle=False) as kept:
        return kept["ids"], kept["vectors"]
