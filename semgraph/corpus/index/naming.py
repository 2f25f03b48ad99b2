"""The name that each word is shown under, and that opens it when typed."""

import polars as pl

from semgraph.corpus.grammar.variants import standard
from semgraph.corpus.index.lexicon import RARE


def name_words(lexicon: pl.DataFrame, language: str) -> pl.DataFrame:
    """Add each row's `standard` spelling and its `word`, from `modern`, `lemma`, `count`, `pos`.

    A word is named by the commonest spelling of its lemma, or by its commonest form if the corpus
    lacks the lemma. A name means what most uses so spelt mean, so a rarer word adds its part of
    speech.

    >>> rows = [("left", "leave", 90, "verb"), ("leave", "leave", 9, "verb")]
    >>> rows += [("left", "left", 9, "noun"), ("troops", "troop", 9, "noun")]
    >>> lexicon = pl.DataFrame(rows, ["modern", "lemma", "count", "pos"], orient="row")
    >>> name_words(lexicon, "en")["word"].to_list()
    ['leave', 'leave', 'left/noun', 'troops']
    """
    modern, lemma, count, shown = map(pl.col, ("modern", "lemma", "count", "shown"))
    capitalised = modern.str.head(1).str.to_uppercase() + modern.str.slice(1)
    lexicon = lexicon.with_columns(standard=standard(modern, language))
    forms = (
        lexicon.group_by(
            lemma, "standard",
            shown=pl.when(lemma.str.contains(r"^\p{Lu}")).then(capitalised).otherwise(modern),
        )
        .agg(count.sum())
        .sort(count, lemma, shown, descending=[True, False, False])
        .with_columns(
            owned=shown.is_first_distinct(),
            cites=pl.col("standard") == standard(lemma.str.to_lowercase(), language),
        )
    )  # fmt: skip
    # The lemma of a phrase is often no phrase that anyone uses (unite state), and a stray spelling
    # (country-man) should not name countrymen.
    plain = ~lemma.str.contains(" ") & ((shown == lemma) | ~shown.str.contains("[- ]"))
    usual = plain | (count >= RARE * count.sum().over(lemma))
    cites, owned = pl.col("cites"), pl.col("owned")
    names = forms.with_columns(cites & usual).group_by(lemma).agg(
        cited=shown.filter(cites & owned).first(),
        shared=shown.filter(cites).first(),
        commonest=shown.filter(owned).first(),
    )  # fmt: skip
    pos = "/" + pl.col("pos")
    word = pl.coalesce(
        "cited", pl.col("shared") + pos, "commonest", lemma + pos.fill_null("/other")
    )
    named = lexicon.join(names, "lemma", maintain_order="left").with_columns(word=word)
    return named.drop("cited", "shared", "commonest")
