"""Sentences, lemmas, the index of uses, and what a typed word covers."""

from functools import partial

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semgraph.analysis.selection import counts_of, forms_of, select, uses_of
from semgraph.corpus.index.building import index_documents
from semgraph.corpus.index.lexicon import fold
from semgraph.corpus.index.sampling import priority, sample_uses
from semgraph.corpus.index.sentences import split_sentences, split_words
from semgraph.errors import CorpusError, WordError
from semgraph.pipeline.stages.streams import shuffled
from semgraph.store.texts import Texts, write_texts


def indexed(folder, *periods, language="en", **options):
    rows = [
        (t, str(1900 + t), f"{t}.{n}", text)
        for t, p in enumerate(periods)
        for n, text in enumerate(p)
    ]
    schema = {"period": pl.UInt16, "date": pl.String, "source": pl.String, "text": pl.String}
    documents = pl.DataFrame(rows, schema, orient="row").with_columns(group=pl.lit(None, pl.String))
    names = [str(1900 + t) for t in range(len(periods))]
    write_texts(folder, index_documents(documents, names, language, True, **options), documents)
    return Texts(folder, language, seed=0)


def spelt(texts, typed):
    uses = uses_of(texts, [select(texts, typed)])
    uses = uses.with_columns(texts.sentences(uses["sentence"])["text"])
    return [text[a:b] for text, a, b in uses.select("text", "start", "end").rows()]


@pytest.fixture
def news(tmp_path):
    return indexed(
        tmp_path,
        ["Mr. Trump's 3 casinos: “trumps” in 1990!", "The aid came. A medium of aid."],
        ["AIDS and the media. Foreign aid trumped it in the state of the union."],
    )


def test_only_content_words_count_for_vectors_and_the_vocabulary(news):
    counted = [name for name, uses in zip(news.names, news.distinct, strict=True) if uses.any()]
    assert sorted({news.names[word] for word in news.uses()["word"]}) == counted
    assert " ".join(counted) == "aid came casinos foreign media medium state trump union"


def test_a_word_covers_its_inflections_at_their_places(news):
    assert spelt(news, " TRUMP ") == ["Trump", "trumps", "trumped"]
    assert counts_of(news, select(news, "trump")).tolist() == [2, 1]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("aids", ["AIDS"]),
        ("media", ["media"]),
        ("=aid", ["aid"] * 3),
        ('"aid"', ["aid"] * 3),
        ("aid -aids", ["aid"] * 3),
        ("trump -trumps -trumped", ["Trump"]),
        ("state of the union", ["state of the union"]),
    ],
)
def test_exact_forms_exclusions_and_phrases(news, typed, expected):
    assert spelt(news, typed) == expected
    assert select(news, select(news, typed).key) == select(news, typed)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("trmup", "Near spellings: trump"),
        ("aid -cats", "forms of 'aid'"),
        ("trumps -trump", "one form"),
        ("", "No word"),
    ],
)
def test_what_cannot_be_found_says_why(news, typed, message):
    with pytest.raises(WordError, match=message):
        select(news, typed)


def test_words_that_the_dictionary_lacks_cover_their_inflections(tmp_path):
    texts = indexed(
        tmp_path,
        ["An LLM glorps. Two LLMs glorped a glorp. Ann Glorping, American, met Americans."],
    )
    assert spelt(texts, "llm") == ["LLM", "LLMs"]
    assert spelt(texts, "glorp") == ["glorps", "glorped", "glorp"]
    assert spelt(texts, "american") == ["American", "Americans"]


def test_german_keeps_nouns_apart_from_verbs(tmp_path):
    texts = indexed(
        tmp_path,
        [
            "Er fragt nach der Frage. Ich frage, wir fragen und essen.",
            "Fragen zum Essen. Fuß, Füße.",
        ],
        language="de",
    )
    assert spelt(texts, "Frage") == spelt(texts, "frage") == ["Frage", "Fragen"]
    assert (spelt(texts, "Fragen"), spelt(texts, "=frage")) == (["Fragen"], ["frage"])
    assert (spelt(texts, "Essen"), spelt(texts, "essen")) == (["Essen"], ["essen"])
    assert all(select(texts, select(texts, w).key) == select(texts, w) for w in ("Fragen", "fuß"))
    assert spelt(texts, "fragen") == ["fragt", "frage", "fragen"]
    assert sorted(forms_of(texts, select(texts, "Fuß"))["form"]) == ["fuß", "füße"]
    assert set(uses_of(texts, [select(texts, "Fuß")])["citation"]) == {"Fuß"}


def test_boilerplate_is_counted_but_sampled_once(tmp_path):
    names = [a + b + "son" for a in "bcdfg" for b in "aeiou"]
    rubrics = [f"Paid Notice: Deaths {name}" for name in names]
    pasted = [f"{n} said this message is meant only for the named reader of it" for n in names[:4]]
    texts = indexed(tmp_path, [*rubrics, *pasted, "Take notice.", "Take notice."], ["Take notice."])
    for word, uses, distinct in (
        ("notice", 27, 2),
        ("deaths", 25, 1),
        ("reader", 4, 1),
        ("bason", 2, 2),
    ):
        chosen = select(texts, word)
        assert (counts_of(texts, chosen)[0], texts.distinct[chosen.word, 0]) == (uses, distinct)
    assert texts.distinct[select(texts, "notice").word, 1] == 1


def test_a_phrase_is_a_word_and_stands_in_for_its_parts(tmp_path):
    names = [a + b + "son" for a in "bcdfg" for b in "aeiou"]
    texts = indexed(tmp_path, [*(f"{name} left the White House" for name in names), "My house."])
    assert spelt(texts, "white house") == ["White House"] * 25
    assert counts_of(texts, select(texts, "house")).tolist() == [26]
    stream = [texts.names[word] for word in shuffled(texts, 0, "word").collect()["term"]]
    assert (stream.count("white house"), stream.count("house")) == (25, 1)


@pytest.mark.parametrize("text", ["12 34", "the of and", "!!"])
def test_a_corpus_without_words_is_refused(tmp_path, text):
    with pytest.raises(CorpusError, match="texts hold"):
        indexed(tmp_path, [text])


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    st.lists(st.text("aäßZж語𝐀1 .,-'’“\n\u0301😀", min_size=1, max_size=40), min_size=1, max_size=4)
)
def test_every_word_stands_where_the_index_says(documents):
    sentences = split_sentences(pl.DataFrame({"text": documents}), "en")
    for sentence, spelling, start, end in (
        split_words(sentences, "en").select("sentence", "spelling", "start", "end").rows()
    ):
        assert sentences["text"][sentence][start:end] == spelling
        assert fold(fold(spelling)) == fold(spelling)


def test_a_line_of_spaces_ends_a_paragraph():
    found = split_sentences(pl.DataFrame({"text": ["A title \n \nIts text"]}), "en")
    assert found["text"].to_list() == ["A title", "Its text"]


def test_samples_extend_each_other_and_do_not_favour_long_sentences():
    # Half of the word's uses stand in sentences that also hold nine other words.
    rows = [("word", s, 0) for s in range(4000)]
    rows += [(f"other{n}", s, n) for s in range(2000) for n in range(1, 10)]
    uses = pl.DataFrame(rows, ["key", "sentence", "start"], orient="row").with_columns(
        period=0, repeat=False
    )
    small, large = (
        sample_uses(uses.with_columns(sample_size=sample_size), partial(priority, seed=1)).filter(
            key="word"
        )["sentence"]
        for sample_size in (100, 1000)
    )
    assert small.to_list() == large.to_list()[:100]
    assert np.mean(large.to_numpy() < 2000) == pytest.approx(0.5, abs=0.05)
