"""Find garbage and foreign passages. Being unknown is never enough: new words and names are."""

import re
from functools import cache
from itertools import islice

import numpy as np
import polars as pl
from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

from semgraph.corpus.cleaning.misreadings import Speller
from semgraph.corpus.index.lexicon import fold
from semgraph.corpus.index.stopwords import stopwords

RECURRING = 3  # uses; a smudge does not come out the same way so often
UNSEEN = 0.5  # the part of its letter triples that no word of the language may have
DICTIONARY_SAMPLE = 200_000
FOREIGN = ("en", "de", "fr", "es", "it", "la", "nl", "pt", "ru")
FEWEST_SIGNS = 2  # function words of another language in a sentence


def _triples(form: str) -> list[str]:
    padded = f" {form} "
    return [padded[at : at + 3] for at in range(len(form))]


@cache
def _language_triples(language: str) -> frozenset[str]:
    words = DEFAULT_DICTIONARY_FACTORY.get_dictionary(language)
    sample = islice(words, 0, None, 1 + len(words) // DICTIONARY_SAMPLE)
    return frozenset(triple for word in sample for triple in _triples(word.lower()))


def is_garbage(spelling: str, speller: Speller) -> bool:
    """Say whether a spelling is rare, no name, and unlike any word of the language."""
    form = fold(spelling)
    # A year, a version or an ending is no sign of garbage: covid-19, mp3.
    core = max(re.split(r"[-']", form), key=len).rstrip("0123456789")
    if len(core) < 4 or not spelling[0].islower() or speller.counts[form] >= RECURRING:
        return False
    if speller.listed(form) or speller.listed(core) or speller.counts[core] >= RECURRING:
        return False
    if len(re.findall(r"\d+", core)) > 1:
        return True
    known = _language_triples(speller.language)
    triples = [triple for part in re.split(r"\d+", core) for triple in _triples(part)]
    return sum(triple not in known for triple in triples) > UNSEEN * len(triples)


def in_foreign_sentence(uses: pl.DataFrame, speller: Speller) -> np.ndarray:
    """Mark the uses whose `sentence` is in another language, going by their `form`s.

    Such a sentence has more of one other language's function words than of the corpus's own,
    and a third or more of it is not in the dictionary. A lone foreign word may be a loan.
    """
    sentence, forms = uses["sentence"].to_numpy(), uses["form"]

    def count(words: set[str] | frozenset[str]) -> np.ndarray:
        return np.bincount(sentence, forms.is_in(list(words)).to_numpy())

    own = stopwords(speller.language)
    others = [{word for word in stopwords(code) if len(word) > 1} - own for code in FOREIGN]
    signs = np.max([count(words) for words in others], 0)
    suspect = (signs >= FEWEST_SIGNS) & (signs > count(own))
    seen = forms.filter(suspect[sentence]).unique()
    unknown = count({form for form in seen if form.isalpha() and not speller.listed(form)})
    return np.asarray((suspect & (3 * unknown >= np.bincount(sentence)))[sentence])
