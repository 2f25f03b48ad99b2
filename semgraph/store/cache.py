"""Keep work done on demand across restarts, outside the study, and never as a pickle."""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

import diskcache
from diskcache.core import MODE_BINARY, MODE_RAW
from platformdirs import user_cache_path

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


def cache_folder() -> Path:
    """Return `SEMGRAPH_CACHE`, or else this user's usual place for caches."""
    return Path(os.environ.get("SEMGRAPH_CACHE") or user_cache_path("semgraph")) / "words"


def _with_cache(action: Callable[[diskcache.Cache], Any]) -> Any:
    """Everything in the cache can be computed again, so no fault of its own stops the work."""
    for _ in range(2):
        try:
            with diskcache.Cache(cache_folder(), disk=_BytesOnly) as cache:
                return action(cache)
        except Exception as error:  # a damaged database can raise anything
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if isinstance(error, OSError | diskcache.Timeout) or code in NOT_DAMAGE:
                break
        shutil.rmtree(cache_folder(), ignore_errors=True)
    return None


def fetch(key: str) -> bytes | None:
    """Return what was kept under a key, if anything."""
    if not cache_folder().is_dir():
        return None
    value = _with_cache(lambda cache: cache.get(key))
    if not isinstance(value, bytes):
        return None
    return value[SEAL:] if value[:SEAL] == _seal(key, value[SEAL:]) else None


def keep(key: str, value: bytes) -> None:
    _with_cache(lambda cache: cache.set(key, _seal(key, value) + value))


def _seal(key: str, value: bytes) -> bytes:
    """SQLite notices neither a changed value nor an index that leads to another key's."""
    return hashlib.sha256(key.encode() + value).digest()
