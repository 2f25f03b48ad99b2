"""How much of a build is left: its forecast, corrected by the pace at which it really goes."""

from collections import deque
from collections.abc import Sequence

from semgraph.pipeline.forecast import Timed
from semgraph.progress import Step

# The disk sets the time of these, so it says nothing of the steps to come.
UNPACED = (Step.READING, Step.LOADING)
SLIGHT = 0.5  # seconds; a step with a shorter forecast is mostly overhead
TRUST = 3.0  # a pace counts for as much as so many seconds of the evidence that corrects it
LATELY = 60.0  # seconds, over which the recent pace is taken
NEAR = 120.0  # seconds of the forecast that go at the recent pace; the rest goes at the average


class Countdown:
    """Follows the steps of a forecast. `done` is the fraction that an earlier attempt finished."""

    def __init__(self, steps: Sequence[Timed], done: float = 0.0) -> None:
        self._done, self._order = done, [timed.step for timed in steps]
        self._seconds: list[float] = []  # of each step, less what was finished earlier
        skipped = done * sum(timed.seconds for timed in steps)
        for timed in steps:
            self._seconds.append(max(0.0, timed.seconds - skipped))
            skipped = max(0.0, skipped - timed.seconds)
        self._at, self._began = -1, 0.0
        self._taken = self._expected = 0.0  # seconds, of the finished steps that show the pace
        self._lately = deque([(0.0, 0.0)])  # those two sums, at each look

    def reach(self, step: Step, now: float) -> None:
        """Move on to a step, past any that an earlier build finished."""
        if step not in self._order[self._at + 1 :]:
            return
        if self._shows_pace():
            self._taken += now - self._began
            self._expected += self._seconds[self._at]
        self._at, self._began = self._order.index(step, self._at + 1), now

    def at(self, part: float, now: float) -> tuple[float, float | None]:
        """Return the fraction done and the seconds left, with this part of the step done.

        No time is given until the work that shows the pace has begun.
        """
        if self._at < 0:
            return self._done, None
        seconds, spent = self._seconds[self._at], now - self._began
        later = sum(self._seconds[self._at + 1 :])
        undone = ((1 - part) * seconds + later) / (sum(self._seconds) or 1)
        fraction = 1 - (1 - self._done) * undone
        if self._order[self._at] in UNPACED:
            return fraction, None

        # A step that has not reported yet is taken to be on time, until it is overdue.
        usual = (self._taken + TRUST) / (self._expected + TRUST)
        credited = part * seconds if part else min(seconds, spent / usual)
        shown = self._shows_pace()
        average, recent = self._paces(
            self._taken + shown * spent, self._expected + shown * credited
        )
        rest = seconds - credited + later
        left = recent * min(rest, NEAR) + average * max(0.0, rest - NEAR)
        # However short its forecast, a step that has gone on for long will not end at once.
        itself = spent * (1 - part) / part if part > 0.1 else spent / 2
        return fraction, max(left, itself + average * later)

    def _shows_pace(self) -> bool:
        at = self._at
        return at >= 0 and self._order[at] not in UNPACED and self._seconds[at] >= SLIGHT

    def _paces(self, taken: float, expected: float) -> tuple[float, float]:
        """Return the seconds that one of the forecast has taken: on average, and of late."""
        self._lately.append((taken, expected))
        while taken - self._lately[1][0] >= LATELY:
            self._lately.popleft()
        then_taken, then_expected = self._lately[0]
        average = (taken + TRUST) / (expected + TRUST)
        gained = max(0.0, expected - then_expected)
        return average, (taken - then_taken + TRUST * average) / (gained + TRUST)
