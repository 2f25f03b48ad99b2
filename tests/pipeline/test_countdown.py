"""The time left, in simulated builds whose true length is known."""

import pytest

from semgraph.pipeline.countdown import Countdown
from semgraph.pipeline.forecast import Timed
from semgraph.progress import Step

STEPS = [
    Timed(Step.LOADING, 8), Timed(Step.INDEXING, 1), Timed(Step.VECTORS, 6),
    Timed(Step.TARGET_USES, 15), Timed(Step.READY, 0), Timed(Step.TUNING, 30),
    Timed(Step.SEQUENTIAL, 0), Timed(Step.INDEX_NEIGHBOURS, 20),
]  # fmt: skip


def watch(lasting, done=0.0, silent=()):
    """Yield the step, the fraction, the seconds left and the true ones, for every second."""
    countdown, now = Countdown(STEPS, done), 0
    for timed, seconds in zip(STEPS, lasting, strict=True):
        countdown.reach(timed.step, now)
        for second in range(seconds):
            part = 0 if timed.step in silent else second / seconds
            yield timed.step, *countdown.at(part, now), sum(lasting) - now
            now += 1


def test_a_build_that_keeps_to_its_forecast_is_counted_down_exactly():
    for step, fraction, left, true in watch([round(timed.seconds) for timed in STEPS]):
        assert fraction == pytest.approx(1 - true / 80)
        assert left == (None if step == Step.LOADING else pytest.approx(true))


@pytest.mark.parametrize(
    ("lasting", "silent", "settling"),
    [
        ([80, 10, 60, 150, 0, 300, 0, 200], (), 140),  # a busy machine
        ([80, 10, 60, 150, 0, 300, 0, 200], (Step.INDEXING, Step.VECTORS), 160),
        ([8, 1, 6, 15, 0, 420, 0, 280], (), 90),  # it becomes busy halfway
        ([8, 1, 6, 15, 0, 30, 600, 20], (), 125),  # a step was thought to take no time
    ],
)
def test_a_slow_build_soon_stops_promising_a_minute(lasting, silent, settling):
    for _, _, left, true in list(watch(lasting, silent=silent))[settling:]:
        assert true / 2 <= left <= 2 * true


def test_a_resumed_build_starts_where_it_stopped_and_is_not_taken_for_a_quick_one():
    seen = list(watch([8, 0, 0, 0, 0, 15, 0, 20], done=45 / 80))
    assert Countdown(STEPS, 0.4).at(0, 0) == (0.4, None)
    assert seen[0][1] == pytest.approx(45 / 80)
    assert [left for _, _, left, _ in seen[8:]] == pytest.approx([true for *_, true in seen[8:]])
