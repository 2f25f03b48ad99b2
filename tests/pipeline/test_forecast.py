"""The expected time of a build, and the time left."""

import pytest
from tiny import Notes, make_tiny

from semgraph.errors import CorpusError, Message
from semgraph.pipeline.forecast import Machine, Timed, forecast, until_ready
from semgraph.progress import Step
from semgraph.settings import choose
from semgraph.workspace.choices import Choices, for_page

LAPTOP = Machine(4, True)


def seconds(words=(300_000,) * 4, length=25, machine=LAPTOP, **options):
    return sum(step.seconds for step in forecast(words, length, choose(**options), machine))


def test_more_work_or_less_machine_takes_longer():
    usual = seconds()
    assert seconds(preset="quick") < usual < seconds(words=(300_000,) * 8)
    assert seconds(vocabulary=0) < usual < seconds(words=(3_000_000,) * 4)
    assert seconds(length=8) < usual < seconds(machine=Machine(2, True))
    assert 1.5 * usual < seconds(machine=Machine(4, False))
    assert 0 < seconds(words=(1, 0)) < 60


def test_a_study_opens_once_the_steps_before_ready_are_done():
    order = [Step.TARGET_USES, Step.TARGET_SENSES, Step.READY, Step.TUNING]
    assert until_ready(list(map(Timed, order, [100, 100, 0, 800]))) == 200


def test_every_step_is_one_that_the_build_reports(tmp_path_factory, tmp_path):
    make_tiny(tmp_path_factory).build(tmp_path / "study", notes := Notes())
    expected = [timed.step for timed in forecast([1000, 1000], 20, choose(), LAPTOP)]
    assert [step for step, *_ in notes.tasks if step in expected] == expected


def test_the_page_can_name_no_path_and_speaks_of_no_option():
    with pytest.raises(ValueError, match="model"):
        Choices(model="/etc")
    with pytest.raises(ValueError, match="spellings"):
        Choices(spellings="/etc/passwd")
    said = Message("a--seed{seed}.csv is odd.", "Set {date_order:dmy}.", "Or give {model}.")
    assert for_page(CorpusError(said)) == "a--seed{seed}.csv is odd. Set “Day and month”."
