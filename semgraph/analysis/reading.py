"""Run the models over sampled uses."""

import os
from collections.abc import Callable
from pathlib import Path
from threading import Lock

import numpy as np
import polars as pl
from safetensors import SafetensorError
from safetensors.torch import load_file

from semgraph.analysis.choosing import frequent_words
from semgraph.analysis.selection import uses_of, whole_word
from semgraph.corpus.index.sampling import sample_uses
from semgraph.errors import ModelError
from semgraph.models import word2vec
from semgraph.models.encoder import load
from semgraph.models.masked import MaskedModel, Top, Weights
from semgraph.models.visible import VisibleModel
from semgraph.progress import Progress, Step
from semgraph.senses.projection import Projection, fit_space, not_senses
from semgraph.settings import MODELS, Settings
from semgraph.store.contents import Contents
from semgraph.store.manifest import intact
from semgraph.store.texts import Texts
from semgraph.store.vectors import write_array

VIEWS = ("visible", "masked")
CALIBRATION_USES = 6
CALIBRATION_POOL = 3000  # the most frequent words
REAL_WORD = 10  # a word with this many uses in a period may be a substitute there
TOPS_KEPT = 8
Advance = Callable[[int], None]


class Models:
    """The two pretrained models. Raises `ModelError` at once if either cannot be had."""

    def __init__(self, settings: Settings, revisions: dict[str, str | None] | None = None) -> None:
        self.settings = settings
        wanted = {role: (getattr(settings, role), (revisions or {}).get(role)) for role in MODELS}
        loaded = {model: load(*model) for model in dict.fromkeys(wanted.values())}
        self._encoders = {role: loaded[model] for role, model in wanted.items()}
        self._masked: MaskedModel | None = None
        self._visible: VisibleModel | None = None
        self._lock = Lock()
        self.revisions = {role: encoder.revision for role, encoder in self._encoders.items()}
        if revisions and revisions != self.revisions:
            raise ModelError(
                f"The model in {settings.model} is not the one that this study was built with. "
                "Put that one back, or build the study again."
            )

    @classmethod
    def of_study(cls, contents: Contents) -> "Models":
        """Return the models that a study was built with. It names a folder relative to itself."""
        names = {role: getattr(contents.settings, role) for role in MODELS}
        folders = {r: str(contents.folder / n) for r, n in names.items() if n.startswith(".")}
        return cls(contents.settings.model_copy(update=folders), contents.manifest.revisions)

    def portable_settings(self, study: Path) -> Settings:
        """Return the settings with a model's folder named relative to the study."""
        folders = {role: Path(getattr(self.settings, role)) for role in MODELS}
        # On Windows there is no relative path from one drive to another.
        relative = {
            role: "./" + Path(os.path.relpath(folder.resolve(), study.resolve())).as_posix()
            for role, folder in folders.items()
            if folder.is_dir() and folder.resolve().drive == study.resolve().drive
        }
        return self.settings.model_copy(update=relative)

    # Each model keeps only the weights that it runs. Letting go of its encoder frees the rest.

    @property
    def masked(self) -> MaskedModel:
        with self._lock:
            if self._masked is None:
                self._masked = MaskedModel(self._encoders["model"], self.settings.tuning.layers)
                del self._encoders["model"]
            return self._masked

    @property
    def visible(self) -> VisibleModel:
        with self._lock:
            if self._visible is None:
                self._visible = VisibleModel(self._encoders["sense_model"])
                del self._encoders["sense_model"]
            return self._visible

    def views(
        self,
        uses: pl.DataFrame,
        spaces: dict[str, Projection] | None,
        top: Top | None,
        advance: Advance,
    ) -> dict[str, np.ndarray]:
        """Return each use's vector in both views, and with a `top` its substitutes.

        Each use advances twice. Without `spaces`, vectors are as the models give them.
        """
        visible, masked = (spaces[view] if spaces else np.asarray for view in VIEWS)
        found = self.masked.predict(uses, self.settings.sample_sizes.masked, top, masked, advance)
        return found | {"visible": self.visible.vectors(uses, visible, advance)}


def with_text(texts: Texts, uses: pl.DataFrame) -> pl.DataFrame:
    return uses.with_columns(texts.for_models(uses["sentence"]))


def learn_spaces(folder: Path, texts: Texts, models: Models, progress: Progress) -> None:
    """Write the space of each view, learnt from a few uses each of many frequent words."""
    uses = calibration_uses(texts, models.settings)
    progress.start(Step.PROJECTING, 2 * len(uses))
    write_spaces(folder, uses, models.views(uses, None, None, progress.advance))


def calibration_uses(texts: Texts, settings: Settings) -> pl.DataFrame:
    pool = np.random.default_rng(texts.seed).permutation(frequent_words(texts, CALIBRATION_POOL, 1))
    words = [whole_word(texts, word) for word in pool[: settings.sample_sizes.calibration].tolist()]
    uses = uses_of(texts, words, sample_size=CALIBRATION_USES)
    uses = uses.with_columns(date="period", period=0, sample_size=CALIBRATION_USES)
    return with_text(texts, sample_uses(uses, texts.seed)).with_columns(period="date")


def write_spaces(folder: Path, uses: pl.DataFrame, states: dict[str, np.ndarray]) -> None:
    for view in VIEWS:
        space = fit_space(states[view], uses["word"].to_numpy(), not_senses(uses))
        table = np.column_stack([space.mean, space.deviation, space.projection])
        write_array(folder / f"{view}.npy", table.astype(np.float32))


def read_spaces(folder: Path) -> dict[str, Projection]:
    with intact(folder / "visible.npy"):
        tables = {view: np.load(folder / f"{view}.npy", allow_pickle=False) for view in VIEWS}
    return {view: Projection(t[:, 0], t[:, 1], t[:, 2:].copy()) for view, t in tables.items()}


def read_top(folder: Path, period: int) -> Weights:
    with intact(path := folder / f"{period}.safetensors"):
        try:
            return load_file(path)
        except SafetensorError as error:
            raise ValueError from error


class Reader:
    """A study's models: the pretrained ones, its tuned tops and its spaces."""

    def __init__(self, contents: Contents, models: Models) -> None:
        self.texts, self.settings, self.models = contents.texts, contents.settings, models
        self.spaces = read_spaces(contents.path("spaces"))
        self._tuned = contents.path("tuned")
        self._tops: dict[int, Top] = {}
        self._lock = Lock()

    def top(self, period: int) -> Top:
        with self._lock:
            if period not in self._tops:
                if len(self._tops) >= (TOPS_KEPT if self.settings.tuning.rank else 1):
                    self._tops.popitem()
                weights = read_top(self._tuned, period)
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
        return forms.sort("uses", "word").unique("form", keep="last").select("form", "word")

    def everything(self, uses: pl.DataFrame, period: int, advance: Advance) -> pl.DataFrame:
        """Add `substitutes`, `visible` and `masked`. Each use advances twice."""
        found = self.models.views(
            with_text(self.texts, uses), self.spaces, self.top(period), advance
        )
        return uses.with_columns(pl.Series(name, values) for name, values in found.items())

    def substitutes(self, uses: pl.DataFrame, period: int, advance: Advance) -> pl.DataFrame:
        """Add `substitutes`."""
        share, top = self.settings.sample_sizes.masked, self.top(period)
        found = self.models.masked.predict(with_text(self.texts, uses), share, top, None, advance)
        return uses.with_columns(pl.Series("substitutes", found["substitutes"]))

    def visible(self, uses: pl.DataFrame, advance: Advance) -> pl.DataFrame:
        """Add `visible`."""
        found = self.models.visible.vectors(
            with_text(self.texts, uses), self.spaces["visible"], advance
        )
        return uses.with_columns(pl.Series("visible", found))
