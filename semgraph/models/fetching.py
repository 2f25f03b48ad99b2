"""From a model's name to a folder that holds all of it, by way of a download if need be."""

import json
import os
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import huggingface_hub as hub
from huggingface_hub import constants, errors
from huggingface_hub.utils import tqdm

from semgraph.errors import Message, ModelError
from semgraph.progress import Progress, Step

CONFIG, WEIGHTS, SHARDS = "config.json", "model.safetensors", "model.safetensors.index.json"
# A tokeniser is whole with any one of these sets of files.
TOKENISERS = (
    ("tokenizer.json",), ("vocab.txt",), ("vocab.json", "merges.txt"), ("sentencepiece.bpe.model",)
)  # fmt: skip
TOKENISER_OPTIONS = ("tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")
ANOTHER = "Or name another model with {model}."
_listener: ContextVar[Progress | None] = ContextVar("listener", default=None)


@contextmanager
def downloads_shown(progress: Progress) -> Iterator[None]:
    """Tell `progress` of any download that loading a model needs, in bytes."""
    token = _listener.set(progress)
    try:
        yield
    finally:
        _listener.reset(token)


def fetch(name: str, revision: str | None) -> Path:
    """Return the folder of a model: itself, or the hub's copy, which is named after its revision.

    No host is asked about a model that is here. Raises `ModelError` unless it is whole.
    """
    folder = at_hand(name, revision) or _download(name, revision)
    if lacking := _lacking(folder):
        raise ModelError(Message(f"The model {name} {lacking}", ANOTHER))
    return folder


def at_hand(name: str, revision: str | None = None) -> Path | None:
    """Return a model's folder if that needs no download."""
    if Path(name).is_dir():
        return Path(name)
    with suppress(errors.HFValidationError):
        config = hub.try_to_load_from_cache(name, CONFIG, revision=revision)
        if isinstance(config, str) and not _lacking(Path(config).parent):
            return Path(config).parent
    return None


def _lacking(folder: Path) -> str:
    """Without its files transformers makes a tokeniser that reads every word as unknown."""
    if not (folder / CONFIG).is_file():
        return f"has no {CONFIG}. Give the folder that holds that file."
    if not _has(folder, *_weights(folder)):
        if any(folder.glob("pytorch_model*.bin")):
            return (
                "has its weights only as a .bin file, which is not opened because it could run "
                "code. If you trust it, load it in transformers and call save_pretrained, which "
                f"writes {WEIGHTS}."
            )
        return f"has no weights, or only some. It needs {WEIGHTS}."
    if not any(_has(folder, *files) for files in TOKENISERS):
        return "has no tokeniser. It needs its own tokenizer.json or vocab.txt."
    return ""


def _has(folder: Path, *files: str) -> bool:
    return all((folder / file).is_file() for file in files)


def _weights(folder: Path) -> list[str]:
    if not _has(folder, WEIGHTS):
        with suppress(OSError, ValueError, KeyError):
            return sorted(set(json.loads((folder / SHARDS).read_bytes())["weight_map"].values()))
    return [WEIGHTS]


def _download(name: str, revision: str | None) -> Path:
    progress = _listener.get() or Progress()

    @cache
    def size(file: str) -> int | None:
        """Asked first, and only once. A download would try for minutes to reach a silent host."""
        address = hub.hf_hub_url(name, file, revision=revision)
        try:
            found = hub.get_hf_file_metadata(address, timeout=constants.HF_HUB_ETAG_TIMEOUT)
        except errors.HfHubHTTPError as error:
            # 401 is the hub's answer for a model that may or may not be someone's private one.
            if error.response.status_code in (401, 404):
                return None
            raise
        return found.size or 0

    def get(file: str, shown: Progress | None = None) -> Path | None:
        if size(file) is None:
            return None
        return Path(hub.hf_hub_download(name, file, revision=revision, tqdm_class=_bar(shown)))

    with _explained(name), _plain_http():
        if (config := get(CONFIG)) is None:
            raise _failed(name, f"could not be loaded: no folder has it, nor does {_host()}.")
        folder = config.parent
        progress.start(Step.DOWNLOADING)
        for file in TOKENISER_OPTIONS:
            get(file)
        any(all(map(get, files)) for files in TOKENISERS)
        if size(WEIGHTS) is None and get(SHARDS) is None:
            raise ModelError(
                Message(
                    f"The model {name} has no safetensors weights. Others, such as a .bin file, "
                    "are not opened, because they could run code.",
                    "Name another model with {model}.",
                )
            )
        # The weights come last, so that a model that has them has everything.
        progress.start(Step.DOWNLOADING, sum(size(file) or 0 for file in _weights(folder)))
        began = time.time()
        for file in _weights(folder):
            get(file, progress)
    _clear_attempts(folder, began)
    progress.start(Step.LOADING)
    return folder


def _clear_attempts(folder: Path, before: float) -> None:
    """A build that is cancelled or killed leaves its part of a download, which nothing resumes."""
    for path in (folder.parents[1] / "blobs").glob("*.incomplete"):
        with suppress(OSError):
            if path.stat().st_mtime < before:
                path.unlink()


def _bar(progress: Progress | None) -> type[tqdm]:
    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            if progress and n:
                progress.advance(n)

    return Bar


@contextmanager
def _plain_http() -> Iterator[None]:
    """The hub's other protocol, Xet, is outside the time limits that end a silent download."""
    usual, constants.HF_HUB_DISABLE_XET = constants.HF_HUB_DISABLE_XET, True
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_XET = usual


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (ModelError, CancelledError):
        raise
    except errors.HFValidationError as error:
        raise _failed(name, "could not be loaded: there is no such folder.") from error
    except Exception as error:  # the hub passes on those of whichever HTTP library it has
        fault = f"could not be downloaded from {_host()}. Check your connection, and try again."
        if isinstance(error, OSError) and error.errno:
            fault = f"could not be saved in {constants.HF_HUB_CACHE}: {os.strerror(error.errno)}."
        raise _failed(name, fault) from error


def _failed(name: str, fault: str) -> ModelError:
    advice = "You can give a folder that holds it with {model}."
    return ModelError(Message(f"The model {name} {fault}", advice))


def _host() -> str:
    return urlsplit(constants.ENDPOINT).netloc
