"""Where the models run, and how work is spread over the machine.

All work on a GPU is done by one thread: torch's back end for Apple's crashes if two use it at once
(pytorch #197805). Batches go through `on_device`, and any other function that touches a tensor on
`device()` is marked `@on_device_thread`.
"""

import ctypes
import itertools
import os
import platform
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache, partial, wraps
from typing import Any, NamedTuple, ParamSpec, TypeVar

import scipy.linalg  # noqa: F401 (loads its BLAS, which the controller must find)
import torch
from threadpoolctl import ThreadpoolController

from semgraph.errors import SemgraphError
from semgraph.models.linear import Dense, Frozen, Int8, agrees
from semgraph.processes import spawn

Item = TypeVar("Item")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")
DEVICE_VARIABLE = "SEMGRAPH_DEVICE"
PRECISION_VARIABLE = "SEMGRAPH_PRECISION"
PROCESSOR = torch.device("cpu")
GPUS = {"cuda": "the CUDA graphics processor", "mps": "Apple's graphics processor"}
CHECK_PATIENCE = 120  # seconds; importing torch for the first time can take a minute
MPS_SPARE = 2**30  # bytes that Apple's driver may hold beyond the tensors
MPS_BATCHES = 50  # between two clearings at the most, since the driver does not count everything
# oneDNN and torch each keep programs for 1,024 shapes of product. Few of our batches have one
# shape, so in tuning those would grow by 10 MB a step. The variables are read at the first product.
for _variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_variable, "64")
# Made once: searching the loaded libraries can deadlock with an import in another thread.
_BLAS = ThreadpoolController().select(user_api="blas")
_CHOOSING = threading.Lock()
_asked: list[str | None] = [None]
_thread = threading.local()
_batches = itertools.count(1)


class Choice(NamedTuple):
    device: torch.device
    remark: str  # names the device, and says why if a GPU was passed over


@contextmanager
def using(wanted: str | None) -> Iterator[None]:
    """Run models on this device for a while. None leaves it to `SEMGRAPH_DEVICE`, or to `auto`."""
    _asked.append(wanted)
    try:
        yield
    finally:
        _asked.pop()


def asked() -> str | None:
    """Return the device that `using` was given."""
    return _asked[-1]


def chosen() -> Choice:
    """Return where the models run. A GPU is used only once it has passed `gpu_check`."""
    with _CHOOSING:
        return _choose(asked() or os.environ.get(DEVICE_VARIABLE) or "auto")


def device() -> torch.device:
    return chosen().device


def on_gpu() -> bool:
    return device() != PROCESSOR


def gpus_present() -> list[str]:
    """Return the kinds of GPU that torch can see, without trying them."""
    return [kind for kind in GPUS if getattr(torch, kind).is_available()]


@cache
def _choose(wanted: str) -> Choice:
    if wanted not in (known := ("auto", "cpu", *GPUS)):
        raise SemgraphError(f"The device cannot be {wanted!r}. Choose one of {', '.join(known)}.")
    plain = "The language models run on the processor (cpu)"
    present = gpus_present()
    kind = next(iter(present), "cpu") if wanted == "auto" else wanted
    if kind == "cpu":
        return Choice(PROCESSOR, f"{plain}.")
    if fault := _gpu_fault(kind) if kind in present else "was not found by torch":
        return Choice(PROCESSOR, f"{plain}, because {GPUS[kind]} ({kind}) {fault}.")
    set_precision(kind)
    return Choice(torch.device(kind), f"The language models run on {GPUS[kind]} ({kind}).")


def set_precision(kind: str) -> None:
    """Let CUDA multiply with a shorter mantissa, which is several times as quick."""
    if kind == "cuda" and _may_round():
        torch.set_float32_matmul_precision("high")


def _gpu_fault(kind: str) -> str:
    """A faulty driver ends or hangs its process without an exception, so it gets one of its own."""
    with spawn(
        "models.gpu_check", kind, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as check:
        try:
            printed, _ = check.communicate(timeout=CHECK_PATIENCE)
        except subprocess.TimeoutExpired:
            return "did not finish a short check"
        finally:
            check.kill()
    if check.returncode:
        return "crashed in a short check"
    return "" if printed.split()[-1:] == [b"True"] else "gave other numbers in a short check"


def has_fast_int8() -> bool:
    """Say whether 8-bit products are both exact and quick where the models run."""
    return not on_gpu() and _may_round() and _has("avx2") and _works(torch.int8)


def has_vnni() -> bool:
    """Say whether the processor has instructions made for 8-bit products, and may use them."""
    return _may_round() and _has("avx512_vnni", "avx_vnni")


def in_eight_bits(dense: Dense, sample: torch.Tensor | None) -> Int8:
    """Return a map in the 8-bit form that this processor multiplies exactly."""
    return Int8(dense, sample, in_pairs=not has_vnni())


def frozen(dense: Dense, tuning: bool = False) -> Dense:
    """Return a map whose weight will not learn, in the form that is quickest here.

    For `tuning`, gradients pass through it, and it is bfloat16 on the processors that have that.
    """
    if on_gpu() or not _has("avx512_f") or not dense.weight.numel():  # oneDNN orders no empty one
        return dense
    kind = torch.bfloat16 if tuning and _has_bfloat16() else torch.float32
    return Frozen.of(dense, kind, tuning) if _works(kind) else dense


def arithmetic() -> str:
    """Name what decides the last digits of the models' numbers here, as in `cpu-int8-bfloat16`."""
    short = {"int8": has_fast_int8(), "bfloat16": _has_bfloat16()}
    short["pairs"] = short["int8"] and not has_vnni()
    short["tf32"] = device().type == "cuda" and _may_round()
    return "-".join([device().type, *([name for name in short if short[name]] or ["float32"])])


def _has_bfloat16() -> bool:
    return not on_gpu() and _may_round() and _has("avx512_bf16") and _works(torch.bfloat16)


def _has(*features: str) -> bool:
    return any(map(torch.cpu.get_capabilities().get, features))


def _may_round() -> bool:
    precision = os.environ.get(PRECISION_VARIABLE) or "auto"
    if precision not in ("auto", "float32"):
        raise SemgraphError(f"{PRECISION_VARIABLE} cannot be {precision!r}. Give auto or float32.")
    return precision == "auto"


@cache
def _works(kind: torch.dtype) -> bool:
    if kind == torch.int8:
        return agrees(in_eight_bits)
    return agrees(lambda dense, _: Frozen.of(dense, kind))


def workers() -> int:
    """Return how many batches of an encoder run at once: one a core, or one on a GPU."""
    return 1 if on_gpu() else cores()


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
    if _is_gpu_thread():  # it would wait for itself
        yield from map(partial(_bounded, work), batches)
        return
    pool = _GPU_THREAD if on_gpu() else _core_threads()
    with one_thread():
        yield from _in_order(pool, partial(_bounded, work), batches, workers())


def on_device_thread(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make a function run on the GPU's one thread, while its caller waits. Without one it is as is.

    `torch.no_grad` and its like hold only within a thread, so they go below this decorator.
    """

    @wraps(work)
    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        if _is_gpu_thread() or not on_gpu():
            return work(*arguments, **options)
        return _GPU_THREAD.submit(_bounded, partial(work, *arguments, **options)).result()

    return call


def bound_memory() -> None:
    """Call between batches. Apple's GPU keeps a program for each shape of batch (pytorch #181485).

    Hardly two of ours are alike, so those would fill the memory until `empty_cache` drops them.
    """
    if device().type == "mps":
        spare = torch.mps.driver_allocated_memory() - torch.mps.current_allocated_memory()
        if next(_batches) % MPS_BATCHES == 0 or spare > MPS_SPARE:
            torch.mps.synchronize()
            torch.mps.empty_cache()


def _bounded(work: Callable[..., Result], *arguments: Any) -> Result:
    result = work(*arguments)
    bound_memory()
    return result


def _is_gpu_thread() -> bool:
    return getattr(_thread, "has_gpu", False)


def gpu_thread() -> ThreadPoolExecutor:
    def begin() -> None:
        _thread.has_gpu = True
        torch.set_num_threads(1)
        torch.autograd.set_multithreading_enabled(False)  # or gradients get a thread of their own

    return ThreadPoolExecutor(1, "device", begin)


# Made at once: two callers that came together would each make one. It starts when first used.
_GPU_THREAD = gpu_thread()


@cache
def _core_threads() -> ThreadPoolExecutor:
    return threads(cores())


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
