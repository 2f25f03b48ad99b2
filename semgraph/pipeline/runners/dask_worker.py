"""What runs on the workers of a Dask cluster.

The scheduler imports this module too, so it leaves torch unloaded until a piece needs it.
"""

import hashlib
import time
from concurrent.futures import CancelledError
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from pkgutil import resolve_name
from threading import Lock
from typing import TYPE_CHECKING, Any

from distributed import get_worker, secede

from semgraph.errors import ModelError, SemgraphError
from semgraph.store.contents import Contents
from semgraph.store.manifest import Manifest
from semgraph.store.recipes import LIBRARIES

if TYPE_CHECKING:
    from semgraph.pipeline.context import Context

REPORT_EVERY = 1.0  # seconds
_OPENING = Lock()
_DEVICE = ExitStack()  # holds the device of the build in hand, until the next


@dataclass(frozen=True)
class Order:
    """One build, as workers are told of it. It is known by `mark`, a folder that it made."""

    study: Path
    mark: Path
    manifest: Manifest = field(compare=False)
    versions: dict[str, str] = field(compare=False)
    device: str | None = field(compare=False)


@cache
def versions() -> dict[str, str]:
    """Return what must be alike on every machine. A build for CUDA is the same version."""
    found = {name: version(name).partition("+")[0] for name in LIBRARIES}
    # Two installations from a repository can differ and yet have one number.
    sources = sorted(Path(__file__).parents[2].glob("*/**/*.py"))
    code = b"".join(path.read_bytes() for path in sources if "bundled" not in path.parts[-3:])
    found["semgraph"] += f" ({hashlib.sha256(code).hexdigest()[:8]})"
    return found


def check_versions(who: str, theirs: dict[str, str], ours: dict[str, str]) -> None:
    for name, wanted in ours.items():
        if theirs.get(name) != wanted:
            raise SemgraphError(
                f"{who} has {name} {theirs.get(name)}, and this machine has {wanted}. "
                "Start it from the same environment as this command."
            )


@lru_cache(1)
def _open(order: Order) -> "Context":
    who = f"The worker at {get_worker().address}"
    check_versions(who, versions(), order.versions)
    if not order.mark.is_dir():
        raise SemgraphError(
            f"{who} cannot see {order.study}. With --out, name a folder that has the same path "
            "on every machine."
        )
    from semgraph.analysis.reading import Models
    from semgraph.models.hardware import using
    from semgraph.pipeline.context import Context

    _DEVICE.close()
    _DEVICE.enter_context(using(order.device))
    contents = Contents(order.study, order.manifest)
    try:
        return Context(contents, Models.of_study(contents))
    except ModelError as error:
        raise ModelError(
            f"{who} cannot load the same language models as this machine. Every machine must see "
            "the folder given with --model, or else the same HF_HOME."
        ) from error


def get_ready(order: Order) -> str:
    """Name this worker's device. Raises `SemgraphError` unless it can take part in the build."""
    with _OPENING:
        _open(order)
    from semgraph.models.hardware import chosen

    return f"The worker at {get_worker().address}: {chosen().remark}"


def perform(
    order: Order, folder: Path, function: str, arguments: tuple[Any, ...], beside: bool
) -> None:
    """Do a piece, and tell the build how far it is."""
    with _OPENING:
        context = _open(order)
    from semgraph.models.hardware import one_thread
    from semgraph.pipeline.runners.threads import Piece

    one_thread()  # for good, since other pieces are running
    worker, told = get_worker(), 0.0
    if beside:
        secede()

    def report(partial: Path, done: float) -> None:
        nonlocal told
        if time.monotonic() - told > REPORT_EVERY:
            told = time.monotonic()
            # Dask cannot stop a running task, but a build that ends deletes what is half written.
            if not partial.is_dir():
                raise CancelledError
            worker.log_event(order.mark.name, [str(folder), float(done)])

    context.catch_up(order.manifest)
    Piece(folder, resolve_name(function), arguments).perform(context, report)
