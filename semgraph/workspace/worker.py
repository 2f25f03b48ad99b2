"""The process that builds an upload: `python -m semgraph.workspace.worker UPLOAD STUDY`."""

import os
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread

from filelock import FileLock, Timeout

from semgraph import api
from semgraph.errors import SemgraphError
from semgraph.pipeline.countdown import Countdown
from semgraph.progress import Progress, Step
from semgraph.workspace.builds import ALIVE, CANCEL, PLAN, STATUS, Plan, Status, write
from semgraph.workspace.choices import for_page
from semgraph.workspace.uploads import corpus_of, settle_additions

BEAT = 0.5  # seconds
QUEUED = "Waiting for another build to finish"


class Reporter(Progress):
    """Turns a build's progress into its `Status`."""

    def __init__(self, plan: Plan) -> None:
        self.status = Status(state="running", doing="Starting")
        self._countdown = Countdown(plan.steps, plan.done)
        self._done, self._total = 0.0, 0.0
        self._lock = Lock()

    def start(self, step: Step, total: float | None = None) -> None:
        with self._lock:
            self.status.doing, self._done, self._total = step, 0.0, total or 0.0
            self._countdown.reach(step, time.monotonic())

    def advance(self, amount: float) -> None:
        with self._lock:
            self._done += amount

    def say(self, note: str, lasting: bool = True) -> None:
        with self._lock:
            if lasting:
                self.status.notes.append(for_page(note))

    def snapshot(self) -> Status:
        with self._lock:
            part = min(1.0, self._done / self._total) if self._total else 0.0
            self.status.fraction, self.status.left = self._countdown.at(part, time.monotonic())
            status = self.status.model_copy(deep=True)
            if status.doing == Step.DOWNLOADING and self._total:
                status.doing += f": {self._done / 1e6:,.0f} of {self._total / 1e6:,.0f} MB"
            return status


def build(folder: Path, study: Path, plan: Plan, reporter: Reporter) -> None:
    status = reporter.status
    try:
        # Each build takes every core and gigabytes of memory, so they take turns.
        turn = FileLock(folder.parent / "turn.lock")
        try:
            held = turn.acquire(timeout=0)
        except Timeout:
            status.doing = QUEUED
            held = turn.acquire()
        with held:
            if plan.source:
                from semgraph.pipeline.updating import update_study  # imports torch

                update_study(plan.source, reporter, plan.choices.periods, study)
            else:
                api.run_build(corpus_of(folder), study, plan.choices.settings(), reporter)
                settle_additions(folder, keep=True)
        status.state = "done"
    except BaseException as error:  # a panic in Polars is no Exception
        traceback.print_exc()
        if isinstance(error, SemgraphError):
            status.error = for_page(error).replace(str(study), "The study's folder")
            if plan.source:
                status.error = status.error.replace(str(plan.source), "The first study's folder")
        elif isinstance(error, MemoryError):
            status.error = "The computer ran out of memory. Close other programs, and resume."
        else:
            status.error = (
                f"The build met a fault in semgraph ({type(error).__name__}). Please report it, "
                "with the build's log."
            )
        status.state = "failed"


def main(folder: Path, study: Path) -> None:
    with FileLock(folder / ALIVE, timeout=5):
        plan = Plan.model_validate_json((folder / PLAN).read_bytes())
        reporter = Reporter(plan)
        Thread(target=build, args=(folder, study, plan, reporter), daemon=True).start()
        while True:
            status = reporter.snapshot()
            if status.state == "running" and (folder / CANCEL).exists():
                status.state = "cancelled"
            with suppress(OSError):
                write(status, folder / STATUS)
            if status.state != "running" or not folder.exists():
                break
            time.sleep(BEAT)
        # Stages are written atomically, so the work can be dropped wherever it is.
        sys.stderr.flush()
        os._exit(0)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
