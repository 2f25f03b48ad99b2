"""Find the files in what the user named: files, folders, gzip and zip."""

import gzip
import io
import math
import os
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

import charset_normalizer

from semgraph.errors import CorpusError

LARGEST_UNPACKED = 2_000_000_000  # bytes, for one archive
SYSTEM_NAMES = {"__macosx", "thumbs.db", "desktop.ini", "$recycle.bin", "icon\r"}
# With its look-alikes in the running, English in cp1252 is often misread: "naïve" as "naďve".
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "cp932", "gb18030"]
# zipfile raises RuntimeError for a password or an unknown kind of compression.
DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError)


class UnusableFile(CorpusError):
    """A file that gives no documents. In a folder it is listed as skipped; alone it is an error."""

    def __init__(self, name: str, why: str) -> None:
        super().__init__(f"{name} {why}")
        self.name, self.why = name, why


@dataclass(frozen=True)
class File:
    name: str  # relative, with forward slashes
    load: Callable[[], bytes]
    named: bool = False  # by the user, rather than found in a folder

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    def read(self) -> bytes:
        """Return the file's bytes, unpacked."""
        try:
            data = self.load()
            if data.startswith(b"\x1f\x8b"):
                data = _gunzip(self.name, data)
        except DAMAGE as error:
            raise _unopened(self.name, error) from None
        if not data or data.isspace():
            raise UnusableFile(self.name, "is empty.")
        return data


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
    for path in paths:
        # Among several sources, a folder's name tells them apart and may hold their date.
        name = _tidy(f"{path.parent.name}/{path.name}".lstrip("/") if scattered else path.name)
        prefix = f"{name}/" if len(paths) > 1 else ""
        if path.is_dir():
            found = list(_walk(path, prefix))
        elif path.suffix.lower() == ".zip":
            found = list(_unzip(path, name, prefix))
        else:
            found = [File(name, path.read_bytes, named=True)]
        if not found:
            raise CorpusError(f"{name} holds no files.")
        files += found
    return files


def as_utf8(name: str, data: bytes) -> tuple[bytes, str]:
    """Return a text file's bytes in UTF-8, and the encoding that they were in."""
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    # The library ranks by how natural a text looks, which can put rare letters in UTF-8 second.
    match = min(matches, key=lambda m: "utf_8" not in m.could_be_from_charset, default=None)
    if match is None:
        raise UnusableFile(name, "is not readable text. Save it again as UTF-8.")
    if match.encoding in ("ascii", "utf_8") and not match.bom:
        return data, "utf_8"
    return str(match).removeprefix("\ufeff").encode(), match.encoding


def check_unpacked_size(name: str, size: int) -> None:
    if size > LARGEST_UNPACKED:
        raise CorpusError(
            f"{name} unpacks to more than {LARGEST_UNPACKED / 1e9:g} GB, the limit for one "
            "archive. Unpack it yourself, or divide it into several."
        )


def _walk(folder: Path, prefix: str) -> Iterator[File]:
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder).as_posix()
        if _is_system_file(inside) or not path.is_file():
            continue
        name = prefix + _tidy(inside)
        if path.suffix.lower() == ".zip":
            yield from _unzip(path, name, f"{name}/")
        else:
            yield File(name, path.read_bytes)


def _unzip(path: Path, name: str, prefix: str) -> Iterator[File]:
    try:
        # From memory, so that no handle stays open while the members wait to be read.
        archive = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
    except (*DAMAGE, ValueError) as error:
        raise _unopened(name, error) from None
    check_unpacked_size(name, sum(member.file_size for member in archive.infolist()))
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        inside = member.filename.replace("\\", "/").lstrip("/")
        if not inside.endswith("/") and not _is_system_file(inside):
            yield File(prefix + _tidy(inside), partial(archive.read, member))


def _gunzip(name: str, data: bytes) -> bytes:
    unpacked = io.BytesIO()
    with gzip.open(io.BytesIO(data)) as stream:
        while block := stream.read(1 << 24):
            unpacked.write(block)
            check_unpacked_size(name, unpacked.tell())
    return unpacked.getvalue()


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
