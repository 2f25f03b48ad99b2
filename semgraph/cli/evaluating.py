"""`semgraph evaluate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semgraph import terminal
from semgraph.cli.options import Json, Language, print_json
from semgraph.settings import choose


def evaluate(
    folder: Annotated[Path, Argument(help="A folder in the DWUG layout.")],
    language: Language = None,
    sense_model: Annotated[
        str | None, Option("--sense-model", "--model", help="The model whose vectors sort uses.")
    ] = None,
    answers: Annotated[
        int | None,
        Option(min=1, help="Teach with this many of people's labels a word, and score the rest."),
    ] = None,
    predictions: Annotated[
        Path | None, Option(help="Write senses and scores to this file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Score the senses and change scores against people's judgments."""
    from semgraph.evaluation.dwug import evaluate_folder

    with terminal.progress_bars() as progress:
        settings = choose(language=language, sense_model=sense_model)
        scores = evaluate_folder(folder, settings, predictions, progress, answers)
    if as_json:
        return print_json(scores)
    words = scores.pop("words")
    headers = list(next(iter(words.values())))
    terminal.table(["word", *headers], [(word, *row.values()) for word, row in words.items()])
    terminal.table(["Measure", "Value"], scores.items())
