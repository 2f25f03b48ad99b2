"""Work on demand: done in the background, once for everyone who asks, and then kept."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from functools import cached_property, partial
from threading import Event, Lock
from typing import TYPE_CHECKING, Any

import networkx as nx

from semgraph.analysis.selection import Selection
from semgraph.errors import OutdatedStudyError, SemgraphError
from semgraph.progress import Progress, Step
from semgraph.store import cache
from semgraph.store.contents import Contents
from semgraph.store.entries import Part
from semgraph.store.manifest import FORMAT
from semgraph.store.recipes import RECIPES
from semgraph.store.writing import fingerprint

if TYPE_CHECKING:
    from semgraph.analysis.reading import Reader


class Task(Progress):
    """One word being computed. `graphs` fills with each period's graph, or None for a gap."""

    def __init__(self) -> None:
        self.doing, self.done, self.total = Step.WAITING, 0.0, 1.0
        self.graphs: dict[int, nx.Graph | None] = {}
        self.future: Future[Any] = Future()
        self._cancelled = Event()
        self._waiters: set[object] = set()

    @property
    def fraction(self) -> float:
        return min(1.0, self.done / self.total)

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        self._cancelled.set()

    def join(self, waiter: object) -> None:
        """Keep the work going until this waiter leaves."""
        self._waiters.add(waiter)

    def leave(self, waiter: object) -> None:
        """Stop waiting, which cancels the work if nobody else is."""
        self._waiters.discard(waiter)
        if not self._waiters:
            self.cancel()

    def wait(self, progress: Progress | None = None) -> Part:
        """Return the result. An interruption, such as Ctrl-C, cancels the work."""
        doing: Step | None = None
        told = 0.0
        self.join(object())
        try:
            while wait([self.future], timeout=0.1).not_done:
                if progress and doing != self.doing:
                    doing, told = self.doing, 0.0
                    progress.start(doing, self.total if self.total > 1 else None)
                if progress:
                    progress.advance(self.done - told)
                    told = self.done
        except KeyboardInterrupt:
            self.cancel()
            raise
        return self.future.result()

    def start(self, step: Step, total: float | None = None) -> None:
        self.doing, self.done, self.total = step, 0.0, total or 1.0
        self.advance(0)

    def advance(self, amount: float) -> None:
        if self.cancelled:
            raise CancelledError
        self.done += amount


class Queue:
    """One word at a time, whatever the study: each takes all the cores."""

    def __init__(self) -> None:
        self.longest: int | None = None
        self.worker = ThreadPoolExecutor(1, "semgraph-word")
        self._tasks: list[Task] = []
        self._lock = Lock()

    def add(self, work: Callable[[Task], object]) -> Task:
        """Put work in line. Raises `SemgraphError` if the line is at its `longest`."""
        with self._lock:
            self._tasks = self._live()
            if self.longest is not None and len(self._tasks) >= self.longest:
                raise SemgraphError(
                    "The server is busy with other visitors' words. Try again in a minute. "
                    "The indexed words open at once."
                )
            task = Task()
            task.future = self.worker.submit(work, task)
            self._tasks.append(task)
            return task

    def ahead_of(self, task: Task) -> int:
        """Return how many words will be computed before this one."""
        live = self._live()
        return live.index(task) if task in live else 0

    def _live(self) -> list[Task]:
        return [task for task in self._tasks if not (task.cancelled or task.future.done())]


QUEUE = Queue()


class Tasks:
    """The words that have been asked of one study."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._running: dict[str, Task] = {}
        self._last: tuple[str, Part | None] = ("", None)  # in case the cache cannot be written
        self._lock = Lock()

    @cached_property
    def _reader(self) -> "Reader":
        self.check()
        from semgraph.analysis.reading import Models, Reader

        return Reader(self._contents, Models.of_study(self._contents))

    def check(self) -> None:
        """Raise `OutdatedStudyError` if this study can read no further words."""
        if self._contents.manifest.format < FORMAT:
            raise OutdatedStudyError(
                "This study's senses were found by an earlier model, so it must be updated "
                "before it can read further words. Its own sentences are all that this needs."
            )

    def _key(self, word: Selection, sample_size: int | None) -> str:
        # The stages say what the study was built with, and the recipes what would run now.
        return f"{fingerprint(self._contents.manifest.stages, RECIPES)}/{sample_size}/{word.key}"

    def kept(self, word: Selection, sample_size: int | None) -> Part | None:
        """Return the word's entries if they were computed before."""
        key = self._key(word, sample_size)
        if key == self._last[0]:
            return self._last[1]
        data = cache.fetch(key)
        return None if data is None else Part.from_bytes(data)

    def warm_up(self) -> None:
        """Load the models in the background, so that the first word need not wait for them."""
        from semgraph.models.fetching import at_hand

        # A download waits for a word, whose progress can show it.
        model = self._contents.settings.model
        if model.startswith(".") or at_hand(model, self._contents.manifest.revisions["model"]):
            QUEUE.worker.submit(lambda: self._reader.top(0))

    def start(self, word: Selection, sample_size: int | None) -> Task:
        """Return the task that computes a word, starting one unless it is under way."""
        self.check()
        key = self._key(word, sample_size)
        with self._lock:
            task = self._running.get(key)
            if task is None or task.cancelled or task.future.done():
                self._running = {k: t for k, t in self._running.items() if not t.future.done()}
                task = self._running[key] = QUEUE.add(partial(self._compute, word, sample_size))
        return task

    def _compute(self, word: Selection, sample_size: int | None, task: Task) -> Part:
        if (part := self.kept(word, sample_size)) is not None:
            return part
        task.start(Step.LOADING)
        from semgraph.analysis.one_word import analyse_word
        from semgraph.models.fetching import downloads_shown

        with downloads_shown(task):
            reader = self._reader
        ready = task.graphs.__setitem__
        part = analyse_word(reader, self._contents, word, sample_size, task, ready)
        cache.keep(self._key(word, sample_size), part.to_bytes())
        self._last = (self._key(word, sample_size), part)
        return part
