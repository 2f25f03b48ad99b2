"""The expected time of a build, and the time left."""

import re
from pathlib import Path

import pytest

import semgraph
from semgraph.library.choices import Choices, reworded
from semgraph.library.forecast import READY, Countdown, Machine, Step, forecast, until_ready
from semgraph.settings import choose

PACKAGE = Path(semgraph.__file__).parent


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


def test_every_step_is_one_that_the_build_reports():
    sources = [*PACKAGE.glob("build/*.py"), PACKAGE / "api.py"]
    code = "".join(path.read_text(encoding="utf-8") for path in sources)
    for step in forecast([1000, 1000], 20, choose(), LAPTOP):
        assert '"' + re.sub("the (target words|vocabulary)$", "{what}", step.task) in code


def test_the_time_left_follows_the_real_pace_and_skips_what_is_done():
    steps = [Step("Read", 100), Step("Sort", 100), Step(READY, 0), Step("Sort", 800)]
    assert until_ready(steps) == 200
    countdown = Countdown(steps)
    assert countdown.at(0, 0) == (0, None)
    countdown.reach("Reading", 0)
    assert countdown.at(0.5, 50) == pytest.approx((0.05, 950))
    countdown.reach("A remark", 60)
    countdown.reach(READY, 220)
    countdown.reach("Sorting", 220)
    assert countdown.at(0, 220) == pytest.approx((0.2, 1600))


def test_the_page_can_name_no_path_and_speaks_of_no_option():
    with pytest.raises(ValueError, match="model"):
        Choices(model="/etc")
    with pytest.raises(ValueError, match="spellings"):
        Choices(spellings="/etc/passwd")
    said = "Give --date-order dmy (day first) or --date-order mdy (month first)."
    assert reworded(said) == "Choose which is first under “Day and month”."
    assert reworded("a--seed.csv is --odd.") == "a--seed.csv is --odd."
