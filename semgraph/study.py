"""`Study`, the object that answers questions about a built study. It only delegates."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import networkx as nx
import polars as pl

from semgraph.api import demo_path
from semgraph.build.tasks import Task, Tasks
from semgraph.errors import SemgraphError
from semgraph.graphs.alignment import OVERLAP, PERSISTENCE
from semgraph.settings import Layers, check_layers
from semgraph.store.contents import Contents
from semgraph.store.entries import Entries
from semgraph.store.home import home
from semgraph.store.labels import Edits, Labels
from semgraph.store.manifest import intact, read_manifest
from semgraph.temporal.anchor import Anchor, find_term
from semgraph.temporal.lines import Lines, similarity_lines
from semgraph.temporal.space import read_space
from semgraph.words import discovery, evidence
from semgraph.words.assembly import ALIGNS, Word
from semgraph.words.editing import Editor
from semgraph.words.history import History
from semgraph.words.selection import Selection, counts_of, forms_of, select

WORDS_KEPT = 64


class Study:
    """A study's folder, opened for reading. It can be shared between threads.

    Wherever a method takes a `word`, `post` covers its inflections, `=media` is one form,
    `aid -aids` leaves a form out, and `white house` is a phrase. A word that the corpus lacks
    raises `WordError`. `uses` asks for that many uses a period, where the study has fewer.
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
        self._labels = Labels(home() / "demo" if is_demo else self.path)
        self._tasks = Tasks(self.contents)
        self._select = lru_cache(WORDS_KEPT)(lambda word: select(self.contents.texts, word))
        self._word = lru_cache(WORDS_KEPT)(self._open_word)
        self._history = lru_cache(WORDS_KEPT)(Word.history)
        self._space = lru_cache(lambda vectors: read_space(self.contents, vectors))
        self._anchor = lru_cache(WORDS_KEPT)(Anchor)

    def __repr__(self) -> str:
        return f"Study({str(self.path)!r})"

    def select(self, word: str) -> Selection:
        """Return what a typed word covers: its `key` names it exactly, and `name` for display."""
        return self._select(word)

    def history(
        self,
        word: str,
        method: str | None = None,
        align: str | None = None,
        *,
        layers: Layers | None = None,
        overlap: int = OVERLAP,
        persistence: int = PERSISTENCE,
        uses: int | None = None,
    ) -> History:
        """Return a word's graphs, senses, shares and sentences, computing them if need be."""
        method = method or self.settings.method
        align = align or ALIGNS.get(method, ("",))[0]
        layers = tuple((a, b) for a, b in layers or self.settings.layers)
        check_layers(layers)
        key = self.select(word).key
        opened = self._word(key, uses, self._labels.read().get(key, ()) * (align == "pooled"))
        return self._history(opened, method, align, layers, overlap, persistence)

    def edit(self, shown: str | History) -> Editor:
        """Return what corrects the senses of a history, or of a word as they are now."""
        return Editor(
            self._labels, self.history(shown, "usage") if isinstance(shown, str) else shown
        )

    def corrections(self) -> pl.DataFrame:
        """Return each edit's `word`, `said`, `made` and `undone`, whether or not it applies."""
        rows = [(w, e.said, e.made, e.undone) for w, es in self._labels.read().items() for e in es]
        return pl.DataFrame(
            rows, {"word": str, "said": str, "made": str, "undone": bool}, orient="row"
        )

    def concordance(
        self, shown: str | History, period: str | None = None, most: int | None = None
    ) -> pl.DataFrame:
        """Return, as keywords in context, a history's sampled uses or up to `most` of a word's."""
        texts, t = self.contents.texts, self._period(period)
        if isinstance(shown, str):
            return evidence.concordance(
                texts, evidence.every_use(texts, self.select(shown), t, most)
            )
        return evidence.of_history(texts, shown, period)

    def links(
        self, word: str, neighbour: str, period: str | None = None, history: History | None = None
    ) -> evidence.Links:
        """Return the sentences that link two words. `history` is the one whose graph has them."""
        entries = (
            self._word(history.key, history.asked, ()).entries if history else self.contents.entries
        )
        chosen = self.select(word), self.select(neighbour)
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

    def frequency(self, words: Sequence[str]) -> pl.DataFrame:
        """Return `word`, `period`, `uses` and `per_million` for each word and period."""
        texts = self.contents.texts
        return pl.concat(
            texts.periods.select(
                word=pl.lit(chosen.key), period="period", uses=counts_of(texts, chosen),
                per_million=1e6 * pl.Series(counts_of(texts, chosen)) / pl.col("words"),
            )
            for chosen in map(self.select, [words] if isinstance(words, str) else words)
        )  # fmt: skip

    def anchor(self, word: str, vectors: str = "sequential") -> Anchor:
        """Return a word in the `sequential` or `independent` vectors, for the neighbour charts."""
        space = self._space(vectors)
        return self._anchor(space, find_term(space, self.contents.texts, self.select(word)))

    def similar(self, word: str, others: Sequence[str] = (), vectors: str = "sequential") -> Lines:
        """Return a word's similarity over time to other words, or to its nearest neighbours."""
        chosen = [*map(self.select, [others] if isinstance(others, str) else others)]
        return similarity_lines(self.anchor(word, vectors), self.contents.texts, chosen)

    def cleaning(self) -> pl.DataFrame | None:
        """Return what cleaning changed (`scanned`, `read`, `why`, `uses`), if it was asked for."""
        return self.contents.texts.cleaning

    def changes(
        self,
        between: tuple[str, str] | None = None,
        min_uses: int = 0,
        names: discovery.Names = "include",
    ) -> pl.DataFrame:
        """Return the indexed words, most changed first."""
        corrected = [
            self._word(key, None, edits).outline
            for key, edits in self._labels.read().items()
            if self.contents.entries.has_senses(key)
        ]
        return discovery.ranking(self.contents, between, min_uses, names, corrected)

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

    def ready(self, word: str, uses: int | None = None) -> bool:
        """Say whether `history` can answer without running a model."""
        chosen = self.select(word)
        return self._stored(chosen, uses) or bool(self._tasks.kept(chosen, self._quota(uses)))

    def start(self, word: str, uses: int | None = None) -> Task:
        """Compute a word in the background. The task shows progress, and can be cancelled."""
        return self._tasks.start(self.select(word), self._quota(uses))

    def warm_up(self) -> None:
        """Load the models in the background, ahead of a word that will need them."""
        self._tasks.warm_up()

    def _period(self, period: str | None) -> int | None:
        if period not in (None, *self.periods):
            raise SemgraphError(
                f"There is no period {period}. There are {', '.join(self.periods)}."
            )
        return None if period is None else self.periods.index(period)

    def _quota(self, uses: int | None) -> int | None:
        if uses is not None and uses < 1:
            raise SemgraphError("The number of uses must be 1 or more.")
        usual = self.settings.quotas.on_demand
        return usual and max(usual, uses or 0)

    def _stored(self, chosen: Selection, uses: int | None) -> bool:
        quotas = self.settings.quotas
        quota = quotas.target if chosen.key in self.targets else quotas.indexed
        enough = quota is None or (uses or 0) <= quota
        return enough and self.contents.entries.has_senses(chosen.key)

    def _open_word(self, key: str, uses: int | None, edits: Edits) -> Word:
        chosen, entries = self.select(key), self.contents.entries
        if not self._stored(chosen, uses):
            part = self._tasks.kept(chosen, self._quota(uses)) or self.start(key, uses).wait()
            entries = Entries([part, *entries.parts])
        return Word(self.contents, entries, chosen, uses, edits)
