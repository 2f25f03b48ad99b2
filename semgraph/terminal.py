"""What the command line prints: progress bars and tables. Users' text is never read as markup."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich import progress as bars
from rich.console import Console
from rich.table import Table
from rich.text import Text

from semgraph.progress import Progress, Step

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str, style: str = "", error: bool = False) -> None:
    Console(stderr=error, highlight=False).print(_plain(text, style), soft_wrap=True)


def _plain(value: object, style: str = "") -> Text:
    return Text(CONTROL.sub("", "" if value is None else str(value)), style)


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Print rows under headers. Whole numbers get thousands separators and stand on the right."""
    rows = list(rows)
    shown = Table(box=box.SIMPLE_HEAD, title=_plain(title, "bold"), title_justify="left")
    for column, header in enumerate(headers):
        numbers = any(isinstance(row[column], int | float) for row in rows)
        shown.add_column(_plain(header), justify="right" if numbers else "left", overflow="fold")
    for row in rows:
        shown.add_row(*(_plain(f"{cell:,}" if isinstance(cell, int) else cell) for cell in row))
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 160
    console.print(shown)


class _Bars(Progress):
    def __init__(self, display: bars.Progress) -> None:
        self.display = display
        self.task: bars.TaskID | None = None

    def finish(self) -> None:
        if self.task is not None:
            self.display.update(self.task, total=1, completed=1)

    def start(self, step: Step, total: float | None = None) -> None:
        self.finish()
        self.task = self.display.add_task(step, total=total or None)
        if not self.display.console.is_terminal:  # a log gets a line, since it cannot redraw
            self.say(f"{step}...")

    def advance(self, amount: float) -> None:
        if self.task is not None:
            self.display.advance(self.task, amount)

    def say(self, note: str, lasting: bool = True) -> None:
        self.display.console.print(_plain(note), soft_wrap=True)


@contextmanager
def progress_bars(quiet: bool = False) -> Iterator[Progress]:
    """Show each task on standard error, with the time left."""
    if quiet:
        yield Progress()
        return
    console = Console(stderr=True, highlight=False)
    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(bar_width=24),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(elapsed_when_finished=True),
        console=console,
        speed_estimate_period=120,
        disable=not (console.is_terminal or console.is_jupyter),
        redirect_stdout=False,
    )
    with display:
        progress = _Bars(display)
        yield progress
        progress.finish()
