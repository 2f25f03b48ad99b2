"""Lemmas from the sentence, parts of speech, spellings, stop words and languages."""

import json
from itertools import product

import numpy as np
import polars as pl
import pytest
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES
from test_index import indexed, spelt
from typer.testing import CliRunner

from semgraph.analysis.selection import remarks_on, select, uses_of
from semgraph.cli import app
from semgraph.corpus.documents import read_documents
from semgraph.corpus.grammar import segmenting
from semgraph.corpus.grammar.trigrams import best_path
from semgraph.corpus.index.language import language_fault
from semgraph.corpus.index.stopwords import check_language, language_names, stopwords
from semgraph.errors import CorpusError, WordError
from semgraph.pipeline.stages.corpus import index_corpus
from semgraph.progress import Progress
from semgraph.settings import Reading, Settings
from semgraph.store.lookup.respelling import respell
from semgraph.store.texts import Texts


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    return indexed(
        tmp_path_factory.mktemp("words"),
        [
            "She lives in a small town. They gave their lives for a better life.",
            "He left the city, and they left the army. We leave by the left door.",
            "They will post a guard at the post. The posts were fixed, and we must fix more.",
            "It is the will of the people. The U.S. is our nation's hope, as in 1990.",
            *(f"The Postmaster-General came to-day with {n} children." for n in range(5)),
        ],
        [
            "Working families and anti-soviet workers are at the White House.",
            *(f"The postmaster general came today with {n} men." for n in range(5)),
        ],
    )


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("life", ["lives", "life"]),
        ("live", ["lives"]),
        ("fix", ["fixed", "fix"]),
        ("leave", ["left", "left", "leave"]),
        ("left", ["left"] * 3),
        ("left/adjective", ["left"]),
        ("left/verb", ["left"] * 2),
        ("post/noun", ["post", "posts"]),
        ("post/verb", ["post"]),
        ("post/noun -posts", ["post"]),
        ("post/verb +fix", ["fix", "post"]),
        ("will", ["will"] * 2),
        ("will/noun", ["will"]),
        ("must", ["must"]),
        ("better", ["better"]),
        ("U.S.", ["U.S."]),
        ("nation's", ["nation's"]),
        ("1990", ["1990"]),
        ("soviet", ["soviet"]),
        ("working families", ["Working families"]),
        ("of the", ["of the"]),
    ],
)
def test_what_is_typed_covers_the_uses_that_a_linguist_would_count(texts, typed, expected):
    chosen = select(texts, typed)
    assert sorted(spelt(texts, typed)) == sorted(expected)
    assert select(texts, chosen.key) == chosen


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("chidren", "Near spellings: children"),
        ("white hosue", "Near spellings: white house"),
        ("town/verb", r"found: noun\)"),
        ("post +poste", "'poste' cannot be added"),
        ("1990/noun", "no part of speech"),
        ("(a", "not in this corpus"),
    ],
)
def test_a_refusal_says_what_there_is(texts, typed, message):
    with pytest.raises(WordError, match=message):
        select(texts, typed)


def test_a_compound_is_one_word_however_it_is_written(texts):
    for typed in ("postmaster general", "Postmaster-General", "postmastergeneral"):
        assert spelt(texts, typed) == ["Postmaster-General"] * 5 + ["postmaster general"] * 5
    assert spelt(texts, "postmaster") == ["Postmaster"] * 5 + ["postmaster"] * 5
    assert select(texts, "to-day") == select(texts, "today")


def test_a_change_of_spelling_is_said_and_kept_from_the_sense_model(texts):
    (remark,) = remarks_on(texts, select(texts, "today"))
    assert "“to-day” has 100% of the uses in 1900 and 0% in 1901" in remark
    assert remarks_on(texts, select(texts, "post")) == ()
    uses = uses_of(texts, [select(texts, "today")])
    uses = respell(
        uses.with_columns(texts.for_models(uses["sentence"])), texts.usual_spellings, "en"
    )
    assert len({text[a:b] for text, a, b in uses.select("text", "start", "end").rows()}) == 1


def test_stop_words_stay_out_of_all_that_is_chosen_by_frequency(texts):
    assert not texts.distinct[texts.ids["must"]].any()
    assert texts.ids["must"] not in texts.uses()["word"]
    assert "must" not in texts.content_forms["form"] and "town" in texts.content_forms["form"]


def test_the_users_stop_words_replace_those_of_the_language(tmp_path):
    texts = indexed(tmp_path, ["The kings must see a king."], stop_words=["King", "the"])
    assert texts.words.filter(stop=False)["word"].to_list() == ["must", "see"]
    assert spelt(texts, "king") == ["kings", "king"]


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        (
            "en",
            "We haue a Poſt, and the poste is lou'd. They have loved the labour and the labor.",
            {
                "have": "haue have",
                "post": "Poſt poste",
                "love": "lou'd loved",
                "labor": "labour labor",
            },
        ),
        ("en", "The SVM of Mr. Greene is a green sum.", {"sum": "sum", "green": "green"}),
        (
            "en",
            "The sick [sic] man has a tic, a tick, the publick house and the public road.",
            {"sick": "sick", "sic": "sic", "tic": "tic", "public": "publick public"},
        ),
        (
            "de",
            "Der Koͤnig gab einen Theil, und der König nahm den Teil.",
            {"König": "Koͤnig König", "Teil": "Theil Teil"},
        ),
        ("tr", "İnsan ve insan. IŞIK ve ışık.", {"İNSAN": "İnsan insan", "Işık": "IŞIK ışık"}),
        ("fr", "L'état a sa valeur, dit-il aux États.", {"état": "état États", "dit": "dit"}),
        ("la", "Episcopus ad episcopum misit.", {"episcopus": "Episcopus episcopum"}),
        ("zh", "邮递员每天把信送到村里。他 写 信 给 邮 递 员。", {"邮递员": "邮递员 邮递员"}),
        ("ja", "手紙を書いた。彼は手紙を書く。", {"手紙": "手紙 手紙", "書く/verb": "書い 書く"}),
    ],
)
def test_spellings_and_inflections_go_together(tmp_path, language, text, words):
    texts = indexed(tmp_path, [text], language=language)
    assert {word: " ".join(spelt(texts, word)) for word in words} == words


def test_every_language_has_function_words_and_no_concepts_among_them():
    assert set(language_names()) == {*SUPPORTED_LANGUAGES, "zh", "ja"}
    assert min(len(stopwords(code)) for code in language_names()) >= 50
    concepts = {"fr": "état valeur parole", "es": "estado poder trabajo", "ru": "человек время"}
    assert not any(stopwords(code) & set(words.split()) for code, words in concepts.items())


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Rex ad papam misit et in urbem venit, sed nuntium non vidit.", "la"),
        ("大家都在门口等着他。", "zh"),
        ("彼は手紙を書いた。", "ja"),
    ],
)
def test_another_language_does_not_pass_for_english(text, code):
    assert f"--language {code}" in language_fault(pl.Series([text]), "en")
    assert language_fault(pl.Series([text]), code) is None


def test_a_language_that_cannot_be_read_says_what_to_do(monkeypatch):
    with pytest.raises(CorpusError, match="--language grc"):
        check_language("Ancient Greek")
    monkeypatch.setitem(segmenting.SEGMENTERS, "zh", "absent_segmenter")
    with pytest.raises(CorpusError, match="pip install absent_segmenter"):
        check_language("zh")


def test_words_that_the_tagger_never_met_are_tagged_by_their_endings(tmp_path):
    texts = indexed(tmp_path, ["They glorpified the zorbation blickishly."])
    assert dict(texts.forms.join(texts.content_forms, "form")["form", "pos"].rows()) == {
        "glorpified": "verb", "zorbation": "noun", "blickishly": "adverb",
    }  # fmt: skip


@pytest.mark.parametrize("seed", range(5))
def test_the_path_found_is_the_best_of_all(seed):
    rng = np.random.default_rng(seed)
    lengths, follows = rng.integers(1, 6, 6), rng.normal(size=(5, 5, 5)).astype(np.float32)
    tags = np.array([rng.permutation(5)[:3] for _ in range(lengths.sum())])
    scores, expected = rng.normal(size=tags.shape).astype(np.float32), []
    for rows in np.split(np.arange(len(tags)), lengths.cumsum()[:-1]):

        def score(choices, rows=rows):
            path = [0, 0, *tags[rows, choices]]
            return scores[rows, choices].sum() + follows[path[:-2], path[1:-1], path[2:]].sum()

        expected += tags[rows, max(product(range(3), repeat=len(rows)), key=score)].tolist()
    assert best_path(tags, scores, lengths, follows, 0).tolist() == expected


def test_a_tagged_corpus_keeps_its_own_parts_of_speech(tmp_path):
    rows = ["1\tThey\tthey\t_\tPNP", "2\tpost\tpost\t_\tNN1", "3\tposts\tpost\t_\tVVZ"]
    lines = ["# date = 1900", *(row + "\t_" * 5 for row in rows)]
    (path := tmp_path / "a.conllu").write_text("\n".join(lines) + "\n\n")
    documents = read_documents(path, Reading(), 0, least_periods=1)
    index_corpus(tmp_path, documents, Settings(), Progress())
    texts = Texts(tmp_path, "en", 0)
    assert spelt(texts, "post/noun") == spelt(texts, "post/NN1") == ["post"]
    assert spelt(texts, "post/verb") == ["posts"]


def test_a_file_of_stop_words_decides_what_inspect_lists(tmp_path):
    (corpus := tmp_path / "a.csv").write_text("date,text\n1900,The king shall see.\n")
    (own := tmp_path / "stop.txt").write_text("the, king # not shall\nsee")
    arguments = ["inspect", str(corpus), "--stop-words", str(own), "--json"]
    found = json.loads(CliRunner().invoke(app, arguments).stdout)
    assert found["periods"][0]["top_words"] == ["shall"]
