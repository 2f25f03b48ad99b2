"""A study's words: those that it has stored, and those computed when asked for."""

from functools import cache, cached_property, lru_cache
from pathlib import Path

import polars as pl

from semgraph.analysis.selection import Selection
from semgraph.errors import SemgraphError
from semgraph.graphs.alignment import OVERLAP, PERSISTENCE
from semgraph.settings import Layers, check_layers
from semgraph.store.contents import Contents
from semgraph.store.entries import CHANGES, Entries
from semgraph.store.labels.file import Labels
from semgraph.store.labels.scheme import NO_SCHEME, Scheme
from semgraph.words.assembly import ALIGNS, Word
from semgraph.words.editing import Editor
from semgraph.words.history import History
from semgraph.words.older import stored_changes
from semgraph.words.tasks import Task, Tasks
from semgraph.words.teaching.vectors import UseVectors
from semgraph.words.vocabulary import Vocabulary

WORDS_KEPT = 64


class Histories:
    """Wherever there is a `sample_size`, None asks for the usual one."""

    def __init__(self, contents: Contents, labels: Path) -> None:
        self.contents, self.tasks = contents, Tasks(contents)
        self.vectors = UseVectors(contents)
        self.labels = Labels(labels, cache(self._key_now))
        self.vocabulary = Vocabulary(contents, labels)
        self.select, self._as_built = self.vocabulary.select, self.vocabulary.as_built
        self.word = lru_cache(WORDS_KEPT)(self._open)
        self._stored_word = lru_cache(WORDS_KEPT)(
            lambda key, scheme: Word(contents, contents.entries, self._as_built(key), None, scheme)
        )
        self._history = lru_cache(WORDS_KEPT)(Word.history)

    def history(
        self, word: str, method: str | None, align: str | None, layers: Layers | None,
        overlap: int, persistence: int, sample_size: int | None,
    ) -> History:  # fmt: skip
        method = method or self.contents.settings.method
        align = align or ALIGNS.get(method, ("",))[0]
        layers = tuple((a, b) for a, b in layers or self.contents.settings.layers)
        check_layers(layers)
        key = self.select(word).key
        scheme = self.labels.scheme(key) if align == "pooled" else NO_SCHEME
        opened = self.word(key, sample_size, scheme)
        return self._history(opened, method, align, layers, overlap, persistence)

    @cached_property
    def _stored_changes(self) -> pl.DataFrame:
        return stored_changes(self.contents)

    def editor(self, key: str, sample_size: int | None = None) -> Editor:
        """Return what corrects a word's senses as they are now."""
        shown = self.history(key, "usage", None, None, OVERLAP, PERSISTENCE, sample_size)
        return Editor(self.labels, shown)

    def changes(self) -> pl.DataFrame:
        """Return the stored words' rows of changes, with the user's corrections."""
        corrected = pl.DataFrame([word.outline for word in self.corrected()], CHANGES)
        table = pl.concat([corrected, self._stored_changes])
        return table.unique("key", keep="first", maintain_order=True)

    def corrected_keys(self) -> set[str]:
        """Return the stored words whose senses are no longer those that were found."""
        return {word.chosen.key for word in self.corrected() if not word.chronicle.as_found}

    def corrected(self) -> list[Word]:
        """Return the stored words that the user has corrected."""
        stored = filter(self.contents.entries.has_senses, self.labels.read())
        schemes = {key: self.labels.scheme(key) for key in stored}
        return [self._stored_word(key, scheme) for key, scheme in schemes.items() if scheme.edits]

    def ready(self, word: str, sample_size: int | None) -> bool:
        chosen = self.select(word)
        return self._is_stored(chosen, sample_size) or bool(
            self.tasks.kept(chosen, self.to_read(chosen, sample_size))
        )

    def start(self, word: str, sample_size: int | None) -> Task:
        chosen = self.select(word)
        return self.tasks.start(chosen, self.to_read(chosen, sample_size))

    def _key_now(self, key: str) -> str:
        """A rebuild may name a word otherwise, as when it joins a form to another lemma."""
        if key in self.contents.texts.ids:
            return key
        try:
            return self._as_built(key).key
        except SemgraphError:
            return key

    def _has_senses(self, chosen: Selection, sample_size: int | None) -> bool:
        stored = self.contents.manifest.sample_size(chosen.key)
        enough = stored is None or (sample_size or 0) <= stored
        return enough and self.contents.entries.has_senses(chosen.key)

    def _is_stored(self, chosen: Selection, sample_size: int | None) -> bool:
        has_graphs = self.contents.manifest.has_graphs(chosen.key)
        return has_graphs and self._has_senses(chosen, sample_size)

    def to_read(self, chosen: Selection, sample_size: int | None) -> int | None:
        """Return the uses a period that are read on demand. None means all of them."""
        if sample_size is not None and sample_size < 1:
            raise SemgraphError("The number of uses must be 1 or more.")
        if self._has_senses(chosen, sample_size):
            return self.contents.manifest.sample_size(chosen.key)
        usual = self.contents.settings.sample_sizes.on_demand
        return usual and (sample_size or usual)

    def _open(self, key: str, sample_size: int | None, scheme: Scheme) -> Word:
        chosen, entries = self._as_built(key), self.contents.entries
        if not self._is_stored(chosen, sample_size):
            part = self.tasks.kept(chosen, self.to_read(chosen, sample_size))
            entries = Entries([part or self.start(key, sample_size).wait(), *entries.parts])
        return Word(self.contents, entries, chosen, sample_size, scheme)
