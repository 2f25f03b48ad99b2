"""The offline job: its stages, in order."""

import time
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from semgraph.build.analysing import analyse, surround
from semgraph.build.choosing import frequent_words, suggest_targets
from semgraph.build.estimate import estimate
from semgraph.build.exporting import export_targets
from semgraph.build.indexing import corpus_fingerprint, index_corpus, index_inputs
from semgraph.build.observing import Models, Observer, learn_spaces
from semgraph.build.progress import Progress
from semgraph.build.sequential import train_sequential
from semgraph.build.training import train_vectors, tune_tops
from semgraph.corpus.cleaning_report import summary
from semgraph.corpus.documents import Documents
from semgraph.errors import CorpusError, WordError
from semgraph.settings import FEWEST_USES, Settings
from semgraph.store.contents import Contents
from semgraph.store.entries import Part
from semgraph.store.manifest import Manifest
from semgraph.store.texts import Texts
from semgraph.store.writing import Writer, fingerprint, writing
from semgraph.words.selection import Selection, counts_of, select, uses_of, whole_word

LIBRARIES = ("semgraph", "gensim", "torch", "transformers", "simplemma", "polars", "scipy")
# Raise a stage's number when its code would give another result, so that it is built again.
RECIPES = {
    "corpus": 1, "vectors": 1, "sequential": 2, "tuned": 1, "spaces": 1,
    "targets": 2, "near": 1, "index": 2, "around": 1, "graphs": 1,
}  # fmt: skip
Report = dict[str, dict[str, float]]


def run_job(
    documents: Documents,
    out: Path,
    settings: Settings,
    progress: Progress,
    scheduler: str | None = None,
) -> Report:
    """Build a study, or bring one up to date, and return each stage's seconds and uses."""
    models = Models(settings)
    with writing(out) as writer:
        job = Job(writer, documents, settings, models, progress)
        job.run()
        return job.report


class Job:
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

    def run(self) -> None:
        settings, progress, models = self.settings, self.progress, self.models
        quotas, seed = settings.quotas, settings.seed
        corpus = self._stage(
            "corpus",
            index_inputs(self.corpus, settings),
            lambda folder: index_corpus(folder, self.documents, settings, progress),
        )
        texts = Texts(corpus, settings.language, seed)
        if texts.cleaning is not None:
            progress.say(summary(texts.cleaning))
        self.targets = self._given_targets(texts)
        if settings.preset == "paper":
            progress.say(estimate(texts, models, settings, len(self.targets) or 12))

        vectors = self._stage(
            "vectors",
            [corpus.name, settings.vectors, seed],
            lambda folder: train_vectors(folder, texts, settings, progress),
        )
        if not self.targets:
            self.targets = [whole_word(texts, word) for word in suggest_targets(self._contents())]
            if not self.targets:
                raise CorpusError(
                    f"The corpus is too small: no word has {FEWEST_USES} uses in any period."
                )
            names = ", ".join(word.name for word in self.targets)
            progress.say(f"Target words, suggested by frequency and drift: {names}.")
        phrases = {word.key: word for word in self.targets if word.found is not None}
        self._stage(
            "sequential",
            [corpus.name, settings.sequential, settings.lemmas, list(phrases), seed],
            lambda folder: train_sequential(folder, texts, [*phrases.values()], settings, progress),
        )
        masked = [models.revisions["model"], settings.tuning]
        tuned = self._stage(
            "tuned",
            [corpus.name, masked, seed],
            lambda folder: tune_tops(folder, texts, models.masked, settings, progress),
        )
        spaces = self._stage(
            "spaces",
            [corpus.name, models.revisions, quotas.calibration, quotas.masked, seed],
            lambda folder: learn_spaces(folder, texts, models, progress),
        )
        observer = Observer(self._contents(), models)
        read_with = [tuned.name, spaces.name, settings.vectors.min_count, quotas.neighbour]
        drawn_with = [vectors.name, settings.layers, quotas.neighbour, quotas.leaf]

        targets = self._analyse(
            "targets", "the target words", observer, self.targets, quotas.target, read_with
        )
        near = self._surround("near", observer, self.targets, [targets.name, drawn_with])
        keys = {word.key for word in self.targets}
        frequent = (whole_word(texts, word) for word in frequent_words(texts, settings.vocabulary))
        indexed = [word for word in frequent if word.key not in keys]
        last = near
        if indexed:
            self.writer.publish(self._manifest())
            progress.say("The target words are ready, and can be browsed while the index fills.")
            index = self._analyse(
                "index", "the vocabulary", observer, indexed, quotas.indexed, read_with
            )
            last = self._surround(
                "around", observer, [*self.targets, *indexed], [near.name, index.name]
            )
        self._stage(
            "graphs", last.name, lambda folder: export_targets(folder, self._contents(), progress)
        )
        self.writer.publish(self._manifest(complete=True))
        self.writer.tidy(RECIPES)

    def _stage(self, name: str, inputs: Any, write: Callable[[Path], None]) -> Path:
        began = time.perf_counter()
        folder = self.writer.stage(name, [RECIPES[name], inputs], write)
        self.report[name] = {"seconds": round(time.perf_counter() - began, 2)}
        return folder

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

    def _analyse(
        self,
        name: str,
        what: str,
        observer: Observer,
        words: Sequence[Selection],
        quota: int | None,
        inputs: Any,
    ) -> Path:
        inputs = [inputs, sorted(word.key for word in words), quota]
        scratch = f"seen-{fingerprint(RECIPES[name], inputs)}"

        def make() -> Part:
            return analyse(
                observer, words, quota, self.writer.scratch(scratch), self.progress, what
            )

        return self._entries(name, inputs, make)

    def _surround(
        self, name: str, observer: Observer, words: Sequence[Selection], inputs: Any
    ) -> Path:
        def make() -> Part:
            contents, periods = self._contents(), range(len(self.documents.periods))
            self.progress.start("Reading the uses of their neighbours", len(periods))
            entries, progress = contents.entries, self.progress
            return Part.join(
                [surround(observer, contents, entries, words, t, progress) for t in periods]
            )

        return self._entries(name, inputs, make)

    def _entries(self, name: str, inputs: Any, make: Callable[[], Part]) -> Path:
        folder = self._stage(name, inputs, lambda folder: make().write(folder))
        self.report[name]["uses"] = len(Part.read(folder).uses)
        return folder

    def _manifest(self, complete: bool = False) -> Manifest:
        return Manifest(
            settings=self.models.portable_settings(self.writer.folder),
            periods=tuple(self.documents.periods),
            corpus=self.corpus,
            revisions=self.models.revisions,
            libraries={name: version(name) for name in LIBRARIES},
            stages=self.writer.stages,
            targets=tuple(word.key for word in self.targets),
            notes=tuple(self.documents.notes),
            complete=complete,
        )

    def _contents(self) -> Contents:
        return Contents(self.writer.folder, self._manifest())
