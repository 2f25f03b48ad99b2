"""Find the senses of a study anew, with today's model, from the sentences that it holds."""

from pathlib import Path

from semgraph.pipeline.job import Report, run_job
from semgraph.progress import Progress
from semgraph.settings import choose
from semgraph.store.manifest import FORMAT, read_manifest

# What studies of formats 1 and 2 got for senses, unless their user chose a model.
FORMER_DEFAULTS = (
    "google-bert/bert-base-uncased",
    "distilbert/distilroberta-base",
    "google-bert/bert-base-german-cased",
    "FacebookAI/xlm-roberta-base",
)


def update_study(folder: Path, progress: Progress) -> Report:
    """The study stays readable meanwhile. Its words, word vectors and tuning are kept."""
    manifest = read_manifest(folder)
    old = manifest.settings.seen_from(folder)
    changes: dict[str, object] = {"words": old.words or manifest.targets}
    if manifest.format < FORMAT and old.sense_model in FORMER_DEFAULTS:
        changes["sense_model"] = choose(preset=old.preset, language=old.language).sense_model
    return run_job(manifest, folder, old.model_copy(update=changes), progress)
