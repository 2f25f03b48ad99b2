"""Look at an upload before it is built.

Each look runs in its own process: a large corpus then cannot take the server's memory, a look
that is no longer wanted can be stopped, and the server need not import torch.
"""

import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from semgraph.corpus.index.stopwords import check_language
from semgraph.errors import CorpusError, Message, SemgraphError, as_message, settings_named
from semgraph.pipeline.forecast import Machine
from semgraph.processes import spawn
from semgraph.progress import Progress
from semgraph.settings import SENSE_MODELS, Settings
from semgraph.store.atomic import filling, replacing
from semgraph.store.writing import fingerprint
from semgraph.workspace.choices import Choices, for_page
from semgraph.workspace.uploads import corpus_of

SKIPPED_KEPT = 1000
INDEX = "index"  # kept while the form is open, so that each further word is looked up at once
Waiting = Callable[[], object]


def first_rows(
    folder: Path, encoding: str | None, waiting: Waiting = lambda: None
) -> dict[str, Any]:
    """Return the fields of an upload's `Preview`. An error from `waiting` stops the work."""
    return _kept("preview", folder, Choices(encoding=encoding), waiting)


def sizes(folder: Path, choices: Choices, waiting: Waiting = lambda: None) -> dict[str, Any]:
    """Return an upload's `overview`, with the first of the `skipped` and their `reasons`."""
    check_language(choices.language)  # not kept with the answer: the user may install what it lacks
    return _kept("overview", folder, choices.for_reading(), waiting)


def targets(folder: Path, choices: Choices, waiting: Waiting = lambda: None) -> dict[str, Any]:
    """Return the `faults` of the target words that the corpus lacks, and `remarks` on rare ones."""
    asked = choices.for_reading().model_copy(update={"words": choices.words})
    return _kept("targets", folder, asked, waiting)


def forget_index(folder: Path) -> None:
    shutil.rmtree(folder / INDEX, ignore_errors=True)


@cache
def _installed() -> dict[str, Any]:
    return _ask(lambda: None, "machine")


def machine() -> Machine:
    return Machine(*_installed()["machine"])


def downloads(settings: Settings) -> int:
    """Return how many language models a build would have to download first."""
    from semgraph.models.fetching import at_hand

    base = _installed()["bases"].get(settings.sense_model, [settings.sense_model])
    return len({model[0] for model in ([settings.model], base) if not at_hand(*model)})


def _fingerprint(folder: Path, choices: Choices) -> str:
    corpus = corpus_of(folder).stat()  # files may have been added
    return fingerprint(choices, corpus.st_size, corpus.st_mtime_ns, version("semgraph"))


def _kept(question: str, folder: Path, choices: Choices, waiting: Waiting) -> dict[str, Any]:
    path = folder / f"{question}-{_fingerprint(folder, choices)}.json"
    try:
        answer: dict[str, Any] = json.loads(path.read_bytes())
    except (OSError, ValueError):
        answer = _ask(waiting, question, folder, choices.model_dump_json())
        with suppress(OSError), replacing(path) as partial:
            partial.write_text(json.dumps(answer), encoding="utf-8")
    if "error" in answer:
        raise CorpusError(Message(*answer["error"]))
    return answer


def _ask(waiting: Waiting, *arguments: object) -> dict[str, Any]:
    with spawn("workspace.checking", *arguments, stdout=subprocess.PIPE) as process:
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    printed, _ = process.communicate(timeout=0.2)
                    break
                waiting()
        finally:
            process.kill()
    if process.returncode:
        raise CorpusError(
            "Reading the corpus stopped unexpectedly, perhaps for lack of memory. Close other "
            "programs and reload this page, or upload a part of the corpus."
        )
    return dict(json.loads(printed))


def _answer(question: str, folder: str = "", choices: str = "{}") -> dict[str, Any]:
    if question == "machine":
        from semgraph.models.hardware import cores, gpus_present, has_vnni

        return {"machine": [cores(), has_vnni(), bool(gpus_present())], "bases": _bases()}
    if question == "targets":
        return _look_up_targets(Path(folder), Choices.model_validate_json(choices))
    if question == "preview":
        from semgraph.workspace.preview import preview

        encoding = Choices.model_validate_json(choices).encoding
        return preview(corpus_of(Path(folder)), encoding).model_dump()
    from semgraph.corpus.overview import ONE_PERIOD, overview

    found = overview(corpus_of(Path(folder)), Choices.model_validate_json(choices).settings())
    reasons = Counter(re.sub(r"^duplicate of .*", "duplicate", r["why"]) for r in found["skipped"])
    named = {setting: note for note in found["notes"] for setting in settings_named(note)}
    # The build would refuse these, and only after the user had gone away.
    faults = [note for note in found["notes"] if note in (ONE_PERIOD, named.get("language"))]
    return {
        "documents": found["documents"],
        "periods": found["periods"],
        "unsure_of_order": "date_order" in named,
        "notes": [for_page(note) for note in found["notes"] if note not in faults],
        "faults": [*map(for_page, faults)],
        "skipped": found["skipped"][:SKIPPED_KEPT],
        "reasons": reasons.most_common(),
    }


def _bases() -> dict[str, list[str]]:
    """Return the name and revision of the hub's model that each of our sense models corrects."""
    from safetensors import safe_open

    from semgraph.models.sense.shipped import weights_of

    found = {}
    for name in SENSE_MODELS:
        with safe_open(weights_of(name), "np") as file:
            about = json.loads(file.metadata()["model"])
        found[name] = [about["base"], about["revision"]]
    return found


def _look_up_targets(folder: Path, choices: Choices) -> dict[str, Any]:
    """The words are looked up as the build would do it, in the same index."""
    from semgraph.analysis.targets import given_targets
    from semgraph.corpus.documents import read_documents
    from semgraph.pipeline.stages.corpus import index_corpus
    from semgraph.store.texts import Texts

    settings = choices.settings()
    index = folder / INDEX / _fingerprint(folder, choices.for_reading())
    if not index.is_dir():
        forget_index(folder)
        index.parent.mkdir(exist_ok=True)
        documents = read_documents(corpus_of(folder), settings.reading, settings.seed)
        with filling(index) as partial:
            index_corpus(partial, documents, settings, Progress())
    found = given_targets(Texts(index, settings.language, settings.seed), settings.words)
    return {"faults": found.faults, "remarks": found.remarks}


if __name__ == "__main__":
    try:
        print(json.dumps(_answer(*sys.argv[1:])))
    except SemgraphError as error:
        # The user never saw the zip that holds the upload.
        fact = as_message(error).fact.replace(corpus_of(Path()).name, "The upload")
        print(json.dumps({"error": [fact, *as_message(error).advice]}))
