"""A file's bytes as text, block by block."""

import codecs
from collections.abc import Iterable, Iterator

import chardet

from semgraph.corpus import limits
from semgraph.corpus.readers import files
from semgraph.corpus.readers.files import File, UnusableFile

# With its look-alikes in the running, English in cp1252 is often misread: "naïve" as "naďve".
ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp932", "gb18030"]
WIDE = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
UNREADABLE = "is not readable text. Save it again as UTF-8."
ESCAPED = 6  # the characters that JSON may take to write one


class Decoded:
    """A text that can be gone through in blocks, again and again. `head` is its first block."""

    def __init__(self, file: File) -> None:
        self._file, self.encoding = file, "utf_8"
        blocks = self._blocks()
        self.head = next(blocks)
        self.is_short = next(blocks, None) is None

    def __iter__(self) -> Iterator[str]:
        return iter([self.head]) if self.is_short else self._blocks()

    def _blocks(self) -> Iterator[str]:
        decoder, plain = codecs.getincrementaldecoder("utf_8")(), True
        for number, block in enumerate(self._file.blocks()):
            last = len(block) < files.BLOCK
            try:
                text = decoder.decode(block, last)
            except UnicodeError:
                # The first letter that is not ASCII may come late in a file.
                if not plain:
                    raise UnusableFile(
                        self._file.name, "changes its encoding partway. Save it again as UTF-8."
                    ) from None
                self.encoding = self._encoding(block, last)
                decoder = codecs.getincrementaldecoder(self.encoding)("replace")
                text = decoder.decode(block, last)
            plain = plain and block.isascii()
            yield text if number else text.removeprefix("\ufeff")

    def _encoding(self, block: bytes, last: bool) -> str:
        if not (last or block.startswith(WIDE)):
            block = block.rpartition(b"\n")[0] or block  # not to end inside a letter
        found = chardet.detect(block, max_bytes=len(block), include_encodings=ENCODINGS)["encoding"]
        if found is None:
            raise UnusableFile(self._file.name, UNREADABLE)
        return codecs.lookup(found).name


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
