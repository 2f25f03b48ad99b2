"""How a build tells whoever is waiting what it is doing."""


class Progress:
    """Silent. The command line overrides these. `advance` may be called from any thread."""

    def start(self, task: str, total: float | None = None) -> None:
        """A task begins, and the one before is over."""

    def advance(self, amount: float) -> None:
        """Part of the task's total is done."""

    def say(self, note: str) -> None:
        """Something that the user should know."""
