"""`forms.json`: the forms that the user has added to words, or taken out of them."""

from pathlib import Path
from typing import Literal

from filelock import FileLock

from semgraph.errors import StudyError
from semgraph.settings import Frozen
from semgraph.store.atomic import replacing

FORMS = "forms.json"
LOCK = ".forms.lock"


class Changes(Frozen):
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()


class _File(Frozen):
    format: Literal[1] = 1
    words: dict[str, Changes]


class OwnForms:
    """Every read is of the file as it is now, because other tabs and programs may change it."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FORMS

    def read(self) -> dict[str, Changes]:
        """Return the changes by the name of their word."""
        try:
            return _File.model_validate_json(self._path.read_bytes()).words
        except FileNotFoundError:
            return {}
        except (OSError, ValueError) as error:
            raise StudyError(
                f"Your forms in {FORMS} cannot be read, and were left as they are. Restore that "
                "file from a copy, or move it away to give each word its usual forms."
            ) from error

    def keep(self, word: str, changes: Changes) -> None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self._path.with_name(LOCK)), replacing(self._path) as partial:
                words = self.read() | {word: changes}
                kept = {name: own for name, own in words.items() if own != Changes()}
                partial.write_bytes(_File(words=kept).model_dump_json(indent=1).encode())
        except OSError as error:
            raise StudyError(
                f"This was not saved, because {FORMS} cannot be written: {error.strerror}."
            ) from error
