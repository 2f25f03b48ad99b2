"""Notice a corpus in another language than the one chosen, before a long build starts."""

import polars as pl

from semgraph.corpus.grammar.segmenting import SEGMENTERS
from semgraph.corpus.index.sentences import WORD
from semgraph.corpus.index.stopwords import language_names, stopwords
from semgraph.errors import Message

DOCUMENTS, CHARACTERS = 100, 20_000  # of the corpus, and of each of those, that are looked at
FEWEST_SIGNS = 4  # different stop words
USUAL = 0.15  # of a text's words are stop words of its language, at the least
KANA = 0.1  # of Japanese text is in its syllables, at the least


def language_fault(texts: pl.Series, language: str) -> str | None:
    """Return what to tell the user if the texts are plainly in another language.

    >>> texts = pl.Series(["Er ging mit ihr in die Stadt und sah das Haus."])
    >>> print(language_fault(texts, "en"))
    The texts seem to be in German, and the language chosen is en. Change that with --language de.
    """
    some = texts.gather_every(max(1, len(texts) // DOCUMENTS)).str.head(CHARACTERS)
    letters, han, kana = (
        int(some.str.count_matches(pattern).sum())
        for pattern in (r"\p{L}", r"\p{Han}", r"[\p{Hiragana}\p{Katakana}]")
    )
    if 2 * (han + kana) > letters:
        # Old Japanese documents are written in Chinese characters alone.
        best = "ja" if kana >= KANA * letters or language == "ja" else "zh"
    else:
        best = _by_stop_words(some, language)
    if best == language:
        return None
    return Message(
        f"The texts seem to be in {language_names()[best]}, and the language chosen is {language}.",
        "Change that with {language:" + best + "}.",
    )


def _by_stop_words(texts: pl.Series, language: str) -> str:
    """Return `language`, unless the texts have over twice as many stop words of another."""
    words = texts.str.to_lowercase().str.extract_all(WORD).explode().drop_nulls()
    counts = words.filter(words.str.len_chars() > 1).alias("word").value_counts()
    signs = {
        code: counts.filter(pl.col("word").is_in(list(stopwords(code))))["count"]
        for code in (language, *(code for code in language_names() if code not in SEGMENTERS))
    }
    uses = {code: int(found.sum()) for code, found in signs.items()}
    best = max(uses, key=uses.__getitem__)
    least = max(USUAL * int(counts["count"].sum()), 2 * uses[language])
    return best if len(signs[best]) >= FEWEST_SIGNS and uses[best] > least else language
