"""Have the workers of a Dask cluster do a build's pieces. They share its folder."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

from distributed import Client, KilledWorker
from distributed.comm import CommClosedError

from semgraph.errors import SemgraphError
from semgraph.models.hardware import asked
from semgraph.pipeline.context import Context
from semgraph.pipeline.runners import dask_worker
from semgraph.pipeline.runners.threads import Piece, Runner, Started
from semgraph.progress import Progress, Step

WORKER_PATIENCE = 120.0  # seconds without any worker
ROLL_CALL = 2.0  # seconds between two counts of the workers
RESUME = "The same command then carries on where this one stopped."


@contextmanager
def connected(address: str, progress: Progress) -> Iterator[Client]:
    """Yield a client of a scheduler that has workers, all with this machine's semgraph."""
    progress.start(Step.JOINING)
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise SemgraphError(
            f"No Dask scheduler answers at {address} ({str(error).rstrip('.')}). Start one with "
            "`dask scheduler`, and give --scheduler the address that it prints."
        ) from error
    with client:
        _await_workers(client, progress)
        try:
            client.run_on_scheduler(dask_worker.versions)
        except OSError as error:
            raise _lost_scheduler() from error
        except Exception as error:  # Dask hands on a failed import as a bare Exception
            raise _without_semgraph(f"The scheduler at {address}") from error
        for name, found in client.run(dask_worker.versions, on_error="return").items():
            if isinstance(found, dict):
                dask_worker.check_versions(f"The worker at {name}", found, dask_worker.versions())
            elif not isinstance(found, OSError):  # one that has just died is no matter
                raise _without_semgraph(f"The worker at {name}")
        yield client


def _without_semgraph(who: str) -> SemgraphError:
    return SemgraphError(
        f"{who} has no semgraph, or an older one. Start it from the same environment as this "
        "command."
    )


def _await_workers(client: Client, progress: Progress) -> list[str]:
    """Return the workers' addresses, waiting a while if there are none."""
    deadline, said = time.monotonic() + WORKER_PATIENCE, False
    while True:
        try:
            if found := client.nthreads():
                return list(found)
        except (OSError, AttributeError) as error:  # a client that has given up has no scheduler
            raise _lost_scheduler() from error
        if time.monotonic() > deadline:
            raise SemgraphError(
                "The scheduler has no workers. Start some with "
                f"`dask worker {client.scheduler.address}`. {RESUME}"
            )
        if not said:
            progress.say(f"The scheduler has no workers. Waiting {WORKER_PATIENCE:.0f} seconds.")
            said = True
        time.sleep(0.2)


def _lost_scheduler() -> SemgraphError:
    return SemgraphError(f"The connection to the scheduler was lost. Start it again. {RESUME}")


class DaskRunner(Runner):
    """A runner of Dask workers. The scheduler gives a lost worker's pieces to the others."""

    def __init__(self, context: Context, progress: Progress, client: Client, scratch: Path) -> None:
        super().__init__(context, progress)
        self._client, self._counted = client, time.monotonic()
        self._mark = scratch / f"build-{token_hex(8)}"
        self._mark.mkdir()
        client.subscribe_topic(self._mark.name, lambda event: self._parts.update([event[1]]))

    def get_ready(self) -> None:
        """Have every worker load the models, so that one that cannot is found at the start."""
        client, started = self._client, Started()
        for number, name in enumerate(_await_workers(client, self.progress)):
            there = client.get_executor(pure=False, workers=[name], allow_other_workers=True)
            piece = Piece(self._mark / str(number), dask_worker.get_ready)
            started[there.submit(piece.function, self._order())] = piece
        self.finish(Step.LOADING_WORKERS, started)
        for ready in started:
            self.progress.say(str(ready.result()))

    def finish(self, step: Step | None, started: Started) -> None:
        try:
            super().finish(step, started)
        except KilledWorker as error:
            raise SemgraphError(
                "One piece of work ended several workers in turn, most likely for want of memory. "
                f"Start them with more memory or fewer --nthreads. {RESUME}"
            ) from error
        except (CancelledError, CommClosedError) as error:
            raise _lost_scheduler() from error

    def stop(self) -> None:
        """The scheduler drops the pieces of a client that leaves."""

    def _order(self) -> dask_worker.Order:
        contents = self.context.contents
        return dask_worker.Order(
            contents.folder, self._mark, contents.manifest, dask_worker.versions(), asked()
        )

    def _start(self, pieces: Sequence[Piece], at_once: int, beside: bool) -> Started:
        _await_workers(self._client, self.progress)
        pool, order, started = self._client.get_executor(pure=False), self._order(), Started()
        for piece in pieces:
            # By name, or the scheduler would import torch to read the task.
            function = f"{piece.function.__module__}:{piece.function.__name__}"
            task = (order, piece.folder, function, piece.arguments, beside)
            started[pool.submit(dask_worker.perform, *task)] = piece
        return started

    def _watch(self) -> None:
        if time.monotonic() - self._counted > ROLL_CALL:
            _await_workers(self._client, self.progress)
            self._counted = time.monotonic()
