"""Keep uploaded files, within limits.

Everything is unpacked and goes into one plain zip. A name is then only text inside that file: it
cannot lead elsewhere, and it keeps the date and the citation that some file system would refuse.
"""

import errno
import gzip
import io
import shutil
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO

from semgraph.corpus.readers.files import DAMAGE
from semgraph.errors import CorpusError
from semgraph.store.atomic import patiently, replacing
from semgraph.workspace import studies
from semgraph.workspace.studies import Listed

MB = 2**20
LARGEST_UPLOAD = 500 * MB  # all files together, as they are sent
LARGEST_UNPACKED = 1000 * MB  # an archive inside another counts both packed and unpacked
MOST_FILES = 100_000  # archives among them
DEEPEST = 3  # archives within one another
LONGEST_PATH = 1000  # characters
GZIP, ZIP = b"\x1f\x8b", b"PK"
UTF8_FLAG = 0x800
BEFORE = "before.zip"  # the corpus without the files that were added since its last build
Files = Sequence[tuple[str, IO[bytes]]]


def corpus_of(folder: Path) -> Path:
    """Return the corpus in an upload's folder."""
    return folder / "corpus.zip"


def limits() -> str:
    return (
        f"Up to {LARGEST_UPLOAD // MB:,} MB in all, {LARGEST_UNPACKED // MB:,} MB once unpacked, "
        f"and {MOST_FILES:,} files."
    )


def receive(files: Files) -> Listed:
    """Keep named files as a new upload. Raises `CorpusError`, and then keeps nothing."""
    name = PurePosixPath(_tidy(files[0][0])).name.partition(".")[0] if len(files) == 1 else ""
    with _saving():
        listed = studies.reserve(name or "corpus")
        try:
            _pack(files, corpus_of(listed.upload))
            return studies.rename(listed, name)
        except (CorpusError, OSError):
            shutil.rmtree(listed.upload, ignore_errors=True)
            raise


def add(folder: Path, files: Files) -> None:
    """Add named files to an upload. Raises `CorpusError`, and then adds nothing."""
    with _saving(), replacing(corpus_of(folder)) as grown:
        shutil.copyfile(corpus_of(folder), grown)
        _pack(files, grown)
        if not has_additions(folder):
            with replacing(folder / BEFORE) as kept:
                shutil.copyfile(corpus_of(folder), kept)


def has_additions(folder: Path) -> bool:
    return (folder / BEFORE).exists()


def settle_additions(folder: Path, keep: bool) -> None:
    """Make the added files a part of the corpus for good, or take them out."""
    with _saving(), suppress(FileNotFoundError):
        if keep:
            patiently((folder / BEFORE).unlink)
        else:
            patiently((folder / BEFORE).replace, corpus_of(folder))


@contextmanager
def _saving() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CorpusError(f"The upload could not be saved: {error.strerror}.") from error


def _pack(files: Files, path: Path) -> None:
    """Put files in a zip, after any that it has."""
    sent = sum(stream.seek(0, io.SEEK_END) for _, stream in files)
    if sent > LARGEST_UPLOAD:
        raise CorpusError(
            f"These files come to {sent / MB:,.0f} MB, and the limit is {LARGEST_UPLOAD // MB:,} "
            "MB. Put them in a zip, or build from the command line, which has no such limit."
        )
    with zipfile.ZipFile(path, "a") as archive:
        packer, before = _Packer(archive, path.parent), len(archive.namelist())
        for file, stream in files:
            stream.seek(0)
            packer.add(_tidy(file), stream, 0, alone=len(files) == 1)
        if not (added := len(archive.namelist()) - before):
            raise CorpusError("The upload holds no files.")
        if len(packer.damaged) == added:
            raise CorpusError(
                f"{packer.damaged[0]} cannot be opened: it is damaged, incomplete or has a "
                "password."
            )


class _Packer:
    def __init__(self, archive: zipfile.ZipFile, scratch: Path) -> None:
        self.archive, self.scratch = archive, scratch
        self.size = sum(member.file_size for member in archive.infolist())
        self.files, self.copies = len(archive.infolist()), dict.fromkeys(archive.namelist(), 1)
        self.damaged: list[str] = []

    def add(self, name: str, stream: IO[bytes], depth: int, alone: bool = False) -> None:
        """Add a file, or what it holds. `depth` archives are around it."""
        if len(name) > LONGEST_PATH:
            raise CorpusError(f"The name {name[:40]}… is over {LONGEST_PATH:,} characters long.")
        self.files += 1
        _check(name, self.size, self.files)
        magic, is_named_zip = stream.read(2), name.lower().endswith(".zip")
        stream.seek(0)
        # macOS puts a "._a.zip" that is no zip beside each "a.zip". The reader leaves it out.
        is_zip = is_named_zip and (magic == ZIP or not depth)
        if (is_zip or magic == GZIP) and depth >= DEEPEST:
            raise CorpusError(
                f"{name} is an archive inside {DEEPEST} others, which is too deep. Unpack it first."
            )
        with self._apart(name):
            if magic == GZIP:
                inner = name[:-3] if name.lower().endswith(".gz") else name
                self._unpack(inner, gzip.GzipFile(fileobj=stream, mode="rb"), depth, alone)
            elif is_zip:
                self._unzip(name, stream, depth, "" if alone else f"{name}/")
            else:
                if magic == ZIP and zipfile.is_zipfile(stream):
                    self._measure(name, stream)
                self._store(name, stream, counted=depth > 0)

    @contextmanager
    def _apart(self, name: str) -> Iterator[None]:
        """Keep a damaged file from stopping the others."""
        try:
            yield
        except (*DAMAGE, ValueError) as error:
            if isinstance(error, OSError) and error.errno and error.errno != errno.EINVAL:
                raise  # a fault of the disk, not of the file
            # Its bytes could not be measured, so all that is kept is a stump that the reader
            # will list as damaged.
            self.damaged.append(name)
            self._store(name, io.BytesIO(GZIP), counted=True)

    def _unzip(self, name: str, stream: IO[bytes], depth: int, prefix: str) -> None:
        with zipfile.ZipFile(stream) as archive:
            for member in self._members(name, archive):
                inner = prefix + _tidy(_name_of(member))
                with self._apart(inner), archive.open(member) as packed:
                    self._unpack(inner, packed, depth)

    def _measure(self, name: str, stream: IO[bytes]) -> None:
        """Count what a spreadsheet or a Word file, which is a zip too, unpacks to."""
        with zipfile.ZipFile(stream) as archive:
            for member in self._members(name, archive):
                with archive.open(member) as packed:
                    while block := packed.read(MB):
                        self._count(name, size=len(block))

    def _members(self, name: str, archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
        members = [m for m in archive.infolist() if not m.filename.endswith(("/", "\\"))]
        # zipfile unpacks a block of the other methods whole, however large it turns out.
        if {m.compress_type for m in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise CorpusError(
                f"{name} is packed by an unusual method. Zip it again with the usual one, Deflate."
            )
        # What the archive declares only allows a quicker refusal.
        _check(name, self.size + sum(m.file_size for m in members), self.files + len(members))
        return members

    def _unpack(
        self, name: str, packed: IO[bytes] | gzip.GzipFile, depth: int, alone: bool = False
    ) -> None:
        with SpooledTemporaryFile(32 * MB, dir=str(self.scratch)) as unpacked:
            while block := packed.read(MB):
                self._count(name, size=len(block))
                unpacked.write(block)
            unpacked.seek(0)
            self.add(name, unpacked, depth + 1, alone)

    def _store(self, name: str, stream: IO[bytes], counted: bool) -> None:
        self._count(name, size=0 if counted else stream.seek(0, io.SEEK_END))
        free, path = name, PurePosixPath(name)
        while free in self.copies:
            self.copies[name] += 1
            free = str(path.with_name(f"{path.stem} ({self.copies[name]}){path.suffix}"))
        self.copies[free] = 1
        stream.seek(0)
        with self.archive.open(zipfile.ZipInfo(free), "w") as kept:
            shutil.copyfileobj(stream, kept, MB)

    def _count(self, name: str, size: int) -> None:
        self.size += size
        _check(name, self.size, self.files)


def _check(name: str, size: int, files: int) -> None:
    if size > LARGEST_UNPACKED:
        raise CorpusError(
            f"With {name}, the upload unpacks to more than {LARGEST_UNPACKED // MB:,} MB, which is "
            "the limit. Upload a part of the corpus, or build from the command line."
        )
    if files > MOST_FILES:
        raise CorpusError(
            f"With {name}, the upload has more than {MOST_FILES:,} files, which is the limit. "
            "Put the texts in one table, or build from the command line."
        )


def _name_of(member: zipfile.ZipInfo) -> str:
    if not member.flag_bits & UTF8_FLAG:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            return member.filename.encode("cp437").decode()
    return member.filename


def _tidy(name: str) -> str:
    r"""Return a name as a plain relative path.

    >>> _tidy("../../etc/a.txt"), _tidy("C:\\letters\\1850.txt"), _tidy("..")
    ('etc/a.txt', 'C:/letters/1850.txt', 'file')
    """
    parts = name.replace("\0", "").replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", "..")) or "file"
