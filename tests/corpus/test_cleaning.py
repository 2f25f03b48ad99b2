"""Cleaning mends scanned words, spares new ones, and leaves the sentences as they were."""

import json
import random

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.cleaning import damage, measure
from precompute.demo import addresses
from semgraph.analysis.selection import select
from semgraph.cli import main
from semgraph.corpus.cleaning.cleaner import Cleaning
from semgraph.corpus.cleaning.report import summary
from semgraph.corpus.cleaning.spellings import read_spellings
from semgraph.corpus.index.building import index_documents
from semgraph.errors import CorpusError
from semgraph.settings import choose
from semgraph.store.texts import Texts, write_texts

OCR = Cleaning("en", ocr=True)


def documents(*texts):
    blank = pl.lit(None, pl.String)
    return pl.DataFrame({"text": texts}).with_columns(
        period=pl.lit(0, pl.UInt16), date=pl.lit("1800"), source=pl.lit("a"), group=blank
    )


def index(*texts, cleaning=OCR):
    language = cleaning.language if cleaning else "en"
    return index_documents(documents(*texts), ["1800"], language, True, cleaning=cleaning)


def read(*texts, cleaning=OCR):
    """Return each content word as it is shown, with the form that it is indexed under."""
    found = index(*texts, cleaning=cleaning)
    uses = found.uses.filter(~found.words["stop"].gather(found.uses["word"]))
    uses = uses.sort("sentence", "start").select("sentence", "start", "length", "form")
    return [
        (found.sentences["text"][sentence][start : start + length], found.forms["form"][form])
        for sentence, start, length, form in uses.iter_rows()
    ]


def forms(*texts, cleaning=OCR):
    return [form for _, form in read(*texts, cleaning=cleaning)]


@pytest.mark.parametrize(
    ("scanned", "form"),
    [
        ("vvorld", "world"),
        ("VVater", "water"),
        ("Congreſs", "congress"),
        ("poffeffion", "possession"),
        ("fatisfy", "satisfy"),
        ("oﬃce", "office"),
        ("Cæsar", "caesar"),
        ("poft-vvar", "post-war"),
        ("govern-\nment", "government"),
        ("govern-\r\n\r\nment", "government"),
        ("govern¬\nment", "government"),
        ("gover\nnment", "government"),
        ("Wafh-\nington", "washington"),
        ("zorb-\nlify", "zorblify"),
        ("coal-\nburning", "coal-burning"),
    ],
)
def test_a_damaged_word_is_indexed_mended_and_shown_as_scanned(scanned, form):
    assert read(f"Of the {scanned} now.") == [(" ".join(scanned.split()), form)]


def test_rare_misreadings_need_the_right_word_in_the_corpus():
    assert forms("governrnent") == ["governrnent"]
    assert set(forms("governrnent peop1e", "government people " * 2)) == {"government", "people"}


def test_sound_words_new_words_and_names_stay():
    text = (
        "The savvy selfie fame of Nguyen, Vvedensky and Xkcd: covid-19, mp3, blogosphere, fintech, "
        "schadenfreude, iPhone, LGBTQ, word2vec, a green\nhouse, pre- and post-war de facto rule."
    )
    assert read(text) == read(text, cleaning=None)
    assert summary(index(text).cleaning) == "Cleaning: nothing needed changing."


def test_garbage_goes_unless_it_recurs():
    assert forms("The xqzjk king t1i3e spoke.") == ["king", "spoke"]
    assert forms("The xkcd king.", "An xkcd.", "No xkcd.").count("xkcd") == 3


def test_a_foreign_sentence_goes_but_for_its_names():
    text = "The king left. Il est dans la maison avec Mirabeau et une femme."
    assert forms(text) == ["king", "left", "il", "mirabeau"]


def test_the_report_counts_every_change():
    changes = index("The vvar, the vvar, the govern-\nment xqzjk.").cleaning
    assert changes.rows() == [
        ("vvar", "war", "misread", 2),
        ("govern- ment", "government", "broken", 1),
        ("xqzjk", None, "garbage", 1),
    ]


@pytest.mark.parametrize("ocr", [False, True])
def test_a_list_joins_spellings_and_either_finds_the_word(tmp_path, ocr):
    text = "Der Muth und der Mut und die Wuth."
    found = index(text, cleaning=Cleaning("de", ocr, (("muth", "mut"), ("wuth", ""))))
    assert found.words.filter(stop=False).select("word", pl.col("uses").arr.sum()).rows() == [
        ("Mut", 2)
    ]
    assert found.sentences["text"].to_list() == [text]
    write_texts(tmp_path, found, documents(text))
    assert select(Texts(tmp_path, "de", 0), "Muth").key == "Mut"


def test_a_list_alone_mends_nothing_else_and_can_protect_a_word():
    assert forms("vvar shew", cleaning=Cleaning("en", False, (("shew", "show"),))) == [
        "vvar",
        "show",
    ]
    assert forms("vvar vvorld", cleaning=Cleaning("en", True, (("vvar", "vvar"),)))[0] == "vvar"


def test_cleaning_is_off_unless_asked_for():
    assert Cleaning.of(choose()) is None
    assert index("The vvar.", cleaning=None).cleaning is None


def test_lists_are_read_as_people_write_them(tmp_path):
    path = tmp_path / "list.csv"
    path.write_text(
        "from,to\n# note\nMuth,Mut\n\nmuoth\tMuth\nseyn -> sein\ntbe the\nii,\n", "utf-16"
    )
    pairs = {"muth": "mut", "muoth": "mut", "seyn": "sein", "tbe": "the", "ii": ""}
    assert dict(read_spellings(path)) == pairs


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"a,b\nlonely", "line 2"),
        (b"a,b,c", "not a pair"),
        (b"a,<b>", "not a pair"),
        (b"a,b\nA,c", "two replacements"),
        (b"a,b\nb,a", "circle"),
        (b"# nothing", "no spellings"),
        (b"M\xfcth,Mut", "UTF-8"),
        (None, "cannot be read"),
    ],
)
def test_a_bad_list_gets_one_message(tmp_path, data, message):
    if data:
        (tmp_path / "list").write_bytes(data)
    with pytest.raises(CorpusError, match=message):
        read_spellings(tmp_path / "list")


def test_inspect_reports_what_would_change(tmp_path, capsys):
    (tmp_path / "c.csv").write_text("year,text\n1800,The vvar\n1900,A war\n")
    with pytest.raises(SystemExit):
        main(["inspect", str(tmp_path / "c.csv"), "--ocr", "--json"])
    changes = json.loads(capsys.readouterr().out)["cleaning"]
    assert changes == [{"scanned": "vvar", "read": "war", "why": "misread", "uses": 1}]


PIECES = [
    "the",
    "govern",
    "ment",
    "vvar",
    "ſ",
    "ﬁ",
    "f",
    "1",
    "é",
    "İ",
    "-\n",
    "-",
    "¬",
    "\n",
    " ",
    ". ",
]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_uses_never_overlap_and_point_at_whole_words(text):
    shown = [scanned for scanned, _ in read(f"King {text}")]
    rest = " ".join(f"King {text}".split())
    for scanned in shown:
        assert scanned[0].isalnum() and scanned[-1].isalnum()
        rest = rest[rest.index(scanned) + len(scanned) :]


@pytest.fixture(scope="module")
def real():
    return addresses()["text"].to_list()[::25]


def test_real_text_is_restored_and_sound_words_are_spared(real):
    found = measure(real, 0.3)
    assert found["restored"] >= 0.9
    assert found["altered"] <= 0.001


def test_the_same_text_is_always_cleaned_alike(real):
    text = damage(real[1], 0.5, random.Random(0))[0]
    first, second = index(text), index(text)
    assert first.uses.equals(second.uses) and first.cleaning.equals(second.cleaning)
