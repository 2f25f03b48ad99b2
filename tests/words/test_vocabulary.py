"""What is typed is what opens, and the forms that a user keeps for a word."""

import polars as pl
import pytest

import semgraph
from semgraph.analysis.selection import select
from semgraph.errors import StudyError, WordError
from semgraph.store.lookup.own_forms import Changes, OwnForms


def test_every_form_of_the_demo_opens_as_it_is_typed():
    texts = semgraph.open().contents.texts
    rows = texts.forms.group_by("form").agg(
        "id", "word", pl.coalesce("standard", "form").alias("as")
    )
    standard = {form: spellings[0] for form, spellings in rows.select("form", "as").iter_rows()}
    for form, ids, words, _ in rows.iter_rows():
        chosen = select(texts, form)
        if chosen.forms is None:  # a word, under this name or another spelling of it
            assert chosen.word in words, form
            assert standard.get(chosen.name, chosen.name) == standard[form], form
        else:
            assert (chosen.name, chosen.forms) == (form, tuple(ids))
    for word, name in enumerate(texts.names):
        assert select(texts, name).word == word, name


@pytest.mark.parametrize(
    "typed", ["better", "working", "working families", "U.S.", "nation's", "shall"]
)
def test_nothing_in_the_demo_is_absent_or_another_word(typed):
    study = semgraph.open()
    assert study.select(typed).name == typed.lower()
    assert study.frequency([typed])["uses"].sum() >= 30


@pytest.fixture
def demo(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMGRAPH_HOME", str(tmp_path))
    return semgraph.open()


def test_a_study_keeps_the_users_forms_until_they_are_taken_back(demo):
    usual = set(demo.forms("post")["form"])
    demo.keep_forms("post", add=["Postal"], remove=["posted"])
    again = semgraph.open()
    assert set(again.forms("post")["form"]) == usual - {"posted"} | {"postal"}
    assert again.select("post").key == "post -posted +postal"
    assert again.forms("=post")["form"].to_list() == ["post"]
    assert again.anchor("post", "independent").name == "post"
    again.keep_forms("post")
    assert set(demo.forms("post")["form"]) == usual and demo.own_forms() == {}


def test_forms_that_cannot_be_kept_change_nothing(demo):
    with pytest.raises(WordError, match="cannot be added"):
        demo.keep_forms("post", add=["xyzzy"])
    with pytest.raises(WordError, match="whole word"):
        demo.keep_forms("posts", add=["postal"])
    assert demo.own_forms() == {}


def test_forms_that_a_rebuild_lost_are_passed_over(demo, tmp_path):
    OwnForms(tmp_path / "demo").keep("post", Changes(added=("xyzzy",), removed=("posts", "plugh")))
    assert demo.select("post").key == "post -posts"


def test_a_damaged_file_of_forms_is_named_and_left(demo, tmp_path):
    demo.keep_forms("post", remove="posts")
    (tmp_path / "demo" / "forms.json").write_text("{")
    with pytest.raises(StudyError, match=r"forms\.json cannot be read"):
        demo.keep_forms("aid", remove="aids")
    assert (tmp_path / "demo" / "forms.json").read_text() == "{"
