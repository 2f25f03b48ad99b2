"""The words that are typed into one study, with the forms that its user keeps for them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from semgraph.analysis.selection import Selection, form_rows, select, whole_word
from semgraph.corpus.index.lexicon import fold
from semgraph.corpus.index.query import Query
from semgraph.errors import WordError
from semgraph.settings import split_words
from semgraph.store.contents import Contents
from semgraph.store.lookup.own_forms import Changes, OwnForms

KEPT = 256


class Vocabulary:
    """`as_built` selects what the build did, and `select` heeds the user's own forms."""

    def __init__(self, contents: Contents, folder: Path) -> None:
        self._contents, self.own = contents, OwnForms(folder)
        self.as_built = lru_cache(KEPT)(lambda typed: select(contents.texts, typed))
        self._changed = lru_cache(KEPT)(self._with_changes)

    def select(self, typed: str) -> Selection:
        """Forms that are typed out, as in `aid -aids` or `=aid`, go before those that are kept."""
        chosen: Selection = self.as_built(typed)
        if chosen.word is None or not (own := self.own.read()):
            return chosen
        texts = self._contents.texts
        query, name = Query.parse(typed, texts.language), texts.names[chosen.word]
        if name not in own or query.exact or query.excluded or query.added or chosen.key[0] == "=":
            return chosen
        return self._changed(chosen.word, None if "/" in name else query.pos, own[name])

    def with_vectors(self, typed: str) -> Selection:
        """Return what stands for a word among the stored vectors, which know no own forms."""
        chosen: Selection = self.as_built(typed)
        if chosen.word is None or chosen.forms is None:
            return chosen
        whole = whole_word(self._contents.texts, chosen.word)
        return whole if self.select(whole.key) == chosen else chosen

    def keep(self, word: str, add: Sequence[str], remove: Sequence[str]) -> None:
        texts, chosen = self._contents.texts, self.as_built(word)
        if chosen.word is None or chosen.forms is not None:
            raise WordError(
                f"Forms are kept for a whole word, such as 'post', and {word!r} is none."
            )
        added, removed = (
            tuple(sorted({fold(form, texts.language) for form in split_words(forms) or ()}))
            for forms in (add, remove)
        )
        self.as_built(str(Query(chosen.key, False, removed, added)))  # says what cannot be done
        self.own.keep(chosen.key, Changes(added=added, removed=removed))

    def _with_changes(self, word: int, pos: str | None, changes: Changes) -> Selection:
        """After a rebuild, a form may be gone from the corpus, or from the word."""
        texts = self._contents.texts
        own = set(form_rows(texts, whole_word(texts, word))["form"])
        added = texts.forms["form"].filter(texts.forms["form"].is_in(changes.added)).unique()
        query = Query(texts.names[word], added=tuple(sorted(set(added) - own)), pos=pos)
        if own - set(changes.removed):
            query = replace(query, excluded=tuple(sorted(own.intersection(changes.removed))))
        chosen: Selection = self.as_built(str(query))
        return chosen
