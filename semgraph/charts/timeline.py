"""What charts over a word's periods share: the axis, the gaps, and how samples are described."""

from collections.abc import Sequence
from typing import Any

from semgraph.charts.style import GAP, GREY, file_title, plain
from semgraph.graphs.alignment import RESIDUAL
from semgraph.words.history import History, Period, Sense

MOST_TICKS = 14
ALIGNMENTS = {
    "pooled": "All periods pooled",
    "unaligned": "Unaligned",
    "previous": "Aligned to previous",
    "history": "Aligned to history",
}


def counted(number: int, noun: str) -> str:
    """Return a number with its noun.

    >>> counted(1, "use"), counted(1200, "use")
    ('1 use', '1,200 uses')
    """
    return f"{number:,} {noun}{'s' * (number != 1)}"


def sample_note(period: Period) -> str:
    if not period.uses:
        return "no uses"
    hidden = f", besides {period.hidden:,} hidden" * bool(period.hidden)
    how = "sorted" if period.sorted else "sampled"
    return f"{period.sampled:,} {how} of {counted(period.uses, 'use')}{hidden}"


def sense_name(sense: Sense) -> str:
    return f"residual: {sense.label}" if sense.id == RESIDUAL else sense.label


def tally(history: History) -> str:
    return f"All periods: {counted(history.sense_count, 'sense')} · residual {history.residual:.0%}"


def period_tally(period: Period) -> str:
    if not period.shares:
        return f"This period: {too_few(period)}"
    shares = {share.sense: share.share for share in period.shares if share.share}
    residual = shares.pop(RESIDUAL, 0)
    return f"This period: {counted(len(shares), 'sense')} · residual {residual:.0%}"


def senses_title(history: History) -> dict[str, str]:
    """Return the `file_title` of a chart of senses. It names any method but the usual one."""
    how = ["graph islands"] * (history.method == "components")
    how += [ALIGNMENTS[history.align].lower()] * (history.align != "pooled")
    return file_title(f"Senses of “{history.word}”" + f" ({', '.join(how)})" * bool(how))


def period_axis(periods: Sequence[str]) -> dict[str, Any]:
    """Return an axis on which period t is at x = t. A range of years takes two lines."""
    ticks = list(range(0, len(periods), -(-len(periods) // MOST_TICKS)))
    return {
        "tickvals": ticks,
        "ticktext": [plain(periods[t]).replace("-", "–<br>", 1) for t in ticks],
        "range": [-0.5, len(periods) - 0.5],
    }


def gaps(periods: Sequence[Period]) -> dict[str, list[dict[str, Any]]]:
    """Return the layout that shades each period with too few uses, and says how many it has."""
    missing = [(t, period) for t, period in enumerate(periods) if period.too_few]
    band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "fillcolor": GAP, "layer": "below"}
    label = {"yref": "paper", "y": 0.5, "showarrow": False, "textangle": -90}
    return {
        "shapes": [
            band | {"x0": t - 0.45, "x1": t + 0.45, "line": {"width": 0}} for t, _ in missing
        ],
        "annotations": [
            label | {"x": t, "text": too_few(period), "font": {"color": GREY}}
            for t, period in missing
        ],
    }


def few_uses(period: Period) -> str:
    """Say how many uses a gap has. Repeated text can make a gap of a period with many.

    >>> few_uses(Period("1990", 40, 2, 9.0))
    '40 uses, 2 without repeats'
    """
    if period.hidden:
        return f"{counted(period.sampled, 'use')}, and {period.hidden:,} hidden"
    repeats = f", {period.sampled} without repeats" * (period.sampled < period.uses)
    return counted(period.uses, "use") + repeats


def too_few(period: Period) -> str:
    return f"too few: {few_uses(period)}" if period.uses else "no uses"
