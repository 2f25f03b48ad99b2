"""Read JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import polars as pl

from semgraph.corpus.chunks import Scratch
from semgraph.corpus.readers.cells import Table, as_string
from semgraph.corpus.readers.columns import TEXT_NAMES, plain
from semgraph.corpus.readers.decoding import Decoded, whole_lines
from semgraph.corpus.readers.files import File, UnusableFile

LINES = {".jsonl", ".ndjson", ".jl"}
TWITTER_ARCHIVE = re.compile(r"\Awindow\.YTD\.[\w.]+ *=")  # what makes its JSON a script
PAGE = "data"  # under which Twitter sends many tweets at once
BATCH = 50_000  # records flattened at once


def read_json(file: File, text: Decoded, scratch: Scratch) -> Table:
    """Return the records in a text. Either layout is found under either file extension."""
    name, table = file.name, Table(file.name, scratch)
    first, _, rest = text.head.lstrip().replace("\r", "\n", 1).partition("\n")
    # The first of many lines may be the broken one, or longer than the head.
    is_named = file.suffix in LINES and first.strip() != "{" and not first.startswith("[")
    has_more = bool(rest.strip()) or not text.is_short
    if has_more and (is_named or isinstance(_parse(first), dict)):
        return _add_lines(table, whole_lines(name, text))
    file.measured()
    try:
        value = json.loads(TWITTER_ARCHIVE.sub("", "".join(text)), strict=False)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise UnusableFile(name, f"is not valid JSON at line {line}. Export it again.") from None
    records = _records(value)
    for start in range(0, len(records), BATCH):
        _add(table, list(enumerate(records[start : start + BATCH], start + 1)))
    return table


def _add_lines(table: Table, blocks: Iterable[str]) -> Table:
    number = 1
    for data in map(str.encode, blocks):
        if (frame := _at_once(data.rstrip())) is not None and frame.schema.get(PAGE) != pl.List:
            table.add(frame, number)
        else:
            lines = enumerate(data.splitlines(), number)
            values = ((n, _parse(line.rstrip(b", "))) for n, line in lines if line.strip())
            _add(table, [(n, record) for n, value in values for record in _on_page(value)])
        number += data.count(b"\n") or data.count(b"\r")
    return table


def _at_once(lines: bytes) -> pl.DataFrame | None:
    """Polars is quick, but gives up at a broken line and does not count blank ones."""
    try:
        frame = pl.read_ndjson(lines, infer_schema_length=None)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return None
    return frame if frame.height == lines.count(b"\n") + 1 else None


def _parse(line: str | bytes) -> Any:
    try:
        return json.loads(line, strict=False)
    except (ValueError, RecursionError):
        return None


def _on_page(value: Any) -> list[Any]:
    is_page = isinstance(value, dict) and isinstance(value.get(PAGE), list) and "meta" in value
    return value[PAGE] if is_page and _holds_records(value[PAGE]) else [value]


def _records(value: Any) -> list[Any]:
    """Find the records: a list, whole columns, a single document, or any of these in a wrapper."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    texts = [part for key, part in value.items() if plain(key) in TEXT_NAMES]
    if any(isinstance(text, str) for text in texts):
        return [value]
    inner = {key: part for key, part in value.items() if _holds_records(part)}
    if texts and all(isinstance(part, dict) for part in value.values()):
        inner = {}  # columns, whatever names their rows
    if not inner and all(isinstance(part, list | dict) for part in value.values()):
        columns = {k: dict(enumerate(v)) if isinstance(v, list) else v for k, v in value.items()}
        rows = dict.fromkeys(row for column in columns.values() for row in column)
        return [{name: column.get(row) for name, column in columns.items()} for row in rows]
    lists = {key: part for key, part in inner.items() if isinstance(part, list)}
    if not lists and len(inner) > 1:  # a record under each id, or the fields of one record
        return list(inner.values()) if len(inner) == len(value) else [value]
    lists = lists or (inner if len(value) == 1 else {})
    return [
        {"key": key, **record} if len(lists) > 1 and isinstance(record, dict) else record
        for key, part in lists.items()  # one for each year, say
        for record in _records(part)
    ] or [value]


def _holds_records(part: Any) -> bool:
    if isinstance(part, dict):  # pandas writes a column under the numbers of its rows
        return not all(key.isdigit() and not isinstance(v, list | dict) for key, v in part.items())
    return isinstance(part, list) and bool(part) and isinstance(part[0], dict)


def _add(table: Table, records: Sequence[tuple[int, Any]]) -> None:
    flat = [(n, dict(_fields(record))) for n, record in records if isinstance(record, dict)]
    names = dict.fromkeys(key for _, record in flat for key in record)
    columns = [pl.Series(key, [record.get(key) for _, record in flat], pl.String) for key in names]
    table.broken += [(n, "not a valid JSON record") for n, r in records if not isinstance(r, dict)]
    table.add(pl.DataFrame(columns), [n for n, _ in flat])


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str | None]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield as_string(prefix + key) or "", as_string(value)
