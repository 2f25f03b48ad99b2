"""What a user may have meant by something that the texts lack."""

import difflib
from itertools import islice, product

import polars as pl

from semgraph.store.lookup.searching import search
from semgraph.store.texts import Texts

SUGGESTED = 5
COMPARED = 20_000  # of the commonest forms of a like length
ALIKE = 0.7
TRIED = 12  # phrases, each of which is searched for


def near_spellings(texts: Texts, text: str) -> tuple[str, ...]:
    """Return forms and phrases of the texts that are spelt much like `text`, the nearest first."""
    near = _near_forms(texts, text)
    if len(parts := text.split()) > 1:
        choices = [[part] if _is_form(texts, part) else _near_forms(texts, part) for part in parts]
        tried = (words for words in islice(product(*choices), TRIED) if list(words) != parts)
        mended = [
            " ".join(words) for words in tried if len(search(texts, [[w] for w in words], True))
        ]
        near = mended or near
    return tuple(near[:SUGGESTED])


def _is_form(texts: Texts, text: str) -> bool:
    # Studies of formats 1 and 2 have no forms for stop words.
    return text in texts.stop_forms or bool(texts.lexicon.spelt(text))


def _near_forms(texts: Texts, text: str) -> list[str]:
    form = pl.col("form")
    alike = form.str.len_chars().cast(pl.Int64).is_between(len(text) - 2, len(text) + 2)
    counts = (
        texts.forms.filter(alike, form != text).group_by(form).agg(pl.col("uses").arr.sum().sum())
    )
    known = counts.top_k(COMPARED, by=["uses", "form"])
    uses = dict(known.iter_rows())

    def nearness(other: str) -> tuple[bool, float, int]:
        """Two letters that changed places are the commonest slip, and difflib makes much of it."""
        ratio = difflib.SequenceMatcher(None, other, text).ratio()
        return sorted(other) == sorted(text), round(ratio, 1), uses[other]

    found = difflib.get_close_matches(text, uses, 10 * SUGGESTED, ALIKE)
    return sorted(found, key=nearness, reverse=True)[:SUGGESTED]
