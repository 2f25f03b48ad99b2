"""Run the models over sampled uses."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from threading import Lock

import numpy as np
import polars as pl
from safetensors import SafetensorError
from safetensors.torch import load_file

from semgraph.errors import ModelError
from semgraph.models import word2vec
from semgraph.models.dictionaries.entries import Dictionary
from semgraph.models.encoder import load
from semgraph.models.masked import MaskedModel, Top, Weights
from semgraph.models.sense import load_sense_encoder
from semgraph.settings import MODELS, Settings
from semgraph.store.contents import Contents
from semgraph.store.dictionary import dictionary_of
from semgraph.store.lookup.respelling import respell
from semgraph.store.manifest import intact
from semgraph.store.texts import Texts

REAL_WORD = 10  # a word with this many uses in a period may be a substitute there
TOPS_KEPT = 8
Advance = Callable[[int], None]


class Models:
    """The masked model and the sense encoder. Raises `ModelError` if either cannot be had."""

    def __init__(self, settings: Settings, revisions: dict[str, str | None] | None = None) -> None:
        self.settings = settings
        wanted = revisions or {}
        self.sense = load_sense_encoder(settings.sense_model, wanted.get("sense_model"))
        self._encoder = load(settings.model, wanted.get("model"), masked=True)
        self._masked: MaskedModel | None = None
        self._lock = Lock()
        self.revisions = {"model": self._encoder.revision, "sense_model": self.sense.revision}
        for role in (role for role in wanted if wanted[role] != self.revisions[role]):
            raise ModelError(
                f"The model {getattr(settings, role)} is not the one that this study was built "
                "with. Put that one back, or build the study again."
            )

    @classmethod
    def of_study(cls, contents: Contents) -> "Models":
        """Return the models that a study was built with. It names a folder relative to itself."""
        return cls(contents.settings.seen_from(contents.folder), contents.manifest.revisions)

    def portable_settings(self, study: Path) -> Settings:
        """Return the settings with no path but that of a model's folder, relative to the study."""
        folders = {role: Path(getattr(self.settings, role)) for role in MODELS}
        # On Windows there is no relative path from one drive to another.
        relative = {
            role: "./" + Path(os.path.relpath(folder.resolve(), study.resolve())).as_posix()
            for role, folder in folders.items()
            if folder.is_dir() and folder.resolve().drive == study.resolve().drive
        }
        return self.settings.model_copy(update=relative | {"dictionary": None})

    @property
    def masked(self) -> MaskedModel:
        with self._lock:
            if self._masked is None:
                self._masked = MaskedModel(self._encoder, self.settings.tuning.layers)
                del self._encoder  # the model keeps only the weights that it runs
            return self._masked


def with_text(texts: Texts, uses: pl.DataFrame) -> pl.DataFrame:
    return uses.with_columns(texts.for_models(uses["sentence"]))


def read_top(folder: Path, period: int) -> Weights:
    with intact(path := folder / f"{period}.safetensors"):
        try:
            return load_file(path)
        except SafetensorError as error:
            raise ValueError from error


class Reader:
    """A study's models: the pretrained ones, and its tuned tops once the build has made them."""

    def __init__(self, contents: Contents, models: Models) -> None:
        self.texts, self.settings, self.models = contents.texts, contents.settings, models
        self.tuned = contents.path("tuned") if "tuned" in contents.manifest.stages else None
        self._contents = contents
        self._tops: dict[int, Top] = {}
        self._lock = Lock()

    @cached_property
    def dictionary(self) -> Dictionary | None:
        return dictionary_of(self._contents)

    def top(self, period: int) -> Top:
        with self._lock:
            if period not in self._tops:
                if len(self._tops) >= (TOPS_KEPT if self.settings.tuning.rank else 1):
                    self._tops.popitem()
                weights = read_top(self.tuned, period) if self.tuned else {}
                self._tops[period] = self.models.masked.top(weights, self._answers(period))
            return self._tops[period]

    def real_words(self, period: int) -> np.ndarray:
        """Return the ids of the words that have enough uses in a period to be substitutes."""
        counts = self.texts.distinct[:, period]
        fewest = min(REAL_WORD, word2vec.min_count(self.settings.vectors, int(counts.sum())))
        return np.flatnonzero(counts >= fewest)

    def _answers(self, period: int) -> pl.DataFrame:
        """The forms that may be substitutes: those that this period has, of its real words."""
        forms = self.texts.forms.with_columns(pl.col("uses").arr.get(period))
        forms = forms.filter(pl.col("uses") > 0, np.isin(forms["word"], self.real_words(period)))
        forms = forms.join(self.texts.content_forms, on="form", how="semi")
        forms = forms.group_by("form", "word").agg(pl.col("uses").sum())
        return forms.sort("uses", "word").unique("form", keep="last").select("form", "word")

    def vectors(self, uses: pl.DataFrame, advance: Advance = lambda uses: None) -> pl.DataFrame:
        """Add each use's `vector`, given its `sentence`, `start`, `end` and `citation`."""
        read = respell(with_text(self.texts, uses), self.texts.usual_spellings, self.texts.language)
        found = self.models.sense.vectors(read, advance)
        return uses.with_columns(pl.Series("vector", found.astype(np.float16)))

    def substitutes(self, uses: pl.DataFrame, period: int, advance: Advance) -> pl.DataFrame:
        """Add each use's `substitutes`."""
        share, top = self.settings.sample_sizes.masked, self.top(period)
        found = self.models.masked.substitutes(with_text(self.texts, uses), share, top, advance)
        return uses.with_columns(pl.Series("substitutes", found))
