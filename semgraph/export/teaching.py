"""The part of a methods paragraph that says what the user did to a word's senses."""

from collections.abc import Iterator

from semgraph.charts.findings.own_senses import check_said
from semgraph.charts.timeline import counted
from semgraph.export.references import ANGELOPOULOS
from semgraph.words.evidence import DOUBTFUL
from semgraph.words.history import History
from semgraph.words.own.placing import Placed

CORRECTIONS = ("rename", "define", "merge", "split", "hide", "move", "reject")
STARTED = {
    "dictionary": "We took the senses from the dictionary",
    "table": "We defined the senses beforehand",
    "nothing": "We defined the senses as we read the uses",
}


def own_senses(history: History) -> Iterator[str]:
    """Say who defined the senses, how many uses were taught, sorted and checked, and the result."""
    if (placed := history.placed) is None or not history.corrections:
        yield "Senses and their labels are automatic, and were not corrected."
        return
    scheme = placed.scheme
    start = STARTED.get(scheme.start.text if scheme.start else "")
    added = sum(edit.kind == "add" for edit in scheme.edits)
    corrected = sum(edit.kind in CORRECTIONS for edit in scheme.edits)
    done = [f"added {counted(added, 'sense')}"] * bool(added and start != STARTED["nothing"])
    done += [f"corrected them in {counted(corrected, 'edit')}"] * bool(corrected)
    yield " and ".join([start or "We began with the automatic senses", *done]) + "."
    if answers := len(scheme.answers):
        yield f"We labelled {counted(answers, 'use')}, each chosen as the most informative so far."
    yield from _sorted(history, placed)
    if hidden := sum(period.hidden for period in history.periods):
        yield f"Shares, the score and p leave out {counted(hidden, 'use')} that we hid."
    yield from check_said(history)
    if history.check and history.check.corrects:
        yield (
            "The shares and their intervals were corrected for the errors that the check found, "
            f"in the manner of prediction-powered inference ({ANGELOPOULOS}), with a Dirichlet "
            "model of each sense's errors that is shared in part between the periods. Counts "
            "and the test of change are those of the uses as they were sorted."
        )


def _sorted(history: History, placed: Placed) -> Iterator[str]:
    scheme, total = placed.scheme, sum(period.uses for period in history.periods)
    if not placed.sorted:
        if scheme.sorting is not None:
            yield "The sampled uses have the senses that a classifier gave them or their nearest."
        elif scheme.answers:
            yield "The other uses were not sorted anew."
        return
    some = "all" if len(placed.rows) == total else f"a random {len(placed.rows):,} of the"
    doubtful = int((placed.rows["probability"] < DOUBTFUL).sum())
    sources = [f"our {counted(len(placed.examples), 'example')}"] * bool(len(placed.examples))
    sources += ["the automatic grouping"] * bool(scheme.drawn)
    sources += ["the definitions"] * any(own.definition or own.example for own in scheme.senses)
    model = f" from {scheme.sort.model}" if scheme.sort and scheme.sort.model else ""
    yield (
        f"A Gaussian-process classifier on the uses' vectors{model}, trained on "
        f"{' and '.join(sources)}, then sorted {some} {counted(total, 'use')} "
        f"into {counted(history.sense_count, 'sense')}; {doubtful:,} had a probability under "
        f"{DOUBTFUL}."
    )
    if scheme.sort and scheme.sort.basis != scheme.basis:
        yield "Some of our edits came after that sorting, and changed only the uses that they name."


def score_said(history: History) -> str:
    """Say how the change score was made, unless it is the automatic senses' own."""
    changed = history.placed is not None and history.placed.changed
    return (
        "The change score (0 to 1) is the Jensen–Shannon distance between the shares of our senses "
        "in the two most unlike periods."
    ) * (changed or bool(history.check and history.check.corrects))
