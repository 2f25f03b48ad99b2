"""The studies that can be opened. Each has an id, so that no visitor ever names a path."""

import re
import secrets
import shutil
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from semgraph.errors import SemgraphError
from semgraph.paths import demo_path, home
from semgraph.store.atomic import replacing
from semgraph.store.manifest import MANIFEST
from semgraph.store.writing import fingerprint

DEMO_NAME = "State of the Union (demo)"
LONGEST_NAME = 60  # characters


@dataclass(frozen=True)
class Listed:
    id: str
    name: str
    path: Path  # of the study, which an upload does not have until it is built
    kind: Literal["given", "demo", "own"]

    @property
    def upload(self) -> Path:
        """The folder of an uploaded corpus and its build, kept apart so the study can be sent."""
        return uploads_folder() / self.id

    @property
    def can_be_named(self) -> bool:
        """Any other study is called after its folder."""
        return self.path.parent == studies_folder()

    @property
    def opens(self) -> bool:
        return (self.path / MANIFEST).is_file()


def studies_folder() -> Path:
    return home().resolve() / "studies"


def uploads_folder() -> Path:
    return home().resolve() / "uploads"


def own(id: str) -> Listed:
    """Return the study of this id under `home()`. The id must not come from a visitor."""
    try:
        name = _name_file(id).read_text(encoding="utf-8", errors="replace")
    except OSError:
        name = id  # a study that was copied here
    return Listed(id, name, studies_folder() / id, "own")


def _name_file(id: str) -> Path:
    upload = uploads_folder() / id
    return upload / "name.txt" if upload.is_dir() else uploads_folder() / f"{id}.name"


def given(path: Path) -> Listed:
    """Return the study that the dashboard was started with."""
    path = path.expanduser().resolve()
    if path == demo_path().resolve():
        return Listed("demo", DEMO_NAME, path, "demo")
    if path.parent == studies_folder():
        return Listed(path.name, own(path.name).name, path, "given")
    return Listed(f"{_slug(path.name)}-{fingerprint(str(path))[:4]}", path.name, path, "given")


def listed_with(first: Listed) -> list[Listed]:
    """Return a study, then the demo, then the user's own by name, built or not."""
    marks = [*studies_folder().glob(f"*/{MANIFEST}"), *uploads_folder().glob("*/name.txt")]
    ids = {mark.parent.name for mark in marks if not mark.parent.name.startswith(".")}
    mine = sorted(map(own, ids), key=lambda listed: (listed.name.casefold(), listed.id))
    found: dict[str, Listed] = {}
    for listed in (first, given(demo_path()), *mine):
        found.setdefault(listed.id, listed)
    return list(found.values())


def reserve(name: str) -> Listed:
    """Make an empty folder for an upload. It is listed once `rename` has named it."""
    while True:
        # The ending also keeps clear of the names that Windows reserves, such as "con".
        listed = own(f"{_slug(name)}-{secrets.token_hex(2)}")
        if not listed.path.exists() and not listed.upload.exists():
            listed.upload.mkdir(parents=True)
            return listed


def rename(listed: Listed, name: str) -> Listed:
    """Name one of the user's own studies. A name that another study has gets a number."""
    taken = {other.name.casefold() for other in listed_with(listed)[1:]}
    printable = "".join(c for c in " ".join(name.split()) if c.isprintable())
    chosen = stem = printable[:LONGEST_NAME].strip() or "My corpus"
    number = 1
    while chosen.casefold() in taken:
        number += 1
        chosen = f"{stem} ({number})"
    try:
        uploads_folder().mkdir(parents=True, exist_ok=True)
        with replacing(_name_file(listed.id)) as path:
            path.write_text(chosen, encoding="utf-8")
    except OSError as error:
        raise SemgraphError(f"The name could not be saved: {error.strerror}.") from error
    return own(listed.id)


def remove(listed: Listed) -> None:
    """Delete one of the user's own studies, with its corpus. No build may be writing it."""
    if listed.kind != "own":
        raise SemgraphError(
            f"{listed.name} was not made in the dashboard, so it is not deleted here."
        )
    try:
        for folder in (listed.path, listed.upload):
            if folder.is_symlink():
                folder.unlink()
            elif folder.exists():
                shutil.rmtree(folder)
        _name_file(listed.id).unlink(missing_ok=True)
    except OSError as error:
        raise SemgraphError(
            f"{listed.name} could not be deleted: {error.strerror}. Close any program that has "
            "its files open, and try again."
        ) from error


def _slug(name: str) -> str:
    """Return what of a name can stand in a URL and in a folder's name on any system.

    >>> _slug("Reden über Köln, 1900"), _slug("../..")
    ('reden-uber-koln-1900', 'study')
    """
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return re.sub(r"[^a-z0-9]+", "-", plain)[:24].strip("-") or "study"
