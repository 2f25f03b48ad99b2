"""`semgraph inspect`."""

from semgraph import terminal
from semgraph.cli.options import (
    Corpus,
    DateColumn,
    DateOrder,
    Encoding,
    Json,
    Language,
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
from semgraph.settings import choose

SKIPPED_SHOWN = 15


def inspect(
    corpus: Corpus,
    periods: Periods = None,
    date_column: DateColumn = None,
    text_column: TextColumn = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    period_column: PeriodColumn = None,
    sample: Sample = None,
    seed: Seed = None,
    language: Language = None,
    ocr: Ocr = False,
    spellings: Spellings = None,
    stop_words: StopWords = None,
    pos: Pos = None,
    as_json: Json = False,
) -> None:
    """Show what would be read, without building."""
    from semgraph.corpus.cleaning.spellings import read_spellings, read_stop_words
    from semgraph.corpus.overview import overview

    settings = choose(
        periods=periods, date_column=date_column, text_column=text_column, date_order=date_order,
        period_column=period_column, sample=sample, seed=seed, language=language,
        stop_words=stop_words and read_stop_words(stop_words),
        ocr=ocr, spellings=spellings and read_spellings(spellings), pos=pos,
        encoding=encoding,
    )  # fmt: skip
    found = overview(corpus, settings)
    if as_json:
        return print_json(found)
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
