"""A sense's phrase can be read without its sentence."""

import polars as pl
import pytest

from semgraph.analysis.phrases import typical_phrases
from semgraph.corpus.index.lexicon import is_content

NOUNS = ["army", "navy", "farmer", "banker", "judge", "senator"]


@pytest.mark.parametrize(
    ("word", "texts", "phrase"),
    [
        ("hand", [f"But on the other hand the {noun} waits." for noun in NOUNS], "the other hand"),
        ("afford", [f"The {noun} can no longer afford it." for noun in NOUNS], "no longer afford"),
        ("declined", ["Then Mexico declined to accept it."], "Mexico declined to accept"),
    ],
)
def test_a_phrase_keeps_the_small_words_that_it_needs(word, texts, phrase):
    uses = pl.DataFrame({"text": texts}).with_row_index("document")
    start = pl.col("text").str.find(word)
    uses = uses.with_columns(start=start, end=start + len(word), sense=pl.lit("s1"), typical=1)
    assert phrase in typical_phrases(uses, lambda word: is_content(word, "en"))["s1"]
