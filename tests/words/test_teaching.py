"""Teaching a word's senses, sorting every use, and checking the result, on the demo."""

import json
import subprocess
import sys

import polars as pl
import pytest
from cars import RAILWAY, sense_of_car

import semgraph
from semgraph import SemgraphError, export
from semgraph.charts.spreadsheet import safe_csv
from semgraph.models.dictionaries.entries import Entry
from semgraph.models.dictionaries.table import Table
from semgraph.words.own import placing


@pytest.fixture
def demo(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMGRAPH_HOME", str(tmp_path))
    return semgraph.open()


def taught(study, answers=12):
    table = pl.DataFrame({"Name": ["railway", "automobile"]})
    study.start_senses("car", table)
    lesson = study.teach("car")
    for _ in range(answers):
        question = lesson.next()
        lesson.answer(question, sense_of_car(question.use.text))
    return lesson


def checked(study, person="Person 1", answer=sense_of_car):
    check = study.check("car")
    while question := check.next(person):
        assert (question.use.date, question.use.source) == (None, "")
        check.answer(question, answer(question.use.text), person)
    return check


def test_a_dozen_answers_sort_every_use_and_all_figures_follow(demo):
    taught(demo).sort()
    history = demo.history("car")
    assert [sense.label for sense in history.senses[:2]] == ["railway", "automobile"]
    uses = export.uses_table(demo, history)
    assert len(uses) == len(demo.concordance("car")) and uses["probability"].is_between(0, 1).all()
    plain = uses.with_columns(truth=pl.Series(map(sense_of_car, uses["text"]))).drop_nulls("truth")
    assert (plain["label"] == plain["truth"]).mean() > 0.8
    for period in filter(lambda period: period.shares, history.periods):
        assert sum(share.count for share in period.shares) == period.uses
        assert sum(s.per_million for s in period.shares) == pytest.approx(period.per_million, 0.02)
    railway = history.shares().filter(label="railway")["share"]
    assert railway[0] > 0.6 > 0.2 > railway[-1]
    row = demo.changes().filter(word="car").row(0, named=True)
    assert row["score"] == history.change.score > 0.5 and row["p"] == history.change.p < 0.01
    paragraph = export.methods(demo, history).paragraph
    assert "sorted all" in paragraph and f"vectors from {demo.settings.sense_model}," in paragraph

    script = "import semgraph, sys; history = semgraph.open().history('car'); "
    script += "print(history.periods[0].sorted, 'torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True False\n"

    demo.edit("car").undo()
    assert not demo.history("car").periods[0].sorted
    for _ in range(2):
        demo.edit("car").undo()
    assert not demo.history("car").placed.changed


def test_a_few_moved_uses_draw_their_like_after_them(demo):
    while demo.history("car").sense_count > 1:
        demo.edit("car").coarser()
    uses = demo.history("car").uses
    demo.edit("car").move(uses.filter(pl.col("text").str.contains(RAILWAY)).head(5), name="railway")
    demo.sort("car")
    uses = demo.concordance(demo.history("car"))
    early, late = (
        uses.filter(side)["label"] for side in (pl.col("date") < "1915", pl.col("date") > "1960")
    )
    assert (early == "railway").mean() > 0.5 and (late == "railway").mean() < 0.15


def test_definitions_alone_sort_most_uses(demo, monkeypatch):
    entries = [
        Entry("car", "a wheeled vehicle adapted to the rails of a railway", synonyms=("railway",)),
        Entry("car", "a motor vehicle with four wheels", "He drove his car.", ("automobile",)),
    ]
    monkeypatch.setattr("semgraph.words.teaching.starting.dictionary_of", lambda _: Table(entries))
    demo.start_senses("car", "dictionary")
    demo.sort("car")
    history = demo.history("car")
    assert history.senses[1].definition == entries[1].definition
    right = [
        label == sense_of_car(t) for label, t in demo.concordance(history)["label", "text"].rows()
    ]
    assert sum(right) > 0.75 * len(right)


def test_answers_are_saved_taken_back_and_never_asked_twice(demo):
    lesson = demo.teach("car")
    own = lesson.add("mine", "What I mean.")
    with pytest.raises(SemgraphError, match="Another sense"):
        lesson.add("Mine")
    asked = []
    for sense in (own, None, "residual"):
        asked.append(lesson.next())
        lesson.answer(asked[-1], sense)
    assert len({question.id for question in asked}) == semgraph.open().teach("car").answers == 3
    lesson.back()
    assert lesson.next() == asked[-1] and lesson.answers == 2
    [sense] = [sense for sense in demo.history("car").senses if sense.id == own]
    assert (sense.label, sense.definition) == ("mine", "What I mean.")


def test_it_says_when_answers_have_stopped_changing_anything(demo):
    assert not taught(demo, 3).settled
    lesson = demo.teach("car")
    while not lesson.settled:
        question = lesson.next()
        lesson.answer(question, sense_of_car(question.use.text))
    assert lesson.answers < 45


def test_a_check_is_blind_never_trains_and_corrects_the_shares(demo):
    taught(demo).sort()
    before, examples = demo.history("car"), demo.teach("car").shares()
    check = demo.check("car")
    check.answer(check.next(), "railway")
    assert demo.history("car").shares().equals(before.shares())  # it counts only once it is whole
    checked(demo, answer=lambda text: "railway")
    after = demo.history("car")
    assert demo.teach("car").shares().equals(examples) and after.uses.equals(before.uses)
    right = after.check.confusion["s1"]["s1"]
    assert after.check.accuracy == pytest.approx(right / 30, abs=1e-3) and 5 < right < 25
    was, now = (h.shares().filter(label="railway")["share"][-1] for h in (before, after))
    assert was < 0.2 and now > 0.7
    assert demo.changes().filter(word="car")["shares"][0][0][-1] == pytest.approx(now, abs=1e-3)
    assert "prediction-powered" in export.methods(demo, after).paragraph
    json.dumps(after.to_json())

    demo.edit("car").move(after.uses.head(3), name="a third")
    assert demo.history("car").check.outdated and not demo.history("car").check.corrects


def test_a_second_person_answers_in_a_spreadsheet(demo, tmp_path):
    taught(demo).sort()
    check = checked(demo, answer=lambda text: sense_of_car(text) or "automobile")
    sheet = pl.read_csv(safe_csv(check.sheet()), infer_schema=False)
    assert "1 = railway; 2 = automobile" in sheet["choices"][0] and len(sheet) == 30
    texts = sheet["sentence"].str.replace_many({"[[": "", "]]": ""})
    answers = [1 if sense_of_car(text) == "railway" else 2 for text in texts]
    answers[0] = 3 - answers[0]
    sheet.with_columns(answer=pl.Series([9, *answers[1:]])).write_csv(tmp_path / "bad.csv")
    with pytest.raises(SemgraphError, match="Row 2 has the answer '9'"):
        check.read_sheet(tmp_path / "bad.csv", "Ann")
    filled = sheet.with_columns(answer=pl.Series(answers)).reverse()
    filled.write_excel(tmp_path / "back.xlsx")
    filled.write_csv(tmp_path / "back.csv", separator=";")
    check.read_sheet(tmp_path / "back.xlsx", "Ann")
    check.read_sheet(tmp_path / "back.csv", "Bo")
    first, _, same = demo.history("car").check.agreement
    assert first.same == pytest.approx(29 / 30) and 0.8 < first.kappa < same.kappa == 1


def test_beyond_the_limit_a_sample_is_sorted(demo, monkeypatch):
    monkeypatch.setattr(placing, "MOST_SORTED", 40)
    monkeypatch.setattr("semgraph.words.teaching.lesson.MOST_SORTED", 40)
    taught(demo).sort()
    history = demo.history("car")
    assert 30 <= len(history.uses) <= 40 and "a random" in export.methods(demo, history).paragraph
    for period in filter(lambda period: period.shares, history.periods):
        assert sum(share.count for share in period.shares) == pytest.approx(period.uses, abs=1)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (("a.csv", b"sense,gloss\na,b\n"), "names the column name"),
        (("a.csv", b"name,definition\na,b\nA,c\n"), "Another sense"),
        (("a.csv", b"word,name\npost,a\n"), "no senses of"),
        (("a.csv", b""), "empty"),
        ("absent.csv", "absent.csv"),
        ("dictonary", "Start from"),
        (["railway", "automobile"], "a file or a DataFrame"),
    ],
)
def test_a_bad_table_of_senses_is_refused(demo, table, message):
    with pytest.raises(SemgraphError, match=message):
        demo.start_senses("car", table)
    assert demo.corrections().is_empty()


def test_the_methods_do_not_take_the_users_definitions_for_the_dictionarys(demo):
    def said():
        return export.methods(demo, demo.history("post")).paragraph

    assert "entry of WordNet" in said()
    for sense in demo.history("post").senses:
        if sense.definition:
            demo.edit("post").define(sense.id, f"my own {sense.id}")
    assert "entry of WordNet" not in said()
    demo.edit("post").hide("s2")
    assert set(demo.concordance("post", only="hidden")["sense"]) == {"s2"}
