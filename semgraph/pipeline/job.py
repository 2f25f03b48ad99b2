"""The offline job: its stages, in order."""

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from semgraph.analysis.choosing import frequent_words, suggest_targets
from semgraph.analysis.earliest import MOST_FOR_A_WORD
from semgraph.analysis.reading import Models
from semgraph.analysis.selection import Selection, whole_word
from semgraph.analysis.targets import given_targets
from semgraph.corpus.cleaning.report import summary
from semgraph.corpus.documents import Documents
from semgraph.errors import CorpusError, Message, SemgraphError, WordError, as_message
from semgraph.models.dictionaries.table import read_table
from semgraph.models.encoder import folder_setup
from semgraph.models.fetching import downloads_shown
from semgraph.models.hardware import chosen, cores, has_vnni
from semgraph.pipeline.context import Context
from semgraph.pipeline.durations import roughly
from semgraph.pipeline.forecast import Machine, forecast
from semgraph.pipeline.runners.threads import Runner
from semgraph.pipeline.stages import training
from semgraph.pipeline.stages.corpus import corpus_fingerprint, index_corpus, index_inputs
from semgraph.pipeline.stages.entries import count_uses, neighbours_stage, senses_stage
from semgraph.pipeline.stages.graphs import export_targets
from semgraph.progress import Progress, Step
from semgraph.settings import FEWEST_USES, MODELS, Settings
from semgraph.store.contents import ENTRY_STAGES, Contents
from semgraph.store.dictionary import WORDNET, usual_dictionary, write_table
from semgraph.store.manifest import Manifest
from semgraph.store.recipes import LIBRARIES, RECIPES
from semgraph.store.texts import Texts
from semgraph.store.writing import Writer, writing

NOT_BUILT_ON = ("sequential", "graphs")
STEPS = {
    "targets": (Step.TARGET_USES, Step.TARGET_SENSES, Step.TARGET_EARLIEST),
    "index": (Step.INDEX_USES, Step.INDEX_SENSES, Step.INDEX_EARLIEST),
    "near": (Step.TARGET_SUBSTITUTES, Step.TARGET_NEIGHBOURS),
    "around": (Step.INDEX_SUBSTITUTES, Step.INDEX_NEIGHBOURS),
}
Report = dict[str, dict[str, float]]


def run_job(
    documents: Documents | Manifest,
    out: Path,
    settings: Settings,
    progress: Progress,
    scheduler: str | None = None,
    hurried: bool = False,
) -> Report:
    """Build a study, or bring one up to date, and return each stage's seconds and uses.

    Given the study's own manifest for `documents`, its sentences and words stay as they are.
    With the address of a Dask `scheduler`, its workers do the stages' pieces.
    A `hurried` build replaces a finished study as soon as it has senses, and graphs follow.
    """
    with _client(scheduler, progress) as client:
        if client is None:  # each worker names its own
            progress.say(chosen().remark)
        with downloads_shown(progress):
            models = Models(settings)
        with writing(out.absolute()) as writer:
            job = Job(writer, documents, settings, models, progress, hurried)
            job.run(client)
    return {name: job.report[name] for name in RECIPES if name in job.report}


def _client(scheduler: str | None, progress: Progress) -> AbstractContextManager[Any]:
    if not scheduler:
        return nullcontext()
    if find_spec("distributed") is None:
        raise SemgraphError(
            "--scheduler needs Dask, which is not installed. Install semgraph with its extra, "
            "as semgraph[cluster], or run: pip install distributed"
        )
    from semgraph.pipeline.runners.dask import connected

    return connected(scheduler, progress)


def _warning(texts: Texts, settings: Settings) -> str:
    words = texts.periods["words"].to_list()
    steps = forecast(words, sum(words) / texts.bounds[-1], settings, Machine(cores(), has_vnni()))
    return (
        f"This build will take {roughly(sum(step.seconds for step in steps))} without a GPU. "
        "Ctrl-C stops it, and the same command resumes it."
    )


class Job:
    runner: Runner  # once there is a corpus to work on

    def __init__(
        self,
        writer: Writer,
        documents: Documents | Manifest,
        settings: Settings,
        models: Models,
        progress: Progress,
        hurried: bool = False,
    ) -> None:
        self.writer, self.documents, self.settings = writer, documents, settings
        self.models, self.progress, self.hurried = models, progress, hurried
        self.corpus = (
            documents.corpus if isinstance(documents, Manifest) else corpus_fingerprint(documents)
        )
        self.targets: list[Selection] = []
        self.dictionary: str | None = None
        self.report: Report = {}

    def run(self, client: Any) -> None:
        settings, progress = self.settings, self.progress
        if self.writer.has_finished_study():
            until = "the new senses are ready" if self.hurried else "this build has finished"
            progress.say(f"The earlier study stays as it is until {until}.", lasting=False)
        self._choose_dictionary()
        corpus = self._corpus_stage()
        context = Context(Contents(self.writer.folder, self._manifest()), self.models)
        if context.texts.cleaning is not None:
            progress.say(summary(context.texts.cleaning))
        self.targets = self._given_targets(context.texts)
        if client is None:
            self.runner = Runner(context, progress)
            if settings.preset == "paper":
                progress.say(_warning(context.texts, settings), lasting=False)
        else:
            from semgraph.pipeline.runners.dask import DaskRunner

            self.runner = DaskRunner(context, progress, client, self.writer.scratch("cluster"))
            self.runner.get_ready()
        try:
            self._after_corpus(corpus)
        finally:
            self.runner.stop()
        self.writer.publish(self._manifest(complete=True))
        self.writer.tidy([*RECIPES, "spaces"])  # formats 1 and 2 had that stage

    def _choose_dictionary(self) -> None:
        if path := self.settings.dictionary:
            entries, name = read_table(Path(path).expanduser()), f"{Path(path).stem}.csv"
            inputs = [name, *((e.word, e.definition, e.example) for e in entries)]
            self._stage("dictionary", inputs, lambda folder: write_table(folder, name, entries))
            self.dictionary = name
        elif usual_dictionary(self.settings.language, self.progress):
            self.dictionary = WORDNET

    def _corpus_stage(self) -> str:
        documents, settings = self.documents, self.settings
        if isinstance(documents, Manifest):
            return self.writer.keep("corpus", documents.stages["corpus"])
        return self._stage(
            "corpus",
            index_inputs(self.corpus, settings),
            lambda folder: index_corpus(folder, documents, settings, self.progress),
        )

    def _after_corpus(self, corpus: str) -> None:
        """What users look at first is made first: senses and the ranking, and then graphs."""
        settings, context = self.settings, self.runner.context
        sizes, seed, revisions = settings.sample_sizes, settings.seed, self.models.revisions
        masked, sense = ([revisions[r], *folder_setup(getattr(settings, r))] for r in MODELS)
        vectors = self._shared("vectors", [corpus, settings.vectors, seed], training.vectors_stage)
        words = self.targets = self.targets or self._suggested_targets()
        keys, texts = {word.key for word in words}, context.texts
        frequent = (whole_word(texts, word) for word in frequent_words(texts, settings.vocabulary))
        indexed = [word for word in frequent if word.key not in keys]

        defined_by = self.writer.stages.get("dictionary", self.dictionary)
        read_with = [corpus, sense, settings.senses, defined_by, seed]
        thorough = partial(senses_stage, least=MOST_FOR_A_WORD)
        senses = [self._entries("targets", thorough, read_with, words, sizes.target)]
        if indexed:
            senses += [self._entries("index", senses_stage, read_with, indexed, sizes.indexed)]
        self._offer()
        self.progress.start(Step.READY)

        finish_sequential = self._begin_sequential(corpus)
        tuned = self._shared(
            "tuned", [corpus, [masked[0], settings.tuning, *masked[1:]], seed], training.tuned_stage
        )
        self._offer()
        drawn_with = [tuned, vectors, settings.layers, sizes.neighbour, sizes.leaf, sizes.masked]
        last = self._entries("near", neighbours_stage, [senses, drawn_with], words, sizes.target)
        finish_sequential()
        if indexed:
            self._offer()
            last = self._entries("around", neighbours_stage, last, indexed, sizes.indexed)
        context.catch_up(self._manifest())
        self._stage(
            "graphs", last, lambda folder: export_targets(folder, context.contents, self.progress)
        )

    def _stage(self, name: str, inputs: Any, write: Callable[[Path], None]) -> str:
        """Build a stage unless it is there, and return its folder's name."""
        began = time.perf_counter()
        if self.writer.lost(folder := self._place(name, inputs)):
            self.progress.say(f"The study is damaged in {folder.name}, which is built again.")
        self.writer.stage(name, [RECIPES[name], inputs], write, name not in NOT_BUILT_ON)
        self.report[name] = {"seconds": round(time.perf_counter() - began, 2)}
        if name in ENTRY_STAGES:
            self.report[name]["uses"] = count_uses(folder)
        return folder.name

    def _place(self, name: str, inputs: Any) -> Path:
        return self.writer.place(name, [RECIPES[name], inputs])

    def _shared(self, name: str, inputs: Any, stage: Callable[..., None], *arguments: Any) -> str:
        """Build a stage whose pieces the runner does."""

        def write(folder: Path) -> None:
            self.runner.context.catch_up(self._manifest())
            stage(
                folder, self.writer.scratch(self._place(name, inputs).name), self.runner, *arguments
            )

        return self._stage(name, inputs, write)

    def _entries(
        self,
        name: str,
        stage: Callable[..., None],
        inputs: Any,
        words: Sequence[Selection],
        sample_size: int | None,
    ) -> str:
        inputs = [inputs, sorted(word.key for word in words), sample_size]
        return self._shared(name, inputs, stage, words, sample_size, STEPS[name])

    def _begin_sequential(self, corpus: str) -> Callable[[], object]:
        """Start the one stage that can use only one core, and return what waits for it."""
        settings = self.settings
        phrases = {word.key: word for word in self.targets if word.found is not None}
        inputs = [corpus, settings.sequential, settings.lemmas, list(phrases), settings.seed]
        place = self._place("sequential", inputs)
        piece = training.sequential_piece(self.writer.scratch(place.name), [*phrases.values()])
        started = {} if self.writer.has(place) else self.runner.beside(piece)

        def write(folder: Path) -> None:
            self.runner.finish(Step.SEQUENTIAL, started)
            training.gather(folder, [piece.folder])

        return lambda: self._stage("sequential", inputs, write)

    def _offer(self) -> None:
        """Let what is there be browsed, unless readers would lose a finished study."""
        if self.hurried or not self.writer.has_finished_study():
            self.writer.publish(self._manifest())

    def _suggested_targets(self) -> list[Selection]:
        context = self.runner.context
        context.catch_up(self._manifest())
        words = [whole_word(context.texts, word) for word in suggest_targets(context.contents)]
        if not words:
            raise CorpusError(
                f"The corpus is too small: no word has {FEWEST_USES} uses in any period."
            )
        names = ", ".join(word.name for word in words)
        self.progress.say(f"Target words, suggested by frequency and drift: {names}.")
        return words

    def _given_targets(self, texts: Texts) -> list[Selection]:
        """Return the words asked for, less those that the corpus lacks, unless it lacks all."""
        found, faults, remarks = given_targets(texts, self.settings.words)
        if faults and not found:
            raise WordError(Message(" ".join(faults), "Give other words with {words}."))
        for remark in (*remarks, *(f"{fault} It is left out." for fault in faults)):
            self.progress.say(remark)
        return found

    def _manifest(self, complete: bool = False) -> Manifest:
        stages = self.writer.stages
        return Manifest(
            settings=self.models.portable_settings(self.writer.folder),
            periods=tuple(self.documents.periods),
            corpus=self.corpus,
            revisions=self.models.revisions,
            libraries=_library_versions(),
            stages={name: stages[name] for name in RECIPES if name in stages},
            targets=tuple(word.key for word in self.targets),
            dictionary=self.dictionary,
            notes=tuple(as_message(note).fact for note in self.documents.notes),
            complete=complete,
        )


@cache
def _library_versions() -> dict[str, str]:
    """Each look parses a library's whole description, and every stage makes a manifest."""
    return {name: version(name) for name in LIBRARIES}
