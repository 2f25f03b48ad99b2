"""`semgraph.build`, `semgraph.update` and `semgraph.open`."""

from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any

from semgraph.errors import CorpusError
from semgraph.paths import demo_path
from semgraph.progress import Progress, Step
from semgraph.settings import Settings, choose

if TYPE_CHECKING:
    from semgraph.study import Study


def open(path: str | Path | None = None) -> "Study":
    """Open a study, or with no path the demo. Raises `StudyError` if the folder is not one."""
    from semgraph.study import Study

    return Study(demo_path() if path is None else path)


def build(
    corpus: Any,
    out: str | Path,
    *,
    words: Sequence[str] | str | None = None,
    quiet: bool = False,
    scheduler: str | None = None,
    device: str | None = None,
    **options: Any,
) -> "Study":
    """Build a study from files, folders, or a pandas or Polars DataFrame, and open it.

    Options are those of `semgraph build`, with underscores: `periods="5y"`, `preset="quick"`.
    Raises a `SemgraphError` that says what to put right.
    """
    from semgraph.corpus.cleaning.spellings import read_spellings, read_stop_words
    from semgraph.terminal import progress_bars

    if isinstance(options.get("spellings"), str | Path):
        options["spellings"] = read_spellings(options["spellings"])
    if isinstance(options.get("stop_words"), str | Path):
        options["stop_words"] = read_stop_words(options["stop_words"])
    settings = choose(words=words, **options)
    with progress_bars(quiet) as progress:
        run_build(corpus, Path(out), settings, progress, scheduler, device)
    return open(out)


def update(path: str | Path, *, periods: str | None = None, quiet: bool = False) -> "Study":
    """Build a study again from its own sentences, with today's model or other periods."""
    from semgraph.pipeline.updating import update_study
    from semgraph.terminal import progress_bars

    with progress_bars(quiet) as progress:
        update_study(Path(path).expanduser(), progress, periods)
    return open(path)


def run_build(
    corpus: Any,
    out: Path,
    settings: Settings,
    progress: Progress,
    scheduler: str | None = None,
    device: str | None = None,
) -> dict[str, dict[str, float]]:
    """Build, and return each stage's figures. The quick checks of input come first."""
    from semgraph.corpus.documents import read_documents
    from semgraph.corpus.index.language import CHARACTERS, DOCUMENTS, language_fault
    from semgraph.corpus.index.stopwords import check_language
    from semgraph.corpus.readers.tagged import check_pos
    from semgraph.store.writing import check_out

    out = out.expanduser()
    check_out(out)
    check_language(settings.language)
    began = perf_counter()
    progress.start(Step.READING)
    documents = read_documents(corpus, settings.reading, settings.seed)
    if fault := language_fault(documents.some_texts(DOCUMENTS, CHARACTERS), settings.language):
        raise CorpusError(fault)
    check_pos(documents.parts, settings.pos)
    report = {"reading": {"seconds": round(perf_counter() - began, 2)}}
    for note in documents.notes:
        progress.say(note)
    if skipped := documents.left_out.height:
        progress.say(f"{skipped:,} rows or files were skipped.")
    progress.start(Step.LOADING)
    from semgraph.models.hardware import using
    from semgraph.pipeline.job import run_job
    from semgraph.words.teaching.rebuilt import follow_build

    with using(device):
        report |= run_job(documents, out, settings, progress, scheduler)
        follow_build(out, progress)
    return report
