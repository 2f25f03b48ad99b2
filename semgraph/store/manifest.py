"""`study.json`: what a study is, and which folders hold it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import polars as pl
from pydantic import StringConstraints

from semgraph.errors import Message, StudyError
from semgraph.settings import Frozen, Settings

FORMAT = 3
MANIFEST = "study.json"
STAGE_FOLDER = r"^[a-z]+-[0-9a-f]{12}$"


class Manifest(Frozen):
    format: int = FORMAT
    settings: Settings
    periods: tuple[str, ...]
    corpus: str  # a fingerprint of the documents
    revisions: dict[str, str | None]  # of `model` and `sense_model`
    libraries: dict[str, str]
    stages: dict[str, Annotated[str, StringConstraints(pattern=STAGE_FOLDER)]]
    targets: tuple[str, ...]
    dictionary: str | None = None  # the name of the one that defined the senses
    notes: tuple[str, ...] = ()
    complete: bool = False  # False while the graphs are still being made

    def has_graphs(self, key: str) -> bool:
        """Say whether the build has got as far as the graphs of a word that it analyses."""
        return ("near" if key in self.targets else "around") in self.stages

    def sample_size(self, key: str) -> int | None:
        """Return the uses a period that the build reads of a word. None means all of them."""
        sizes = self.settings.sample_sizes
        return sizes.target if key in self.targets else sizes.indexed


@contextmanager
def intact(path: Path) -> Iterator[None]:
    """Turn a failure to read one of a study's files into a `StudyError`."""
    try:
        yield
    except (OSError, EOFError, ValueError, pl.exceptions.PolarsError) as error:
        stage, manifest = path.parent, path.parent.parent / MANIFEST
        if (
            not stage.exists()
            and manifest.is_file()
            and stage.name.encode() not in manifest.read_bytes()
        ):
            raise StudyError(
                "The study was built again since it was opened. Open it anew."
            ) from error
        raise StudyError(
            f"The study is damaged: {path.parent.name}/{path.name} is missing or cannot be read. "
            "Restore the study from a copy, or run its build again."
        ) from error


def read_manifest(folder: Path) -> Manifest:
    """Return a study's manifest. Raises `StudyError` if there is none that this version reads."""
    path = folder / MANIFEST
    if not path.is_file():
        raise StudyError(
            Message(
                f"{folder} is not a study: it has no {MANIFEST}.",
                "Make one with `semgraph build CORPUS {out:FOLDER}`.",
                "If it is being built, wait until its senses are ready.",
            )
        )
    with intact(path):
        data = json.loads(path.read_bytes())
        version = data.get("format") if isinstance(data, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise StudyError(f"{folder} was built by a newer semgraph. Upgrade to open it.")
        if version in (1, 2) and isinstance(settings := data.get("settings"), dict):
            sizes = dict(settings.pop("quotas", {}))
            settings["sample_sizes"] = {k: v for k, v in sizes.items() if k != "calibration"}
        return Manifest.model_validate(data)


def read_table(path: Path, where: pl.Expr | None = None) -> pl.DataFrame:
    """Return a Parquet file of a study, or only the rows that meet a condition."""
    with intact(path):
        table = pl.scan_parquet(path, glob=False)
        return (table if where is None else table.filter(where)).collect()
