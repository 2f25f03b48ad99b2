"""Put a word's files in a folder or a zip."""

import hashlib
import io
import json
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from semgraph.errors import SemgraphError
from semgraph.export.files import word_files
from semgraph.store.atomic import replacing
from semgraph.study import Study
from semgraph.words.history import History

RECORD = ".semgraph-export.json"  # the checksum of each file that an export wrote


def export_word(
    study: Study,
    history: History,
    out: str | Path,
    vectors: str = "sequential",
) -> tuple[list[Path], list[str]]:
    """Write a word's files, and return their paths and notes on what had to be left out.

    Raises `SemgraphError`, and writes nothing, if a file that no export wrote would be lost.
    """
    files, notes = word_files(study, history, vectors)
    return write_files(files, Path(out).expanduser()), notes


def write_files(files: dict[str, bytes], out: Path) -> list[Path]:
    """Write files that may replace only those of an earlier export."""
    try:
        _write(files, out)
    except OSError as error:
        raise SemgraphError(
            f"{out} cannot be written: {error.strerror}. Name another folder with --out."
        ) from None
    return [out / name for name in files]


def zipped(study: Study, history: History, vectors: str = "sequential") -> bytes:
    """Return the files that `export_word` writes, with its notes, if any, as `notes.txt`."""
    files, notes = word_files(study, history, vectors)
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
        if notes:
            archive.writestr("notes.txt", "\n".join(notes))
    return buffer.getvalue()


def _write(files: dict[str, bytes], out: Path) -> None:
    def checksum(data: bytes) -> str:
        return hashlib.sha256(data).hexdigest()

    try:
        record = dict(json.loads((out / RECORD).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        record = {}
    sums = {name: checksum(data) for name, data in files.items()}
    for name in files:
        path = out / name
        if path.exists() and checksum(path.read_bytes()) not in (record.get(name), sums[name]):
            raise SemgraphError(
                f"{path} was edited, or is not from an export, and would be lost. Nothing was "
                "written. Move it, or name another folder with --out."
            )
    out.mkdir(parents=True, exist_ok=True)
    for name, data in (files | {RECORD: json.dumps(record | sums, indent=1).encode()}).items():
        with replacing(out / name) as path:
            path.write_bytes(data)
