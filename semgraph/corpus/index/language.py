"""Notice a corpus in another language than the one chosen, before a long build starts."""

import polars as pl

from semgraph.corpus.index.sentences import WORD
from semgraph.corpus.index.stopwords import stopwords
from semgraph.errors import Message

LANGUAGES = {
    "en": "English", "de": "German", "fr": "French", "es": "Spanish", "it": "Italian",
    "pt": "Portuguese", "nl": "Dutch", "sv": "Swedish", "pl": "Polish", "ru": "Russian",
}  # fmt: skip
DOCUMENTS, CHARACTERS = 300, 2000  # of the corpus, and of each of those, that are looked at
FEWEST_WORDS = 50
USUAL = 0.2  # of a text's words are stop words of its language, at the least


def language_fault(texts: pl.Series, language: str) -> str | None:
    """Return what to tell the user if the texts have far more stop words of another language.

    >>> texts = pl.Series(["Er ging mit ihr in die Stadt und sah das Haus."] * 9)
    >>> print(language_fault(texts, "en"))
    The texts seem to be in German, and the language chosen is en. Change that with --language de.
    """
    some = texts.gather_every(max(1, len(texts) // DOCUMENTS)).str.head(CHARACTERS)
    words = some.str.to_lowercase().str.extract_all(WORD).explode().drop_nulls()
    words = words.filter(words.str.len_chars() > 1)
    if len(words) < FEWEST_WORDS:
        return None
    parts = {
        code: words.is_in(list(stopwords(code))).sum() / len(words)
        for code in (language, *LANGUAGES)
    }
    best = max(parts, key=parts.__getitem__)
    if parts[best] < max(USUAL, 2 * parts[language]):
        return None
    return Message(
        f"The texts seem to be in {LANGUAGES[best]}, and the language chosen is {language}.",
        "Change that with {language:" + best + "}.",
    )
