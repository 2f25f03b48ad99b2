"""Give the sense model every use of a word in one spelling, so that a spelling is never a sense."""

import polars as pl

from semgraph.corpus.grammar.variants import standard
from semgraph.corpus.index.lexicon import fold


def usual_spellings(forms: pl.DataFrame, language: str) -> dict[str, str]:
    """Return for each of `Texts.forms` that is a variant the commonest modern spelling of it."""
    form, key = pl.col("form"), pl.col("standard")
    counts = forms.group_by(form, pl.coalesce(key, form).alias("standard")).agg(
        pl.col("uses").arr.sum().sum()
    )
    variants = counts.filter(pl.len().over(key) > 1)
    usual = form.sort_by(standard(form, language) == key, "uses", form).last().over(key)
    return dict(variants.select(form, usual=usual).filter(form != pl.col("usual")).iter_rows())


def respell(uses: pl.DataFrame, usual: dict[str, str], language: str) -> pl.DataFrame:
    """Return `text`, `start` and `end` with each use in its usual spelling.

    Half of a hyphenated compound stands apart, as it does where the compound has a space.

    >>> uses = pl.DataFrame({"text": ["Haue.", "A post-office."], "start": [0, 2], "end": [4, 6]})
    >>> respell(uses, {"haue": "have"}, "en")["text"].to_list()
    ['Have.', 'A post office.']
    """
    texts, ends = [], []
    for text, start, end in uses.select("text", "start", "end").iter_rows():
        before, word, after = text[:start], text[start:end], text[end:]
        form = fold(word, language)
        # A long s or a small e above a letter is folded away, and has no form of its own.
        if (new := usual.get(form, form)) != word.lower():
            word = new.capitalize() if word[:1].isupper() else new
        if before.endswith("-") and before[-2:-1].isalpha():
            before = before[:-1] + " "
        if after.startswith("-") and after[1:2].isalpha():
            after = " " + after[1:]
        texts.append(before + word + after)
        ends.append(start + len(word))
    return uses.with_columns(
        pl.Series("text", texts, pl.String), pl.Series("end", ends, uses["end"].dtype)
    )
