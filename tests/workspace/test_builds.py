"""What the dashboard keeps of an upload's builds, and what their process reports."""

import shutil
import time
from threading import Thread

import pytest
from filelock import FileLock
from tiny import differing, make_tiny

from semgraph.errors import SemgraphError
from semgraph.pipeline.forecast import Timed
from semgraph.progress import Step
from semgraph.settings import choose
from semgraph.workspace import builds, checking, studies, uploads, worker
from semgraph.workspace.builds import Plan, Status
from semgraph.workspace.choices import Choices

OWN, OTHER = Choices(words="state"), Choices(words="nation", periods="60y")
STEPS = (Timed(Step.LOADING, 10), Timed(Step.TUNING, 90))


@pytest.fixture
def tiny(tmp_path_factory):
    return make_tiny(tmp_path_factory)


@pytest.fixture
def listed(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("SEMGRAPH_HOME", str(tmp_path))
    with tiny.corpus.open("rb") as file:
        return uploads.receive([("corpus.csv", file)])


@pytest.fixture
def attempt(listed, monkeypatch):
    """Start a build whose process ends at once, in the state given."""

    class Ended:
        poll = wait = staticmethod(lambda: 0)

    monkeypatch.setattr(builds, "spawn", lambda *arguments, **options: Ended)

    def start(choices, **status):
        builds.start(listed, choices, STEPS)
        builds.write(Status(**status), listed.upload / builds.STATUS)

    return start


def test_a_cancelled_rebuild_leaves_the_study_its_settings_and_can_be_abandoned(
    listed, attempt, tiny
):
    attempt(OWN, state="done", notes=["A note."])
    shutil.copytree(tiny.study, listed.path)
    attempt(OTHER, state="failed")
    assert builds.choices_for_form(listed) == OTHER
    attempt(OTHER, state="cancelled")
    assert builds.choices_for_form(listed) == OWN
    for half_done in ("vectors-0123456789ab", ".semgraph.work/tuned-0123456789ab"):
        (listed.path / half_done).mkdir(parents=True)
        (listed.path / half_done / "0.npy").touch()

    builds.abandon(listed)
    assert builds.status_of(listed) == Status(state="done", notes=["A note."])
    assert builds.plan_of(listed.upload).choices == OWN
    assert differing(listed.path, tiny.study) == []


def test_a_rebuild_that_has_replaced_the_study_cannot_be_abandoned(listed, attempt, tiny):
    attempt(OWN, state="done")
    shutil.copytree(tiny.study, listed.path)
    attempt(OTHER, state="cancelled")
    with (listed.path / "study.json").open("a") as manifest:
        manifest.write("\n")
    assert builds.choices_for_form(listed) == OTHER
    with pytest.raises(SemgraphError, match="no earlier build"):
        builds.abandon(listed)


@pytest.mark.parametrize(("choices", "expected"), [(OWN, 0.6), (OTHER, 0)])
def test_only_the_same_build_starts_where_the_last_one_stopped(choices, expected, listed, attempt):
    attempt(OWN, state="cancelled", fraction=0.6)
    attempt(choices)
    assert worker.Reporter(builds.plan_of(listed.upload)).snapshot().fraction == expected


def test_a_build_says_that_it_waits_only_while_it_does(listed, monkeypatch):
    plan, seen = Plan(choices=OWN), []
    monkeypatch.setattr(worker.api, "run_build", lambda *a: seen.append(a[-1].snapshot().doing))
    worker.build(listed.upload, listed.path, plan, worker.Reporter(plan))
    assert seen == ["Starting"]
    reporter = worker.Reporter(plan)
    waiting = Thread(target=worker.build, args=(listed.upload, listed.path, plan, reporter))
    with FileLock(listed.upload.parent / "turn.lock"):
        waiting.start()
        while reporter.snapshot().doing == "Starting":
            time.sleep(0.01)
        assert (reporter.snapshot().doing, len(seen)) == (worker.QUEUED, 1)
    waiting.join()
    assert reporter.snapshot().state == "done"


def test_a_download_is_shown_in_megabytes_and_without_a_time():
    reporter = worker.Reporter(Plan(choices=OWN, steps=STEPS))
    reporter.start(Step.LOADING)
    reporter.start(Step.DOWNLOADING, 499e6)
    reporter.advance(120e6)
    status = reporter.snapshot()
    assert (status.doing, status.left) == (f"{Step.DOWNLOADING}: 120 of 499 MB", None)


def test_target_words_are_looked_up_before_the_build(listed):
    found = checking.targets(listed.upload, Choices(words="state, natoin, zebra", periods="120y"))
    assert len(found["faults"]) == 2 and "nation" in found["faults"][0]


def test_a_study_that_was_copied_here_is_renamed_and_stays_as_it_is(listed, tiny):
    shutil.copytree(tiny.study, studies.studies_folder() / "copied")
    copied = studies.rename(studies.own("copied"), "From a colleague")
    assert copied.name == "From a colleague" and copied in studies.listed_with(listed)
    assert not copied.upload.exists() and differing(copied.path, tiny.study) == []
    studies.remove(copied)
    assert studies.own("copied").name == "copied"


def test_the_form_counts_the_downloads_of_both_models(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    assert checking.downloads(choose(preset="quick")) == 2
    assert checking.downloads(choose(model=tiny.model, sense_model=tiny.model)) == 0
