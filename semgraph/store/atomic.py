"""Files and folders that are either whole or absent, whenever the program or the disk stops."""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import Any, TypeVar

from semgraph.errors import StudyError

Result = TypeVar("Result")
PARTIAL = ".partial"
PAUSES = (0.02, 0.05, 0.1, 0.2, 0.5, 1, 1, 2, 3)  # seconds
# Libraries written in Rust report a failed write in an error of their own, with only these words.
RUST_FAULT = re.compile(r"([^:]+) \(os error \d+\)")
FOOTER_FAULT = "thrift: transport error"  # all that Polars says of one in a Parquet footer


def patiently(action: Callable[..., Result], *arguments: Any) -> Result:
    """Open, move or delete a file, and try again for some seconds if that is refused.

    Windows refuses while another program has the file open, as a virus scanner has each new one.
    """
    for pause in PAUSES:
        with suppress(PermissionError):
            return action(*arguments)
        time.sleep(pause)
    return action(*arguments)


def _partial(path: Path) -> Path:
    """Each attempt has its own name, so two that run at once cannot spoil each other's work."""
    return path.with_name(f".{path.name}.{token_hex(4)}{PARTIAL}")


def _flush(path: Path) -> None:
    """A power cut can keep a rename and lose the bytes, and a network disk may refuse them late."""
    # Windows flushes only a file that is open for writing.
    with patiently(path.open, "r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a name to write to, which takes the place of `path` once it is whole."""
    partial = _partial(path)
    try:
        yield partial
        _flush(partial)
        patiently(partial.replace, path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """Yield an empty folder that becomes `folder` once it is whole, unless another is first."""
    partial = _partial(folder)
    try:
        partial.mkdir()
        yield partial
        for path in _files(partial):
            _flush(path)
        try:
            patiently(partial.rename, folder)
        except OSError:
            if not folder.is_dir():
                raise
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def discard(folder: Path, bin_folder: Path) -> None:
    """Delete a folder by way of another, so that half of it is never found under its name.

    Windows moves no folder that has a file open. It then stays, whole.
    """
    with suppress(OSError):
        shutil.rmtree(patiently(folder.rename, _partial(bin_folder / "old")))


def checksums(folder: Path) -> dict[str, str]:
    """Return the SHA-256 of each file in a folder, by its path there."""
    sums = {}
    for path in _files(folder):
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
        sums[path.relative_to(folder).as_posix()] = digest.hexdigest()
    return sums


def _files(folder: Path) -> list[Path]:
    """Hidden files, and the other two, are what file browsers leave behind."""
    return [
        path
        for path in sorted(folder.rglob("[!.]*"))
        if path.is_file() and path.name not in ("Thumbs.db", "desktop.ini")
    ]


@contextmanager
def disk_faults(folder: Path) -> Iterator[None]:
    """Turn a failed write, whichever library made it, into one `StudyError`."""
    try:
        yield
    except Exception as error:
        if found := RUST_FAULT.search(str(error)):
            reason = found[1].strip()
        elif isinstance(error, OSError):
            reason = os.strerror(error.errno) if error.errno else str(error)
        elif FOOTER_FAULT in str(error):
            reason = "A file was cut short, as on a full disk"
        else:
            raise
        raise StudyError(
            f"The build cannot write its files: {reason}. It needs room, and permission, in "
            f"{folder} and in the temporary folder (TMPDIR). Once that is put right, the same "
            "command carries on where this one stopped."
        ) from error
