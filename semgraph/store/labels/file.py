"""`labels.json`, which several tabs and programs may read and change at once."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import polars as pl
from filelock import FileLock

from semgraph.errors import StudyError
from semgraph.settings import Frozen
from semgraph.store.atomic import replacing
from semgraph.store.labels import format_1
from semgraph.store.labels.records import WordLabels
from semgraph.store.labels.scheme import NO_SCHEME, Scheme
from semgraph.store.labels.sortings import write_sorting

FORMAT = 2
LABELS = "labels.json"
EARLIER = "labels-format-1.json"  # the file as it was before its first change in this format
LOCK = ".labels.lock"


class _File(Frozen):
    format: int = FORMAT
    words: dict[str, WordLabels]


class Labels:
    """Every read is of the file as it is now, and every change holds its lock.

    `current` gives the key that a study now has for one that labels were saved under.
    """

    def __init__(self, folder: Path, current: Callable[[str], str] = str) -> None:
        self.folder, self.path, self._current = folder, folder / LABELS, current
        self._scheme = lru_cache(256)(lambda labels: Scheme(labels, folder))

    def read(self) -> dict[str, WordLabels]:
        """Return each word's labels by its key. Raises `StudyError` if they cannot be read."""
        words = self._stored().words
        return {now: words[key] for now, key in self._keys(words).items()}

    def scheme(self, word: str) -> Scheme:
        labels = self.read().get(word)
        return self._scheme(labels) if labels else NO_SCHEME

    def change(self, word: str, changed: Callable[[WordLabels], WordLabels]) -> None:
        with self._saving():
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / LOCK):
                stored = self._stored()
                key = self._keys(stored.words).get(word, word)
                words = stored.words | {key: changed(stored.words.get(key, WordLabels()))}
                data = _File(words={key: labels for key, labels in words.items() if labels.edits})
                if stored.format < FORMAT:
                    (self.folder / EARLIER).write_bytes(self.path.read_bytes())
                with replacing(self.path) as partial:
                    partial.write_bytes(_dumped(data))

    def keep_sorting(self, table: pl.DataFrame) -> str:
        with self._saving():
            return write_sorting(self.folder, table)

    def _keys(self, words: dict[str, WordLabels]) -> dict[str, str]:
        """Where two saved keys now select one word, the other keeps its own, and is not lost."""
        keys: dict[str, str] = {}
        for key in words:
            now = self._current(key)
            keys[key if now in words or now in keys else now] = key
        return keys

    def _stored(self) -> _File:
        try:
            return _parse(self.path.read_bytes())
        except FileNotFoundError:
            return _File(words={})
        except (OSError, ValueError, LookupError) as error:
            raise StudyError(
                f"The corrections in {LABELS} are damaged, and were left as they are. Restore "
                "that file from a copy, or move it away to see the senses without corrections."
            ) from error

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StudyError(
                f"This was not saved, because {LABELS} and its folder cannot be written: "
                f"{error.strerror}. Earlier corrections are safe."
            ) from error


def _dumped(data: _File) -> bytes:
    words = data.model_dump(exclude_defaults=True)["words"]
    return json.dumps({"format": FORMAT, "words": words}, ensure_ascii=False, indent=1).encode()


@lru_cache(4)
def _parse(data: bytes) -> _File:
    found = json.loads(data)
    version = found.get("format", 1) if isinstance(found, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise StudyError(f"{LABELS} was written by a newer semgraph. Upgrade to open this study.")
    if version == 1:
        words = format_1.File.model_validate(found).words
        return _File(format=1, words={key: format_1.migrated(words[key]) for key in words})
    return _File.model_validate(found)
