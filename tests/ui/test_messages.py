"""The dashboard words errors and notes for its own controls, and names no option of the command."""

import io
import json
import re
import shutil
import zipfile
from html import unescape
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from semgraph import api
from semgraph.errors import SemgraphError
from semgraph.paths import bundled
from semgraph.progress import Progress
from semgraph.workspace import builds, checking, uploads, worker
from semgraph.workspace.choices import Choices, for_page

OPTION = re.compile(r"--[a-z]|\{\w+")
ENGLISH = "The post was late again, and the people of the town had to wait for it."
GERMAN = "Er ging mit ihr in die Stadt und sah das Haus, das sie nicht kannte. " * 20


def table(header, *rows, text=ENGLISH):
    return "\n".join([header, *(f'{row},"{text} {n}"' for n, row in enumerate(rows))])


YEARS = table("year,text", 1900, 1950)
FAULTY = {
    "two dates": (table("written,printed,text", "1900,1901", "1950,1951"), {}),
    "no dates": (table("name,text", "a", "b"), {}),
    "day or month": (table("date,text", "01/02/1990", "02/01/1990"), {"periods": "1m"}),
    "one period": (YEARS, {"periods": "1800-1999"}),
    "many periods": (table("year,text", *range(1500, 2000)), {"periods": "1y"}),
    "outside the periods": (YEARS, {"periods": "1700-1710,1720-1730"}),
    "another language": (table("year,text", 1900, 1950, text=GERMAN), {}),
    "no such language": (YEARS, {"language": "xx"}),
}


@pytest.mark.parametrize("case", FAULTY)
def test_what_the_command_says_with_an_option_the_page_says_without(case, tmp_path, monkeypatch):
    monkeypatch.setenv("SEMGRAPH_HOME", str(tmp_path))
    text, chosen = FAULTY[case]
    listed, choices = uploads.receive([("a.csv", io.BytesIO(text.encode()))]), Choices(**chosen)
    with pytest.raises(SemgraphError, match=r"--[a-z]"):
        api.run_build(uploads.corpus_of(listed.upload), listed.path, choices.settings(), Progress())

    try:
        found = checking._answer("overview", str(listed.upload), choices.model_dump_json())
        on_form = " ".join([*found["faults"], *found["notes"]])
    except SemgraphError as error:
        on_form = for_page(error)
    reporter = worker.Reporter(plan := builds.Plan(choices=choices))
    worker.build(listed.upload, listed.path, plan, reporter)
    for said in (on_form, reporter.status.error):
        assert "“" in said and not OPTION.search(said), said


def shown(page):
    app = AppTest.from_file(bundled("app.py"), default_timeout=120).switch_page(page).run()
    assert not app.exception
    texts = (unescape(element.proto.body) for element in app.get("html"))
    return " ".join(text for text in texts if "<style" not in text)


def test_an_old_studys_notes_and_a_lost_study_name_no_option(tmp_path, monkeypatch):
    with zipfile.ZipFile(Path(__file__).parents[1] / "formats" / "2.zip") as archive:
        archive.extractall(tmp_path)
    manifest = next(tmp_path.rglob("study.json"))
    notes = ["The periods were chosen to fit the corpus. Set others with --periods 10y."]
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | {"notes": notes}))
    monkeypatch.setenv("SEMGRAPH_STUDY", str(manifest.parent))
    monkeypatch.setenv("SEMGRAPH_READ_ONLY", "0")
    monkeypatch.setattr("semgraph.ui.hosting.private", lambda: True)
    said = shown("pages/7_Method.py")
    assert "chosen to fit the corpus." in said and not OPTION.search(said)
    shutil.rmtree(manifest.parent)
    said = shown("pages/7_Method.py")
    assert "is not a study" in said and not OPTION.search(said)
