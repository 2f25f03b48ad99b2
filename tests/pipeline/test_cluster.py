"""A real Dask scheduler and worker processes, on loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import dask
import pytest
from tiny import Notes, differing, make_tiny, spawn

import semgraph
from semgraph.cli import main
from semgraph.pipeline.runners import dask as cluster

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
WORKER = [*LOOPBACK, "--no-nanny", "--nthreads", "1", "--memory-limit", "0"]
pytestmark = pytest.mark.skipif(os.name != "posix", reason="The workers are forked.")


@pytest.fixture
def tiny(tmp_path_factory):
    return make_tiny(tmp_path_factory)


@contextmanager
def dask_command(folder, *arguments):
    """`-m` puts the working folder first on the path, so its semgraph is the one used."""
    process = subprocess.Popen([sys.executable, "-m", "dask", *arguments], cwd=folder)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def scheduling(folder):
    file = folder / "scheduler.json"
    options = [*LOOPBACK, "--port", "0", "--scheduler-file", file]
    with dask_command(Path(semgraph.__file__).parent.parent, "scheduler", *options) as process:
        while not (file.exists() and file.read_text().rstrip().endswith("}")):
            assert process.poll() is None
            time.sleep(0.1)
        yield json.loads(file.read_text())["address"], process


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with scheduling(tmp_path_factory.mktemp("scheduler")) as (address, _):
        yield address


def work(address, folder, fatal):
    """Be a worker, which dies as it is about to finish the first piece whose name has `fatal`."""
    from distributed.cli.dask_worker import main

    def hook(event, details):
        if event == "os.rename" and ".semgraph.work" in str(details[1]):
            with (folder / f"{os.getpid()}.pieces").open("a") as log:
                print(details[1], file=log)
            if fatal and fatal in str(details[1]) and not (folder / "died").exists():
                (folder / "died").mkdir()
                signal.raise_signal(signal.SIGKILL)

    sys.addaudithook(hook)
    main([address, *WORKER, "--local-directory", str(folder)])


@contextmanager
def working(address, folder, count, fatal=None):
    from distributed import Client

    workers = [spawn(work, address, folder, fatal) for _ in range(count)]
    with Client(address, set_as_default=False) as client:
        try:
            client.wait_for_workers(count, timeout=120)
            yield workers
        finally:
            for worker in workers:
                worker.kill()
                worker.join()


class Hooked(Notes):
    """Does something when a task starts."""

    def __init__(self, task, action):
        super().__init__()
        self.task, self.action = task, action

    def start(self, task, total=None):
        super().start(task, total)
        if task == self.task:
            self.action()


def test_two_workers_build_the_same_bytes(tiny, address, tmp_path, capsys, cold_cache):
    with working(address, tmp_path, 2), pytest.raises(SystemExit, match="0"):
        main([*tiny.arguments(tmp_path / "study"), "--scheduler", address])
    assert differing(tmp_path / "study", tiny.study) == []
    assert "Reading the uses of the vocabulary..." in capsys.readouterr().err
    logs = [path.read_text().splitlines() for path in tmp_path.glob("*.pieces")]
    assert len(logs) == 2 and min(map(len, logs)) >= 3
    shared = {Path(piece).parent.name.partition("-")[0] for log in logs for piece in log}
    assert shared == set(semgraph.open(tiny.study).manifest.stages) - {"corpus", "graphs"}


def test_a_killed_worker_changes_nothing(tiny, address, tmp_path):
    with working(address, tmp_path, 2, fatal="/sample-1-") as workers:
        tiny.build(tmp_path / "study", progress := Notes(), address)
        assert {worker.exitcode for worker in workers} == {None, -signal.SIGKILL}
    assert differing(tmp_path / "study", tiny.study) == []
    assert all(done == pytest.approx(total) for _, total, done in progress.tasks if total)


def test_losing_every_worker_says_so_and_the_build_can_end_without_them(
    tiny, address, tmp_path, monkeypatch
):
    monkeypatch.setattr(cluster, "WORKER_PATIENCE", 0.3)
    with (
        working(address, tmp_path, 1, fatal="/top-1"),
        pytest.raises(semgraph.SemgraphError, match=r"no workers.*dask worker tcp://"),
    ):
        tiny.build(tmp_path / "study", scheduler=address)
    with pytest.raises(semgraph.SemgraphError, match="no workers"):
        tiny.build(tmp_path / "never", scheduler=address)
    assert not (tmp_path / "never").exists()
    tiny.build(tmp_path / "study")
    assert differing(tmp_path / "study", tiny.study) == []


def test_a_worker_that_cannot_see_the_model_or_the_study_says_so(
    tiny, address, tmp_path, monkeypatch
):
    model, out = shutil.copytree(tiny.model, tmp_path / "model"), tmp_path / "study"
    with working(address, tmp_path, 1):
        gone = Hooked("Finding sentences and words", (model / "config.json").unlink)
        with pytest.raises(semgraph.ModelError, match=r"worker at tcp://.*same language models"):
            tiny.build(out, gone, address, model=model)
        if Path("/proc/self/cwd").exists():  # one path, and another folder in each process
            monkeypatch.chdir(tmp_path)
            with pytest.raises(semgraph.SemgraphError, match=r"worker at tcp://.*cannot see"):
                tiny.build(Path("/proc/self/cwd/study"), scheduler=address)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes() + b"\n"), r"has semgraph .* this machine"),
        (Path.unlink, "has no semgraph, or an older one"),
    ],
)
def test_a_worker_with_another_semgraph_is_refused(tiny, address, tmp_path, change, message):
    shutil.copytree(Path(semgraph.__file__).parent, tmp_path / "semgraph")
    change(tmp_path / "semgraph" / "pipeline" / "runners" / "dask_worker.py")
    with (
        dask_command(tmp_path, "worker", address, *WORKER, "--local-directory", tmp_path),
        pytest.raises(semgraph.SemgraphError, match=message),
    ):
        tiny.build(tmp_path / "study", scheduler=address)
    assert not (tmp_path / "study").exists()


def test_a_scheduler_that_is_lost_or_absent_says_so(tiny, tmp_path):
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "3s"}),
        scheduling(tmp_path) as (address, scheduler),
        working(address, tmp_path, 1),
        pytest.raises(semgraph.SemgraphError, match="connection to the scheduler was lost"),
    ):
        tiny.build(tmp_path / "study", Hooked("Tuning the masked model", scheduler.kill), address)
    with dask.config.set({"distributed.comm.timeouts.connect": "0.3s"}), socket.socket() as held:
        held.bind(("127.0.0.1", 0))  # ours, and not listening
        for address in (f"127.0.0.1:{held.getsockname()[1]}", "nonsense://127.0.0.1"):
            with pytest.raises(semgraph.SemgraphError, match="No Dask scheduler answers"):
                tiny.build(tmp_path / "never", scheduler=address)
    assert not (tmp_path / "never").exists()


def test_without_dask_the_extra_is_named(tiny, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(semgraph.SemgraphError, match=r"semgraph\[cluster\]"):
        tiny.build(tmp_path / "study", scheduler="127.0.0.1:0")
