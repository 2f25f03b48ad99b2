"""Examples of the senses that SemCor lacks, made by putting a relative in a tagged word's place.

SemCor tags a sixth of WordNet's senses, and few rare ones. "The *spy* was caught" also shows
how that sense of *mole* is used.
"""

import random
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from precompute.sense_model.material import NAMES, Material, Tag, Tagged, is_trained

# Hypernyms, hyponyms, similar adjectives and verb groups.
LINKS = {"@", "~", "&", "$"}
SYNONYMS = 0.5  # how often a synonym is taken, where there are other relatives too


def ending(form: str, lemma: str) -> str:
    endings = (e for e in ("s", "ed", "ing") if form.endswith(e) and not lemma.endswith(e))
    return next(endings, "")


def with_relatives(
    material: Material, sentences: Iterable[Tagged], share: float, rng: random.Random
) -> list[Tagged]:
    """Replace a share of the tagged words by relatives that have several senses, mostly rare."""
    sentences = list(sentences)
    seen = Counter((tag.lemma, tag.synset) for sentence in sentences for tag in sentence.tags)
    forms = {
        (tag.lemma, tag.synset[0], ending(form, tag.lemma)): form
        for sentence in sentences
        for tag in sentence.tags
        if (form := sentence.text[tag.start : tag.end]).islower()
    }

    def inflected(word: str, part: str, end: str) -> str | None:
        if not end:
            return word
        if end == "s" and not re.search(r"([sxzyof]|[cs]h|man)$", word):
            return f"{word}s"
        return forms.get((word, part, end))

    def named(keys: Iterable[str], end: str) -> list[tuple[str, str, str]]:
        return [
            (form, word, key)
            for key in keys
            for word in material.synsets[key].words
            if word.isalpha() and word.islower() and is_trained(word)
            if len(material.senses[word]) > 1 and (form := inflected(word, key[0], end))
        ]

    @cache
    def relatives(lemma: str, key: str, end: str) -> list[list[tuple[str, str, str]]]:
        linked = [other for link, other in material.synsets[key].links if link in LINKS]
        return [[r for r in named(keys, end) if r[1] != lemma] for keys in ([key], linked)]

    def chosen(form: str, tag: Tag) -> tuple[str, str, str]:
        end = ending(form, tag.lemma)
        if rng.random() < share and tag.synset not in NAMES and (end or form == tag.lemma):
            synonyms, others = relatives(tag.lemma, tag.synset, end)
            if found := (synonyms if rng.random() < SYNONYMS else others) or synonyms or others:
                return rng.choices(found, [1 / (1 + seen[r[1:]]) for r in found])[0]
        return form, tag.lemma, tag.synset

    changed = []
    for sentence in sentences:
        text, at, tags = "", 0, []
        for tag in sentence.tags:
            form, lemma, key = chosen(sentence.text[tag.start : tag.end], tag)
            text += sentence.text[at : tag.start] + form
            tags.append(Tag(len(text) - len(form), len(text), lemma, key))
            at = tag.end
        changed.append(Tagged(text + sentence.text[at:], tuple(tags)))
    return changed
