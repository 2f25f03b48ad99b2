"""Build a study again from the sentences that it holds: with today's model, or other periods."""

import shutil
from pathlib import Path

import polars as pl

from semgraph.corpus.documents import Documents, read_documents
from semgraph.corpus.rows import Rows
from semgraph.errors import CorpusError
from semgraph.pipeline.job import Report, run_job
from semgraph.progress import Progress, Step
from semgraph.settings import Reading, usual_senses
from semgraph.store.contents import Contents
from semgraph.store.dictionary import table_file
from semgraph.store.documents import documents_of
from semgraph.store.labels import sortings
from semgraph.store.labels.file import LABELS
from semgraph.store.lookup.own_forms import FORMS
from semgraph.store.manifest import MANIFEST, Manifest, read_manifest
from semgraph.store.texts import Texts
from semgraph.store.writing import writing
from semgraph.words.teaching.rebuilt import follow_build
from semgraph.words.teaching.vectors import sense_model_now


def update_study(
    folder: Path, progress: Progress, periods: str | None = None, out: Path | None = None
) -> Report:
    """The study stays readable meanwhile. In its own periods, it keeps its words and tuning.

    Other periods are shown as soon as they have senses. With `out` they make a new study there.
    """
    manifest = read_manifest(folder)
    old = manifest.settings.seen_from(folder)
    changes: dict[str, object] = {"words": old.words or manifest.targets}
    changes["sense_model"] = model = sense_model_now(manifest, folder)
    if manifest.format < 3:  # it has no settings for senses
        changes["senses"] = usual_senses(model)
    if table := table_file(Contents(folder, manifest)):
        changes["dictionary"] = str(table)
    documents: Documents | Manifest = manifest
    # A study that has these periods already is resumed.
    if periods is not None and (out or periods != old.reading.periods):
        reading = {"periods": periods, "period_column": None}
        changes["reading"] = old.reading.model_copy(update=reading)
        progress.start(Step.READING)
        documents = _in_periods(Contents(folder, manifest).texts, periods, old.seed)
    if out:
        _copy_own_work(folder, out)
    settings, hurried = old.model_copy(update=changes), documents is not manifest
    progress.start(Step.LOADING)
    report = run_job(documents, out or folder, settings, progress, hurried=hurried)
    follow_build(out or folder, progress)
    return report


def _copy_own_work(folder: Path, out: Path) -> None:
    """Give a new study the user's senses and forms, unless it has been opened and may have more."""
    with writing(out):
        if (out / MANIFEST).exists():
            return
        if (folder / sortings.FOLDER).is_dir():
            shutil.copytree(folder / sortings.FOLDER, out / sortings.FOLDER, dirs_exist_ok=True)
        for name in (LABELS, FORMS):
            if (folder / name).exists():
                shutil.copyfile(folder / name, out / name)


def _in_periods(texts: Texts, periods: str, seed: int) -> Documents:
    rows = Rows()
    for part in documents_of(texts):
        rows.add(part)
    documents = read_documents(rows, Reading(periods=periods), seed)
    lost = documents.skipped.filter(~pl.col("why").str.starts_with("duplicate"))
    if len(lost):
        where, why = lost.row(0)
        raise CorpusError(
            f"These periods would take {len(lost):,} documents out of the study, such as {where} "
            f"({why}). Nothing was changed. Give periods that cover all of its dates, or build a "
            "new study from your texts."
        )
    return documents
