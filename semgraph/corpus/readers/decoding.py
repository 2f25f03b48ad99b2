"""A file's bytes as text, block by block. Chardet names the encoding, and ftfy may refuse it."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import islice

import chardet
import ftfy

from semgraph.corpus import limits
from semgraph.corpus.readers import files
from semgraph.corpus.readers.files import File, UnusableFile

UNREADABLE = "is not readable text. Save it again as UTF-8."
ESCAPED = 6  # the characters that JSON may take to write one
# In these, plain ASCII would mean other letters: "+AOQ" in a link is UTF-7 for "ä".
ERAS, EXCLUDED = chardet.EncodingEra.ALL & ~chardet.EncodingEra.MAINFRAME, ("utf-7", "hz")
# Chardet weighs only the first 16 kB that it is shown, and long runs of ASCII would fill them.
ASCII_RUN = re.compile(rb"(\A[\s -~]{4096}|[\x80-\xff][\s -~]{40})[\s -~]+(?=[\s -~]{40})")
PASSAGE = re.compile(rb".?[\x80-\xff].{0,30}[\x80-\xbf]*")
PASSAGES = 100  # of each block, shown to ftfy
IN_PART = ftfy.TextFixerConfig(fix_c1_controls=False, restore_byte_a0=False)
WHOLLY = IN_PART._replace(decode_inconsistent_utf8=False)


class Decoded:
    """A text that can be gone through in blocks, again and again. `head` is its first block.

    A file that is not Unicode has the encoding `given`, or else the one that chardet finds. No byte
    is ever replaced: one that does not fit is refused, with its place.
    """

    def __init__(self, file: File, given: str | None = None) -> None:
        self._file, self._given = file, given
        self.encoding = "ascii"  # the first other letter may come late in a file
        self._seen = 0  # the blocks that chardet and ftfy need not see again
        blocks = self._blocks()
        self.head = next(blocks)
        self.is_short = next(blocks, None) is None

    @property
    def is_guessed(self) -> bool:
        return not (self._given or self._is_unicode)

    @property
    def _is_unicode(self) -> bool:
        return self.encoding.startswith(("ascii", "utf"))

    def __iter__(self) -> Iterator[str]:
        return iter([self.head]) if self.is_short else self._blocks()

    def _blocks(self) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self.encoding)()
        for number, block in enumerate(self._file.blocks()):
            if number == self._seen:
                if self.encoding == "ascii":
                    self.encoding = self._encoding(block)
                    decoder = codecs.getincrementaldecoder(self.encoding)()
                self._check(block)
                self._seen += 1
            try:
                text = decoder.decode(block, len(block) < files.BLOCK)
            except UnicodeError:
                raise self._refusal(self.encoding) from None
            yield text if number else text.removeprefix("\ufeff")

    def _encoding(self, block: bytes) -> str:
        sample = ASCII_RUN.sub(rb"\1", block)
        found = chardet.detect(
            sample, encoding_era=ERAS, exclude_encodings=EXCLUDED, max_bytes=len(sample),
            prefer_superset=True, compat_names=False,
        )["encoding"]  # fmt: skip
        if block.isascii() and block.decode(found or "ascii", "ignore") == block.decode():
            return "ascii"
        if not (found or "").startswith("utf"):  # one folder may hold Unicode and other files
            found = self._given or found
        if found is None:
            raise UnusableFile(self._file.name, UNREADABLE)
        return codecs.lookup(found).name

    def _check(self, block: bytes) -> None:
        """For one stray byte, chardet takes all of a UTF-8 file for another encoding."""
        if not self._is_unicode and _is_garbled(block):
            raise self._refusal("utf-8")
        if self.is_guessed and (word := _garbled_word(block, self.encoding)):
            raise self._refusal("utf-8", f"Make it all one encoding, or it would give “{word}”.")

    def _refusal(self, encoding: str, cure: str = "Type that character again.") -> UnusableFile:
        """Return the error that names the first byte which does not fit an encoding."""
        decoder, row, quoted = codecs.getincrementaldecoder(encoding)(), 1, False
        for block in self._file.blocks():
            try:
                text, is_found = decoder.decode(block, len(block) < files.BLOCK), False
            except UnicodeDecodeError as error:
                text, is_found = error.object[: error.start].decode(encoding, "ignore"), True
            except UnicodeError:  # UTF-16 that does not say which byte comes first
                return UnusableFile(self._file.name, f"is not {encoding}.")
            # A line that ends within quotation marks does not end a row of CSV.
            pieces = text.split('"') if self._file.suffix == ".csv" else [text]
            row += sum(p.count("\n") or p.count("\r") for p in pieces[quoted::2])
            quoted ^= len(pieces) % 2 == 0
            if is_found:
                break
        words = " ".join(text.rpartition("\n")[2][-30:].split())
        unit = "row" if self._file.suffix in (".csv", ".tsv") else "line"
        return UnusableFile(
            self._file.name,
            f"has a byte that is not {encoding.upper().removesuffix('-SIG')} in {unit} {row}"
            f"{f', after “{words}”' if words else ''}. {cure}",
            "If the whole file has another encoding, name it with {encoding}.",
        )


def _is_garbled(block: bytes) -> bool:
    """Say whether ftfy mends half of a block's passages as UTF-8. One may be so by chance.

    It is shown Latin-1, since it knows the garbling of only a few of chardet's encodings.
    """
    passages = [match[0] for match in islice(PASSAGE.finditer(block), PASSAGES)]
    mended = (ftfy.fix_encoding(p.decode("latin-1"), WHOLLY).encode() == p for p in passages)
    return 0 < len(passages) <= 2 * sum(mended)


def _garbled_word(block: bytes, encoding: str) -> str:
    """Return a word such as "BÃ¼rger", if an encoding gives one."""
    known = "cp1252" if encoding == "iso8859-15" else encoding  # ftfy lacks this near twin
    words = (word.decode(known, "ignore") for word in set(block.split()) if not word.isascii())
    garbled = (word for word in words if ftfy.fix_encoding(word, IN_PART) != word)
    return min(garbled, key=lambda word: (len(word), word), default="")[:40]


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
