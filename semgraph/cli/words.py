"""The commands that answer questions about words: `show`, `changes`, `trends` and `similar`."""

from typing import Annotated, Any, Literal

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
from semgraph.settings import Align, Method, parse_layers, split_words


def show(
    word: Annotated[str, Argument(help="A word with its inflections, one form, or a phrase.")],
    study: StudyPath = None,
    method: Method | None = None,
    align: Align | None = None,
    exact: Annotated[bool, Option("--exact", help="Only this form of the word.")] = False,
    exclude: Annotated[str | None, Option(help="Forms to leave out: a,b.")] = None,
    layers: LayerKs = None,
    sample_size: SampleSize = None,
    as_json: Json = False,
) -> None:
    """Show a word's senses, shares and graphs."""
    opened = api.open(study)
    typed = " -".join(["=" * exact + word, *(split_words(exclude) or ())])
    if not opened.ready(typed, sample_size):
        with terminal.progress_bars() as progress:
            opened.start(typed, sample_size).wait(progress)
    history = opened.history(
        typed, method, align, layers=parse_layers(layers), sample_size=sample_size
    )
    if as_json:
        return print_json(history.to_json())
    from semgraph.cli.printing import print_history

    print_history(history)


def changes(
    study: StudyPath = None,
    top: Annotated[int, Option(min=0, help="How many words to list; 0: all.")] = 25,
    between: Annotated[str | None, Option(help="Compare two periods only: A,B.")] = None,
    min_uses: Annotated[int, Option(min=0, help="Leave out words with fewer uses.")] = 0,
    names: Annotated[
        Literal["include", "exclude", "only"], Option(help="Proper names.")
    ] = "include",
    kind: Annotated[
        Literal["meaning", "phrase", "name", "grammar"] | None,
        Option(help="List only changes of one kind."),
    ] = None,
    new: Annotated[bool, Option("--new", help="List new and vanished words instead.")] = False,
    as_json: Json = False,
) -> None:
    """Rank the indexed words by how much they changed."""
    opened = api.open(study)
    pair: Any = split_words(between)
    if new:
        found = opened.new_and_vanished(pair, min_uses, names)
        found = found.group_by("kind", maintain_order=True).head(top or len(found))
        columns = {"word": "Word", "kind": "", "period": "From", "uses": "Uses"}
    else:
        found = opened.changes(pair, min_uses, names, kind)
        found = found.head(top or len(found))
        columns = {
            "word": "Word",
            "kind": "Kind",
            "score": "Change",
            "q": "q",
            "uses": "Uses",
            "rose": "Rose",
            "fell": "Fell",
        }
    if as_json:
        return print_json(found.to_dicts())
    rows = [
        [float(f"{cell:.2g}") if isinstance(cell, float) else cell for cell in row]
        for row in found.select(list(columns)).rows()
    ]
    terminal.table(list(columns.values()), rows)


def trends(
    words: Annotated[list[str], Argument(help="Words, or senses such as want:s2.")],
    study: StudyPath = None,
    as_json: Json = False,
) -> None:
    """Show how often words and senses are used, when one overtook another, and possible rivals."""
    from semgraph.words.rivals import word_and_sense

    opened = api.open(study)
    found, (word, sense) = opened.trends(words), word_and_sense(words[0])
    rivals = opened.rivals(word).to_dicts() if opened.ready(word) else []
    rivals = [rival for rival in rivals if sense in (None, rival["sense"])]
    if as_json:
        return print_json(found.to_json() | {"rivals": rivals})
    rows = [
        [
            line["name"][0],
            *("-" if rate is None else f"{rate:,.1f}" for rate in line["per_million"]),
        ]
        for line in found.table.partition_by("word", "sense")
    ]
    terminal.table(["Word", *opened.periods], rows, "Uses per million words")
    for overtaking in found.overtakings:
        terminal.say(str(overtaking))
    if rivals:
        listed = [[rival[name] for name in ("sense", "rival", "label")] for rival in rivals]
        terminal.table(["Sense", "Rival", "Label"], listed, f"Possible rivals of {word}")


def similar(
    word: Annotated[str, Argument(help="A word or a phrase.")],
    others: Annotated[
        list[str] | None, Argument(help="Words to compare it with; its nearest if not given.")
    ] = None,
    study: StudyPath = None,
    vectors: Vectors = "sequential",
    as_json: Json = False,
) -> None:
    """Show how similar a word is to others in each period."""
    lines = api.open(study).similar(word, others or (), vectors)
    if as_json:
        return print_json(lines.to_json())
    terminal.table(["Word", *lines.periods], lines.cells(), f"Similarity to {lines.word}")
    terminal.say("* above the range of unrelated words of like frequency; - too few uses")
    for note in lines.notes:
        terminal.say(note)
