"""The offline job: its stages, in order."""

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from semgraph.build import training
from semgraph.build.bench import Bench
from semgraph.build.choosing import frequent_words, suggest_targets
from semgraph.build.crew import Crew
from semgraph.build.estimate import estimate
from semgraph.build.exporting import export_targets
from semgraph.build.indexing import corpus_fingerprint, index_corpus, index_inputs
from semgraph.build.observing import Models
from semgraph.build.progress import Progress
from semgraph.build.recipes import LIBRARIES, RECIPES
from semgraph.build.sharding import count_uses, neighbours_stage, senses_stage
from semgraph.corpus.cleaning_report import summary
from semgraph.corpus.documents import Documents
from semgraph.errors import CorpusError, SemgraphError, WordError
from semgraph.models.encoder import folder_setup
from semgraph.settings import FEWEST_USES, MODELS, Settings
from semgraph.store.contents import ENTRY_STAGES, Contents
from semgraph.store.manifest import Manifest
from semgraph.store.texts import Texts
from semgraph.store.writing import Writer, writing
from semgraph.words.selection import Selection, counts_of, select, uses_of, whole_word

NOT_BUILT_ON = ("sequential", "graphs")
Report = dict[str, dict[str, float]]


def run_job(
    documents: Documents,
    out: Path,
    settings: Settings,
    progress: Progress,
    scheduler: str | None = None,
) -> Report:
    """Build a study, or bring one up to date, and return each stage's seconds and uses.

    With the address of a Dask `scheduler`, its workers do the stages' pieces.
    """
    with _client(scheduler, progress) as client:
        models = Models(settings)
        with writing(out.absolute()) as writer:
            job = Job(writer, documents, settings, models, progress)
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
    from semgraph.build.cluster import connected

    return connected(scheduler, progress)


class Job:
    crew: Crew  # once there is a corpus to work on

    def __init__(
        self,
        writer: Writer,
        documents: Documents,
        settings: Settings,
        models: Models,
        progress: Progress,
    ) -> None:
        self.writer, self.documents, self.settings = writer, documents, settings
        self.models, self.progress = models, progress
        self.corpus = corpus_fingerprint(documents)
        self.targets: list[Selection] = []
        self.report: Report = {}

    def run(self, client: Any) -> None:
        settings, progress = self.settings, self.progress
        if self.writer.has_finished_study():
            progress.say("The earlier study stays as it is until this build has finished.")
        corpus = self._stage(
            "corpus",
            index_inputs(self.corpus, settings),
            lambda folder: index_corpus(folder, self.documents, settings, progress),
        )
        bench = Bench(Contents(self.writer.folder, self._manifest()), self.models)
        if bench.texts.cleaning is not None:
            progress.say(summary(bench.texts.cleaning))
        self.targets = self._given_targets(bench.texts)
        if client is None:
            self.crew = Crew(bench, progress)
            if settings.preset == "paper":
                progress.say(estimate(bench.texts, self.models, settings, len(self.targets) or 12))
        else:
            from semgraph.build.cluster import Cluster

            self.crew = Cluster(bench, progress, client, self.writer.scratch("cluster"))
            self.crew.get_ready()
        try:
            self._after_corpus(corpus)
        finally:
            self.crew.stop()
        self.writer.publish(self._manifest(complete=True))
        self.writer.tidy(RECIPES)

    def _after_corpus(self, corpus: str) -> None:
        settings, bench = self.settings, self.crew.bench
        quotas, seed, revisions = settings.quotas, settings.seed, self.models.revisions
        vectors = self._shared("vectors", [corpus, settings.vectors, seed], training.vectors_stage)
        self.targets = self.targets or self._suggested_targets()
        finish_sequential = self._begin_sequential(corpus)

        setups = [folder_setup(getattr(settings, role)) for role in MODELS]
        masked = [revisions["model"], settings.tuning, *setups[0]]
        tuned = self._shared("tuned", [corpus, masked, seed], training.tuned_stage)
        spaces = self._shared(
            "spaces",
            [corpus, revisions, quotas.calibration, quotas.masked, seed, *setups[0], *setups[1]],
            training.spaces_stage,
        )
        read_with = [tuned, spaces, settings.vectors.min_count, quotas.neighbour]
        drawn_with = [vectors, settings.layers, quotas.neighbour, quotas.leaf]
        words = self.targets
        targets = self._senses("targets", "the target words", words, quotas.target, read_with)
        last = near = self._shared("near", [targets, drawn_with], neighbours_stage, words)
        finish_sequential()

        keys, texts = {word.key for word in words}, bench.texts
        frequent = (whole_word(texts, word) for word in frequent_words(texts, settings.vocabulary))
        if indexed := [word for word in frequent if word.key not in keys]:
            self._offer_targets()
            index = self._senses("index", "the vocabulary", indexed, quotas.indexed, read_with)
            last = self._shared("around", [near, index], neighbours_stage, [*words, *indexed])
        bench.catch_up(self._manifest())
        self._stage(
            "graphs", last, lambda folder: export_targets(folder, bench.contents, self.progress)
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
        """Build a stage whose pieces the crew does."""

        def write(folder: Path) -> None:
            self.crew.bench.catch_up(self._manifest())
            stage(
                folder, self.writer.scratch(self._place(name, inputs).name), self.crew, *arguments
            )

        return self._stage(name, inputs, write)

    def _senses(
        self, name: str, what: str, words: Sequence[Selection], quota: int | None, inputs: Any
    ) -> str:
        inputs = [inputs, sorted(word.key for word in words), quota]
        return self._shared(name, inputs, senses_stage, words, quota, what)

    def _begin_sequential(self, corpus: str) -> Callable[[], object]:
        """Start the one stage that can use only one core, and return what waits for it."""
        settings = self.settings
        phrases = {word.key: word for word in self.targets if word.found is not None}
        inputs = [corpus, settings.sequential, settings.lemmas, list(phrases), settings.seed]
        place = self._place("sequential", inputs)
        piece = training.sequential_piece(self.writer.scratch(place.name), [*phrases.values()])
        started = {} if self.writer.has(place) else self.crew.beside(piece)

        def write(folder: Path) -> None:
            self.crew.finish("Training word vectors through the periods", started)
            training.gather(folder, [piece.folder])

        return lambda: self._stage("sequential", inputs, write)

    def _offer_targets(self) -> None:
        """Let the target words be browsed, unless readers would lose a finished study."""
        if not self.writer.has_finished_study():
            self.writer.publish(self._manifest())
            self.progress.say(
                "The target words are ready, and can be browsed while the index fills."
            )

    def _suggested_targets(self) -> list[Selection]:
        bench = self.crew.bench
        bench.catch_up(self._manifest())
        words = [whole_word(bench.texts, word) for word in suggest_targets(bench.contents)]
        if not words:
            raise CorpusError(
                f"The corpus is too small: no word has {FEWEST_USES} uses in any period."
            )
        names = ", ".join(word.name for word in words)
        self.progress.say(f"Target words, suggested by frequency and drift: {names}.")
        return words

    def _given_targets(self, texts: Texts) -> list[Selection]:
        """Return the words asked for, less those that the corpus lacks, unless it lacks all."""
        found, faults = {}, []
        for typed in self.settings.words:
            try:
                word = select(texts, typed)
                if uses_of(texts, [word])["repeat"].all():
                    raise WordError(f"{typed!r} occurs only in repeated text.")
                found[word.key] = word
                if counts_of(texts, word).max() < FEWEST_USES:
                    self.progress.say(f"{typed!r} has too few uses for a graph in any period.")
            except WordError as error:
                faults.append(str(error))
        if faults and not found:
            raise WordError(f"{' '.join(faults)} Give other words with --words.")
        for fault in faults:
            self.progress.say(f"{fault} It is left out.")
        return list(found.values())

    def _manifest(self, complete: bool = False) -> Manifest:
        stages = self.writer.stages
        return Manifest(
            settings=self.models.portable_settings(self.writer.folder),
            periods=tuple(self.documents.periods),
            corpus=self.corpus,
            revisions=self.models.revisions,
            libraries={name: version(name) for name in LIBRARIES},
            stages={name: stages[name] for name in RECIPES if name in stages},
            targets=tuple(word.key for word in self.targets),
            notes=tuple(self.documents.notes),
            complete=complete,
        )
