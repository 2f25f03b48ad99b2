"""Choose the reader for a file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from semgraph.corpus import limits
from semgraph.corpus.chunks import Scratch
from semgraph.corpus.readers.cells import Table
from semgraph.corpus.readers.conllu import read_conllu
from semgraph.corpus.readers.decoding import UNREADABLE, Decoded
from semgraph.corpus.readers.delimited import read_delimited, starts_like_a_table
from semgraph.corpus.readers.files import File, UnusableFile
from semgraph.corpus.readers.json_records import LINES, TWITTER_ARCHIVE, read_json
from semgraph.corpus.readers.pdf import read_pdf
from semgraph.corpus.readers.published.clmet import is_clmet, read_clmet
from semgraph.corpus.readers.published.coha import is_coha, read_coha
from semgraph.corpus.readers.published.gutenberg import is_gutenberg, read_gutenberg
from semgraph.corpus.readers.published.nexis import is_nexis, read_nexis
from semgraph.corpus.readers.published.parlamint import is_parlamint, read_parlamint
from semgraph.corpus.readers.published.semeval import is_semeval, read_semeval
from semgraph.corpus.readers.sheets import read_parquet, read_workbook
from semgraph.corpus.readers.tei.documents import read_tei
from semgraph.corpus.readers.text import Text, one_text
from semgraph.corpus.readers.vertical import is_vertical, read_vertical
from semgraph.corpus.readers.webpage import read_webpage
from semgraph.corpus.readers.word import read_word
from semgraph.errors import Message
from semgraph.settings import Reading

DELIMITED = {".csv", ".tsv", ".tab", ".psv"}
JSON = {".json", ".js", *LINES}
WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
PARQUET = {".parquet", ".pq"}
TEI = {".xml", ".tei"}
CONLLU = {".conllu", ".conll"}
VERTICAL = {".vrt", ".vert"}
HTML = {".html", ".htm", ".xhtml"}
OTHERS = {".txt", ".text", ".md", ".wlp", ".docx", ".pdf"}
KNOWN = DELIMITED | JSON | WORKBOOKS | PARQUET | TEI | CONLLU | VERTICAL | HTML | OTHERS
UNKNOWN = (
    "is not a kind of file that can be read. Save it as CSV, xlsx, JSON, Parquet, TEI XML, "
    "CoNLL-U, vertical (.vrt), Word (.docx), PDF, HTML or plain text (.txt)."
)
# Text holds next to none of these, and a picture or a program is full of them.
CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]")


def contents_of(
    file: File, reading: Reading, scratch: Scratch, remarks: list[str]
) -> Iterator[Table | Text]:
    """Yield the tables or the texts in a file. What the user should know goes to `remarks`."""
    try:
        yield from _read(file, reading, scratch, remarks)
    except MemoryError:
        raise limits.out_of_memory(file.name) from None


def _read(
    file: File, reading: Reading, scratch: Scratch, remarks: list[str]
) -> Iterator[Table | Text]:
    name, suffix = file.name, file.suffix
    if suffix == ".zip":
        raise UnusableFile(name, "cannot be opened: it is damaged, or lies inside another zip.")
    # What follows the last dot of "letter 2.3.1850" is no extension.
    if suffix not in KNOWN and re.fullmatch(r"\.\d?[a-z][a-z\d]{0,6}", suffix):
        raise UnusableFile(name, UNKNOWN)
    if suffix in WORKBOOKS:
        yield from read_workbook(file, reading, scratch)
    elif suffix in PARQUET:
        yield read_parquet(file, scratch)
    elif suffix in TEI:  # XML states its own encoding
        yield from read_tei(file)
    elif suffix == ".docx":
        yield from _documents(Text(name, read_word(file)))
    elif suffix == ".pdf":
        yield from _documents(Text(name, read_pdf(file, remarks)))
    else:
        text = Decoded(file, reading.encoding)
        yield from _read_text(file, text, reading, scratch, remarks)
        if text.is_guessed:
            remarks.append(
                Message(
                    f"not UTF-8, so read as {text.encoding}.",
                    "If letters look wrong, name the right one with {encoding}.",
                )
            )


def _read_text(
    file: File, text: Decoded, reading: Reading, scratch: Scratch, remarks: list[str]
) -> Iterable[Table | Text]:
    name, suffix, head = file.name, file.suffix, text.head
    if not head[:10_000].strip():
        raise UnusableFile(name, "is empty.")
    if len(CONTROL.findall(head, 0, 10_000)) > 1 + min(len(head), 10_000) / 100:
        raise UnusableFile(name, UNREADABLE)
    if suffix == ".js" and not TWITTER_ARCHIVE.match(head):
        raise UnusableFile(name, UNKNOWN)
    if suffix in JSON:
        return [read_json(file, text, scratch)]
    if suffix in CONLLU:
        return read_conllu(name, text, reading)
    if suffix in HTML:
        file.measured()
        return _documents(read_webpage(name, "".join(text)))
    if suffix in DELIMITED or (suffix not in VERTICAL and starts_like_a_table(text, reading)):
        return [read_delimited(name, text, reading, scratch)]
    if is_coha(name, head):
        return read_coha(name, text)
    if suffix in VERTICAL or is_vertical(head):
        return read_vertical(name, text, reading, remarks)
    if is_nexis(head):
        return read_nexis(name, text)
    if is_parlamint(head):
        return read_parlamint(name, text)
    if is_semeval(name, head):
        return read_semeval(name, text)
    return _documents(Text(name, one_text(name, text)))


def _documents(whole: Text) -> Iterable[Text]:
    """Return the documents in a file's text, whether that was plain, Word, PDF or HTML."""
    whole = replace(whole, text=whole.text.replace("\r\n", "\n"))
    if is_gutenberg(whole.text):
        return [read_gutenberg(whole)]
    if is_nexis(whole.text):
        return read_nexis(whole.file, [whole.text])
    return read_clmet(whole) if is_clmet(whole.text) else [whole]
