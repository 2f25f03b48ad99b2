"""Spellings of one word: haue and have, Theil and Teil, labour and labor, to-day and today."""

import re
from collections.abc import Callable, Collection, Mapping

import polars as pl

Rules = tuple[tuple[str, str], ...]
# These rewrite a form that the dictionary lacks into one that it has.
SURE: dict[str, Rules] = {
    "en": (
        ("vv", "w"), ("^v(?=[^aeiouyv])(?=.*[aeiou]|.$)", "u"), ("æ", "e"),
        ("(?<=[aeioulr])u(?=[aeiouy])", "v"), ("(?:^|(?<=[aeobdn]))i(?=[aeou])", "j"),
        ("y'd$", "ied"), ("'d$", "ed"),
    ),
    "de": (
        ("th", "t"), ("ey", "ei"), ("^v(?=[nm])", "u"), ("ß", "ss"), ("^ae", "ä"), ("^oe", "ö"),
        ("^ue", "ü"), ("(?<=...)ir(?=(en|t|te[mnrs]?|ung|ungen)$)", "ier"),
    ),
    "fr": (("oi(?=(s|t|ent)$)", "ai"), ("(?<=[ae]n)s$", "ts"), ("oe", "œ")),
    "la": (("j", "i"), ("æ", "ae"), ("œ", "oe")),
    "ru": (("ъ$", ""), ("[iіѵ]", "и"), ("ѣ", "е"), ("ѳ", "ф"), ("аго$", "ого"), ("ыя$", "ые")),
}  # fmt: skip
# These would also turn new words into old ones, so they need a corpus that is in old spelling.
LOOSE: dict[str, Rules] = {
    "en": (
        ("ie$", "y"), ("(?<=..)e(?=s?$)", ""), ("(?<=.)y(?=.)", "i"), ("ick(?=s?$)", "ic"),
        (r"(?<=..)([lrnmtdgp])\1e?(?=s?$)", r"\1"), ("(?<=...)eth$", "es"), ("(?<=...)eth$", "s"),
    ),
    "de": (
        ("c(?=[aoulrt])", "k"), ("c(?=[eiä])", "z"), ("ae", "ä"), ("oe", "ö"), ("ue", "ü"),
        ("dt", "t"), ("ff", "f"), ("(?<=[lnr])ck", "k"), ("(?<=[lnr])tz", "z"), ("y", "i"),
    ),
}  # fmt: skip
OLD = 0.001  # of a corpus's words yield to the sure rules, for it to be in old spelling
STEPS = 3  # rules that one form may need
# Lemmas that these make equal are one word, whether or not the dictionary has both.
ALIKE: dict[str, Rules] = {
    "en": (
        ("([aeiou][a-z]*[^aeiou ])our", "${1}or"), ("([aeiou][a-z]*[iy])s(e|ing|ation)", "${1}z$2"),
        ("(t|[ia]b)re(s?)$", "${1}er$2"), ("([cft]en)ce(s?)$", "${1}se$2"), ("amme(s?)$", "am$1"),
        ("([aeiouy][a-z]*)ick(s?)$", "${1}ic$2"), ("exion", "ection"), ("æ", "ae"), ("ö", "o"),
        ("ë", "e"),
    ),
    "de": (("ß", "ss"), ("th", "t"), ("Th", "T")),
    "fr": (("œ", "oe"),),
    "la": (("v", "u"), ("j", "i")),
    "ru": (("ё", "е"),),
}  # fmt: skip


def modern_forms(
    counts: Mapping[str, int], names: Collection[str], language: str, listed: Callable[[str], bool]
) -> dict[str, str]:
    """Return the modern form of each old one, given the corpus's forms and their `counts`.

    `names` are the forms that always have a capital. They need more: Greene is not green.

    >>> modern_forms({"lou'd": 1, "poste": 1, "post": 1}, (), "en", {"loved", "post"}.__contains__)
    {"lou'd": 'loved', 'poste': 'post'}
    """
    if language not in SURE:
        return {}
    unknown = [form for form in counts if form[0].isalpha() and not listed(form)]
    found = _rewritten(unknown, SURE[language], listed, counts)
    plain = {old: new for old, new in found.items() if old not in names or new in counts}
    if sum(map(counts.__getitem__, plain)) < OLD * sum(counts.values()):
        return {old: new for old, new in plain.items() if len(old) > 3}  # vp is no up
    rest = [form for form in unknown if form not in found]
    more = _rewritten(rest, SURE[language] + LOOSE.get(language, ()), listed, counts)
    nouns = language == "de"
    return found | {
        old: new for old, new in more.items() if old not in names or (nouns and new in counts)
    }


def _rewritten(
    forms: list[str], rules: Rules, listed: Callable[[str], bool], counts: Mapping[str, int]
) -> dict[str, str]:
    """Return the listed form that the fewest rules make of each, and of those the commonest."""
    patterns = [(re.compile(old), new) for old, new in rules]
    any_rule = re.compile("|".join(old for old, _ in rules))
    found = {}
    for form in filter(any_rule.search, forms):
        reached = {form}
        for _ in range(STEPS):
            # A rule may hold at only its first place: the second u of vertuous is a u.
            reached = {
                rule.sub(new, old, most)
                for old in reached for rule, new in patterns if rule.search(old) for most in (0, 1)
            }  # fmt: skip
            if words := sorted(filter(listed, reached)):
                found[form] = max(words, key=lambda word: counts.get(word, 0))
                break
    return found


def standard(text: pl.Expr, language: str) -> pl.Expr:
    """Return what the spellings of a lemma or of a modern form have in common.

    >>> pl.select(standard(pl.lit("labour-centre"), "en")).item()
    'laborcenter'
    """
    for old, new in ALIKE.get(language, ()):
        text = text.str.replace_all(old, new)
    return text.str.replace_all("[- ]", "")
