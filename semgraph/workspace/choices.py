"""What can be chosen for a build in the page. None of it names a file, a folder or a model."""

from typing import Literal

from semgraph.corpus.index.stopwords import language_names
from semgraph.errors import worded
from semgraph.settings import Frozen, Settings, choose

LABELS = {
    "date_column": "Date column", "text_column": "Text column", "language": "Language",
    "periods": "Periods", "words": "Target words", "preset": "Preset",
    "date_order": "Day and month", "period_column": "Period column", "group_column": "Group column",
    "sample": "Most documents a period", "vocabulary": "Words to rank", "seed": "Seed",
    "ocr": "Clean scanned text", "encoding": "Encoding", "stop_words": "Stop words",
    "target_uses": "Uses of a target word", "indexed_uses": "Uses of a ranked word",
}  # fmt: skip


class Choices(Frozen):
    """Options of `semgraph build`. None leaves one to the corpus or the preset."""

    date_column: str | None = None
    text_column: str | None = None
    language: str = "en"
    periods: str | None = None
    words: str | None = None
    preset: Literal["quick", "default"] = "default"
    date_order: Literal["dmy", "mdy"] | None = None
    encoding: str | None = None
    period_column: str | None = None
    group_column: str | None = None
    sample: int | None = None
    vocabulary: int | None = None
    target_uses: int | None = None
    indexed_uses: int | None = None
    seed: int | None = None
    ocr: bool = False
    stop_words: str | None = None

    def settings(self) -> Settings:
        return choose(**self.model_dump())

    def for_reading(self) -> "Choices":
        """Return these choices without those that have no say in how the corpus is read."""
        later = {"words", "preset", "vocabulary", "target_uses", "indexed_uses"}
        return Choices(**self.model_dump(exclude=later))


def languages() -> dict[str, str]:
    """Return the name of each language by its code, in the order of the names."""
    return dict(sorted(language_names().items(), key=lambda pair: pair[1]))


def for_page(said: str | Exception) -> str:
    """Return a message that names the page's controls."""
    return worded(said, {setting: f"“{label}”" for setting, label in LABELS.items()})
