"""Write a study stage by stage, so that at any moment it is either the old one or the new."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from semgraph.errors import Message, StudyError
from semgraph.store.atomic import (
    PARTIAL,
    checksums,
    discard,
    disk_faults,
    filling,
    patiently,
    replacing,
)
from semgraph.store.manifest import MANIFEST, Manifest, read_manifest

CHECKSUMS = "checksums.json"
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
    advice = "Nothing was changed.", "Name a new or empty folder with {out}."
    if not folder.is_dir():
        raise StudyError(Message(f"{folder} is a file.", *advice))
    names = {path.name for path in folder.iterdir()} - SYSTEM_FILES
    if MANIFEST in names:
        try:
            read_manifest(folder)
        except StudyError as error:
            raise StudyError(
                Message(f"{folder} has a {MANIFEST} that this semgraph cannot read.", *advice)
            ) from error
    elif names and not names & {LOCK, WORK}:
        raise StudyError(Message(f"{folder} holds other files, such as {min(names)}.", *advice))


class Writer:
    """A study's folder, held by one build. A stage's folder is named after all of its inputs."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._work = folder, folder / WORK
        self.stages: dict[str, str] = {}
        self._earlier = read_manifest(folder) if (folder / MANIFEST).exists() else None
        self._whole: dict[Path, bool] = {}
        self._sums: dict[str, dict[str, str]] = {}
        with suppress(FileNotFoundError, ValueError):
            kept = (folder / CHECKSUMS).read_bytes()
            self._sums = TypeAdapter(dict[str, dict[str, str]]).validate_json(kept)

    def place(self, name: str, inputs: Any) -> Path:
        """Return the folder that a stage with these inputs has, or will have."""
        return self.folder / f"{name}-{fingerprint(inputs)}"

    def has(self, stage: Path) -> bool:
        """Say whether a stage's folder is there, with every file as it was written."""
        if stage not in self._whole:
            recorded = self._sums.get(stage.name, {})
            found = checksums(stage) if stage.is_dir() else {}
            self._whole[stage] = bool(found) and recorded.items() <= found.items()
            if found and not recorded:  # a build stopped between naming it and recording it
                self._sums[stage.name] = found
        return self._whole[stage]

    def lost(self, stage: Path) -> bool:
        """Say whether the published study needs a stage that is damaged or missing."""
        needed = self._earlier is not None and stage.name in self._earlier.stages.values()
        return needed and not self.has(stage)

    def has_finished_study(self) -> bool:
        """Say whether readers have a complete and undamaged study from an earlier build."""
        if self._earlier is None or not self._earlier.complete:
            return False
        return all(self.has(self.folder / name) for name in self._earlier.stages.values())

    def stage(
        self, name: str, inputs: Any, write: Callable[[Path], None], built_on: bool = True
    ) -> Path:
        """Return the stage's folder, calling `write` to fill it unless it is there and whole.

        If other stages are `built_on` it, a damaged one must come out just as it was before.
        """
        done = self.place(name, inputs)
        if not self.has(done):
            made = self.scratch(done.name) / "whole"
            discard(made, self._work)
            with filling(made) as partial:
                write(partial)
            sums = checksums(made)
            if built_on and self.lost(done) and sums != self._sums.get(done.name, sums):
                raise StudyError(
                    f"The study is damaged in {done.name}, and that part comes out differently on "
                    "this machine or with these libraries, so it would not fit the rest. Restore "
                    "the study from a copy, or build it again in a new folder."
                )
            discard(done, self._work)
            patiently(made.rename, done)
            self._whole[done], self._sums[done.name] = True, sums
            self._write_sums()
            discard(made.parent, self._work)
        self.stages[name] = done.name
        return done

    def keep(self, name: str, stage: str) -> str:
        """Carry over a stage of the earlier study that cannot be made again."""
        if not self.has(self.folder / stage):
            raise StudyError(
                f"The study is damaged in {stage}. Restore it from a copy, or build it again "
                "from its texts."
            )
        self.stages[name] = stage
        return stage

    def scratch(self, name: str) -> Path:
        """Return a folder that outlives an interruption, but not a finished build."""
        path = self._work / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def publish(self, manifest: Manifest) -> None:
        """Make the stages written so far what readers see."""
        self._write(MANIFEST, manifest.model_dump_json(indent=1))

    def tidy(self, stages: Iterable[str]) -> None:
        """Delete the scratch folders and the stages of earlier builds, and nothing else."""
        self._work.mkdir(exist_ok=True)
        ours = [path for name in stages for path in self.folder.glob(f"{name}-{'[0-9a-f]' * 12}")]
        old = [path for path in ours if path.is_dir() and path.name not in self.stages.values()]
        for path in [*old, *self._work.iterdir()]:
            discard(path, self._work)
        self._sums = {name: s for name, s in self._sums.items() if (self.folder / name).is_dir()}
        self._write_sums()
        shutil.rmtree(self._work, ignore_errors=True)

    def clear_attempts(self) -> None:
        """Delete what was half written. A worker that is still writing it then stops."""
        for path in [*self._work.glob(f".*{PARTIAL}"), *self._work.glob(f"[!.]*/.*{PARTIAL}")]:
            discard(path, self._work)
        for name in (MANIFEST, CHECKSUMS):
            for path in self.folder.glob(f".{name}.*{PARTIAL}"):
                path.unlink()

    def _write_sums(self) -> None:
        self._write(CHECKSUMS, json.dumps(self._sums, indent=1, sort_keys=True))

    def _write(self, name: str, text: str) -> None:
        """An unchanged file is left alone, so that an open dashboard has nothing to read again."""
        path, data = self.folder / name, text.encode() + b"\n"
        if not path.exists() or path.read_bytes() != data:
            with replacing(path) as partial:
                partial.write_bytes(data)


@contextmanager
def writing(folder: Path) -> Iterator[Writer]:
    """Hold a study's folder against other builds."""
    check_out(folder)
    with disk_faults(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(folder / LOCK).acquire(timeout=0.5)  # a page may be looking
        except Timeout:
            raise StudyError(
                f"Another build is writing {folder}. Wait for it, or stop it."
            ) from None
        with held:
            writer = Writer(folder)
            writer.clear_attempts()
            try:
                yield writer
            finally:
                writer.clear_attempts()


def is_being_written(folder: Path) -> bool:
    """Say whether a build holds a study's folder."""
    try:
        if (folder / LOCK).exists():
            FileLock(folder / LOCK).acquire(timeout=0.1).lock.release()
    except Timeout:
        return True
    except OSError:
        pass  # nor could a build of this user's write there
    return False


def clear_unpublished(folder: Path, stages: Iterable[str]) -> None:
    """Delete all that an unfinished build has added to a study, which stays as readers see it."""
    with writing(folder) as writer:
        writer.stages = dict(read_manifest(folder).stages)
        writer.tidy(stages)
