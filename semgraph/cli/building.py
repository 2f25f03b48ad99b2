"""`semgraph build` and `semgraph update`."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from semgraph import api, terminal
from semgraph.cli.options import (
    Corpus,
    DateColumn,
    DateOrder,
    Encoding,
    Json,
    Language,
    LayerKs,
    Model,
    Ocr,
    PeriodColumn,
    Periods,
    Pos,
    Sample,
    Seed,
    Spellings,
    StopWords,
    TextColumn,
    print_json,
)
from semgraph.settings import Preset, choose, parse_layers


def build(
    corpus: Corpus,
    out: Annotated[Path, Option(help="The study's folder: new, empty, or an earlier study.")],
    words: Annotated[str | None, Option(help="Target words: a,b. Suggested if not given.")] = None,
    preset: Preset = "default",
    vocabulary: Annotated[
        int | None, Option(help="Words to index; 0: only --words and their neighbours.")
    ] = None,
    target_uses: Annotated[
        int | None, Option(min=1, help="Uses to read of each target word in each period.")
    ] = None,
    indexed_uses: Annotated[int | None, Option(min=1, help="The same for indexed words.")] = None,
    language: Language = None,
    model: Model = None,
    sense_model: Annotated[str | None, Option(help="The model whose vectors sort uses.")] = None,
    dictionary: Annotated[
        Path | None, Option(help="A table of word, definition and example, to define senses.")
    ] = None,
    layers: LayerKs = None,
    periods: Periods = None,
    date_column: DateColumn = None,
    text_column: TextColumn = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    period_column: PeriodColumn = None,
    group_column: Annotated[
        str | None, Option(help="A column, such as author, whose texts are not independent.")
    ] = None,
    sample: Sample = None,
    seed: Seed = None,
    ocr: Ocr = False,
    spellings: Spellings = None,
    stop_words: StopWords = None,
    pos: Pos = None,
    lemmas: Annotated[
        bool, Option("--lemmas", help="Join a word's forms in the sequential vectors.")
    ] = False,
    scheduler: Annotated[
        str | None, Option(help="The address of a Dask scheduler, whose workers share the work.")
    ] = None,
    device: Annotated[
        Literal["auto", "cpu", "cuda", "mps"] | None,
        Option(help="Where the language models run. auto takes a GPU that passes a check."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Build a study from dated texts. The same command resumes an interrupted build."""
    from semgraph.corpus.cleaning.spellings import read_spellings, read_stop_words

    settings = choose(
        words=words, preset=preset, vocabulary=vocabulary, language=language,
        model=model, sense_model=sense_model, layers=parse_layers(layers), periods=periods,
        date_column=date_column, text_column=text_column, date_order=date_order,
        period_column=period_column, group_column=group_column, sample=sample, seed=seed,
        stop_words=stop_words and read_stop_words(stop_words),
        ocr=ocr, spellings=spellings and read_spellings(spellings), pos=pos, lemmas=lemmas,
        encoding=encoding, target_uses=target_uses, indexed_uses=indexed_uses,
        dictionary=dictionary,
    )  # fmt: skip
    with _interruptible(), terminal.progress_bars() as progress:
        stages = api.run_build(corpus, out, settings, progress, scheduler, device)
    study = api.open(out)
    if as_json:
        return print_json(
            {"stages": stages, "targets": study.targets, "losses": study.losses().to_dicts()}
        )
    terminal.table(
        ["Period", "Held-out sentences", "Its own model", "Untuned", "Other periods' models"],
        study.losses().select("period", "sentences", "own", "untuned", "others").rows(),
        "Masked loss (lower is better)",
    )
    terminal.say(f'Built {out}. Open it with: semgraph app "{out}"')


def update(
    study: Annotated[Path, Argument(help="The study's folder.")], periods: Periods = None
) -> None:
    """Build a study again from its own sentences, with today's model or other periods."""
    with _interruptible():
        api.update(study, periods=periods)
    terminal.say(f"Updated {study}.")


@contextmanager
def _interruptible() -> Iterator[None]:
    """Let Ctrl-C end the work in hand, and a second one end the program, which is as safe."""

    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        raise KeyboardInterrupt

    usual = signal.signal(signal.SIGINT, stop)
    try:
        yield
    except KeyboardInterrupt:
        terminal.say("Stopped. The same command carries on from here.", error=True)
        raise Exit(130) from None
    finally:
        signal.signal(signal.SIGINT, usual)
