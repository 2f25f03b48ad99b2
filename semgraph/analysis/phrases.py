"""Each sense's most typical short phrase, such as "men and women in uniform"."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import takewhile
from typing import NamedTuple

import polars as pl

TOKEN = re.compile(r"\w+(?:['’.-]\w+)*|[^\w\s]")
COMPOUND = re.compile(r"\b\w+(?:-\w+)+")
CHARACTERS = 70  # looked at on either side of a use
REACH = 4  # words from a use to the one that it keeps company with
LONGEST = 5  # words
FURTHER = 0.7  # what a phrase is worth for each small word inside it
COMPANY = 0.3  # what a document counts for, where it has the two words but not the very phrase
FIXED = 0.7  # a phrase takes in a further word that this much of its uses have
FIXED_SMALL = 0.9  # or this much, if it is a small word
IDIOM = 0.4  # of a sense's uses; so many make a phrase of small words alone: "on the other hand"
KNOWN = 3  # documents; a phrase from fewer is a chance pair
MOST_USES = 400  # of a sense; the most typical are enough
Words = tuple[str, ...]


class _Stretch(NamedTuple):
    """The words around a use, as far as any punctuation. The use is `words[at]`."""

    words: Words
    lower: Words
    at: int
    document: int
    weight: float


_Place = tuple[_Stretch, int]  # a use, and the word at which a phrase starts


def typical_phrases(uses: pl.DataFrame, is_content: Callable[[str], bool]) -> dict[str, str]:
    """Return a phrase for each `sense`: one that many documents use, and the other senses don't.

    Uses have `text`, `start`, `end`, `document` and how `typical` they are.

    >>> texts = ["Our men in uniform serve.", "Thank the men in uniform!", "A uniform rule holds."]
    >>> uses = pl.DataFrame({"text": texts, "start": [11, 17, 2], "end": [18, 24, 9]})
    >>> uses = uses.with_columns(sense=pl.Series(["a", "a", "b"]), typical=1)
    >>> typical_phrases(uses.with_row_index("document"), lambda word: len(word) > 2)
    {'a': 'men in uniform', 'b': 'uniform rule'}
    >>> uses = pl.DataFrame({"text": ["Of long-term care.", "I challenge Congress."]})
    >>> uses = uses.with_columns(start=pl.Series([8, 2]), end=pl.Series([12, 11]), typical=1)
    >>> uses = uses.with_columns(sense=pl.Series(["a", "b"]), document=0)
    >>> typical_phrases(uses, lambda word: word in ("care", "i"))
    {'a': 'long-term care', 'b': 'I challenge'}
    """
    is_content = cache(is_content)
    ranked = uses.drop_nulls("sense").sort("typical", descending=True, maintain_order=True)
    by_sense = {
        str(sense): list(_stretches(own.head(MOST_USES)))
        for (sense,), own in ranked.group_by("sense", maintain_order=True)
    }
    company = {sense: _company(own, is_content) for sense, own in by_sense.items()}
    phrases: dict[str, str] = {}
    for sense, own in by_sense.items():

        def telling(word: str, sense: str = sense) -> float:
            rates = {s: len(near.get(word, ())) / len(by_sense[s]) for s, near in company.items()}
            return (rates[sense] / sum(rates.values())) ** 2

        options = _ranked_phrases(own, company[sense], cache(telling), is_content)
        taken = {phrase.lower() for phrase in phrases.values()}
        phrases[sense] = next((p for p in options if p.lower() not in taken), _bare(own[0]))
    return dict(sorted(phrases.items()))


def _stretches(uses: pl.DataFrame) -> Iterator[_Stretch]:
    rows = uses.select("text", "start", "end", "document").iter_rows()
    for rank, (text, start, end, document) in enumerate(rows):
        first = max(0, start - CHARACTERS)
        # "long-term" is one word here, though the use may be only a part of it.
        compounds = (word.span() for word in COMPOUND.finditer(text, first, end + CHARACTERS))
        start, end = next(((a, b) for a, b in compounds if a <= start < end <= b), (start, end))
        # The outermost token may have been cut in two.
        before = TOKEN.findall(text, first, start)[bool(first) :]
        after = TOKEN.findall(text, end, end + CHARACTERS)
        after = after[: len(after) - (end + CHARACTERS < len(text))]
        left = _until_punctuation(before[::-1])[::-1]
        words = (*left, text[start:end], *_until_punctuation(after))
        if not first and len(left) == len(before) and not any(w.istitle() for w in words[1:2]):
            opens = words[0].istitle() and not re.match(r"I\b", words[0])
            words = (words[0].lower() if opens else words[0], *words[1:])
        lower = tuple(word.lower() for word in words)
        yield _Stretch(words, lower, len(left), document, 1 - rank / len(uses) / 2)


def _until_punctuation(tokens: list[str]) -> list[str]:
    return tokens[: next((i for i, t in enumerate(tokens) if not t[0].isalnum()), len(tokens))]


def _companions(use: _Stretch, is_content: Callable[[str], bool]) -> Iterator[int]:
    """Yield the place of the nearest content word on either side."""
    for step in (-1, 1):
        places = (use.at + step * gap for gap in range(1, REACH + 1))
        inside = (place for place in places if 0 <= place < len(use.words))
        if (place := next((p for p in inside if is_content(use.lower[p])), None)) is not None:
            yield place


def _company(uses: list[_Stretch], is_content: Callable[[str], bool]) -> dict[str, set[int]]:
    documents = defaultdict(set)
    for use in uses:
        for place in _companions(use, is_content):
            documents[use.lower[place]].add(use.document)
    return documents


def _ranked_phrases(
    uses: list[_Stretch],
    company: dict[str, set[int]],
    telling: Callable[[str], float],
    is_content: Callable[[str], bool],
) -> Iterator[str]:
    found: dict[tuple[Words, str], list[_Place]] = defaultdict(list)
    for use in uses:
        for place in _companions(use, is_content):
            first, last = sorted((place, use.at))
            found[use.lower[first : last + 1], use.lower[place]].append((use, first))

    def worth(key: tuple[Words, str]) -> float:
        (words, companion), places = key, found[key]
        documents = {use.document: use.weight for use, _ in reversed(places)}
        support = sum(documents.values()) + COMPANY * (len(company[companion]) - len(documents))
        return support * telling(companion) * FURTHER ** (len(words) - 2)

    frames = defaultdict(list)
    for use in uses:
        if use.at >= 2 and not any(map(is_content, use.lower[use.at - 2 : use.at])):
            frames[use.lower[use.at - 2 : use.at + 1]].append((use, use.at - 2))
    frame = max(frames.values(), key=len, default=[])
    if len(frame) >= max(IDIOM * len(uses), KNOWN * max(map(len, found.values()), default=1)):
        yield _grown(frame, 3, is_content)
    for key in sorted(found, key=worth, reverse=True):
        yield _grown(found[key], len(key[0]), is_content)


def _grown(places: list[_Place], size: int, is_content: Callable[[str], bool]) -> str:
    """Return a phrase with the words that nearly always adjoin it, or that it needs to be read."""
    best = (0, size)
    for before in range(LONGEST - size + 1):
        for after in range(LONGEST - size - before + 1):
            spans = [u.lower[at - before : at + size + after] for u, at in places if at >= before]
            whole = Counter(span for span in spans if len(span) == before + size + after)
            words, count = max(whole.items(), key=lambda pair: pair[1], default=((), 0))
            ends = (words[:1] if before else ()) + (words[-1:] if after else ())
            share = FIXED if all(map(is_content, ends)) else FIXED_SMALL
            if count >= max(3, share * len(places)) and len(words) > sum(best):
                best = (before, size + after)
    before, after = best
    use, first = places[0]
    # "Mexico declined" is a chance pair, which wants what follows: "to accept".
    if len({use.document for use, _ in places}) < KNOWN and first + size == use.at + 1:
        start = max(_companions(use, is_content), default=0)
        end = start + len(list(takewhile(is_content, use.lower[start:])))
        if use.at + 1 < start and end <= first + LONGEST:
            return " ".join(use.words[first:end])
    # "honor our international" wants its noun, whichever that is.
    open_ended = [
        (use, at)
        for use, at in places
        if at == use.at and any(map(is_content, use.lower[at + after : at + after + 1]))
    ]
    if 2 < size == after and before + after < LONGEST and len(open_ended) >= FIXED * len(places):
        places, after = open_ended, after + 1
    return _written([(use, at - before) for use, at in places if at >= before], before + after)


def _written(places: list[_Place], size: int) -> str:
    """Return a phrase as it is most often written."""
    return " ".join(Counter(use.words[at : at + size] for use, at in places).most_common(1)[0][0])


def _bare(use: _Stretch) -> str:
    return " ".join(use.words[max(0, use.at - 2) : use.at + 3])
