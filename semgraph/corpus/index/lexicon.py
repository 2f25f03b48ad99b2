"""Spellings to forms, and forms to the words that cover them."""

import unicodedata

import polars as pl

from semgraph.corpus.index.stopwords import stopwords

CASED = ("de",)  # languages in which a capital tells one word from another: Macht, macht
STEMMERS = {"en": "english", "de": "german"}
ENDINGS = {"en": ("s", "es", "d", "ed", "ing"), "de": ("s", "es", "n", "en", "e", "em", "er")}
LONGEST_WORD = 60
RARE = 0.05
PROPER_NOUNS = {"PROPN", "NNP", "NNPS", "NP", "NPS", "NP0", "NE", "NAM"}
LEXICON = {"form": pl.String, "lemma": pl.String, "listed": pl.Boolean}


def fold(spelling: str) -> str:
    """Return a spelling as it is indexed.

    >>> fold("O’Clock"), fold("Oﬃce")
    ("o'clock", 'office')
    """
    plain = unicodedata.normalize("NFKC", spelling).lower()
    return plain.replace("’", "'").replace("\u00ad", "")


def is_content(form: str, language: str) -> bool:
    """Say whether a form is indexed: no stop word, numeral, single letter or negated auxiliary."""
    stop = stopwords(language)
    if form in stop or not 1 < len(form) <= LONGEST_WORD or form.endswith("n't"):
        return False
    return form[0].isalpha() and not ("-" in form and stop.issuperset(form.split("-")))


def lexicon_of(spellings: pl.DataFrame, language: str) -> pl.DataFrame:
    """Return the spellings that are content, with `form`, `listed` and a `lemma` for each.

    A lemma from a tagged file stands. The others come from the dictionary.
    """
    plain = spellings.filter(pl.col("lemma").is_null()).drop("lemma", "pos")
    found = lemmatise(plain.group_by("spelling").agg(pl.col("count").sum()), language)
    rows = []
    tagged = spellings.drop_nulls("lemma")
    for number, spelling, given, pos in tagged.select("id", "spelling", "lemma", "pos").iter_rows():
        form, lemma = fold(spelling), fold(given)
        if is_content(form, language) and is_content(lemma, language):
            noun = language in CASED and given[0].isupper()
            listed = pos not in PROPER_NOUNS and (noun or given.islower())
            rows.append((number, form, lemma.capitalize() if noun else lemma, listed))
    own = pl.DataFrame(rows, {"id": pl.UInt32, **LEXICON}, orient="row")
    return pl.concat(
        [plain.join(found.drop("count"), "spelling"), tagged.drop("lemma", "pos").join(own, "id")]
    )


def lemmatise(spellings: pl.DataFrame, language: str) -> pl.DataFrame:
    """Add `form`, `lemma` and `listed` to `spelling` and `count`, and drop what is not content.

    `listed` says that the dictionary has the word as a common word, not as a name.
    """
    import simplemma  # slow to import, and browsing a study has no need of it

    lemmatizer = simplemma.Lemmatizer(cache_max_size=0)
    found: dict[str, tuple[str, bool]] = {}
    rows = []
    for spelling, count in spellings.select("spelling", "count").iter_rows():
        form = fold(spelling)
        if not is_content(form, language):
            continue
        capital = language in CASED and spelling[0].isupper()
        asked = form.capitalize() if capital else form
        if asked not in found:
            answer = lemmatizer.lemmatize(asked, language)
            listed = (capital or answer.islower()) and simplemma.is_known(asked, language)
            if answer == asked and language not in CASED:
                proper = lemmatizer.lemmatize(asked.capitalize(), language)  # Americans
                answer = proper if proper.istitle() else answer
            lemma = fold(answer)
            lemma = lemma if is_content(lemma, language) else form
            noun = language in CASED and answer[0].isupper()
            found[asked] = (lemma.capitalize() if noun else lemma, listed)
        rows.append((spelling, count, form, *found[asked]))
    table = pl.DataFrame(rows, {"spelling": pl.String, "count": pl.Int64, **LEXICON}, orient="row")
    table = _join_new_words(table, language)
    return table if language in CASED else _keep_bases(table)


def _join_new_words(table: pl.DataFrame, language: str) -> pl.DataFrame:
    """Give a form that the dictionary lacks the lemma of its stem, if the corpus has that too.

    So `llms` goes with `llm`. A form that is always capitalised may be a surname, and stays apart.
    """
    if language not in STEMMERS:
        return table
    from nltk.stem.snowball import SnowballStemmer

    stem = SnowballStemmer(STEMMERS[language]).stem
    lemmas = dict(table.sort("count", "spelling").select("form", "lemma").iter_rows())
    plain = ~pl.col("spelling").str.contains(r"^\p{Lu}(\p{Ll}+|\p{Lu}+)$")
    unknown = table.filter(~pl.col("listed"), pl.col("form") == pl.col("lemma"), plain)["form"]
    joined = {}
    for form in unknown.unique():
        for ending in ENDINGS[language]:
            base = form.removesuffix(ending)
            if (
                base != form
                and len(base) > 2
                and base in lemmas
                and stem(form) in (stem(base), form)
            ):
                joined[form] = lemmas[base]
                break
    return table.with_columns(lemma=pl.col("form").replace_strict(joined, default=pl.col("lemma")))


def _keep_bases(table: pl.DataFrame) -> pl.DataFrame:
    """Leave a form with its own inflections: `meeting` goes with `meetings`, not with `meet`."""
    form, lemma, count = pl.col("form"), pl.col("lemma"), pl.col("count")
    inflected = table.filter(form != lemma).group_by(form=lemma).agg(inflected=count.sum())
    is_base = pl.col("inflected") >= RARE * count.sum().over("form")
    return (
        table.join(inflected, on="form", how="left", maintain_order="left")
        .with_columns(lemma=pl.when(is_base).then(form).otherwise(lemma))
        .drop("inflected")
    )


def name_words(forms: pl.DataFrame) -> pl.DataFrame:
    """Return `lemma` and `word`, the name that it is shown under, from `form`, `lemma`, `count`.

    The name is the lemma, unless the corpus hardly has it: then it is the commonest form.

    >>> forms = pl.DataFrame({"form": ["united", "unite"], "lemma": "unite", "count": [900, 9]})
    >>> name_words(forms).rows()
    [('unite', 'united')]
    """
    form, lemma, count = pl.col("form"), pl.col("lemma"), pl.col("count")
    lemmas = (
        forms.group_by("lemma", "form")
        .agg(count.sum())
        .sort("count", "form", descending=[True, False])
        .group_by("lemma")
        .agg(
            commonest=form.first(),
            rare=count.filter(form == lemma.str.to_lowercase()).sum() < RARE * count.sum(),
        )
    )
    commonest = pl.col("commonest")
    capitalised = commonest.str.head(1).str.to_uppercase() + commonest.str.slice(1)
    commonest = pl.when(lemma.str.contains(r"^\p{Lu}")).then(capitalised).otherwise(commonest)
    free = commonest.is_unique() & ~commonest.is_in(lemma.implode())
    return lemmas.select(
        lemma, word=pl.when(pl.col("rare") & free).then(commonest).otherwise(lemma)
    )
