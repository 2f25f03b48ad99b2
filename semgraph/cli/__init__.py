"""The `semgraph` command. Each command imports what it needs, so that none waits for the rest."""

import io
import sys

import typer

from semgraph import terminal
from semgraph.cli import building, evaluating, exporting, inspecting, serving, words
from semgraph.errors import OutdatedStudyError, SemgraphError

app = typer.Typer(
    help="See how words change meaning over time.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

app.command()(inspecting.inspect)
app.command()(building.build)
app.command()(building.update)
app.command("app")(serving.dashboard)
app.command()(words.show)
app.command()(words.changes)
app.command()(words.trends)
app.command()(words.similar)
app.command()(exporting.export)
app.command()(evaluating.evaluate)


def main(arguments: list[str] | None = None) -> None:
    """Run the command line, turning a fault that the user can put right into one message."""
    for stream in (sys.stdout, sys.stderr):
        # Windows would write to a file or a pipe in a code page that lacks most letters.
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(arguments, prog_name="semgraph")
    except SemgraphError as error:
        terminal.say(str(error), "red", error=True)
        if isinstance(error, OutdatedStudyError):
            terminal.say("Run `semgraph update` on its folder.", "red", error=True)
        sys.exit(1)
