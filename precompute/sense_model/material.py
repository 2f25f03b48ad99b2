"""What the models learn from: SemCor, and WordNet's examples and definitions."""

import random
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from semgraph.models.dictionaries.entries import as_use, find_word
from semgraph.models.dictionaries.wordnet import WordNet

# SemCor tags a name as a person, a group or a place.
NAMES = frozenset({"n00007846", "n00031264", "n00027167"})
DEFINITIONS = {"n": 6_000, "other": 3_000}  # in each leg of the training
# The words of DWUG EN and CoarseWSD on which the models are measured, and so are not trained.
MEASURED = frozenset(
    """
    afternoon apple attack bank bow chef circle club contemplation deck donkey edge face
    fiction heel hood lane mole pin player pound prop rag rally risk savage spring stab
    stroke thump tip trunk word
    """.split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Tag:
    start: int
    end: int
    lemma: str
    synset: str


@dataclass(frozen=True)
class Tagged:
    text: str
    tags: tuple[Tag, ...]


def is_held_out(lemma: str) -> bool:
    """Say whether a lemma is of the tenth that is kept for measuring."""
    return zlib.crc32(f"13 {lemma}".encode()) % 10 == 0


def is_trained(lemma: str) -> bool:
    return not is_held_out(lemma) and lemma not in MEASURED


class Material:
    """`synsets` has all of WordNet's, and `senses` the keys of each lemma's."""

    def __init__(self, wordnet: WordNet, nltk_data: Path) -> None:
        self.synsets = {key: wordnet.synset(key) for key in wordnet.every_key()}
        senses = defaultdict(list)
        for key, synset in self.synsets.items():
            for lemma in dict.fromkeys(word.lower() for word in synset.words):
                senses[lemma].append(key)
        self.senses = dict(senses)
        rows = map(str.split, wordnet.read("index.sense").decode().splitlines())
        self._keys = {row[0]: " nvara"[int(row[0].split("%")[1][0])] + row[1] for row in rows}
        self._semcor = nltk_data / "corpora" / "semcor.zip"

    def semcor(self, folders: tuple[str, ...] = ("brown1", "brown2")) -> Iterator[Tagged]:
        """The third folder, brownv, tags only verbs."""
        with zipfile.ZipFile(self._semcor) as archive:
            for name in sorted(archive.namelist()):
                if name.endswith(".xml") and name.split("/")[1] in folders:
                    yield from map(self._sentence, ElementTree.XML(archive.read(name)).iter("s"))

    def _sentence(self, tokens: Element) -> Tagged:
        text, tags = "", []
        for token in tokens:
            word = (token.text or "").replace("_", " ")
            if text and not re.match(r"[.,;:!?)']|n't", word) and text[-1] not in "(`":
                text += " "
            word, lemma = word.replace("''", '"'), token.get("lemma", "")
            if key := self._keys.get(f"{lemma}%{token.get('lexsn', '').split(';')[0]}"):
                lemma = word.lower() if token.get("pn") else lemma.replace("_", " ")
                tags.append(Tag(len(text), len(text) + len(word), lemma, key))
            text += word
        return Tagged(text.replace("``", ' "'), tuple(tags))

    def examples(self) -> Iterator[Tagged]:
        """WordNet's example sentences, for words that have several senses."""
        for key, synset in self.synsets.items():
            for text in synset.examples:
                spans = ((word.lower(), find_word(word, text)) for word in synset.words)
                lemma, span = next((found for found in spans if found[1]), ("", None))
                if span and len(self.senses[lemma]) > 1:
                    yield Tagged(text, (Tag(*span, lemma, key),))

    def definitions(self, seed: int) -> Iterator[Tagged]:
        """Some definitions written as uses, so that one model can read both."""
        pairs = [(w, k) for w, keys in self.senses.items() if len(keys) > 2 for k in keys]
        pairs = [(lemma, key) for lemma, key in pairs if " " not in lemma]
        random.Random(seed).shuffle(pairs)
        for part, count in DEFINITIONS.items():
            for lemma, key in [p for p in pairs if (p[1][0] == "n") == (part == "n")][:count]:
                text, start, end = as_use(lemma, self.synsets[key].definition)
                yield Tagged(text, (Tag(start, end, lemma, key),))

    @cached_property
    def uses(self) -> list[Tagged]:
        """The tagged sentences that may be trained on."""
        return without_held_out([*self.semcor(), *self.examples()])


def without_held_out(sentences: Iterable[Tagged]) -> list[Tagged]:
    kept = []
    for sentence in sentences:
        if tags := [tag for tag in sentence.tags if is_trained(tag.lemma)]:
            kept.append(Tagged(sentence.text, tuple(tags)))
    return kept
