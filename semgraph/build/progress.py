"""How a build tells whoever is waiting what it is doing."""

from collections.abc import Callable


class Progress:
    """Silent. The command line overrides these. `advance` may be called from any thread."""

    def start(self, task: str, total: float | None = None) -> None:
        """A task begins, and the one before is over."""

    def advance(self, amount: float) -> None:
        """Part of the task's total is done."""

    def say(self, note: str) -> None:
        """Something that the user should know."""


class Parts(Progress):
    """Passes one task's progress on as parts of 1."""

    def __init__(self, advance: Callable[[float], None]) -> None:
        self._advance, self._total = advance, 1.0

    def start(self, task: str, total: float | None = None) -> None:
        self._total = total or 1.0

    def advance(self, amount: float) -> None:
        self._advance(amount / self._total)
