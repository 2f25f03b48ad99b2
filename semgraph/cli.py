"""The `semgraph` command. Each command imports what it needs, so that none waits for the rest."""

import json
import re
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from semgraph import api, terminal
from semgraph.errors import SemgraphError
from semgraph.settings import Align, Layers, Method, Preset, VectorKind, choose

app = typer.Typer(
    help="See how words change meaning over time.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Corpus = Annotated[list[Path], Argument(help="Files, folders or archives of dated texts.")]
Periods = Annotated[str | None, Option(help="A length (5y) or ranges (1997-2001,2002-2006).")]
DateColumn = Annotated[str | None, Option(help="The column that holds dates or years.")]
TextColumn = Annotated[str | None, Option(help="The column that holds the texts.")]
DateOrder = Annotated[Literal["dmy", "mdy"] | None, Option(help="How to read 01/02/1990.")]
PeriodColumn = Annotated[str | None, Option(help="A column that names each text's period.")]
Sample = Annotated[int | None, Option(help="Use only this many documents a period.")]
Seed = Annotated[int | None, Option(help="The same seed gives the same study.")]
Language = Annotated[str | None, Option(help="A two-letter code; en if not given.")]
Model = Annotated[str | None, Option(help="A masked language model: a hub name or a folder.")]
LayerKs = Annotated[
    str | None, Option(help="Each layer's distributional + substitution neighbours: 3+6,1+2.")
]
Ocr = Annotated[bool, Option("--ocr", help="Clean the words of scanned text.")]
Spellings = Annotated[Path | None, Option(help="A file of substitutions, such as Muth,Mut.")]
Vectors = Annotated[
    VectorKind, Option(help="Each period trained on from the last, or trained on its own.")
]
StudyPath = Annotated[Path | None, Option("--study", help="The study; the demo if not given.")]
Json = Annotated[bool, Option("--json", help="Print only JSON.")]
SKIPPED_SHOWN = 15


def _print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))


def _layers(text: str | None) -> Layers | None:
    if text is None:
        return None
    if not re.fullmatch(r"\d{1,4}\+\d{1,4}(,\d{1,4}\+\d{1,4})*", text.replace(" ", "")):
        raise SemgraphError(f"--layers cannot be {text!r}. Give two numbers a layer: 3+6,1+2.")
    return tuple((int(a), int(b)) for a, b in (layer.split("+") for layer in text.split(",")))


@app.command()
def inspect(
    corpus: Corpus,
    periods: Periods = None,
    date_column: DateColumn = None,
    text_column: TextColumn = None,
    date_order: DateOrder = None,
    period_column: PeriodColumn = None,
    sample: Sample = None,
    seed: Seed = None,
    language: Language = None,
    ocr: Ocr = False,
    spellings: Spellings = None,
    as_json: Json = False,
) -> None:
    """Show what would be read, without building."""
    from semgraph.corpus.overview import overview

    settings = choose(
        periods=periods, date_column=date_column, text_column=text_column, date_order=date_order,
        period_column=period_column, sample=sample, seed=seed, language=language,
        ocr=ocr, spellings=spellings,
    )  # fmt: skip
    found = overview(corpus, settings)
    if as_json:
        return _print_json(found)
    rows = [
        (p["period"], p["documents"], p["words"], ", ".join(p["top_words"]))
        for p in found["periods"]
    ]
    title = f"{found['documents']:,} documents"
    terminal.table(["Period", "Documents", "Words", "Commonest words"], rows, title)
    if skipped := found["skipped"]:
        more = f" (the first {SKIPPED_SHOWN}; --json lists all)" * (len(skipped) > SKIPPED_SHOWN)
        shown = [(row["where"], row["why"]) for row in skipped[:SKIPPED_SHOWN]]
        terminal.table(["Where", "Why"], shown, f"{len(skipped):,} skipped{more}")
    for note in found["notes"]:
        terminal.say(note)


@app.command()
def build(
    corpus: Corpus,
    out: Annotated[Path, Option(help="The study's folder: new, empty, or an earlier study.")],
    words: Annotated[str | None, Option(help="Target words: a,b. Suggested if not given.")] = None,
    preset: Preset = "default",
    vocabulary: Annotated[
        int | None, Option(help="Words to index; 0: only --words and their neighbours.")
    ] = None,
    language: Language = None,
    model: Model = None,
    sense_model: Annotated[str | None, Option(help="The model whose vectors sort uses.")] = None,
    layers: LayerKs = None,
    periods: Periods = None,
    date_column: DateColumn = None,
    text_column: TextColumn = None,
    date_order: DateOrder = None,
    period_column: PeriodColumn = None,
    group_column: Annotated[
        str | None, Option(help="A column, such as author, whose texts are not independent.")
    ] = None,
    sample: Sample = None,
    seed: Seed = None,
    ocr: Ocr = False,
    spellings: Spellings = None,
    lemmas: Annotated[
        bool, Option("--lemmas", help="Join a word's forms in the sequential vectors.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Build a study from dated texts. The same command resumes an interrupted build."""
    settings = choose(
        words=api.split_words(words), preset=preset, vocabulary=vocabulary, language=language,
        model=model, sense_model=sense_model, layers=_layers(layers), periods=periods,
        date_column=date_column, text_column=text_column, date_order=date_order,
        period_column=period_column, group_column=group_column, sample=sample, seed=seed,
        ocr=ocr, spellings=spellings, lemmas=lemmas,
    )  # fmt: skip
    with terminal.progress_bars() as progress:
        stages = api.run_build(corpus, out, settings, progress)
    study = api.open(out)
    if as_json:
        return _print_json(
            {"stages": stages, "targets": study.targets, "losses": study.losses().to_dicts()}
        )
    terminal.table(
        ["Period", "Held-out sentences", "Its own model", "Untuned", "Other periods' models"],
        study.losses().select("period", "sentences", "own", "untuned", "others").rows(),
        "Masked loss (lower is better)",
    )
    terminal.say(f'Built {out}. Open it with: semgraph app "{out}"')


@app.command("app")
def dashboard(
    study: Annotated[Path | None, Argument(help="The study; the demo if not given.")] = None,
    port: Annotated[int, Option(min=1, max=65535)] = 8501,
    address: Annotated[
        str, Option(help="Where to listen. Others can reach any but this.")
    ] = "127.0.0.1",
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
) -> None:
    """Open the dashboard."""
    from semgraph.ui.launch import launch

    launch(api.open(study).path, address, port, browser)


@app.command()
def show(
    word: Annotated[str, Argument(help="A word with its inflections, one form, or a phrase.")],
    study: StudyPath = None,
    method: Method | None = None,
    align: Align | None = None,
    exact: Annotated[bool, Option("--exact", help="Only this form of the word.")] = False,
    exclude: Annotated[str | None, Option(help="Forms to leave out: a,b.")] = None,
    layers: LayerKs = None,
    uses: Annotated[int | None, Option(min=1, help="Refine with this many uses a period.")] = None,
    as_json: Json = False,
) -> None:
    """Show a word's senses, shares and graphs."""
    opened = api.open(study)
    typed = " -".join(["=" * exact + word, *(api.split_words(exclude) or ())])
    if not opened.ready(typed, uses):
        with terminal.progress_bars() as progress:
            opened.start(typed, uses).wait(progress)
    history = opened.history(typed, method, align, layers=_layers(layers), uses=uses)
    if as_json:
        return _print_json(history.to_json())
    terminal.print_history(history)


@app.command()
def changes(
    study: StudyPath = None,
    top: Annotated[int, Option(min=0, help="How many words to list; 0: all.")] = 25,
    between: Annotated[str | None, Option(help="Compare two periods only: A,B.")] = None,
    min_uses: Annotated[int, Option(min=0, help="Leave out words with fewer uses.")] = 0,
    names: Annotated[
        Literal["include", "exclude", "only"], Option(help="Proper names.")
    ] = "include",
    new: Annotated[bool, Option("--new", help="List new and vanished words instead.")] = False,
    as_json: Json = False,
) -> None:
    """Rank the indexed words by how much they changed."""
    opened = api.open(study)
    pair: Any = api.split_words(between)
    if new:
        found = opened.new_and_vanished(pair, min_uses, names)
        found = found.group_by("kind", maintain_order=True).head(top or len(found))
        columns = {"word": "Word", "kind": "", "period": "From", "uses": "Uses"}
    else:
        found = opened.changes(pair, min_uses, names)
        found = found.head(top or len(found))
        columns = {
            "word": "Word",
            "score": "Change",
            "q": "q",
            "uses": "Uses",
            "rose": "Rose",
            "fell": "Fell",
        }
    if as_json:
        return _print_json(found.to_dicts())
    rows = [
        [float(f"{cell:.2g}") if isinstance(cell, float) else cell for cell in row]
        for row in found.select(list(columns)).rows()
    ]
    terminal.table(list(columns.values()), rows)
    if not opened.manifest.complete:
        terminal.say("The index is not finished, so only the target words are ranked.")


@app.command()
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
        return _print_json(lines.to_json())
    terminal.table(["Word", *lines.periods], lines.cells(), f"Similarity to {lines.word}")
    terminal.say("* above the range of unrelated words of like frequency; - too few uses")
    for note in lines.notes:
        terminal.say(note)


@app.command()
def export(
    word: Annotated[str, Argument(help="A word or a phrase.")],
    out: Annotated[Path, Option(help="The folder to write to.")],
    study: StudyPath = None,
    method: Method | None = None,
    align: Align | None = None,
    vectors: Vectors = "sequential",
    as_json: Json = False,
) -> None:
    """Write a word's pictures, graphs and numbers as files."""
    from semgraph.export import export_word

    opened = api.open(study)
    if not opened.ready(word):
        with terminal.progress_bars() as progress:
            opened.start(word).wait(progress)
    paths, notes = export_word(opened, opened.history(word, method, align), out, vectors)
    if as_json:
        return _print_json({"files": [str(path) for path in paths], "notes": notes})
    for line in [*map(str, paths), *notes]:
        terminal.say(line)


@app.command()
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
        return _print_json(scores)
    words = scores.pop("words")
    headers = list(next(iter(words.values())))
    terminal.table(["word", *headers], [(word, *row.values()) for word, row in words.items()])
    terminal.table(["Measure", "Value"], scores.items())


def main(arguments: list[str] | None = None) -> None:
    """Run the command line, turning a fault that the user can put right into one message."""
    try:
        app(arguments, prog_name="semgraph")
    except SemgraphError as error:
        terminal.say(str(error), "red", error=True)
        sys.exit(1)
