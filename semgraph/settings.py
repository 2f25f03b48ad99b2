"""Everything that decides what a build produces, with each default written once."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    field_validator,
)
from pydantic_core import PydanticCustomError

from semgraph.errors import SemgraphError

Preset = Literal["quick", "default", "paper"]
Method = Literal["usage", "components"]
Align = Literal["pooled", "previous", "history"]
VectorKind = Literal["sequential", "independent"]
Layers = tuple[tuple[NonNegativeInt, NonNegativeInt], ...]

MODELS = ("model", "sense_model")
# The sense models that ship with semgraph.
SENSE_MODELS = ENGLISH, SMALL_ENGLISH, MULTILINGUAL = (
    "semgraph-en", "semgraph-en-small", "semgraph-multilingual"
)  # fmt: skip
FEWEST_USES = 5  # below this a period is a gap
FEWEST_MASKED = 20  # uses of a word in a period, where its sample has them
LARGEST_GRAPH = 1000  # nodes
SUBSTITUTES = 5  # kept for each use


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Reading(Frozen):
    """How files become dated documents in periods. None means: work it out from the corpus."""

    date_column: str | None = None
    text_column: str | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    periods: str | None = None
    period_column: str | None = None
    group_column: str | None = None
    sample: PositiveInt | None = None
    encoding: str | None = None  # of the files that are not UTF-8

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")
        except (LookupError, ValueError):
            raise PydanticCustomError("encoding", "Give a name such as cp1250 or latin-1") from None
        return name


class Vectors(Frozen):
    """Skip-gram. None means: scaled to the size of each period."""

    dimensions: PositiveInt = 100
    window: PositiveInt = 4
    min_count: PositiveInt | None = None
    epochs: PositiveInt | None = None


class Tuning(Frozen):
    """How the masked model learns a period. None means: all layers, full weights, all text."""

    layers: PositiveInt | None = 2
    rank: PositiveInt | None = 8
    tokens: PositiveInt | None = 40_000
    epochs: PositiveInt = 1
    batch: PositiveInt = 8
    rate: float = 2e-3
    masked: float = 0.3


class SampleSizes(Frozen):
    """Uses read for a word in one period. None means: all of them."""

    target: PositiveInt | None = 300
    on_demand: PositiveInt | None = 100
    indexed: PositiveInt | None = 40
    neighbour: PositiveInt | None = 20
    leaf: PositiveInt | None = 6
    masked: float = 0.2  # the most of a passage hidden at once; 0 masks each use alone


def masked_uses(sample_size: int | None) -> int | None:
    """Return how many of a sample's uses get substitutes, apart from those for minor senses.

    >>> [masked_uses(size) for size in (6, 30, 300, None)]
    [6, 20, 150, None]
    """
    return sample_size and max(min(sample_size, FEWEST_MASKED), sample_size // 2)


def surely_masked(sample_size: int | None) -> int | None:
    """Return how many of those are worth reading a sentence for, in a large index.

    >>> [surely_masked(size) for size in (6, 20, 40, None)]
    [5, 5, 10, None]
    """
    return sample_size and max(FEWEST_USES, sample_size // 4)


class SenseSettings(Frozen):
    """How uses are sorted into senses. docs/sense-model.md says what each number is worth."""

    links: PositiveInt = 8  # the nearest uses that each is linked with
    fine: PositiveInt = 12  # uses in a fine cluster
    # Clusters of m and n uses are two senses if the cosine distance of their centres is over
    # apart + (chance + shading * √(links between them)) * √(1/m + 1/n).
    apart: float = 0.16
    chance: float = 0.1
    shading: float = 0.25
    smallest: PositiveInt = 3  # uses in a sense
    smallest_share: float = 0.02
    alike: float = 0.2  # the least mean cosine of a sense's uses
    stray: float = 0.15  # a use fits no sense if it is less than this near, against the median use
    formulaic: float = 0.8  # a smaller group with this much in boilerplate is no sense
    twins: float = 0.45  # senses nearer than this are one, if one entry plainly fits both best
    sure: float = 0.72  # a definition's cosine with its sense, plus its lead over the next
    rival: float = 0.45  # the least cosine that the next is taken to have
    unlisted: float = 0.3  # a sense with no cosine as high as this fits no entry


class Settings(Frozen):
    preset: Preset = "default"
    seed: NonNegativeInt = Field(default=0, lt=2**31)
    language: str = "en"
    reading: Reading = Reading()
    ocr: bool = False
    spellings: tuple[tuple[str, str], ...] = ()  # each with its replacement; "" removes it
    pos: tuple[str, ...] = ()  # the parts of speech kept from tagged files; none keeps all
    stop_words: tuple[str, ...] | None = None  # in place of those of the language
    phrases: bool = True
    vectors: Vectors = Vectors()
    sequential: Vectors = Vectors(dimensions=200, window=5)
    lemmas: bool = False  # whether the sequential vectors join the forms of a word
    model: str = "FacebookAI/roberta-base"
    sense_model: str = ENGLISH
    senses: SenseSettings = SenseSettings()
    dictionary: str | None = None  # a table of definitions; English has WordNet without one
    tuning: Tuning = Tuning()
    sample_sizes: SampleSizes = SampleSizes()
    layers: Layers = ((3, 6), (1, 2))
    method: Method = "usage"
    words: tuple[str, ...] = ()
    vocabulary: NonNegativeInt = 2000

    def seen_from(self, study: Path) -> "Settings":
        """Return a study's settings with its models' folders, which it names relative to itself."""
        names = {role: getattr(self, role) for role in MODELS}
        folders = {role: str(study / name) for role, name in names.items() if name.startswith(".")}
        return self.model_copy(update=folders)

    def model_name(self, role: str) -> str:
        """Return a model's name for readers, who are not told where its folder lies.

        >>> Settings(model="./../private/bert").model_name("model")
        'bert'
        """
        name: str = getattr(self, role)
        return Path(name).name if name.startswith(".") or Path(name).is_absolute() else name


PRESETS: dict[Preset, dict[str, Any]] = {
    "default": {},
    "quick": {
        "model": "distilbert/distilroberta-base",
        "sense_model": SMALL_ENGLISH,
        "tuning": Tuning(layers=1, tokens=8_000),
        "sample_sizes": SampleSizes(target=60, on_demand=60, indexed=20, neighbour=6, leaf=2),
        "vocabulary": 200,
    },
    "paper": {
        "phrases": False,
        "vectors": Vectors(dimensions=300, min_count=50, epochs=5),
        "tuning": Tuning(
            layers=None, rank=None, tokens=None, epochs=30, batch=32, rate=6e-4, masked=0.15
        ),
        "sample_sizes": SampleSizes(
            target=None, on_demand=None, indexed=None, neighbour=None, leaf=None, masked=0
        ),
        "method": "components",
        "vocabulary": 0,
    },
}

# The masked model, for each language but English.
LANGUAGE_MODELS = {"de": "google-bert/bert-base-german-cased"}
OTHER_LANGUAGES = "FacebookAI/xlm-roberta-base"


def usual_senses(model: str) -> SenseSettings:
    """In a model that was not trained for sense, the uses of a word lie about half as far apart."""
    ours = model in SENSE_MODELS
    return SenseSettings() if ours else SenseSettings(apart=0.08, chance=0.05, shading=0.125)


def choose(**options: Any) -> Settings:
    """Return the settings of a preset and a language, with every option that is not None on top.

    Options are the fields of `Settings` and of `Reading`, `target_uses` and `indexed_uses`.

    >>> settings = choose(preset="paper", periods="5y", model=None)
    >>> settings.vectors.min_count, settings.reading.periods, settings.model
    (50, '5y', 'FacebookAI/roberta-base')
    """
    given = {name: value for name, value in options.items() if value is not None}
    given |= {name: str(given[name]) for name in (*MODELS, "dictionary") if name in given}
    if "words" in given:
        given["words"] = split_words(given["words"])
    for name in ("pos", "stop_words"):
        if isinstance(given.get(name), str):
            given[name] = given[name].replace(",", " ").split()
    reading = {name: given.pop(name) for name in Reading.model_fields if name in given}
    chosen = dict(PRESETS.get(given.get("preset", "default"), {}))
    if given.get("language", "en") != "en":
        chosen["model"] = LANGUAGE_MODELS.get(given["language"], OTHER_LANGUAGES)
        chosen["sense_model"] = MULTILINGUAL
    if "model" in given and Path(given["model"]).is_dir():
        # Whoever gives a folder may have no network to fetch a second model over.
        chosen["sense_model"] = given["model"]
    chosen["senses"] = usual_senses((chosen | given).get("sense_model", ENGLISH))
    if sizes := {k: given.pop(f"{k}_uses") for k in ("target", "indexed") if f"{k}_uses" in given}:
        given["sample_sizes"] = dict((chosen | given).get("sample_sizes", SampleSizes())) | sizes
    try:
        settings = Settings.model_validate({**chosen, "reading": reading, **given})
    except ValidationError as error:
        fault = error.errors()[0]
        name = next(part for part in reversed(fault["loc"]) if isinstance(part, str))
        raise SemgraphError(f"{name} cannot be {fault['input']!r}. {fault['msg']}.") from None
    check_layers(settings.layers)
    return settings


def check_layers(layers: Layers) -> None:
    """Refuse layers that give no graph, or one too large to draw."""
    nodes = width = 1
    for distributional, substitution in layers:
        width *= distributional + substitution
        nodes += width
    if not 1 < nodes <= LARGEST_GRAPH:
        raise SemgraphError(
            f"These layers allow a graph of {nodes:,} words, and the limit is 2 to "
            f"{LARGEST_GRAPH:,}. The usual choice is 3+6,1+2."
        )


def split_words(words: Sequence[str] | str | None) -> tuple[str, ...] | None:
    listed = words.split(",") if isinstance(words, str) else words
    return None if listed is None else tuple(word.strip() for word in listed if word.strip())


def parse_layers(text: str | None) -> Layers | None:
    if text is None:
        return None
    if not re.fullmatch(r"\d{1,4}\+\d{1,4}(,\d{1,4}\+\d{1,4})*", text.replace(" ", "")):
        raise SemgraphError(f"The layers cannot be {text!r}. Give two numbers a layer: 3+6,1+2.")
    return tuple((int(a), int(b)) for a, b in (layer.split("+") for layer in text.split(",")))
