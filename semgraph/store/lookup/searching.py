"""Find in the sentences what the index does not list: a phrase, a numeral, nation's."""

import re
from collections.abc import Collection, Sequence

import polars as pl

from semgraph.corpus.grammar.segmenting import SEGMENTERS
from semgraph.store.texts import Texts

FEW = 100_000  # uses of the rarest word; with more, reading all sentences is quicker
# The letters of a form that the texts may print otherwise.
PRINTED = {
    "'": "['’]", "-": "[-‐‑]", "i": "[iİ]", "ı": "[ıI]", "s": "[sſ]",
    "ä": "(?:ä|a\u0364)", "ö": "(?:ö|o\u0364)", "ü": "(?:ü|u\u0364)",
}  # fmt: skip
FOUND = {"sentence": pl.UInt32, "start": pl.UInt16, "end": pl.UInt16}


def search(
    texts: Texts, parts: Sequence[Collection[str]], hyphens: bool, excluded: Collection[str] = ()
) -> pl.DataFrame:
    """Return `sentence`, `start`, `end`, `period` and `repeat` wherever the parts stand in a row.

    Each part is a choice of spellings. A space divides them or, with `hyphens`, a hyphen. What
    stands nowhere on its own is looked for inside hyphenated words, as soviet in anti-soviet.
    """
    choices = ("|".join(map(_pattern, sorted(part, key=len, reverse=True))) for part in parts)
    pattern = ("[- ]" if hyphens else " ").join(f"(?:{choice})" for choice in choices)
    near = _uses_of_rarest(texts, parts)
    if near is None:
        sentences = texts.sentences_matching(f"(?i){pattern}")
    else:
        ids = near["sentence"].unique().sort()
        sentences = texts.sentences(ids).with_columns(ids)

    inside = r"(?:(?<!\w)|(?!\w))", r"(?:(?<!\w)|(?!\w))"
    alone = inside[0] + r"(?<!\w-)", inside[1] + r"(?!-\w)"
    rows: list[tuple[int, int, int]] = []
    for before, after in [("", "")] if texts.language in SEGMENTERS else [alone, inside]:
        find = re.compile(before + pattern + after, re.IGNORECASE).finditer
        rows = rows or [
            (sentence, *match.span())
            for sentence, text in sentences.select("sentence", "text").iter_rows()
            for match in find(text)
            if match.group().lower() not in excluded
        ]
    found = pl.DataFrame(rows, FOUND, orient="row")
    found = found.join(sentences.select("sentence", "text"), "sentence", maintain_order="left")
    found = found.with_columns(texts.period_of(found["sentence"]))
    repeat = ~pl.struct("text", "start", "period").is_first_distinct()
    if near is not None:
        copied = near.group_by("sentence").agg(pl.col("repeat").all()).filter("repeat")
        repeat |= pl.col("sentence").is_in(copied["sentence"].implode())
    return found.with_columns(repeat=repeat).drop("text")


def _pattern(spelling: str) -> str:
    """Return a pattern that Python and Polars read alike, which that of `re.escape` is not."""
    return "".join(PRINTED.get(c) or "\\" * (c in r"\.+*?()|[]{}^$") + c for c in spelling)


def _uses_of_rarest(texts: Texts, parts: Sequence[Collection[str]]) -> pl.DataFrame | None:
    """Return the uses of all forms that hold the rarest part, or None if those would not help."""
    form = pl.col("form")
    known = [
        (forms["uses"].arr.sum().sum(), sorted(part))
        for part in parts
        if (forms := texts.forms.filter(form.is_in(list(part))))["form"].n_unique() == len(part)
    ]
    if not known or min(known)[0] > FEW:
        return None
    piece = f"(?:^|[-'])(?:{'|'.join(map(_pattern, min(known)[1]))})(?:$|[-'])"
    forms = texts.forms.filter(form.str.contains(piece))
    uses = texts.uses(forms["word"].unique().to_list())
    return uses.filter(form.is_in(forms["id"].implode()))
