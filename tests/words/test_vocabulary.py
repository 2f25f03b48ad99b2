"""What is typed is what opens, and the forms that a user keeps for a word."""

import polars as pl
import pytest

import semgraph
from semgraph.analysis.selection import select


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
