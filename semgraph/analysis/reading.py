"""Run the models over sampled uses, unless the cache has what they would say."""

import hashlib
import os
from collections.abc import Callable
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from threading import Lock

import numpy as np
import polars as pl
from safetensors import SafetensorError
from safetensors.torch import load_file

from semgraph.analysis.choosing import frequent_words
from semgraph.corpus.index.sentences import split_words
from semgraph.errors import ModelError
from semgraph.models import word2vec
from semgraph.models.dictionaries.entries import Dictionary
from semgraph.models.encoder import folder_setup, load
from semgraph.models.hardware import arithmetic
from semgraph.models.masked import MaskedModel, Top, Weights, best
from semgraph.models.sense import SenseEncoder, load_sense_encoder
from semgraph.settings import MODELS, Settings
from semgraph.store.contents import Contents
from semgraph.store.dictionary import dictionary_of
from semgraph.store.lookup.respelling import respell
from semgraph.store.manifest import intact
from semgraph.store.recipes import RECIPES
from semgraph.store.texts import Texts
from semgraph.store.use_vectors import USE, Advance, remembered
from semgraph.store.writing import fingerprint

REAL_WORD = 10  # a word with this many uses in a period may be a substitute there
TOPS_KEPT = 8


def model_key(name: str, revision: str | None, stage: str) -> str:
    """Name all that a model's numbers depend on, in a stage of a build on this machine."""
    return fingerprint(revision, folder_setup(name), arithmetic(), version("torch"), RECIPES[stage])


class RememberingEncoder:
    """A sense encoder that reads no use twice."""

    def __init__(self, name: str, encoder: SenseEncoder) -> None:
        self._encoder, self._key = encoder, model_key(name, encoder.revision, "index")
        self._width = encoder.vectors(pl.DataFrame(schema=USE)).shape[1]

    def vectors(
        self,
        uses: pl.DataFrame,
        advance: Advance = lambda uses: None,
        spare: Callable[[pl.Series], pl.DataFrame] | None = None,
    ) -> np.ndarray:
        """Return a vector for each row of `text`, `start` and `end`.

        Given the texts that must be read, `spare` returns further uses in them to keep for later.
        """

        def read(lacking: pl.DataFrame) -> tuple[pl.DataFrame, np.ndarray]:
            every = lacking.with_columns(spare=False)
            if spare:
                more = spare(lacking["text"].unique(maintain_order=True)).cast(lacking.schema)
                more = more.join(lacking, USE, "anti", maintain_order="left")
                every = pl.concat([every, more.with_columns(spare=True)])
            done = told = 0

            def advance_in_proportion(count: int) -> None:
                nonlocal done, told
                done += count
                advance((now := done * len(lacking) // len(every)) - told)
                told = now

            found = self._encoder.vectors(every, advance_in_proportion)
            advance_in_proportion(len(every) - done)
            was_read = ~np.isnan(found[:, 0])
            return every.filter(was_read), found[was_read]

        return remembered(self._key, self._width, uses, read, advance)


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
        self.vectors = RememberingEncoder(settings.sense_model, self.sense).vectors

    @cached_property
    def masked_key(self) -> str:
        """Names the masked model in the cache, with the layers that belong to the periods."""
        model = model_key(self.settings.model, self.revisions["model"], "near")
        return fingerprint(model, self.settings.tuning.layers)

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


def top_digest(folder: Path, period: int) -> str:
    with intact(path := folder / f"{period}.safetensors"), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_top(folder: Path, period: int) -> Weights:
    with intact(path := folder / f"{period}.safetensors"):
        try:
            return load_file(path)
        except SafetensorError as error:
            raise ValueError from error


class Reader:
    """A study's models: the pretrained ones, and its tuned tops once the build has made them.

    One that reads `ahead` keeps the vectors of all but the rarest words in each passage read.
    They cost little more, and serve as neighbours, in other periods and in a larger corpus.
    """

    def __init__(self, contents: Contents, models: Models, ahead: bool = False) -> None:
        self.texts, self.settings, self.models = contents.texts, contents.settings, models
        self.tuned = contents.path("tuned") if "tuned" in contents.manifest.stages else None
        self._contents, self._ahead = contents, ahead
        self._tops: dict[int, Top] = {}
        self._digests: dict[int, str] = {}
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
                self._digests[period] = top_digest(self.tuned, period) if self.tuned else ""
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

    @cached_property
    def _forms_ahead(self) -> pl.Series:
        texts, targets = self.texts, self._contents.manifest.targets
        words = frequent_words(texts, len(texts.names))
        words += [texts.ids[key] for key in targets if key in texts.ids]
        return texts.forms.filter(pl.col("word").is_in(words))["form"].unique()

    def _uses_ahead(self, sentences: pl.Series) -> pl.DataFrame:
        """The index is by word, so splitting these anew is quicker. A use that it misses waits."""
        found = split_words(sentences.to_frame().with_row_index("sentence"), self.texts.language)
        form = pl.col("spelling").str.to_lowercase()
        words = found.select("sentence", "start", "end", form)
        pairs = found.select(
            "sentence", pl.col("start").shift(), "end", form.shift() + " " + form
        ).filter(found["joined"] & (found["sentence"] == found["sentence"].shift()))
        uses = pl.concat([words, pairs])
        uses = uses.filter(pl.col("spelling").is_in(self._forms_ahead.implode()))
        return uses.with_columns(sentences.gather(uses["sentence"])).select(USE)

    def vectors(self, uses: pl.DataFrame, advance: Advance = lambda uses: None) -> pl.DataFrame:
        """Add each use's `vector`, given its `sentence`, `start` and `end`."""
        written = with_text(self.texts, uses)

        def spare(texts: pl.Series) -> pl.DataFrame:
            # A text with a respelt word is read for that word alone.
            return self._uses_ahead(texts.filter(texts.is_in(written["text"].implode())))

        read = respell(written, self.texts.usual_spellings, self.texts.language)
        found = self.models.vectors(read, advance, spare if self._ahead else None)
        return uses.with_columns(pl.Series("vector", found.astype(np.float16)))

    def substitutes(self, uses: pl.DataFrame, period: int, advance: Advance) -> pl.DataFrame:
        """Add each use's `substitutes`.

        The cache has the model's state at each mask, since the words that may answer depend on
        the whole corpus.
        """
        model, share, top = self.models.masked, self.settings.sample_sizes.masked, self.top(period)
        states = remembered(
            fingerprint(self.models.masked_key, self._digests[period], share),
            model.encoder.embedding.words.shape[1],
            with_text(self.texts, uses),
            lambda lacking: (lacking, model.states(lacking, share, top, advance)),
            advance,
            together=True,
        )
        return uses.with_columns(pl.Series("substitutes", best(top, states, uses["word"])))
