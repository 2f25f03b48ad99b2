"""Keep what can be computed again across restarts, outside the study, and never as a pickle."""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import diskcache
from diskcache.core import MODE_BINARY, MODE_RAW
from platformdirs import user_cache_path

# Two shelves, so that a build's many vectors do not push out the words that a user waited for.
WORDS, MODELS = "words", "model-results"
ROOM = {WORDS: 2**30, MODELS: 4 * 2**30}  # bytes; past that the oldest entries go
LEFT_FREE = 2**30  # bytes of the disk, which a study needs more than the cache does
SEAL = hashlib.sha256().digest_size
NOT_DAMAGE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_FULL)


class _BytesOnly(diskcache.Disk):
    """diskcache unpickles any row that is marked as a pickle. This reads such a row as absent."""

    def fetch(self, mode: int, filename: str, value: Any, read: bool) -> Any:
        if mode not in (MODE_RAW, MODE_BINARY):
            return None
        return super().fetch(mode, filename, value, read)

    def get(self, key: Any, raw: bool) -> Any:
        return super().get(key, raw) if raw else None


def cache_folder(shelf: str = WORDS) -> Path:
    """Return a shelf's folder in `SEMGRAPH_CACHE`, or else in this user's usual place."""
    return Path(os.environ.get("SEMGRAPH_CACHE") or user_cache_path("semgraph")) / shelf


def _with_cache(shelf: str, action: Callable[[diskcache.Cache], Any]) -> Any:
    """Everything in the cache can be computed again, so no fault of its own stops the work."""
    folder = cache_folder(shelf)
    for _ in range(2):
        try:
            with diskcache.Cache(
                folder, disk=_BytesOnly, size_limit=ROOM[shelf], cull_limit=0
            ) as cache:
                return action(cache)
        except Exception as error:  # a damaged database can raise anything
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if isinstance(error, OSError | diskcache.Timeout) or code in NOT_DAMAGE:
                break
        shutil.rmtree(folder, ignore_errors=True)
    return None


def fetch_all(keys: Sequence[str], shelf: str) -> list[bytes | None]:
    """Return what was kept under each key, or None."""
    there = cache_folder(shelf).is_dir()
    found = _with_cache(shelf, lambda cache: [*map(cache.get, keys)]) if there else None
    return [*map(_unsealed, keys, found or [None] * len(keys))]


def keep_all(values: Mapping[str, bytes], shelf: str) -> None:
    """Keep all of them or, if the program is killed meanwhile, none."""
    sealed = {key: _seal(key, value) + value for key, value in values.items()}

    def keep_sealed(cache: diskcache.Cache) -> None:
        if shelf == WORDS or shutil.disk_usage(cache.directory).free > LEFT_FREE:
            with cache.transact():
                for key, value in sealed.items():
                    cache.set(key, value)
            cache.cull()

    _with_cache(shelf, keep_sealed)


def fetch(key: str, shelf: str = WORDS) -> bytes | None:
    return fetch_all([key], shelf)[0]


def keep(key: str, value: bytes, shelf: str = WORDS) -> None:
    keep_all({key: value}, shelf)


def _unsealed(key: str, value: object) -> bytes | None:
    if not isinstance(value, bytes):
        return None
    return value[SEAL:] if value[:SEAL] == _seal(key, value[SEAL:]) else None


def _seal(key: str, value: bytes) -> bytes:
    """SQLite notices neither a changed value nor an index that leads to another key's."""
    return hashlib.sha256(key.encode() + value).digest()
