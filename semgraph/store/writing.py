"""Write a study stage by stage, so that at any moment it is either the old one or the new."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic_core import to_jsonable_python

from semgraph.errors import StudyError
from semgraph.store.manifest import MANIFEST, Manifest, read_manifest

LOCK = ".semgraph.lock"
WORK = ".semgraph.work"
SYSTEM_FILES = {".DS_Store", "Thumbs.db", "desktop.ini"}


def fingerprint(*inputs: Any) -> str:
    """Return twelve hexadecimal digits that change whenever an input does."""
    text = json.dumps(to_jsonable_python(inputs), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def check_out(folder: Path) -> None:
    """Refuse a place that holds anything but a study or an interrupted build."""
    if not folder.exists():
        return
    advice = "Nothing was changed. Name a new or empty folder with --out."
    if not folder.is_dir():
        raise StudyError(f"{folder} is a file. {advice}")
    names = {path.name for path in folder.iterdir()} - SYSTEM_FILES
    if MANIFEST in names:
        try:
            read_manifest(folder)
        except StudyError as error:
            raise StudyError(
                f"{folder} has a {MANIFEST} that this semgraph cannot read. {advice}"
            ) from error
    elif names and not names & {LOCK, WORK}:
        raise StudyError(f"{folder} holds other files, such as {min(names)}. {advice}")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a name to write to, which takes the place of `path` once it is whole."""
    partial = path.with_name(f".{path.name}.partial")
    yield partial
    partial.replace(path)


class Writer:
    """A study's folder, held by one build. A stage's folder is named after all of its inputs."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.stages: dict[str, str] = {}

    def stage(self, name: str, inputs: Any, write: Callable[[Path], None]) -> Path:
        """Return the stage's folder, calling `write` to fill it unless it is there already."""
        done = self.folder / f"{name}-{fingerprint(inputs)}"
        if not done.is_dir():
            partial = self.scratch(done.name)
            write(partial)
            for leftover in partial.glob(".*.partial"):
                leftover.unlink()
            partial.rename(done)
        self.stages[name] = done.name
        return done

    def scratch(self, name: str) -> Path:
        """Return a folder that outlives an interruption, but not a finished build."""
        path = self.folder / WORK / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def publish(self, manifest: Manifest) -> None:
        """Make the stages written so far what readers see."""
        with replacing(self.folder / MANIFEST) as path:
            path.write_bytes(manifest.model_dump_json(indent=1).encode() + b"\n")

    def tidy(self, stages: Iterable[str]) -> None:
        """Delete the scratch folders and the stages of earlier builds, and nothing else."""
        ours = [path for name in stages for path in self.folder.glob(f"{name}-{'[0-9a-f]' * 12}")]
        for path in [*ours, self.folder / WORK]:
            if path.is_dir() and path.name not in self.stages.values():
                shutil.rmtree(path)


@contextmanager
def writing(folder: Path) -> Iterator[Writer]:
    """Hold a study's folder against other builds."""
    check_out(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / LOCK, timeout=0):
            yield Writer(folder)
    except Timeout:
        raise StudyError(f"Another build is writing {folder}. Wait for it, or stop it.") from None
    except OSError as error:
        raise StudyError(
            f"{folder} cannot be written: {error.strerror or error}. "
            "Once that is put right, the same command carries on where this one stopped."
        ) from error
