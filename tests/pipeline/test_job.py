"""The offline job and the commands."""

import json
import shutil
import subprocess
import sys

import pytest
from conftest import SMALL, small_corpus
from tiny import differing, files, make_tiny

import semgraph
from semgraph.api import run_build
from semgraph.cli import main
from semgraph.progress import Progress
from semgraph.settings import choose
from semgraph.store.writing import writing


def command(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main([str(argument) for argument in arguments])
    return stopped.value.code, *capsys.readouterr()


class Stopping(Progress):
    """Interrupts each task the first time that it advances."""

    def __init__(self):
        self.task, self.stopped, self.notes = "", set(), []

    def start(self, task, total=None):
        self.task = task

    def advance(self, amount):
        if self.task not in self.stopped:
            self.stopped.add(self.task)
            raise KeyboardInterrupt

    def say(self, note, lasting=True):
        self.notes.append(note)


@pytest.mark.usefixtures("cold_cache")
def test_the_same_seed_gives_the_same_bytes_even_after_interruptions(tmp_path_factory, tmp_path):
    tiny, out, progress, partial = make_tiny(tmp_path_factory), tmp_path / "study", Stopping(), []
    while True:
        try:
            tiny.build(out, progress)
            break
        except KeyboardInterrupt:
            if (out / "study.json").exists():
                partial.append(semgraph.open(out).indexed())
    assert len(progress.stopped) >= 10
    assert partial[0] == semgraph.open(out).indexed()  # all are ranked before any graph is made
    assert differing(out, tiny.study) == []
    assert not any(str(tmp_path.parent).encode() in data for data in files(out).values())


@pytest.mark.usefixtures("cold_cache")
def test_the_real_models_give_the_same_bytes_again(study, tmp_path):
    copy = shutil.copytree(study.path, tmp_path / "study")
    for stage in ("near", "targets"):
        shutil.rmtree(copy / study.manifest.stages[stage])
    run_build(small_corpus(), copy, choose(**SMALL), Progress())
    assert differing(copy, study.path) == []


def test_other_words_redo_only_what_depends_on_them(study, tmp_path):
    copy = shutil.copytree(study.path, tmp_path / "study")
    (notes := copy / "backup-202701021530" / "notes.txt").parent.mkdir()
    notes.write_text("mine")
    earlier = semgraph.open(copy)
    options = SMALL | {"words": ["post", "xylophone"], "vocabulary": 0}
    rebuilt = semgraph.build(small_corpus().to_pandas(), copy, quiet=True, **options)
    same = dict(rebuilt.manifest.stages.items() & study.manifest.stages.items())
    assert {"corpus", "vectors", "tuned"} <= set(same) and "targets" not in same
    assert rebuilt.indexed() == ["post"] and notes.read_text() == "mine"
    assert not (copy / study.manifest.stages["targets"]).exists()
    with pytest.raises(semgraph.StudyError, match="built again since"):
        earlier.history("post")


def test_targets_are_suggested_and_paper_says_how_long_it_will_take(study, tmp_path):
    class Enough(Progress):
        def say(self, note, lasting=True):
            if note.startswith(("Target words", "This build")):
                raise KeyboardInterrupt(note)

    copy = shutil.copytree(study.path, tmp_path / "study")
    with pytest.raises(KeyboardInterrupt, match=r"suggested by frequency and drift: (\w+, ){5}"):
        run_build(small_corpus(), copy, choose(**SMALL | {"words": None}), Enough())
    paper = choose(preset="paper", model=study.settings.model, periods="80y")
    paper = paper.model_copy(update={"tuning": paper.tuning.model_copy(update={"batch": 2})})
    with pytest.raises(KeyboardInterrupt, match=r"will take about [\d,]+ (minutes|hours|days)"):
        run_build(small_corpus(), copy, paper, Enough())
    assert semgraph.open(copy).manifest == study.manifest


def test_two_builds_cannot_write_one_study(tmp_path):
    with (
        writing(tmp_path),
        pytest.raises(semgraph.StudyError, match="Another build"),
        writing(tmp_path),
    ):
        pass


TWO_YEARS = "year,text\n1850,The post came.\n1900,She left her post.\n"


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        ("id,text\na,The post came late.\n", [], "no date column"),
        ("year,size\n1850,3\n1900,4\n", [], "no text column"),
        ("", [], "empty"),
        ("year,text\n1850,The post came.\n", [], "single period"),
        (TWO_YEARS, ["--model", "./no/such/folder"], "could not be loaded"),
        (TWO_YEARS, ["--language", "xx"], "no language with the code"),
        (TWO_YEARS.replace("post", "post of the " * 20), ["--language", "de"], "--language en"),
        (TWO_YEARS, ["--layers", "deep"], "layers cannot be"),
        (TWO_YEARS, ["--sample", "0"], "sample cannot be 0"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing(tmp_path, capsys, corpus, options, message):
    (tmp_path / "corpus.csv").write_text(corpus)
    code, out, error = command(
        capsys, "build", tmp_path / "corpus.csv", "--out", tmp_path / "study", *options
    )
    assert (code, out) == (1, "") and message in error.splitlines()[-1]
    assert not (tmp_path / "study").exists()


@pytest.mark.parametrize("name", ["thesis.txt", "study.json"])
def test_a_folder_that_holds_something_else_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text(TWO_YEARS)
    done = subprocess.run(
        [sys.executable, "-m", "precompute", tmp_path / name, "--out", tmp_path],
        capture_output=True,
        text=True,
    )
    assert (
        done.returncode == 1
        and done.stderr.count("\n") == 1
        and "Nothing was changed" in done.stderr
    )
    assert files(tmp_path) == {name: (tmp_path / name).read_bytes()}


def test_inspect(tmp_path, capsys):
    (tmp_path / "a.csv").write_text(TWO_YEARS + ",No year\n")
    found = json.loads(command(capsys, "inspect", tmp_path / "a.csv", "--json")[1])
    assert found["documents"] == 2 and found["skipped"] == [{"where": "a.csv:4", "why": "no date"}]
    assert found["periods"][1] == {
        "period": "1900",
        "documents": 1,
        "words": 4,
        "top_words": ["left", "post"],
    }
    assert "a.csv:4" in command(capsys, "inspect", tmp_path / "a.csv")[1]


def test_show_and_changes(study, capsys):
    shown = json.loads(command(capsys, "show", "Power", "--study", study.path, "--json")[1])
    assert (shown["word"], shown["method"], shown["align"]) == ("power", "usage", "pooled")
    assert shown["periods"][0]["nodes"][0] == {"word": "power", "layer": 0, "sense": None}
    assert set(shown["periods"][0]["edges"][0]) == {"source", "target", "kind", "similarity"}
    assert (
        "too few uses"
        in command(capsys, "show", "post", "--study", study.path, "--method", "components")[1]
    )
    code, _, error = command(capsys, "show", "powr", "--study", study.path)
    assert code == 1 and "Near spellings: power" in error
    ranked = json.loads(command(capsys, "changes", "--study", study.path, "--top", 0, "--json")[1])
    assert [row["word"] for row in ranked] == study.changes()["word"].to_list()
    assert ranked[0]["word"] in command(capsys, "changes", "--study", study.path)[1]
    assert "vanished" in command(capsys, "changes", "--study", study.path, "--new")[1]
