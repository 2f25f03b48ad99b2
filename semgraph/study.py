"""`Study`, the object that answers questions about a built study. It only delegates."""

import json
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import networkx as nx
import polars as pl

from semgraph.analysis.selection import Selection, forms_of, frequency_of
from semgraph.errors import SemgraphError
from semgraph.graphs.alignment import OVERLAP, PERSISTENCE
from semgraph.paths import demo_path, home
from semgraph.progress import Progress
from semgraph.settings import Layers
from semgraph.store.contents import Contents
from semgraph.store.labels.scheme import NO_SCHEME
from semgraph.store.lookup.own_forms import Changes
from semgraph.store.manifest import intact, read_manifest
from semgraph.temporal.anchor import Anchor, find_term
from semgraph.temporal.lines import Lines, similarity_lines
from semgraph.temporal.periods import read_space
from semgraph.words import discovery, evidence
from semgraph.words.editing import Editor
from semgraph.words.histories import WORDS_KEPT, Histories
from semgraph.words.history import History
from semgraph.words.rivals import Trends, suggest_rivals, trends
from semgraph.words.tasks import Task
from semgraph.words.teaching import starting
from semgraph.words.teaching.checking import USUAL_SIZE, Check, draw
from semgraph.words.teaching.lesson import Lesson


class Study:
    """A study's folder, opened for reading. It can be shared between threads.

    Wherever a method takes a `word`, `post` covers its inflections, `=media` is one form,
    `aid -aids` leaves a form out, `post/noun` is one part of speech, and `white house` is a phrase.
    A word that the corpus lacks raises `WordError`.
    `sample_size` asks for that many uses a period, if the study has fewer.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()
        self.manifest = read_manifest(self.path)
        self.settings = self.manifest.settings
        self.periods = list(self.manifest.periods)
        self.targets = list(self.manifest.targets)
        self.contents = Contents(self.path, self.manifest)
        # The demo lies inside the package, where nothing may be written.
        is_demo = self.path.resolve() == demo_path().resolve()
        self._words = Histories(self.contents, home() / "demo" if is_demo else self.path)
        self._space = lru_cache(lambda vectors: read_space(self.contents, vectors))
        self._anchor = lru_cache(WORDS_KEPT)(Anchor)

    def __repr__(self) -> str:
        return f"Study({str(self.path)!r})"

    def select(self, word: str) -> Selection:
        """Return what a typed word covers: its `key` names it exactly, and `name` for display."""
        return self._words.select(word)

    def history(
        self,
        word: str,
        method: str | None = None,
        align: str | None = None,
        *,
        layers: Layers | None = None,
        overlap: int = OVERLAP,
        persistence: int = PERSISTENCE,
        sample_size: int | None = None,
    ) -> History:
        """Return a word's graphs, senses, shares and sentences, computing them if need be."""
        return self._words.history(word, method, align, layers, overlap, persistence, sample_size)

    def edit(self, shown: str | History) -> Editor:
        """Return what corrects the senses of a history, or of a word as they are now."""
        return Editor(self._words.labels, self._history(shown))

    def start_senses(self, shown: str | History, source: Any) -> None:
        """Start a word's senses afresh: "automatic", "dictionary", "nothing", or from a table."""
        starting.start(self.contents, self._editor(shown), source)

    def teach(self, shown: str | History, progress: Progress | None = None) -> Lesson:
        """Return what asks about a word's uses, and learns its senses from the answers."""
        return Lesson(partial(self._editor, shown), self._words.vectors, progress or Progress())

    def sort(self, shown: str | History, progress: Progress | None = None) -> None:
        """Sort every use of a word into its senses, as they were taught and corrected."""
        self.teach(shown, progress).sort(progress)

    def check(self, shown: str | History, size: int = USUAL_SIZE, again: bool = False) -> Check:
        """Return a word's blind check. If there is none, or `again`, draw one of `size` uses."""
        if (editor := self._editor(shown)).history.check is None or again:
            draw(editor, size)
        return Check(self._editor(shown))

    def _history(self, shown: str | History) -> History:
        return self.history(shown, "usage") if isinstance(shown, str) else shown

    def _editor(self, shown: str | History) -> Editor:
        if isinstance(shown, str):
            return self._words.editor(shown)
        return self._words.editor(shown.key, shown.sample_size)

    def corrections(self) -> pl.DataFrame:
        """Return each edit's `word`, `said`, `made` and `undone`, whether or not it applies."""
        rows = [
            (word, edit.said, edit.made, edit.undone)
            for word, labels in self._words.labels.read().items()
            for edit in labels.edits
        ]
        return pl.DataFrame(
            rows, {"word": str, "said": str, "made": str, "undone": bool}, orient="row"
        )

    def concordance(
        self, shown: str | History, period: str | None = None, most: int | None = None,
        only: evidence.Only | None = None,
    ) -> pl.DataFrame:  # fmt: skip
        """Return, as keywords in context, a history's sampled uses or up to `most` of a word's.

        There can be `only` the hidden or doubtful uses, the examples or the repeats.
        """
        texts, t = self.contents.texts, self._period(period)
        if isinstance(shown, str) and not only:
            uses = evidence.every_use(texts, self.select(shown), t, most)
            return evidence.concordance(texts, uses)
        return evidence.of_history(texts, self._history(shown), period, only)

    def links(
        self, word: str, neighbour: str, period: str | None = None, history: History | None = None
    ) -> evidence.Links:
        """Return the sentences that link two words. `history` is the one whose graph has them."""
        entries = (
            self._words.word(history.key, history.sample_size, NO_SCHEME).entries
            if history
            else self.contents.entries
        )
        chosen = self.select(word), self._words.vocabulary.with_vectors(neighbour)
        return evidence.links(self.contents.texts, entries, *chosen, self._period(period))

    def passage(self, sentence: int) -> pl.DataFrame:
        """Return the `sentence` and `text` of a sentence and of those around it in its document."""
        return evidence.passage(self.contents.texts, sentence)

    def graph(
        self, word: str, period: str, method: str | None = None, align: str | None = None
    ) -> nx.Graph | None:
        """Return a word's graph in one period, or None if it has too few uses there."""
        t = self._period(period) or 0
        graph = self.history(word, method, align).periods[t].graph
        return None if graph is None else graph.copy()

    def forms(self, word: str) -> pl.DataFrame:
        """Return each `form` that a word covers, and its `uses`."""
        forms = forms_of(self.contents.texts, self.select(word))
        return forms.with_columns(pl.col("uses").arr.sum())

    def keep_forms(self, word: str, add: Sequence[str] = (), remove: Sequence[str] = ()) -> None:
        """Give a word other forms from now on. With neither list, it has its usual forms again."""
        self._words.vocabulary.keep(word, add, remove)

    def own_forms(self) -> dict[str, Changes]:
        """Return the forms that were `added` to each word, and `removed` from it."""
        return self._words.vocabulary.own.read()

    def frequency(self, words: Sequence[str]) -> pl.DataFrame:
        """Return `word`, `period`, `uses` and `per_million` for each word and period."""
        chosen = map(self.select, [words] if isinstance(words, str) else words)
        return pl.concat(frequency_of(self.contents.texts, word) for word in chosen)

    def trends(self, words: Sequence[str]) -> Trends:
        """Return how often words and senses (`want:s2`) are used, and when one overtook another."""
        typed = [words] if isinstance(words, str) else words
        return trends(self.contents, lambda word: self.history(word, "usage"), typed)

    def rivals(self, shown: str | History) -> pl.DataFrame:
        """Return each `sense` of a word with a `rival`, its `label` and their `similarity`."""
        return suggest_rivals(self.contents, self._history(shown), self._words.corrected_keys())

    def anchor(self, word: str, vectors: str = "sequential") -> Anchor:
        """Return a word in the `sequential` or `independent` vectors, for the neighbour charts."""
        space = self._space(vectors)
        chosen = self._words.vocabulary.with_vectors(word)
        return self._anchor(space, find_term(space, self.contents.texts, chosen))

    def similar(self, word: str, others: Sequence[str] = (), vectors: str = "sequential") -> Lines:
        """Return a word's similarity over time to other words, or to its nearest neighbours."""
        typed = [others] if isinstance(others, str) else others
        chosen = [*map(self._words.vocabulary.with_vectors, typed)]
        return similarity_lines(self.anchor(word, vectors), self.contents.texts, chosen)

    def cleaning(self) -> pl.DataFrame | None:
        """Return what cleaning changed (`scanned`, `read`, `why`, `uses`), if it was asked for."""
        return self.contents.texts.cleaning

    def changes(
        self,
        between: tuple[str, str] | None = None,
        min_uses: int = 0,
        names: discovery.Names = "include",
        kind: discovery.Kind | None = None,
    ) -> pl.DataFrame:
        """Return the indexed words, with changes of meaning first, or those of one `kind`."""
        changes = self._words.changes()
        return discovery.ranking(self.contents, changes, between, min_uses, names, kind)

    def new_and_vanished(
        self,
        between: tuple[str, str] | None = None,
        min_uses: int = 0,
        names: discovery.Names = "include",
    ) -> pl.DataFrame:
        """Return the words that came into use or went out of it."""
        return discovery.comings_and_goings(self.contents, between, min_uses, names)

    def indexed(self) -> list[str]:
        """Return the words that open at once: the target words, and then the vocabulary."""
        return self.contents.entries.changes()["key"].to_list()

    def sizes(self) -> pl.DataFrame:
        """Return each `period` with its `documents`, `sentences` and `words`."""
        return self.contents.texts.periods

    def losses(self) -> pl.DataFrame:
        """Return each period's held-out masked loss: its `own` model's, `untuned`, and `others`."""
        with intact(path := self.contents.path("tuned") / "losses.json"):
            return pl.DataFrame(json.loads(path.read_bytes()), infer_schema_length=None)

    def ready(self, word: str, sample_size: int | None = None) -> bool:
        """Say whether `history` can answer without running a model."""
        return self._words.ready(word, sample_size)

    def start(self, word: str, sample_size: int | None = None) -> Task:
        """Compute a word in the background. The task shows progress, and can be cancelled."""
        return self._words.start(word, sample_size)

    def warm_up(self) -> None:
        """Load the models in the background, ahead of a word that will need them."""
        self._words.tasks.warm_up()

    def _period(self, period: str | None) -> int | None:
        if period not in (None, *self.periods):
            raise SemgraphError(
                f"There is no period {period}. There are {', '.join(self.periods)}."
            )
        return None if period is None else self.periods.index(period)
