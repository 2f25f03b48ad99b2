"""Builds that are interrupted, killed or refused room, in real processes."""

import os
import random
import re
import shutil
import signal
import sys
from fnmatch import fnmatch
from pathlib import Path
from threading import Lock

import numpy as np
import polars as pl
import pyarrow.parquet as pq
import pytest
from tiny import Notes, differing, files, make_tiny, run_to_end

import semgraph
from semgraph.cli import main
from semgraph.progress import Step
from semgraph.store import cache
from semgraph.store.atomic import disk_faults, filling, replacing
from semgraph.store.recipes import RECIPES
from semgraph.store.vectors import write_array

resource = pytest.importorskip("resource", reason="These faults need POSIX signals and limits.")
FAULTS = ("interrupt", "kill", "full")
NO_ROOM = r"cannot write its files: (File too large\.|A file was cut short)"
WRITES = os.O_WRONLY | os.O_RDWR
CHANGES_FILES = ("os.mkdir", "os.rename", "os.remove", "os.rmdir", "shutil.copyfile", "open")


@pytest.fixture
def tiny(tmp_path_factory):
    return make_tiny(tmp_path_factory)


def allow(size):
    """Writes beyond this size of a file now fail part of the way through, as on a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def build_until(arguments, fault, watched, last, steps, room):
    """Build, and strike just before the file operation on `watched` paths that `steps` counts to.

    If there are fewer, it strikes before the renaming that would make `last`.
    """
    lock = Lock()

    def hook(event, details):
        nonlocal steps
        if event not in CHANGES_FILES or (event == "open" and not details[2] & WRITES):
            return
        steps -= fnmatch(str(details[:2]), f"*{watched}*")
        ending = event == "os.rename" and Path(details[1]).name.startswith(last)
        if (steps < 0 or ending) and lock.acquire(blocking=False):
            if fault == "full":
                allow(room)
            else:
                signal.raise_signal(signal.SIGINT if fault == "interrupt" else signal.SIGKILL)

    sys.addaudithook(hook)
    main(arguments)


def strike(arguments, fault, watched, last, rng, most=10):
    # A disk that fills at the very end of a stage would stop only the next one.
    steps, room = rng.randrange(min(3, most) if fault == "full" else most), rng.randrange(100)
    code, printed = run_to_end(build_until, arguments, fault, watched, last, steps, room)
    where = f"{fault} at step {steps} of {watched}:\n{printed}"
    assert "Traceback" not in printed, where
    assert code == {"interrupt": 130, "kill": -signal.SIGKILL, "full": 1}[fault], where
    if fault != "kill":
        assert "same command carries on" in printed.splitlines()[-1], where
    if fault == "full":
        assert re.search(NO_ROOM, printed), where


def test_a_rebuild_survives_a_fault_in_every_stage_and_the_earlier_study_stays(tiny, tmp_path):
    out, rng = tmp_path / "study", random.Random(int(os.environ.get("FAULT_SEED", 0)))
    tiny.build(out, corpus=pl.read_csv(tiny.corpus).head(-1))
    (out / "labels.json").write_bytes(b'{"words": {}}')
    earlier, history = files(out), semgraph.open(out).history("state").to_json()
    del earlier["checksums.json"]

    arguments, faults = tiny.arguments(out), [*FAULTS] * 7
    rng.shuffle(faults)
    order = [stage for stage in RECIPES if stage not in ("sequential", "dictionary")]
    points = [(stage, stage) for stage in order for _ in range(2)]
    # The sequential vectors are begun before the tuning, and gathered after the neighbours.
    points.insert(points.index(("tuned", "tuned")), ("sequential", "tuned"))
    points.insert(points.index(("around", "around")), ("sequential", "sequential"))
    for watched, last in points:
        strike(arguments, faults.pop(), f".semgraph.work/{watched}-", f"{last}-", rng)
        assert earlier.items() <= files(out).items()
    for fault, most in (("full", 1), ("kill", 3)):
        strike(arguments, fault, ".study.json.", "study.json", rng, most)
        assert earlier.items() <= files(out).items()
    assert semgraph.open(out).history("state").to_json() == history

    strike(
        arguments, "kill", "study/[a-z]*/.old.", "-", rng, 3
    )  # while it deletes the earlier study
    assert files(tiny.study)["study.json"] == files(out)["study.json"]
    assert run_to_end(main, arguments)[0] == 0
    assert differing(out, tiny.study) == ["labels.json"]
    assert files(out)["labels.json"] == earlier["labels.json"]


def test_a_first_build_that_is_killed_can_be_browsed_and_redoes_no_finished_piece(tiny, tmp_path):
    out = tmp_path / "study"
    strike(tiny.arguments(out), "kill", "/around-*/.[0-9]", "around-", random.Random(0))
    partial = semgraph.open(out)
    assert (
        not partial.manifest.complete and partial.indexed() == semgraph.open(tiny.study).indexed()
    )
    word = partial.indexed()[-1]  # its graphs are made on request, and its senses stay
    assert not partial.ready(word)
    assert partial.history(word).shares().equals(semgraph.open(tiny.study).history(word).shares())
    tiny.build(out, progress := Notes())
    assert [Step.INDEX_SUBSTITUTES, 0, 0] in progress.tasks
    assert differing(out, tiny.study) == []


WRITERS = {
    "numpy": lambda path: write_array(path, np.zeros(100)),
    "parquet": lambda path: pl.DataFrame({"a": range(100)}).write_parquet(path),
    "long footer": lambda path: pl.DataFrame(np.eye(3, 300)).write_parquet(path),
    "arrow": lambda path: pq.write_table(pl.DataFrame({"a": range(100)}).to_arrow(), path),
}


def write_with_little_room(folder):
    for name, write in WRITERS.items():
        allow(resource.RLIM_INFINITY)
        write(folder / name)
        size = (folder / name).stat().st_size
        for room in (0, size // 2, size - 1):
            allow(room)
            with (
                pytest.raises(semgraph.StudyError, match=NO_ROOM),
                disk_faults(folder),
                replacing(folder / name) as partial,
            ):
                write(partial)
            assert (folder / name).stat().st_size == size


def test_no_library_takes_a_short_write_for_a_whole_one(tmp_path):
    assert run_to_end(write_with_little_room, tmp_path) == (0, "")
    assert set(files(tmp_path)) == set(WRITERS)


def test_two_attempts_at_one_piece_do_not_mix(tmp_path):
    with filling(tmp_path / "piece") as slow:
        (slow / "a").write_bytes(b"slow")
        with filling(tmp_path / "piece") as quick:
            (quick / "b").write_bytes(b"quick")
    with replacing(tmp_path / "file") as slow:
        slow.write_bytes(b"slow")
        with replacing(tmp_path / "file") as quick:
            quick.write_bytes(b"quick")
    assert files(tmp_path) == {"piece/b": b"quick", "file": b"slow"}


def test_a_cache_with_any_damage_heals_and_never_gives_wrong_bytes(tmp_path, monkeypatch):
    rng = random.Random(0)
    values = {"small": rng.randbytes(3000), "in a file of its own": rng.randbytes(50_000)}
    monkeypatch.setenv("SEMGRAPH_CACHE", str(tmp_path / "sound"))
    for key, value in values.items():
        cache.keep(key, value)
    for trial in range(40):
        folder = shutil.copytree(tmp_path / "sound", tmp_path / str(trial))
        monkeypatch.setenv("SEMGRAPH_CACHE", str(folder))
        name, data = rng.choice(sorted(files(folder).items()))
        at = rng.choice([place for place, byte in enumerate(data) if byte])
        rest = rng.randbytes(20) + data[at + 20 :] if trial % 4 else b""
        (folder / name).write_bytes(data[:at] + rest)
        for key, value in values.items():
            assert cache.fetch(key) in (None, value)
            cache.keep(key, value)
            assert cache.fetch(key) == value
