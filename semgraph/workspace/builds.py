"""Start, watch and cancel the build of an upload.

The build is a process that outlives the server, and the two share only files. It holds a lock
while it lives, which the system frees however it ends. So no process id is kept or trusted.
"""

import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from threading import Lock, Thread
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel

from semgraph.errors import SemgraphError
from semgraph.pipeline.forecast import Timed
from semgraph.processes import spawn
from semgraph.settings import Frozen
from semgraph.store.writing import replacing
from semgraph.workspace import studies
from semgraph.workspace.choices import Choices
from semgraph.workspace.studies import Listed

PLAN, STATUS, LOG = "plan.json", "status.json", "build.log"
ALIVE, CANCEL, TEMPORARY = "alive.lock", "cancel", "temporary"
# On Windows these part a process from the console, as a new session does elsewhere.
DETACHED = sum(getattr(subprocess, f, 0) for f in ("CREATE_NO_WINDOW", "CREATE_NEW_PROCESS_GROUP"))
# Two looks at a build's lock at once would each take the other for the build.
_LOOKING = Lock()
_STARTING = Lock()


class Plan(Frozen):
    choices: Choices
    steps: tuple[Timed, ...] = ()


class Status(BaseModel):
    state: Literal["new", "running", "done", "cancelled", "failed", "interrupted"] = "new"
    doing: str = ""
    fraction: float = 0
    left: float | None = None  # seconds
    notes: list[str] = []
    error: str = ""


def plan_of(folder: Path) -> Plan | None:
    """Return what an upload was last built with."""
    try:
        return Plan.model_validate_json((folder / PLAN).read_bytes())
    except (OSError, ValueError):
        return None


def status_of(listed: Listed) -> Status:
    folder = listed.upload
    # In this order, since a build writes its last status and only then lets go of the lock.
    alive = _is_alive(folder)
    try:
        status = Status.model_validate_json((folder / STATUS).read_bytes())
    except (OSError, ValueError):
        status = Status(state="running" if alive or plan_of(folder) else "new")
    if status.state == "running" and not alive:
        status.state = "interrupted"
    elif status.state == "running" and (folder / CANCEL).exists():
        status.doing, status.left = "Stopping", None
    return status


def start(listed: Listed, choices: Choices, steps: Sequence[Timed] = ()) -> None:
    """Start a build, and return once it is under way. Finished stages are not done again."""
    folder = listed.upload
    with _STARTING:
        _check_idle(listed)
        try:
            with replacing(folder / PLAN) as path:
                plan = Plan(choices=choices, steps=tuple(steps))
                path.write_text(plan.model_dump_json(), encoding="utf-8")
            for name in (STATUS, CANCEL):
                (folder / name).unlink(missing_ok=True)
            # A cancelled build has no time to clear its temporary files away.
            shutil.rmtree(folder / TEMPORARY, ignore_errors=True)
            (folder / TEMPORARY).mkdir(exist_ok=True)
            with (folder / LOG).open("wb") as log:
                process = spawn(
                    "workspace.worker", folder, listed.path, stdout=log, stderr=log,
                    start_new_session=True, creationflags=DETACHED,
                    env=os.environ | {"TMPDIR": str(folder / TEMPORARY)},
                )  # fmt: skip
        except OSError as error:
            raise SemgraphError(f"The build could not be started: {error.strerror}.") from error
        while process.poll() is None and not (folder / STATUS).exists():
            time.sleep(0.05)
    Thread(target=process.wait, daemon=True).start()  # or it would linger as a zombie


def resume(listed: Listed) -> None:
    if (plan := plan_of(listed.upload)) is None:
        raise SemgraphError(f"The settings of {listed.name} are lost. Choose them again.")
    start(listed, plan.choices, plan.steps)


def cancel(listed: Listed) -> None:
    """Ask a build to stop, which it does within a second or so."""
    if status_of(listed).state == "running":
        (listed.upload / CANCEL).touch()


def delete(listed: Listed) -> None:
    with _STARTING:
        _check_idle(listed)
        studies.remove(listed)


def _check_idle(listed: Listed) -> None:
    if status_of(listed).state == "running":
        raise SemgraphError(f"{listed.name} is being built. Cancel that first.")


def _is_alive(folder: Path) -> bool:
    if not (folder / PLAN).exists():
        return False
    try:
        with _LOOKING, FileLock(folder / ALIVE, timeout=0):
            return False
    except Timeout:
        return True
