"""Parts of speech from the sentence, with the models of the Hanover Tagger (Wartena 2019).

That tagger takes a minute or more for a million words. So its trigram model is run here, over many
sentences at a time, and a word that it never met is guessed from its ending.
"""

import math
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from HanTa import HanoverTagger

from semgraph.corpus.grammar.classes import CLASSES, class_of
from semgraph.corpus.grammar.endings import Endings
from semgraph.corpus.grammar.trigrams import best_path
from semgraph.corpus.index.sentences import SIGNS

MODELS = {"en": "morphmodel_en.pgz", "de": "morphmodel_ger.pgz"}
CANDIDATES = 4  # tags that a spelling may have
AT_ONCE = 50_000  # spellings
NEVER = -30.0  # as a log probability
TITLE_CASE = 0.8  # of a sentence's longer words have a capital, for capitals to say nothing
HABIT = 0.4  # of the English nouns have a capital, for the same
# Where Universal Dependencies and the models' own tag sets part ways.
CLASS_OF_TAG = {"PTKVZ": "adverb", "FM": "name", "UNC": "noun"}
ENGLISH_WORDS = {
    "adjective": ["many", "few", "fewer", "several", "such", "same", "own", "other", "former"],
    "degree": ["much", "more", "most", "less", "least"],
    "adverb": ["when", "where", "so"],
    "roughly": ["about", "around"],
}
NOUN, VERB, ADJECTIVE, ADVERB, NAME, OTHER = range(len(CLASSES))


@cache
def hanover(language: str) -> HanoverTagger.HanoverTagger:
    # Given a bare name, it would first unpickle any file of that name in the working folder.
    return HanoverTagger.HanoverTagger(str(Path(HanoverTagger.__file__).parent / MODELS[language]))


@cache
def _trigrams(language: str) -> tuple[dict[int, int], np.ndarray]:
    """Return the place of each of the model's tags, and its trigrams as an array."""
    model = hanover(language)
    place = {tag: n for n, tag in enumerate([HanoverTagger.START, *sorted(model.LP_wtag)])}
    follows = np.full((len(place),) * 3, NEVER, np.float32)
    for (first, second), following in model.LP_trans_word.items():
        for third in following.keys() & place.keys() if second in place else ():
            follows[place.get(first, 0), place[second], place[third]] = following[third]
    return place, follows


@cache
def _lexicon(language: str) -> tuple[pl.Series, np.ndarray, Endings]:
    """Return the words that the model met often, the share of each tag, and what they teach."""
    met, place = hanover(language).cache, _trigrams(language)[0]
    words = pl.Series(list(met)).sort()
    shares = np.zeros((len(words), len(place)), np.float32)
    for row, word in enumerate(words):
        for tag, likelihood in met[word]:
            shares[row, place.get(tag, 0)] = math.exp(likelihood)
    shares /= shares.sum(1, keepdims=True)
    return words, shares, Endings(words, shares)


def as_trained(form: str, language: str) -> str:
    """Return a form as the tagger met it: its German texts are from before the reform of 1996."""
    known = hanover(language).cache
    return old if form not in known and (old := form.replace("ss", "ß")) in known else form


class Tagger:
    """Tags the words of one corpus. `spellings` has a row for each id.

    A row has the `modern` form, its `count`, whether it has a `capital`, and whether the
    dictionary has it `listed` as a common word.
    """

    def __init__(self, spellings: pl.DataFrame, language: str) -> None:
        self.language, self._model = language, hanover(language)
        model = self._model
        self._place, self._follows = _trigrams(language)
        numbers = list(self._place)
        self.tags = [model.int2tag.get(number, "") for number in numbers]
        cases = [(model.LP_case_t[n][False], model.LP_case_t[n][True], 0) for n in numbers[1:]]
        self._cases = np.array([(0, 0, 0), *cases], np.float32).clip(NEVER)
        self._priors = np.array([0, *(model.LP_wtag[n] for n in numbers[1:])], np.float32)
        self._classes = np.array(
            [CLASSES.index(CLASS_OF_TAG.get(tag) or class_of(tag)) for tag in self.tags], np.uint8
        )
        self._first_sign = len(spellings)
        signs = pl.DataFrame({"modern": SIGNS[1:]}).with_columns(capital=False, listed=True)
        spellings = pl.concat([spellings, signs], how="diagonal")
        self._capital, self._listed = (spellings[c].to_numpy() for c in ("capital", "listed"))
        self._long = (spellings["modern"].str.len_chars() > 3).to_numpy()
        self._among = {k: spellings["modern"].is_in(v).to_numpy() for k, v in ENGLISH_WORDS.items()}
        self._candidates, self._scores = self._look_up(spellings)

    def _look_up(self, spellings: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Return each spelling's likeliest tags, and its log probability given each of them."""
        known, shares, endings = _lexicon(self.language)
        forms = spellings["modern"].str.replace(r"^\d+$", "2").str.replace(r"(.)n't$", "$1")
        reformed = forms.filter(forms.str.contains("ss")).unique()
        forms = forms.replace({form: as_trained(form, self.language) for form in reformed})
        tags, scores = [], []
        for at in range(0, len(forms), AT_ONCE):
            some, capital = forms[at : at + AT_ONCE], self._capital[at : at + AT_ONCE]
            met = some.is_in(known.implode())
            found = np.empty((len(some), len(self.tags)), np.float32)
            found[met] = shares[known.search_sorted(some.filter(met))]
            found[~met] = endings.guess(some.filter(~met))
            joint = np.log(found.clip(np.exp(NEVER)))
            joint[:, 0] = 2 * NEVER
            # A capital may only open a sentence, so it rules nothing out.
            by_case = np.where(capital[:, None], self._cases[:, 1].clip(-2), self._cases[:, 0])
            best = np.argsort(-(joint + by_case), kind="stable")[:, :CANDIDATES]
            tags.append(best.astype(np.uint8))
            scores.append(np.take_along_axis(joint, best, 1) - self._priors[best])
        return np.concatenate(tags), np.concatenate(scores)

    def tag(self, words: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Return each word's place in `tags` and in `CLASSES`. `words` is as from `split_words`."""
        if words.is_empty():
            return np.zeros(0, np.uint8), np.zeros(0, np.uint8)
        sentence, spelling = words["sentence"].to_numpy(), words["spelling"].to_numpy()
        before, after = (words[c].fill_null(0).to_numpy() for c in ("sign", "clitic"))
        opens = np.diff(sentence.astype(np.int64), prepend=-1) != 0
        capital, long = self._capital[spelling], self._long[spelling]
        titled = np.bincount(sentence, capital & long) > TITLE_CASE * np.bincount(sentence, long)
        quoted = before == SIGNS.index('"')
        silent = (opens | quoted | titled[sentence]) & capital & self._listed[spelling]

        # The model reads punctuation and clitics as tokens, and a full stop after each sentence.
        stop = np.roll(opens, -1) * SIGNS.index(".")
        signs = np.column_stack([before, np.ones_like(before), after, stop]).astype(np.int64)
        tokens, cases = signs + self._first_sign - 1, np.full(signs.shape, 2)
        tokens[:, 1], cases[:, 1] = spelling, np.where(silent, 2, capital)
        present = signs > 0
        tokens, cases = tokens[present], cases[present]
        candidates = self._candidates[tokens]
        scores = self._scores[tokens] + self._cases[candidates, cases[:, None]]
        lengths = np.add.reduceat(present.sum(1), np.flatnonzero(opens))
        tags = best_path(candidates, scores, lengths, self._follows, 0)
        tags = tags[(present.cumsum() - 1).reshape(-1, 4)[:, 1]]

        classes, breaks = self._classes[tags], opens | (before > 0)
        if self.language == "en":
            self._mend_english(spelling, tags, classes, capital & ~silent, breaks)
        else:
            self._mend_german(tags, classes, (breaks & ~quoted) | opens)
        return tags, classes

    def _is(self, *tags: str) -> np.ndarray:
        return np.array([tag.startswith(tags) for tag in self.tags])

    def _mend_english(
        self, spelling: np.ndarray, tags: np.ndarray, classes: np.ndarray, capital: np.ndarray,
        breaks: np.ndarray,
    ) -> None:  # fmt: skip
        """A noun with a capital is a name beside another capital, or where it has no article.

        Neither holds in texts that give most nouns a capital, as was the habit around 1700.
        """
        nouns, named = classes == NOUN, ~self._listed[spelling]
        if (capital & nouns).sum() < HABIT * nouns.sum():
            beside = (np.roll(capital, 1) & ~breaks) | np.roll(capital & ~breaks, -1)
            bare = self._is("NN1")[tags] & ~np.roll(self._is("AT", "DT", "DPS", "AJ")[tags], 1)
            named |= beside | bare
        classes[capital & nouns & named] = NAME
        among = {kind: marks[spelling] for kind, marks in self._among.items()}
        modifies = np.roll(np.isin(classes, (ADJECTIVE, ADVERB)) & ~breaks, -1)
        counts = np.roll((classes == NOUN) | self._is("PRF", "CJS")[tags], -1)
        classes[among["degree"] & ((classes == OTHER) | counts)] = ADJECTIVE
        classes[among["adjective"]] = ADJECTIVE
        before_number = among["roughly"] & np.roll(self._is("CRD")[tags], -1)
        classes[among["adverb"] | (among["degree"] & modifies) | before_number] = ADVERB

    def _mend_german(self, tags: np.ndarray, classes: np.ndarray, breaks: np.ndarray) -> None:
        """A bare adjective is an adverb before another, or in a clause with a full verb."""
        clause = breaks.cumsum()
        has_verb = np.bincount(clause, self._is("VV")[tags]) > 0
        modifies = np.roll(self._is("ADJ", "CARD")[tags] & ~breaks, -1)
        classes[self._is("ADJ(D)")[tags] & (has_verb[clause] | modifies)] = ADVERB
