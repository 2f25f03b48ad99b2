"""What the command line prints: progress bars and tables. Users' text is never read as markup."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich import box
from rich import progress as bars
from rich.console import Console
from rich.table import Table
from rich.text import Text

from semgraph.build.progress import Progress

if TYPE_CHECKING:
    from semgraph.words.history import History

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

    def start(self, task: str, total: float | None = None) -> None:
        self.finish()
        self.task = self.display.add_task(task, total=total or None)
        if not self.display.console.is_terminal:  # a log gets a line, since it cannot redraw
            self.say(f"{task}...")

    def advance(self, amount: float) -> None:
        if self.task is not None:
            self.display.advance(self.task, amount)

    def say(self, note: str) -> None:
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


def print_history(history: "History") -> None:
    """Print a word's senses, shares, neighbours and best sentences."""
    forms = ", ".join(f"{form} ({uses:,})" for form, uses in history.forms.items())
    say(f"{history.word}: {history.method} method, {history.align} alignment", "bold")
    say(f"Forms: {forms}")
    if change := history.change:
        if change.period:
            say(f"Change: {change.score:.2f} (p = {change.p:.2g}), most in {change.period}")
        say(change.summary)
    for edit in history.edits:
        if not edit.undone:
            say(f"{'Corrected' if edit.applies else 'Not applied'}: {edit.said}. {edit.remark}")
    rows = []
    for sense in history.senses:
        first = sense.earliest
        known = "" if sense.earliest_of_all else " (sampled)"
        earliest = first and f"{first.date or first.source}{known}"
        rows.append((sense.id, sense.label, ", ".join(sense.context[:5]), earliest))
    table(["Sense", "Label", "Typical context", "Earliest use"], rows)

    shares = []
    for period in history.periods:
        cells = [
            f"{s.share:.0%}" + ("" if s.low is None else f" ({100 * s.low:.0f}-{s.high:.0%})")
            for s in period.shares
        ]
        gap = ["too few uses"] + [""] * (len(history.senses) - 1)
        shares.append(
            [
                period.period,
                period.uses,
                period.sampled,
                f"{period.per_million:,.0f}",
                *(cells or gap),
            ]
        )
    senses = [sense.id for sense in history.senses] or [""]
    table(["Period", "Uses", "Sampled", "Per million", *senses], shares)
    near = [
        (p.period, ", ".join(word for word, layer in p.graph.nodes(data="layer") if layer == 1))
        for p in history.periods
        if p.graph is not None
    ]
    table(["Period", "Nearest neighbours"], near)
    for sense in history.senses:
        own = (s for p in history.periods for s in p.shares if s.sense == sense.id and s.examples)
        if best := max(own, key=lambda share: share.share, default=None):
            use = best.examples[0]
            say(f"{sense.id}: {use.text} ({use.citation})")
