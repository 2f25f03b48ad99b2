"""`semgraph evaluate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semgraph import terminal
from semgraph.cli.options import (
    Json,
    Language,
    Model,
    print_json,
)
from semgraph.settings import choose


def evaluate(
    folder: Annotated[Path, Argument(help="A folder in the DWUG layout.")],
    language: Language = None,
    model: Model = None,
    predictions: Annotated[
        Path | None, Option(help="Write senses and scores to this file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Score the senses and change scores against people's judgments."""
    from semgraph.evaluation.dwug import evaluate_folder

    with terminal.progress_bars() as progress:
        scores = evaluate_folder(
            folder, choose(language=language, model=model), predictions, progress
        )
    if as_json:
        return print_json(scores)
    words = scores.pop("words")
    headers = list(next(iter(words.values())))
    terminal.table(["word", *headers], [(word, *row.values()) for word, row in words.items()])
    terminal.table(["Measure", "Value"], scores.items())
