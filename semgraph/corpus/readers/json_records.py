"""Read JSON and JSON Lines."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import polars as pl

from semgraph.corpus import limits
from semgraph.corpus.chunks import Scratch
from semgraph.corpus.readers.cells import Table, as_string
from semgraph.corpus.readers.columns import TEXT_NAMES, plain
from semgraph.corpus.readers.decoding import Decoded, whole_lines
from semgraph.corpus.readers.files import UnusableFile

BATCH = 50_000  # records flattened at once


def read_json(name: str, text: Decoded, scratch: Scratch) -> Table:
    """Return the records in a text. Either layout is found under either file extension."""
    table, blocks = Table(name, scratch), whole_lines(name, text)
    first, _, rest = text.head.lstrip().partition("\n")
    is_long = name.lower().removesuffix(".gz").endswith(("jsonl", "ndjson")) and not text.is_short
    if is_long or (rest.strip() and isinstance(_parse(first), dict)):
        return _add_lines(table, blocks)
    try:
        value = json.loads("".join(limits.whole(name, text)), strict=False)
    except (ValueError, RecursionError) as error:
        if _add_lines(table, blocks).height > len(table.broken):
            return table
        line = getattr(error, "lineno", 1)
        raise UnusableFile(name, f"is not valid JSON at line {line}. Export it again.") from None
    records = _records(value)
    for start in range(0, len(records), BATCH):
        _add(table, list(enumerate(records[start : start + BATCH], start + 1)))
    return table


def _add_lines(table: Table, blocks: Iterable[str]) -> Table:
    number = 1
    for data in map(str.encode, blocks):
        if (frame := _at_once(data.rstrip())) is not None:
            table.add(frame, number)
        else:
            lines = enumerate(data.splitlines(), number)
            _add(table, [(n, _parse(line.rstrip(b", "))) for n, line in lines if line.strip()])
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


def _add(table: Table, records: Sequence[tuple[int, Any]]) -> None:
    flat = {n: dict(_fields(record)) for n, record in records if isinstance(record, dict)}
    names = dict.fromkeys(key for record in flat.values() for key in record)
    columns = [pl.Series(key, [r.get(key) for r in flat.values()], pl.String) for key in names]
    table.broken += [(n, "not a valid JSON record") for n, _ in records if n not in flat]
    table.add(pl.DataFrame(columns), list(flat))


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str | None]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield as_string(prefix + key) or "", as_string(value)
