"""`labels.json`: the user's corrections to senses. No build reads or writes it."""

import hashlib
import json
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Literal
from uuid import uuid4

from filelock import FileLock
from pydantic import Field

from semgraph.errors import StudyError
from semgraph.settings import Frozen
from semgraph.store.writing import replacing

FORMAT = 1
LABELS = "labels.json"
LOCK = ".labels.lock"
Kind = Literal["rename", "note", "merge", "split", "hide", "move"]


def use_ids(uses: Iterable[tuple[str, int]]) -> list[str]:
    """Name each use by its sentence's text and its place there, which no rebuild renumbers."""
    return [
        hashlib.blake2b(f"{start} {text}".encode(), digest_size=5).hexdigest()
        for text, start in uses
    ]


class Mark(Frozen):
    """A sense as the user saw it: the ids, parted by spaces, of the uses in it and beside it.

    The residual is known by what it is, and has neither.
    """

    inside: str = ""
    outside: str = ""


class Edit(Frozen):
    """One correction. A `move` without a sense makes a new one; a `note` is then on the word."""

    kind: Kind
    said: str  # what was done, in the labels of the time
    senses: tuple[Mark, ...] = ()
    text: str = ""
    uses: str = ""
    undone: bool = False
    id: str = Field(default_factory=lambda: uuid4().hex[:12])
    made: str = Field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))


Edits = tuple[Edit, ...]


class _File(Frozen):
    format: int = FORMAT
    words: dict[str, Edits]


class Corrections:
    """Every read is of the file as it is now, and every change holds its lock."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / LABELS

    def read(self) -> dict[str, Edits]:
        """Return each word's edits, oldest first. Raises `StudyError` if they cannot be read."""
        try:
            return dict(_parse(self.path.read_bytes()).words)
        except FileNotFoundError:
            return {}
        except (OSError, ValueError) as error:
            raise StudyError(
                f"The corrections in {LABELS} are damaged, and were left as they are. Restore "
                "that file from a copy, or move it away to see the senses without corrections."
            ) from error

    def change(self, word: str, changed: Callable[[Edits], Edits]) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_name(LOCK)):
                words = self.read()
                words[word] = changed(words.get(word, ()))
                data = _File(words={word: edits for word, edits in words.items() if edits})
                with replacing(self.path) as partial:
                    partial.write_bytes(data.model_dump_json(indent=1).encode())
        except OSError as error:
            raise StudyError(
                f"The correction was not saved, because {LABELS} cannot be written: "
                f"{error.strerror}. Earlier corrections are safe."
            ) from error


@lru_cache(4)
def _parse(data: bytes) -> _File:
    found = json.loads(data)
    version = found.get("format") if isinstance(found, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise StudyError(f"{LABELS} was written by a newer semgraph. Upgrade to open this study.")
    return _File.model_validate(found)
