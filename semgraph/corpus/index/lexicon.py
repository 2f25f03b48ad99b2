"""Spellings to forms, and forms to their lemmas."""

import re
import unicodedata
from collections.abc import Collection

import polars as pl

from semgraph.corpus.grammar.classes import class_of
from semgraph.corpus.grammar.segmenting import SEGMENTERS
from semgraph.corpus.grammar.variants import modern_forms
from semgraph.corpus.index.stopwords import stopwords

CASED = ("de",)  # languages in which a capital tells one word from another: Macht, macht
STEMMERS = {"en": "english", "de": "german"}
ENDINGS = {"en": ("s", "es", "d", "ed", "ing"), "de": ("s", "es", "n", "en", "e", "em", "er")}
LONGEST_WORD = 60
RARE = 0.05
ANALYSED = 100_000  # readings; the rarer ones get their lemmas from the dictionary alone
PLAIN = str.maketrans(
    {"’": "'", "\u00ad": None, "‐": "-", "‑": "-", "İ": "i", "\u0364": "\u0308", "ꝛ": "r"}
)
ILLEGIBLE = "\u02d1"  # what a reader puts for letters that an edition could not read
HAN = re.compile("[\u3400-\u9fff]")  # one of these alone is a word


def fold(spelling: str, language: str | None = None) -> str:
    """Return a spelling as it is indexed.

    >>> fold("O’Clock"), fold("Oﬃce"), fold("Koͤnig"), fold("İnsan IŞIK", "tr")
    ("o'clock", 'office', 'könig', 'insan ışık')
    """
    if not spelling.isascii():
        spelling = unicodedata.normalize("NFKC", spelling).translate(PLAIN)
    lower = (spelling.replace("I", "ı") if language == "tr" else spelling).lower()
    return unicodedata.normalize("NFKC", lower)


def is_content(form: str, language: str, own_stop: frozenset[str] | None = None) -> bool:
    """Say whether a form is no stop word, numeral, single letter or negated auxiliary."""
    stop = stopwords(language) if own_stop is None else own_stop
    if form in stop or form.endswith("n't") or ILLEGIBLE in form:
        return False
    if len(form) < 2:
        return bool(HAN.match(form))
    return form[0].isalpha() and not ("-" in form and stop.issuperset(form.split("-")))


def with_forms(spellings: pl.DataFrame, language: str) -> pl.DataFrame:
    """Add each `spelling`'s `form`, that form in `modern` spelling, and whether it is `listed`.

    `listed` says that the dictionary has it as a common word, not as a name.
    """
    forms = pl.Series(
        [fold(spelling, language) for spelling in spellings["spelling"]], dtype=pl.String
    )
    capital = pl.col("spelling").str.contains(r"^\p{Lu}")
    table = spellings.with_columns(form=forms, capital=capital)
    if language in SEGMENTERS:
        return table.with_columns(modern="form", listed=True)
    from simplemma.strategies import DictionaryLookupStrategy  # browsing has no need of it

    look_up, stop = DictionaryLookupStrategy().get_lemma, stopwords(language)
    short = table.filter(pl.col("form").str.len_chars().is_between(1, LONGEST_WORD))
    found = short.group_by("form").agg(pl.col("count").sum(), pl.col("capital").all())
    names = set(found.filter("capital")["form"])
    modern = modern_forms(
        dict(found.select("form", "count").iter_rows()), names, language,
        lambda form: form in stop or bool(form and look_up(form, language)),
    )  # fmt: skip
    table = table.with_columns(modern=pl.col("form").replace(modern))
    answers = ((form, look_up(form, language)) for form in table["modern"].unique() if form)
    common = [form for form, answer in answers if answer and not answer[0].isupper()]
    return table.with_columns(listed=pl.col("modern").is_in(common))


def lexicon_of(
    readings: pl.DataFrame, language: str, own_stop: Collection[str] | None
) -> pl.DataFrame:
    """Return the readings that are words, each with a `lemma`, a `pos`, and whether it is `stop`.

    A reading is a spelling with what a tagged file says of it (`lemma`, `tag`), which stands, and
    with what the tagger says (`guess`, `pos`). `own_stop` replaces the language's stop words.
    """
    form, lemma, count = pl.col("form"), pl.col("lemma"), pl.col("count")
    table = readings.filter(
        form.str.contains(r"\p{L}"), form.str.contains(r"^\w"), form.str.len_chars() <= LONGEST_WORD
    )
    classes = {tag: class_of(tag) for tag in table["tag"].drop_nulls().unique()}
    own_pos = pl.col("tag").replace_strict(classes, default=None, return_dtype=pl.String)
    plain = table.filter(lemma.is_null())
    if plain["guess"].count():
        plain = _join_new_words(_from_tagger(plain, language), language)
    elif len(plain):
        plain = _keep_bases(_from_dictionary(plain, language))
    table = pl.concat([plain, _as_given(table.drop_nulls("lemma"), language)])
    table = table.with_columns(pos=pl.coalesce(own_pos, "pos")).drop("guess")

    stop = None if own_stop is None else frozenset(fold(w, language) for w in own_stop)
    texts = pl.concat([table["modern"], table["lemma"].str.to_lowercase()]).unique()
    listed = [text for text in texts if not is_content(text, language, stop)]
    function = pl.col("modern").is_in(listed) | lemma.str.to_lowercase().is_in(listed)
    if language in CASED and own_stop is None:
        function &= ~lemma.str.contains(r"^\p{Lu}\p{L}") | pl.col("pos").ne_missing("noun")  # Sein
    mostly = 2 * (count * function).sum() > count.sum()
    return table.with_columns(stop=mostly.over("lemma")).sort("id")


def _as_given(table: pl.DataFrame, language: str) -> pl.DataFrame:
    lemmas, listed = [], []
    for given, modern, tag in table.select("lemma", "modern", "tag").iter_rows():
        lemma = fold(given, language)
        lemma = lemma if lemma[:1].isalnum() and len(lemma) <= LONGEST_WORD else modern
        noun = language in CASED and given[0].isupper()
        lemmas.append(lemma.capitalize() if noun else lemma)
        listed.append(class_of(tag or "") != "name" and (noun or given == given.lower()))
    return table.with_columns(
        pl.Series("lemma", lemmas, pl.String), pl.Series("listed", listed, pl.Boolean)
    )


def _from_tagger(table: pl.DataFrame, language: str) -> pl.DataFrame:
    from semgraph.corpus.grammar.lemmas import Lemmas

    lemmas, key = Lemmas(language, set(table["modern"])), ["modern", "guess", "pos"]
    asked = table.group_by(key).agg(pl.col("count").sum())
    asked = asked.sort("count", *key, descending=True).drop("count")
    answers = [
        lemmas.of(form, tag, pos, rank < ANALYSED)
        for rank, (form, tag, pos) in enumerate(asked.iter_rows())
    ]
    found = asked.hstack(pl.DataFrame(answers, ["found", "mended"], orient="row"))
    table = table.join(found, key).with_columns(lemma="found", pos="mended").drop("found", "mended")
    return table.with_columns(listed=pl.col("pos") != "name") if language in CASED else table


def _from_dictionary(table: pl.DataFrame, language: str) -> pl.DataFrame:
    import simplemma

    lemmatize = simplemma.Lemmatizer(cache_max_size=0).lemmatize
    lemmas = {}
    for form in table["modern"].unique():
        answer = lemmatize(form, language)
        if answer == form:
            proper = lemmatize(form.capitalize(), language)  # Romanorum
            answer = proper if proper.istitle() else answer
        lemmas[form] = fold(answer, language) or form
    return table.with_columns(lemma=pl.col("modern").replace_strict(lemmas))


def _join_new_words(table: pl.DataFrame, language: str) -> pl.DataFrame:
    """Give a form that the dictionary lacks the lemma of its stem, if the corpus has that too.

    So `llms` goes with `llm`. A form that is always capitalised may be a surname, and stays apart.
    """
    from nltk.stem.snowball import SnowballStemmer

    stem = SnowballStemmer(STEMMERS[language]).stem
    form, lemma = pl.col("modern"), pl.col("lemma")
    lemmas = dict(table.sort("count", "id").select(form, lemma).iter_rows())
    plain = ~pl.col("spelling").str.contains(r"^\p{Lu}(\p{Ll}+|\p{Lu}+)$")
    unknown = ~pl.col("listed") & (form == lemma.str.to_lowercase())
    joined = {}
    for new in table.filter(unknown, plain)["modern"].unique():
        for base in (new.removesuffix(ending) for ending in ENDINGS[language]):
            if base != new and len(base) > 2 and base in lemmas and stem(new) in (stem(base), new):
                joined[new] = lemmas[base]
                break
    return table.with_columns(
        lemma=pl.when(unknown).then(form.replace_strict(joined, default=lemma)).otherwise(lemma)
    )


def _keep_bases(table: pl.DataFrame) -> pl.DataFrame:
    """Leave a form with its own inflections: `partie` goes with `parties`, not with `partir`."""
    form, lemma, count = pl.col("modern"), pl.col("lemma"), pl.col("count")
    inflected = table.filter(form != lemma).group_by(modern=lemma).agg(inflected=count.sum())
    is_base = pl.col("inflected") >= RARE * count.sum().over(form)
    return (
        table.join(inflected, on="modern", how="left", maintain_order="left")
        .with_columns(lemma=pl.when(is_base).then(form).otherwise(lemma))
        .drop("inflected")
    )
