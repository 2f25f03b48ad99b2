"""Undo a scanner's misreadings, where they turn a word into something that is none."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice, product

import simplemma

from semgraph.corpus.index.lexicon import LONGEST_WORD
from semgraph.corpus.index.stopwords import stopwords

# What was read, and what was printed. Print has no long s at the end of a word.
MISREADINGS = {"vv": "w", "f": "s", "æ": "ae", "œ": "oe", "rn": "m", "0": "o", "1": "l"}
SITE = re.compile(r"(vv|f(?=[^\W\d])|æ|œ|rn|[01])")
# These also make real names and new words (Marne, l1), so the corpus must bear a repair out.
DOUBTFUL = {"rn", "0", "1"}
SHORT = 4  # letters; so short a word is often one misreading from another by chance
WIDESPREAD = 10  # longer words with a misreading, which show that the corpus suffers from it
MOST_READINGS = 256


class Speller:
    """Knows the language's dictionary, and the corpus's own words. All spellings are folded."""

    def __init__(self, language: str, counts: Mapping[str, int], lower_case: set[str]) -> None:
        self.language, self.counts, self.lower_case = language, Counter(counts), lower_case
        self._listed = dict.fromkeys(stopwords(language), True)
        self.evidence = Counter(
            misreading
            for form in counts
            if len(form) > SHORT and (found := self._best(form)) and self.listed(found[0])
            for misreading in found[1]
        )

    def listed(self, form: str) -> bool:
        """Say whether the dictionary has a form, as a common word or as a name."""
        if form not in self._listed:
            self._listed[form] = bool(form) and simplemma.is_known(form, self.language)
        return self._listed[form]

    def is_word(self, form: str) -> bool:
        return self.listed(form) or self.counts[form] > 0

    def repair(self, form: str) -> str:
        """Return what was printed. A word of the dictionary stays: `fame` never becomes `same`."""
        if "-" in form:
            return form if self.listed(form) else "-".join(map(self.repair, form.split("-")))
        if found := self._best(form):
            reading, misreadings = found
            return reading if self._credible(form, reading, misreadings) else form
        # Hardly a word has vv, so in a corpus that is full of it an unknown word is mended too.
        lone = form in self.lower_case and self.counts[form] < 3 and not self.listed(form)
        return form.replace("vv", "w") if lone and self.evidence["vv"] >= WIDESPREAD else form

    def _credible(self, form: str, reading: str, misreadings: set[str]) -> bool:
        own, other = self.counts[form], self.counts[reading]
        widespread = all(self.evidence[misreading] >= WIDESPREAD for misreading in misreadings)
        name = own > 0 and form not in self.lower_case
        if misreadings & DOUBTFUL:
            sure = len(form) > SHORT and not name
            return self.listed(reading) and other > own and (sure or widespread)
        if "f" not in misreadings:
            return True
        if not self.listed(reading):
            return widespread and len(form) > SHORT
        # A new word would recur, and not beside the word that it resembles.
        if len(form) > SHORT + name or (len(form) == SHORT and not name and (other or own < 3)):
            return True
        return other >= own * (1 if widespread else 3) or (widespread and not name)

    def _best(self, form: str) -> tuple[str, set[str]] | None:
        if len(form) > LONGEST_WORD or not SITE.search(form) or self.listed(form):
            return None
        if sum(map(str.isalpha, form)) < 2 + (not form.isalpha()) or form[-1].isdigit():
            return None
        words = [found for found in _readings(form) if self.is_word(found[0])]
        return max(words, key=lambda at: (self.listed(at[0]), self.counts[at[0]]), default=None)


def _readings(form: str) -> Iterator[tuple[str, set[str]]]:
    """Yield what else a form may stand for, with the misreadings that it would take."""
    pieces = SITE.split(form)
    choices = [(MISREADINGS[p], p) if n % 2 else (p,) for n, p in enumerate(pieces)]
    for chosen in islice(product(*choices), MOST_READINGS):
        if undone := {old for old, new in zip(pieces, chosen, strict=True) if old != new}:
            yield "".join(chosen), undone
