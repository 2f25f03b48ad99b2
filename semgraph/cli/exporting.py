"""`semgraph export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semgraph import api, terminal
from semgraph.cli.options import (
    Json,
    LayerKs,
    SampleSize,
    StudyPath,
    Vectors,
    print_json,
)
from semgraph.settings import Align, Method, parse_layers


def export(
    word: Annotated[str, Argument(help="A word or a phrase.")],
    out: Annotated[Path, Option(help="The folder to write to.")],
    study: StudyPath = None,
    method: Method | None = None,
    align: Align | None = None,
    layers: LayerKs = None,
    sample_size: SampleSize = None,
    vectors: Vectors = "sequential",
    as_json: Json = False,
) -> None:
    """Write a word's report, pictures, graphs and numbers as files."""
    from semgraph.export import export_word

    opened = api.open(study)
    if not opened.ready(word, sample_size):
        with terminal.progress_bars() as progress:
            opened.start(word, sample_size).wait(progress)
    history = opened.history(
        word, method, align, layers=parse_layers(layers), sample_size=sample_size
    )
    paths, notes = export_word(opened, history, out, vectors)
    if as_json:
        return print_json({"files": [str(path) for path in paths], "notes": notes})
    for line in [*map(str, paths), *notes]:
        terminal.say(line)
