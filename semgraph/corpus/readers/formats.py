"""Choose the reader for a file."""

import re
from collections.abc import Iterator
from itertools import islice

from semgraph.corpus import limits
from semgraph.corpus.chunks import Scratch
from semgraph.corpus.readers.cells import Table
from semgraph.corpus.readers.conllu import read_conllu
from semgraph.corpus.readers.decoding import UNREADABLE, Decoded
from semgraph.corpus.readers.delimited import read_delimited, starts_like_a_table
from semgraph.corpus.readers.files import File, UnusableFile
from semgraph.corpus.readers.json_records import read_json
from semgraph.corpus.readers.sheets import read_parquet, read_workbook
from semgraph.corpus.readers.tei import Text, read_tei
from semgraph.corpus.readers.vertical import read_vertical
from semgraph.settings import Reading

DELIMITED = {".csv", ".tsv", ".tab", ".psv"}
JSON = {".json", ".jsonl", ".ndjson"}
WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
PARQUET = {".parquet", ".pq"}
TEI = {".xml", ".tei"}
CONLLU = {".conllu", ".conll"}
VERTICAL = {".vrt", ".vert"}
PLAIN = {".txt", ".text", ".md"}
KNOWN = DELIMITED | JSON | WORKBOOKS | PARQUET | TEI | CONLLU | VERTICAL | PLAIN
FIRST_LOOK = 20  # texts
# Text holds next to none of these, and a picture or a program is full of them.
CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]")


def read_file(file: File, reading: Reading) -> tuple[list[Table | Text], list[str]]:
    """Return a file's tables or its first texts, for a first look, and the remarks on it."""
    remarks: list[str] = []
    return list(islice(contents_of(file, reading, Scratch(), remarks), FIRST_LOOK)), remarks


def contents_of(
    file: File, reading: Reading, scratch: Scratch, remarks: list[str]
) -> Iterator[Table | Text]:
    """Yield the tables or the texts in a file. What the user should know goes to `remarks`."""
    name, suffix = file.name, file.suffix
    # What follows the last dot of "letter 2.3.1850" is no extension.
    if suffix not in KNOWN and re.fullmatch(r"\.\d?[a-z][a-z\d]{0,6}", suffix):
        raise UnusableFile(
            name,
            "is not a kind of file that can be read. Save it as CSV, xlsx, JSON, Parquet, "
            "TEI XML, CoNLL-U, vertical (.vrt) or plain text (.txt).",
        )
    if suffix in WORKBOOKS:
        yield from read_workbook(name, file.read(), reading, scratch)
    elif suffix in PARQUET:
        yield read_parquet(file, scratch)
    elif suffix in TEI:  # XML states its own encoding
        yield from read_tei(name, file.read())
    else:
        text = Decoded(file)
        yield from _read_text(file, text, reading, scratch, remarks)
        if not text.encoding.startswith("utf"):
            remarks.append(
                f"not UTF-8, so read as {text.encoding}. If accents look wrong, save as UTF-8."
            )


def _read_text(
    file: File, text: Decoded, reading: Reading, scratch: Scratch, remarks: list[str]
) -> Iterator[Table | Text]:
    name, suffix, head = file.name, file.suffix, text.head[:10_000]
    if not head.strip():
        raise UnusableFile(name, "is empty.")
    if len(CONTROL.findall(head)) > 1 + len(head) / 100:
        raise UnusableFile(name, UNREADABLE)
    if suffix in JSON:
        yield read_json(name, text, scratch)
    elif suffix in CONLLU:
        yield from read_conllu(name, text, reading)
    elif suffix in VERTICAL:
        yield from read_vertical(name, text, reading, remarks)
    elif suffix in DELIMITED or starts_like_a_table(text, reading):
        yield read_delimited(name, text, reading, scratch)
    else:
        whole = ""
        for block in text:
            if len(whole := whole + block) > limits.LONGEST_DOCUMENT:
                raise limits.too_long(name)
        yield Text(name, whole)
