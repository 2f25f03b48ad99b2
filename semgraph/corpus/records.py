"""Read JSON and JSON Lines."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from semgraph.corpus.cells import Table, as_string, from_frame
from semgraph.corpus.columns import TEXT_NAMES, plain
from semgraph.corpus.files import UnusableFile


def read_json(name: str, data: bytes) -> Table:
    """Return the records in UTF-8 bytes. Either layout is found under either file extension."""
    data = data.rstrip() if data.endswith((b"\n\n", b"\n\r\n")) else data
    first, _, rest = data[:10_000_000].lstrip().partition(b"\n")
    if rest.strip() and isinstance(_parse(first), dict):
        return _read_lines(name, data)
    try:
        value = json.loads(data, strict=False)
    except (ValueError, RecursionError) as error:
        if (table := _read_lines(name, data)).cells.height > len(table.broken):
            return table
        line = getattr(error, "lineno", 1)
        raise UnusableFile(name, f"is not valid JSON at line {line}. Export it again.") from None
    return _table(name, list(enumerate(_records(value), 1)))


def _read_lines(name: str, data: bytes) -> Table:
    try:
        frame = pl.read_ndjson(data, infer_schema_length=None)
        if frame.height == data.count(b"\n") + (not data.endswith(b"\n")):
            return from_frame(name, frame)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        pass
    # polars gives up at a broken line and does not count blank ones. This is slower, and exact.
    lines = enumerate(data.splitlines(), 1)
    return _table(name, [(n, _parse(line.rstrip(b", "))) for n, line in lines if line.strip()])


def _parse(line: bytes) -> Any:
    try:
        return json.loads(line, strict=False)
    except (ValueError, RecursionError):
        return None


def _records(value: Any) -> list[Any]:
    """Find the records: a list, a list within a wrapper, whole columns, or a single document."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    texts = [part for key, part in value.items() if plain(key) in TEXT_NAMES]
    if any(isinstance(text, str) for text in texts):
        return [value]
    lists = [part for part in parts if isinstance(part, list) and part]
    wrapped = {k: v for k, v in value.items() if v in lists and isinstance(v[0], dict)}
    if len(wrapped) == 1:
        return wrapped.popitem()[1]
    if wrapped:  # one list for each year, say
        return [
            {"key": key, **record} if isinstance(record, dict) else record
            for key, records in wrapped.items()
            for record in records
        ]
    if len(lists) == len(parts) and len({len(part) for part in lists}) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*lists, strict=True)]
    if parts and all(isinstance(part, dict) for part in parts):
        if texts or all(key.isdigit() for key in parts[0]):  # as pandas writes columns
            return [{name: part.get(row) for name, part in value.items()} for row in parts[0]]
        return _records(parts[0]) if len(parts) == 1 else parts
    return [value]


def _table(name: str, records: Sequence[tuple[int, Any]]) -> Table:
    flat = {n: dict(_fields(record)) for n, record in records if isinstance(record, dict)}
    names = dict.fromkeys(key for record in flat.values() for key in record)
    columns = [pl.Series(key, [r.get(key) for r in flat.values()], pl.String) for key in names]
    broken = [(n, "not a valid JSON record") for n, _ in records if n not in flat]
    return from_frame(name, pl.DataFrame(columns), list(flat), broken)


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str | None]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield as_string(prefix + key) or "", as_string(value)
