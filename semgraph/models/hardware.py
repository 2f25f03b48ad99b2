"""Where the models run, and how work is spread over the machine."""

import ctypes
import os
import platform
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

import scipy.linalg  # noqa: F401 (loads its BLAS, which the controller must find)
import torch
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")
# Made once: searching the loaded libraries can deadlock with an import in another thread.
_BLAS = ThreadpoolController().select(user_api="blas")


@cache
def device() -> torch.device:
    """Return CUDA or Apple's GPU when there is one, and otherwise the processor."""
    if torch.cuda.is_available():
        torch.set_float32_matmul_precision("high")
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def has_fast_int8() -> bool:
    """Say whether 8-bit products are both exact and quick here, which takes VNNI."""
    features = torch.cpu.get_capabilities()
    return device().type == "cpu" and bool(features.get("avx512_vnni") or features.get("avx_vnni"))


def workers() -> int:
    """Return how many batches of an encoder run at once: one a core, or one on a GPU."""
    return cores() if device().type == "cpu" else 1


def cores() -> int:
    """Return how many of the processor's cores this program may use."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    physical = torch.cpu.get_capabilities().get("num_physical_cores")
    return min(filter(None, (allowed, physical)), default=1)


def release_memory() -> None:
    """Give freed memory back. glibc would keep gigabytes, after tensors of ever new sizes."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def one_thread() -> AbstractContextManager[Any]:
    """Keep each matrix product on one core. For NumPy and SciPy that ends with the context.

    One thread a batch beats several threads a product: no core waits at a barrier, and the
    sums, so the results, do not depend on the number of cores.
    """
    torch.set_num_threads(1)
    limits: AbstractContextManager[Any] = _BLAS.limit(limits=1)
    return limits


def threads(count: int) -> ThreadPoolExecutor:
    """Return a pool in whose threads torch keeps to one core."""
    return ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(1,))


def side_by_side(
    work: Callable[[Item], Result], items: Iterable[Item], count: int
) -> Iterator[Result]:
    """Yield `work(item)` in order, working on `count` items at once, each on one core."""
    with one_thread(), threads(count) as pool:
        yield from _in_order(pool, work, items, count)


def on_device(work: Callable[[Item], Result], batches: Iterable[Item]) -> Iterator[Result]:
    """Yield `work(batch)` in order. Callers share the device, so several can keep it busy."""
    with one_thread():
        yield from _in_order(_device_threads(), work, batches, workers())


@cache
def _device_threads() -> ThreadPoolExecutor:
    return threads(workers())


def _in_order(
    pool: ThreadPoolExecutor, work: Callable[[Item], Result], items: Iterable[Item], count: int
) -> Iterator[Result]:
    # A short queue keeps memory flat and lets an interruption take effect at once.
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 2 * count:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()
