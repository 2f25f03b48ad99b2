"""A file's bytes as text, block by block."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import chardet

from semgraph.corpus import limits
from semgraph.corpus.readers import files
from semgraph.corpus.readers.files import File, UnusableFile

UNREADABLE = "is not readable text. Save it again as UTF-8."
ESCAPED = 6  # the characters that JSON may take to write one
# An accent after a small letter, or a curly quotation mark: other encodings all but never do this.
PLAINLY_UTF8 = re.compile(rb"[\xc3-\xc5](?<=[a-z].)[\x80-\xbf](?![\x80-\xff])|\xe2\x80[\x90-\xa6]")
PLAIN_WEIGHT = 50  # the stray bytes that one of those outweighs


class Decoded:
    """A text that can be gone through in blocks, again and again. `head` is its first block.

    A file that is not UTF-8 has the encoding `given`, or else the one that chardet finds. No byte
    is ever replaced: one that does not fit the encoding is refused, with its place.
    """

    def __init__(self, file: File, given: str | None = None) -> None:
        self._file, self._given, self.encoding = file, given, "utf-8"
        blocks = self._blocks()
        self.head = next(blocks)
        self.is_short = next(blocks, None) is None

    @property
    def is_guessed(self) -> bool:
        return not (self._given or self.encoding.startswith("utf"))

    def __iter__(self) -> Iterator[str]:
        return iter([self.head]) if self.is_short else self._blocks()

    def _blocks(self) -> Iterator[str]:
        plain = True  # the first letter that is not ASCII may come late in a file
        for number, block in enumerate(self._file.blocks()):
            if plain:
                self.encoding = self._encoding(block)
                decoder = codecs.getincrementaldecoder(self.encoding)()
                plain = block.isascii() and self.encoding == "utf-8"
            elif self.is_guessed and not block.isascii() and _is_utf8(block):
                raise UnusableFile(
                    self._file.name, "changes its encoding partway. Save it again as UTF-8."
                )
            try:
                text = decoder.decode(block, len(block) < files.BLOCK)
            except UnicodeDecodeError as error:
                raise self._stray(number, error) from None
            except UnicodeError:  # UTF-16 that does not say which byte comes first
                raise UnusableFile(self._file.name, f"is not {self.encoding}.") from None
            yield text if number else text.removeprefix("\ufeff")

    def _encoding(self, block: bytes) -> str:
        if _is_utf8(block, with_strays=not self._given):
            return "utf-8"
        found = (
            self._given
            or chardet.detect(block, max_bytes=len(block), prefer_superset=True)["encoding"]
        )
        if found is None:
            raise UnusableFile(self._file.name, UNREADABLE)
        return codecs.lookup(found).name

    def _stray(self, blocks: int, error: UnicodeDecodeError) -> UnusableFile:
        before = error.object[: error.start].decode(self.encoding, "ignore")
        row, quoted = 1, False
        for text in chain(islice(self._blocks(), blocks), [before]):
            # A line that ends within quotation marks does not end a row of CSV.
            pieces = text.split('"') if self._file.suffix == ".csv" else [text]
            row += sum(p.count("\n") or p.count("\r") for p in pieces[quoted::2])
            quoted ^= len(pieces) % 2 == 0
        words = " ".join(before.rpartition("\n")[2][-30:].split())
        unit = "row" if self._file.suffix in (".csv", ".tsv") else "line"
        return UnusableFile(
            self._file.name,
            f"has a byte that is not {self.encoding.upper()} in {unit} {row}, after "
            f"“{words}”. Type that character again.",
            "If the whole file has another encoding, name it with {encoding}.",
        )


def _is_utf8(block: bytes, with_strays: bool = True) -> bool:
    """For one stray byte, chardet would take all of a UTF-8 file for another encoding."""
    text, size = codecs.utf_8_decode(block, "ignore", len(block) < files.BLOCK)
    if b"\0" in block[:2]:  # UTF-16
        return False
    if not (strays := size - len(text.encode())) or not with_strays:
        return not strays
    accented = len(text) - len(text.encode("ascii", "ignore"))
    return strays <= accented + PLAIN_WEIGHT * len(PLAINLY_UTF8.findall(block))


def whole_lines(name: str, blocks: Iterable[str]) -> Iterator[str]:
    """Yield the same text in blocks that end where a line does."""
    rest = ""
    for block in blocks:
        # A last "\r" may be the first half of "\r\n".
        cut = block.rfind("\n") + 1 or block.rfind("\r", 0, -1) + 1
        if cut:
            yield rest + block[:cut]
        rest = block[cut:] if cut else rest + block
        if len(rest) > ESCAPED * limits.LONGEST_DOCUMENT:
            raise limits.too_long(f"A line of {name}")
    if rest:
        yield rest
