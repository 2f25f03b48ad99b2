"""The parts of speech that a user can name, and the tags of common tag sets that mean them."""

import re
from functools import cache

CLASSES = ("noun", "verb", "adjective", "adverb", "name", "other")
SHORT_NAMES = {"adj": "adjective", "adv": "adverb", "propn": "name"}
# Universal Dependencies, Penn, CLAWS, STTS, TreeTagger's sets, and the letters of lemma-n.
TAGS = {
    "name": r"NAME|PROPN|NNPS?|NP.*|NE|NAM|NPR",
    "adverb": r"ADV.*|AV[0PQ]|W?RB.?|R[AEGLPRT].*|R|PROAV|PAV|PWAV",
    "adjective": r"ADJ.*|AJ.|J.*|A|ORD",
    "verb": r"AUX|MD|V.*",
    "noun": r"NOUN|NOM|NN.*|NC.*|ND1|N[12]?|SUBST",
}


@cache
def class_of(tag: str) -> str:
    """Return the part of speech that a tag stands for.

    >>> [class_of(tag) for tag in ("NNS", "NNP", "vvd", "ADJ(A)", "NUM")]
    ['noun', 'name', 'verb', 'adjective', 'other']
    """
    return next((name for name, tags in TAGS.items() if re.fullmatch(tags, tag.upper())), "other")
