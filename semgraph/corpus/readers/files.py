"""Find the files in what the user named: files, folders, gzip and zip."""

import gzip
import io
import os
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import Any

from semgraph.corpus import limits
from semgraph.errors import CorpusError, Message

BLOCK = 1 << 23  # bytes read at once
SYSTEM_NAMES = {"__macosx", "thumbs.db", "desktop.ini", "$recycle.bin", "icon\r"}
# zipfile raises RuntimeError for a password or an unknown kind of compression.
DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError)


class UnusableFile(CorpusError):
    """A file that gives no documents. In a folder it is listed as skipped; alone it is an error."""

    def __init__(self, name: str, why: str, *advice: str) -> None:
        super().__init__(Message(f"{name} {why}", *advice))
        self.name, self.why, self.advice = name, why, advice

    @property
    def reason(self) -> str:
        """Why the file is skipped, as a list gives it."""
        return self.why.removeprefix("is ").rstrip(".")


@dataclass(frozen=True)
class File:
    name: str  # relative, with forward slashes
    open: Callable[[], Any]  # a buffered binary stream
    named: bool = False  # by the user, rather than found in a folder

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    def blocks(self) -> Iterator[bytes]:
        """Yield the file's bytes, unpacked. Only the last block is shorter than `BLOCK`."""
        size = 0
        try:
            with self.open() as raw:
                packed = raw.peek(2).startswith(b"\x1f\x8b")
                stream = gzip.GzipFile(fileobj=raw) if packed else raw
                while block := stream.read(BLOCK):
                    size += len(block)
                    if packed:
                        limits.check_unpacked(self.name, size)
                    yield block
        except DAMAGE as error:
            raise _unopened(self.name, error) from None
        if not size:
            raise UnusableFile(self.name, "is empty.")

    def measured(self) -> Iterator[bytes]:
        """Return the blocks of a file that may be in memory all at once, if it is small enough."""
        blocks = self.blocks()
        limits.check_whole(self.name, len(first := next(blocks)))
        if len(first) < BLOCK:
            return iter([first])
        # Going through it twice is quick, and holding it until the limit is reached is not.
        size = len(first)
        for block in blocks:
            limits.check_whole(self.name, size := size + len(block))
        return self.blocks()

    def read(self) -> bytes:
        """Return all the file's bytes, unpacked."""
        data = b"".join(self.measured())
        if data.isspace():
            raise UnusableFile(self.name, "is empty.")
        return data

    def read_package(self) -> bytes:
        """Return the bytes of an office file, which is a zip, if it unpacks to few enough."""
        data = self.read()
        if data.startswith(b"PK"):
            with suppress(*DAMAGE, ValueError):  # its reader will say that it is damaged
                members = zipfile.ZipFile(io.BytesIO(data)).infolist()
                limits.check_whole(self.name, sum(member.file_size for member in members))
        return data


Archives = Callable[[Path], zipfile.ZipFile]


def find_files(sources: Sequence[str | Path]) -> list[File]:
    """Return every file in the sources, without system files."""
    if not sources or "" in sources:
        raise CorpusError("No corpus was given. Name a file or a folder of dated texts.")
    for source in sources:
        # Unlike Path.exists, this never raises, whatever the name.
        if not os.path.exists(os.path.expanduser(source)):  # noqa: PTH110, PTH111
            raise CorpusError(f"{source} does not exist. Check the spelling and the folder.")
    paths = sorted({Path(os.path.normpath(Path(s).expanduser().absolute())) for s in sources})
    scattered = len({path.parent for path in paths}) > 1
    files: list[File] = []
    # Only the archive that is being read stays open, and only while its files are wanted.
    archives = lru_cache(1)(zipfile.ZipFile)
    for path in paths:
        # Among several sources, a folder's name tells them apart and may hold their date.
        name = _tidy(f"{path.parent.name}/{path.name}".lstrip("/") if scattered else path.name)
        prefix = f"{name}/" if len(paths) > 1 else ""
        if path.is_dir():
            found = list(_walk(path, prefix, archives))
        elif path.suffix.lower() == ".zip":
            found = list(_unzip(path, name, prefix, archives))
        else:
            found = [File(name, partial(path.open, "rb"), named=True)]
        if not found:
            raise CorpusError(f"{name} holds no files.")
        files += found
    return files


def _walk(folder: Path, prefix: str, archives: Archives) -> Iterator[File]:
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder).as_posix()
        if _is_system_file(inside) or not path.is_file():
            continue
        name = prefix + _tidy(inside)
        if path.suffix.lower() == ".zip" and zipfile.is_zipfile(path):
            yield from _unzip(path, name, f"{name}/", archives)
        else:
            yield File(name, partial(path.open, "rb"))


def _unzip(path: Path, name: str, prefix: str, archives: Archives) -> Iterator[File]:
    def open_member(member: zipfile.ZipInfo) -> Any:
        return archives(path).open(member)

    try:
        members = archives(path).infolist()
    except (*DAMAGE, ValueError) as error:
        raise _unopened(name, error) from None
    limits.check_unpacked(name, sum(member.file_size for member in members))
    for member in sorted(members, key=lambda member: member.filename):
        inside = member.filename.replace("\\", "/").lstrip("/")
        if not inside.endswith("/") and not _is_system_file(inside):
            yield File(prefix + _tidy(inside), partial(open_member, member))


def _unopened(name: str, error: Exception) -> UnusableFile:
    reason = getattr(error, "strerror", None) or "it is damaged, incomplete or has a password"
    return UnusableFile(name, f"cannot be opened: {reason}.")


def _is_system_file(name: str) -> bool:
    return any(
        part.startswith((".", "~$")) or part.endswith("~") or part.lower() in SYSTEM_NAMES
        for part in PurePosixPath(name).parts
    )


def _tidy(name: str) -> str:
    # macOS stores accents apart from their letters, and Linux allows names that are not text.
    return unicodedata.normalize(
        "NFC", name.encode(errors="surrogateescape").decode(errors="replace")
    )
