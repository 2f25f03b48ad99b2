"""Start, watch and cancel the build of an upload.

The build is a process that outlives the server, and the two share only files. It holds a lock
while it lives, which the system frees however it ends. So no process id is kept or trusted.
"""

import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread
from typing import Literal, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel

from semgraph.corpus.dates.spans import parse_periods
from semgraph.errors import SemgraphError
from semgraph.pipeline.forecast import Timed, forecast
from semgraph.processes import spawn
from semgraph.settings import Frozen
from semgraph.store.atomic import disk_faults, patiently, replacing
from semgraph.store.contents import Contents
from semgraph.store.manifest import MANIFEST, read_manifest
from semgraph.store.recipes import RECIPES
from semgraph.store.writing import clear_unpublished, fingerprint
from semgraph.workspace import studies, uploads
from semgraph.workspace.checking import forget_index, machine
from semgraph.workspace.choices import Choices
from semgraph.workspace.studies import Listed

PLAN, STATUS, LOG = "plan.json", "status.json", "build.log"
DRAFT, EARLIER = "draft.json", "earlier.json"
ALIVE, CANCEL, TEMPORARY = "alive.lock", "cancel", "temporary"
# On Windows these part a process from the console, as a new session does elsewhere.
DETACHED = sum(getattr(subprocess, f, 0) for f in ("CREATE_NO_WINDOW", "CREATE_NEW_PROCESS_GROUP"))
# Two looks at a build's lock at once would each take the other for the build.
_LOOKING = Lock()
_STARTING = Lock()
Kept = TypeVar("Kept", bound=BaseModel)


class Plan(Frozen):
    choices: Choices
    steps: tuple[Timed, ...] = ()
    done: float = 0  # the fraction that earlier attempts finished
    source: Path | None = None  # a study whose sentences and settings it takes, for other periods


class Status(BaseModel):
    state: Literal["new", "running", "done", "cancelled", "failed", "interrupted"] = "new"
    doing: str = ""
    fraction: float = 0
    left: float | None = None  # seconds
    notes: list[str] = []
    error: str = ""


class Earlier(Frozen):
    """The build that a study comes from, kept while another is tried in its place."""

    plan: Plan
    status: Status
    manifest: str  # a fingerprint


def plan_of(folder: Path) -> Plan | None:
    """Return what an upload was last built with."""
    return _read(Plan, folder / PLAN)


def earlier_build(listed: Listed) -> Earlier | None:
    """Return the finished build that an unfinished rebuild has not replaced."""
    earlier = _read(Earlier, listed.upload / EARLIER)
    stands = earlier and listed.opens and earlier.manifest == _manifest_print(listed)
    return earlier if stands and status_of(listed).state != "done" else None


def choices_for_form(listed: Listed) -> Choices | None:
    """Return what was last entered, else the study's own choices, else those last tried.

    The choices of a rebuild that failed come before the study's own, since they are to be mended.
    """
    earlier = None if status_of(listed).state == "failed" else earlier_build(listed)
    plan = earlier.plan if earlier else plan_of(listed.upload)
    return _read(Choices, listed.upload / DRAFT) or (plan.choices if plan else None)


def keep_draft(listed: Listed, choices: Choices | None) -> None:
    """Keep what the form holds, so that a reload finds it. None forgets it."""
    with suppress(OSError):  # the form still works
        if choices:
            write(choices, listed.upload / DRAFT)
        else:
            (listed.upload / DRAFT).unlink()


def status_of(listed: Listed) -> Status:
    folder = listed.upload
    # In this order, since a build writes its last status and only then lets go of the lock.
    alive = _is_alive(folder)
    status = _read(Status, folder / STATUS)
    status = status or Status(state="running" if alive or plan_of(folder) else "new")
    if status.state == "running" and not alive:
        status.state = "interrupted"
    elif status.state == "running" and (folder / CANCEL).exists():
        status.doing, status.left = "Stopping", None
    return status


def start(
    listed: Listed, choices: Choices, steps: Sequence[Timed] = (), source: Path | None = None
) -> None:
    """Start a build, and return once it is under way. Finished stages are not done again."""
    folder = listed.upload
    with _STARTING:
        _check_idle(listed)
        last, status = plan_of(folder), status_of(listed)
        resumed = last and last.choices == choices and status.state != "done"
        done = status.fraction if resumed else 0
        plan = Plan(choices=choices, steps=tuple(steps), done=done, source=source)
        try:
            if last and status.state == "done":
                earlier = Earlier(plan=last, status=status, manifest=_manifest_print(listed))
                write(earlier, folder / EARLIER)
            write(plan, folder / PLAN)
            for name in (STATUS, CANCEL, DRAFT):
                patiently((folder / name).unlink, True)
            forget_index(folder)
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


def start_in_periods(source: Listed, periods: str) -> Listed:
    """Start a new study from the sentences of another, which stays as it is."""
    parse_periods(periods)
    contents = Contents(source.path, read_manifest(source.path))
    words = contents.texts.periods["words"].to_list()
    steps = forecast(words, sum(words) / contents.texts.bounds[-1], contents.settings, machine())
    name = f"{source.name[: max(20, studies.LONGEST_NAME - len(periods) - 2)]}, {periods}"
    with disk_faults(studies.uploads_folder()):
        listed = studies.rename(studies.reserve(name), name)
    start(listed, Choices(periods=periods), steps, source.path)
    return listed


def add_texts(listed: Listed, files: uploads.Files) -> None:
    with _STARTING:
        _check_idle(listed)
        uploads.add(listed.upload, files)


def take_out_texts(listed: Listed) -> None:
    with _STARTING:
        _check_idle(listed)
        uploads.settle_additions(listed.upload, keep=False)


def resume(listed: Listed) -> None:
    if (plan := plan_of(listed.upload)) is None:
        raise SemgraphError(f"The settings of {listed.name} are lost. Choose them again.")
    start(listed, plan.choices, plan.steps, plan.source)


def cancel(listed: Listed) -> None:
    """Ask a build to stop, which it does within a second or so."""
    if status_of(listed).state == "running":
        (listed.upload / CANCEL).touch()


def abandon(listed: Listed) -> None:
    """Give up a rebuild, and delete its work. The study is as it was before."""
    with _STARTING:
        _check_idle(listed)
        if (earlier := earlier_build(listed)) is None:
            raise SemgraphError(f"{listed.name} has no earlier build to go back to.")
        clear_unpublished(listed.path, RECIPES)
        with disk_faults(listed.upload):
            write(earlier.plan, listed.upload / PLAN)
            write(earlier.status, listed.upload / STATUS)
        uploads.settle_additions(listed.upload, keep=False)
        keep_draft(listed, None)


def delete(listed: Listed) -> None:
    with _STARTING:
        _check_idle(listed)
        studies.remove(listed)


def write(record: BaseModel, path: Path) -> None:
    with replacing(path) as partial:
        partial.write_text(record.model_dump_json(), encoding="utf-8")


def _read(kind: type[Kept], path: Path) -> Kept | None:
    try:
        return kind.model_validate_json(patiently(path.read_bytes))
    except (OSError, ValueError):
        return None


def _manifest_print(listed: Listed) -> str:
    return fingerprint((listed.path / MANIFEST).read_bytes().hex()) if listed.opens else ""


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
