"""The lemma of a form, once its part of speech is known."""

import math
import re
from collections.abc import Collection
from functools import cache

from simplemma.strategies import DictionaryLookupStrategy

from semgraph.corpus.grammar.classes import class_of
from semgraph.corpus.grammar.tagger import as_trained, hanover

ENGLISH_INFLECTED = re.compile(r"NN2|AJ[CS]|V[BDHV][DGNZ]|VBB")
ENGLISH_PLURALS = {r"(li|wi|kni)ves$": r"\1fe", r"(l|ea|oa|ar|oo|ie)ves$": r"\1f"}
LONG = 12  # letters; a German word of this length is far oftener a compound than a name
SHORTEST_HEAD = 4  # letters in the last part of a German compound
PARTICIPLE = 0.2  # of an adjective's uses are as a verb, for it to count as that verb's participle


class Lemmas:
    """Asks the dictionary first. Where its answer is another part of speech, asks the tagger.

    >>> lemmas = Lemmas("en", ())
    >>> lemmas.of("lives", "NN2", "noun"), lemmas.of("lives", "VVZ", "verb")
    (('life', 'noun'), ('live', 'verb'))
    """

    def __init__(self, language: str, forms: Collection[str]) -> None:
        """`forms` are those of the corpus, which bear out a lemma that the dictionary lacks."""
        self._language, self._forms, self._model = language, forms, hanover(language)
        self._dictionary = DictionaryLookupStrategy()
        self._class_of = cache(lambda number: class_of(self._model.int2tag[number]))

    def of(self, form: str, tag: str, pos: str, analyse: bool = True) -> tuple[str, str]:
        """Return the lemma, and the part of speech as the lemma bears it out.

        To `analyse` a form is slow, but needed where the dictionary fails.
        """
        if self._language == "en":
            return self._english(form, tag, pos, analyse)
        return self._german(form, tag, pos, analyse)

    def _listed(self, form: str) -> str | None:
        return self._dictionary.get_lemma(form, self._language)

    def _share(self, form: str, pos: str) -> float:
        """Return the part of a form's uses that are `pos`, if the tagger's texts had it often."""
        if not (tags := self._model.cache.get(as_trained(form, self._language))):
            return 0.0
        weights = [(self._class_of(tag), math.exp(likelihood)) for tag, likelihood in tags]
        return sum(weight for own, weight in weights if own == pos) / sum(w for _, w in weights)

    def _analysed(self, form: str, tag: str) -> str:
        return str(self._model.analyze(form, tag)[0]).lower()

    def _english(self, form: str, tag: str, pos: str, analyse: bool) -> tuple[str, str]:
        listed = (self._listed(form) or form).lower()
        if pos == "adjective" and form.endswith(("ed", "ing")):
            if self._share(form, "verb") >= PARTICIPLE:
                tag, pos = "VVN" if form.endswith("ed") else "VVG", "verb"
        elif tag == "PRP" and form.endswith("ing") and self._share(listed, "verb"):
            return listed, "verb"  # including
        elif tag == "CRD" and form.endswith("s"):
            tag, pos = "NN2", "noun"  # hundreds
        elif tag == "NP0" and form.endswith("s") and self._share(listed, "noun") > 0.5:
            tag = "NN2"  # or the fashion for capitals would decide whether States are states
        elif pos == "adverb" and form.endswith(("er", "est")) and self._share(form, "adjective"):
            return listed, pos
        if not ENGLISH_INFLECTED.fullmatch(tag) or (tag == "NN2" and len(form) < 3):
            return form, pos
        for plural, singular in ENGLISH_PLURALS.items() if tag == "NN2" else ():
            if (lemma := re.sub(plural, singular, form)) != form and self._listed(lemma):
                return lemma, pos
        if listed != form and self._share(listed, class_of(tag)):
            return listed, pos
        regular = tag != "NN2" or bool(re.search(r"\D[^s]s$|men$", form))
        own = self._analysed(form, tag) if analyse and regular else form
        if own != form and (self._listed(own) or "").lower() == own:
            return own, pos
        if self._listed(form):
            return listed, pos
        return (own if own in self._forms or pos != "name" else form), pos

    def _german(self, form: str, tag: str, pos: str, analyse: bool) -> tuple[str, str]:
        if pos in ("noun", "name"):
            lemma, pos = self._german_noun(form, tag, pos, analyse)
            return lemma.capitalize(), pos
        listed = self._listed(form) or form
        if pos == "other":
            return (listed if tag.startswith("PI") and listed.islower() else form), pos
        if pos == "adverb" and tag != "ADJ(D)":
            return form, pos
        own = self._analysed(form, tag) if analyse else listed.lower()
        return (own if self._listed(own) or not self._listed(form) else listed.lower()), pos

    def _german_noun(self, form: str, tag: str, pos: str, analyse: bool) -> tuple[str, str]:
        if tag == "NNI":
            return form.removesuffix("s"), pos
        if tag == "NNA":
            return re.sub("e[mnrs]$", "e", form), pos
        familiar = as_trained(form, "de") in self._model.cache
        declined = None if familiar and pos == "name" else self._declined(form)
        # The tagger can only guess whether a word that it never met is a name.
        if tag in ("NN", "NE", "FM") and not familiar:
            pos = "noun" if declined or (tag == "NN" and len(form) >= LONG) else "name"
        if pos == "name":
            stem = form.removesuffix("s")
            known = stem in self._forms or self._share(stem, "name") > 0.5
            known |= form.endswith(("as", "iens")) and bool(self._listed(stem))
            return (stem if known and len(stem) > 3 else form), pos
        if familiar and analyse and self._listed(own := self._analysed(form, tag)):
            return own, pos
        return declined or self._noun(form) or form, pos

    def _noun(self, form: str) -> str | None:
        listed = self._listed(form.capitalize())
        return listed.lower() if listed and listed[0].isupper() else None

    def _declined(self, form: str) -> str | None:
        """Return the lemma of a German noun or compound that is plainly no name."""
        stems = self._model.LP_m_t[self._model.tag2int["NN"]]
        for at in (0, *range(3, len(form) - SHORTEST_HEAD + 1)):
            head, lemma = form[at:], self._noun(form[at:])
            common = (
                not at
                or len(form) >= LONG
                or self._listed(form[:at])
                or self._listed(form[: at - 1])
            )
            if head in stems and (lemma == head or head.endswith(("e", "en"))) and common:
                return form
            if lemma and common:
                endings = (
                    self._noun(lemma + end) == lemma for end in ("e", "en", "n", "nen", "es")
                )
                if lemma in stems or head not in (lemma, lemma + "s") or any(endings):
                    return form[:at] + lemma
        return None
