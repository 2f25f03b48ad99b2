"""Choose the reader for a file."""

import re

from semgraph.corpus.cells import Table
from semgraph.corpus.delimited import read_delimited, starts_like_a_table
from semgraph.corpus.files import File, UnusableFile, as_utf8
from semgraph.corpus.records import read_json
from semgraph.corpus.sheets import read_parquet, read_workbook
from semgraph.corpus.tei import Text, read_tei
from semgraph.settings import Reading

DELIMITED = {".csv", ".tsv", ".tab", ".psv"}
JSON = {".json", ".jsonl", ".ndjson"}
WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
PARQUET = {".parquet", ".pq"}
TEI = {".xml", ".tei"}
PLAIN = {".txt", ".text", ".md"}
KNOWN = DELIMITED | JSON | WORKBOOKS | PARQUET | TEI | PLAIN
# Text holds next to none of these, and a picture or a program is full of them.
CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")


def read_file(file: File, reading: Reading) -> tuple[list[Table | Text], str]:
    """Return the tables or the texts in a file, and the encoding that it was read with."""
    name, suffix = file.name, file.suffix
    # What follows the last dot of "letter 2.3.1850" is no extension.
    if suffix not in KNOWN and re.fullmatch(r"\.\d?[a-z][a-z\d]{0,6}", suffix):
        raise UnusableFile(
            name,
            "is not a kind of file that can be read. "
            "Save it as CSV, xlsx, JSON, Parquet, TEI XML or plain text (.txt).",
        )
    data = file.read()
    if suffix in WORKBOOKS:
        return [*read_workbook(name, data, reading)], "utf_8"
    if suffix in PARQUET:
        return [read_parquet(name, data)], "utf_8"
    if suffix in TEI:  # XML states its own encoding
        return [*read_tei(name, data)], "utf_8"
    data, encoding = as_utf8(name, data)
    head = data[:10_000]
    if not head.strip():
        raise UnusableFile(name, "is empty.")
    if len(CONTROL.findall(head)) > 1 + len(head) / 100:
        raise UnusableFile(name, "is not readable text. Save it again as UTF-8.")
    if suffix in JSON:
        return [read_json(name, data)], encoding
    if suffix in DELIMITED or starts_like_a_table(data, reading):
        return [read_delimited(name, data, reading)], encoding
    return [Text(name, data.decode())], encoding
