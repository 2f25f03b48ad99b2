"""A stage's work in pieces, and the threads of this process that do them.

A piece writes a folder of its own, which gets its name only when it is whole. So a build resumes
from the pieces that it finds, and a piece that is done twice does no harm.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, Executor, Future, wait
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any

from semgraph.models.hardware import one_thread, release_memory, threads
from semgraph.pipeline.context import Context
from semgraph.progress import Progress, Step
from semgraph.store.atomic import filling

GLANCE = 0.2  # seconds between two looks at how far the pieces are
Advance = Callable[[float], None]


@dataclass(frozen=True)
class Piece:
    """`function(context, folder, advance, *arguments)` fills a folder, and advances by 1 in all.

    `work` is its weight in the progress bar.
    """

    folder: Path
    function: Callable[..., object]
    arguments: tuple[Any, ...] = ()
    work: float = 1

    def perform(self, context: Context, report: Callable[[Path, float], None]) -> None:
        """Do the piece. `report` hears of the folder being filled and the part done so far."""
        done = 0.0

        def advance(part: float) -> None:
            nonlocal done
            done += part
            report(partial, done)

        with filling(self.folder) as partial:
            self.function(context, partial, advance, *self.arguments)
        release_memory()


Started = dict[Future[Any], Piece]


class Runner:
    """Does pieces in this process. `progress` hears only from the thread that waits for them."""

    def __init__(self, context: Context, progress: Progress) -> None:
        self.context, self.progress = context, progress
        self._parts: dict[str, float] = {}  # of each piece's work, by its folder
        self._pools: list[Executor] = []
        self._stopping = Event()

    def run(self, step: Step | None, pieces: Sequence[Piece], at_once: int) -> list[Path]:
        """Do the pieces that are not done yet, and return the folders of all.

        `at_once` is how many suit one process. Without a `step` no progress is shown.
        """
        # The longest go first, so that no core is left with a long one at the end.
        left = sorted(_left(pieces), key=lambda piece: -piece.work)
        with one_thread():
            self.finish(step, self._start(left, at_once, False))
        return [piece.folder for piece in pieces]

    def beside(self, piece: Piece) -> Started:
        """Start a piece that goes on while others run, until `finish` waits for it."""
        return self._start(_left([piece]), 1, True)

    def finish(self, step: Step | None, started: Started) -> None:
        """Wait for pieces. If one fails, or the wait is interrupted, all work stops."""
        progress, told, waiting = self.progress if step else Progress(), 0.0, set(started)
        try:
            progress.start(step or Step.WAITING, sum(piece.work for piece in started.values()))
            while waiting:
                ended, waiting = wait(waiting, GLANCE, FIRST_EXCEPTION)
                for future in ended:
                    future.result()
                    self._parts[str(started[future].folder)] = 1
                done = sum(p.work * self._parts.get(str(p.folder), 0) for p in started.values())
                if done > told:
                    progress.advance(done - told)
                    told = done
                self._watch()
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        """Drop the pieces that have not begun, and end the others when they next advance."""
        self._stopping.set()
        for pool in self._pools:
            pool.shutdown(cancel_futures=True)

    def _start(self, pieces: Sequence[Piece], at_once: int, beside: bool) -> Started:
        self._pools.append(pool := threads(at_once))
        started = {pool.submit(self._perform, piece): piece for piece in pieces}
        pool.shutdown(wait=False)
        return started

    def _perform(self, piece: Piece) -> None:
        def report(partial: Path, done: float) -> None:
            if self._stopping.is_set():
                raise CancelledError
            self._parts[str(piece.folder)] = done

        piece.perform(self.context, report)

    def _watch(self) -> None:
        """Raise an error if waiting has become pointless."""


def _left(pieces: Sequence[Piece]) -> list[Piece]:
    # Not `exists`: a network disk remembers for a while that a name was absent.
    there = {path for parent in {p.folder.parent for p in pieces} for path in parent.iterdir()}
    return [piece for piece in pieces if piece.folder not in there]
