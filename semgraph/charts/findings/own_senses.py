"""What the user taught, sorted and checked, in the words of pages, commands and reports."""

from collections.abc import Iterator

from semgraph.analysis.descriptions import sense_id
from semgraph.charts.timeline import counted
from semgraph.graphs.alignment import RESIDUAL
from semgraph.words.history import History


def hidden_said(history: History) -> str:
    """Return what a headline adds about hidden uses, with a space before it, or nothing."""
    hidden = sum(period.hidden for period in history.periods)
    return f" All figures leave out {counted(hidden, 'hidden use')}." * bool(hidden)


def check_said(history: History) -> Iterator[str]:
    """Yield the result of a blind check, a sentence at a time."""
    if (check := history.check) is None:
        return
    if not check.judged:
        yield "A blind check was begun, and has no result."
        return
    people = "one person" if check.people == 1 else f"{check.people} people"
    yield (
        f"In a blind check, {people} gave senses to {counted(check.drawn, 'use')}, drawn at random "
        "and evenly from the periods, without seeing dates, sources or the machine's answers; "
        "these uses did not train the sorter."
    )
    if unsure := check.drawn - check.judged:
        yield f"Of those, {unsure:,} could not be judged."
    yield (
        f"The machine's sense was the person's in {check.accuracy:.0%} of them "
        f"(95% interval {check.low:.0%} to {check.high:.0%})."
    )
    for pair in check.agreement:
        who = "The two" if check.people == 2 else f"{pair.one} and {pair.other}"
        kappa = "" if pair.kappa is None else f" (Cohen's κ = {pair.kappa:.2f})"
        yield f"{who} agreed on {pair.same:.0%} of {counted(pair.uses, 'use')}{kappa}."
    if check.earlier:
        yield f"It replaced {counted(check.earlier, 'earlier check')}."
    if check.outdated:
        yield "It did not offer all the present senses, so it does not correct the shares."
    elif not check.corrects:
        yield "Too few uses were judged to correct the shares."
    elif check.taught_since:
        yield "The senses were taught or corrected further after the sample was drawn."


def confusion_table(history: History) -> list[list[str]]:
    """Return a row of titles, and a row of people's answers for each of the machine's senses."""
    if not (history.check and history.check.confusion and history.placed):
        return []
    names = {sense_id(number): own.title for number, own in history.placed.senses.items()}
    names |= {sense.id: sense.label for sense in history.senses} | {RESIDUAL: "none of these"}
    confusion = history.check.confusion
    rows = [[names[sense], *map(str, row.values())] for sense, row in confusion.items()]
    whose = "the person's" if history.check.people == 1 else "each person's answer"
    return [[f"The machine's sense ↓, {whose} →", *map(names.__getitem__, confusion)], *rows]
