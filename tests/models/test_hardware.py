"""Choosing a GPU and keeping to its rules, with stand-ins for one."""

import subprocess
import sys
import threading

import pytest
import torch
from tiny import Notes, make_tiny
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

import semgraph
from semgraph.errors import SemgraphError
from semgraph.models import gpu_check, hardware

STAND_IN = torch.device("cpu", 1)
SHAPE_ONLY = ("__get__", "__len__")


class Watch(TorchFunctionMode):
    """Marks the tensors that would be on a GPU, and records each thread that computes with one."""

    def __init__(self, seen):
        super().__init__()
        self.seen = seen

    def __torch_function__(self, function, types, arguments=(), options=None):
        given = tree_leaves((arguments, options))
        result = function(*arguments, **options or {})
        if any(x is STAND_IN or getattr(x, "on_gpu", False) is True for x in given):
            if function.__name__ not in SHAPE_ONLY:
                self.seen.setdefault(threading.current_thread().name, set()).add(function.__name__)
            if function.__name__ == "cpu":
                return result.clone()
            for tensor in tree_leaves(result):
                if isinstance(tensor, torch.Tensor):
                    tensor.on_gpu = True
        return result


@pytest.fixture
def watched(monkeypatch):
    """Yield the operations that each thread has done on a stand-in for a GPU."""
    seen, run = {}, threading.Thread.run

    def watching(thread):
        with Watch(seen):
            run(thread)

    monkeypatch.setattr(threading.Thread, "run", watching)
    monkeypatch.setattr(hardware, "_choose", lambda wanted: hardware.Choice(STAND_IN, "Stand-in."))
    with hardware.gpu_thread() as pool, Watch(seen):
        monkeypatch.setattr(hardware, "_GPU_THREAD", pool)
        yield seen


@pytest.fixture
def tiny(tmp_path_factory):
    return make_tiny(tmp_path_factory)


def test_one_thread_does_all_the_work_on_a_gpu(tiny, watched, tmp_path):
    tiny.build(tmp_path / "study", progress := Notes(), vocabulary=0)
    study = semgraph.open(tmp_path / "study")
    study.start("congress", 8).wait()
    assert "Stand-in." in progress.notes
    assert {"to", "scaled_dot_product_attention", "backward"} <= watched.pop("device_0")
    assert watched == {}


def test_apples_gpu_is_cleared_before_its_memory_grows_far(monkeypatch):
    held = [0]

    def batch(size):
        held[0] += size
        return held[0]

    mps = hardware.Choice(torch.device("mps"), "")
    monkeypatch.setattr(hardware, "_choose", lambda wanted: mps)
    monkeypatch.setattr(torch.mps, "current_allocated_memory", lambda: 2**32)
    monkeypatch.setattr(torch.mps, "driver_allocated_memory", lambda: 2**32 + held[0])
    monkeypatch.setattr(torch.mps, "synchronize", lambda: None)
    monkeypatch.setattr(torch.mps, "empty_cache", lambda: batch(-held[0]))
    assert max(hardware.on_device(batch, [1] * 200)) == hardware.MPS_BATCHES
    assert 2**30 < max(hardware.on_device(batch, [2**27] * 200)) <= 2**30 + 2**27


@pytest.fixture
def check(monkeypatch):
    """Give the machine Apple's GPU, and return what sets the program that stands for its check."""

    def set_program(code):
        def spawn(*arguments, **options):
            return subprocess.Popen([sys.executable, "-S", "-c", code], **options)

        monkeypatch.setattr(hardware, "spawn", spawn)

    monkeypatch.setattr(hardware, "gpus_present", lambda: ["mps"])
    monkeypatch.setattr(hardware, "_choose", hardware._choose.__wrapped__)
    monkeypatch.delenv(hardware.DEVICE_VARIABLE, raising=False)
    return set_program


@pytest.mark.parametrize(
    ("wanted", "code", "device", "remark"),
    [
        (None, "print(True)", "mps", "run on Apple's graphics processor (mps)."),
        ("cpu", "print(True)", "cpu", "run on the processor (cpu)."),
        ("cuda", "print(True)", "cpu", "(cuda) was not found"),
        ("auto", "print(False)", "cpu", "(mps) gave other numbers"),
        ("mps", "import os; print(True, flush=True); os._exit(134)", "cpu", "(mps) crashed"),
        ("mps", "import time; time.sleep(600)", "cpu", "(mps) did not finish"),
    ],
)
def test_a_gpu_is_used_only_if_it_passes_its_check(
    wanted, code, device, remark, check, monkeypatch
):
    check(code)
    if "sleep" in code:
        monkeypatch.setattr(hardware, "CHECK_PATIENCE", 0.2)
    with hardware.using(wanted):
        choice = hardware.chosen()
    assert choice.device.type == device and remark in choice.remark


def test_the_option_comes_before_the_variable_and_both_are_checked(check, monkeypatch):
    check("print(True)")
    monkeypatch.setenv(hardware.DEVICE_VARIABLE, "cpu")
    with hardware.using("mps"):
        assert hardware.on_gpu()
    assert not hardware.on_gpu()
    with hardware.using("gpu"), pytest.raises(SemgraphError, match="auto, cpu, cuda, mps"):
        hardware.device()


@pytest.mark.parametrize(("error", "agrees"), [(1e-3, True), (0.2, False), (float("nan"), False)])
def test_the_check_allows_rounding_and_nothing_worse(error, agrees, monkeypatch):
    class Inexact(TorchFunctionMode):
        def __torch_function__(self, function, types, arguments=(), options=None):
            result = function(*arguments, **options or {})
            wrong = function.__name__ == "linear"
            return result * (1 + error * torch.randn_like(result)) if wrong else result

    def results(where, exact=gpu_check.results):
        if where is hardware.PROCESSOR:
            return exact(where)
        with Inexact():
            return exact(where)

    monkeypatch.setattr(gpu_check, "results", results)
    assert gpu_check.agrees("cpu") is agrees


def test_the_real_check_runs_in_a_process_of_its_own():
    assert hardware._gpu_fault("cpu") == ""
