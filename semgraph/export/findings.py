"""A word's findings in its files, its report and its methods paragraph."""

from collections.abc import Iterator
from dataclasses import dataclass

import plotly.graph_objects as go
import polars as pl

from semgraph.analysis.units import FEWEST_DOCUMENTS, design_of
from semgraph.charts.findings.curves import curves_chart
from semgraph.charts.findings.held import held_chart
from semgraph.charts.findings.wording import HELD, shift_said
from semgraph.charts.frequency import frequency_chart
from semgraph.export.references import RYCHLY
from semgraph.senses.change import PERMUTATIONS
from semgraph.senses.earliest import SURE
from semgraph.study import Study
from semgraph.words.company import WINDOW
from semgraph.words.history import History
from semgraph.words.rivals import Trends, word_and_sense

MOST_RIVALS = 4
SUGGESTED = (
    "Possible rivals, suggested because their uses are alike and they move in opposite ways. "
    "Only their sentences can show that one took the other's place."
)


@dataclass(frozen=True)
class Pictured:
    """A figure with its numbers. `name` is that of its files."""

    name: str
    figure: go.Figure
    table: pl.DataFrame
    caption: str


def pictures_of_findings(study: Study, history: History) -> list[Pictured]:
    """Return the curves by year, the shares with a column held constant, and the rivals."""
    chronicle, found = history.chronicle, []
    if chronicle is None or not history.sense_count:
        return []
    if len(chronicle.curves):
        caption = "Moving averages with 95% intervals. Marks are the periods' shares."
        found.append(Pictured("curves", curves_chart(history), chronicle.curves, caption))
    finding, outline = history.change and history.change.finding, chronicle.outline
    if finding and (column := next(iter(chronicle.columns), None)):
        held = chronicle.held_constant(column)
        shifts = (shift for shift in outline.design.shifts if shift.column == column)
        called = next(sense.called for sense in history.senses if sense.id == finding["sense"])
        caption = f"The share of the sense {called}, with {column} held constant." + "".join(
            f" The texts change too: {shift_said(shift, outline.periods)}." for shift in shifts
        )
        figure = held_chart(history, held, finding["sense"])
        found.append(Pictured("held-constant", figure, held, f"{caption} {HELD}"))
    if trends := _with_rivals(study, history):
        own = trends.table["name"][0]
        said = [
            SUGGESTED,
            *(f"The word {o}" for o in trends.overtakings if own in (o.ahead, o.behind)),
        ]
        figure = frequency_chart(trends.table, history=history)
        found.append(Pictured("rivals", figure, trends.table, " ".join(said)))
    return found


def _with_rivals(study: Study, history: History) -> Trends | None:
    """The finding's sense and its rivals, or else the sense that has the nearest."""
    found = history.change and history.change.finding
    own = pl.col("sense") == (found["sense"] if found else "")
    rivals = study.rivals(history).sort(own, "similarity", descending=True, maintain_order=True)
    ready = [study.ready(word_and_sense(rival)[0]) for rival in rivals["rival"]]
    if not any(ready) or not study.ready(history.key) or history.sample_size:
        return None
    rivals = rivals.filter(ready).filter(pl.col("sense") == pl.col("sense").first())
    return study.trends([f"{history.key}:{rivals['sense'][0]}", *rivals["rival"][:MOST_RIVALS]])


def finding_files(study: Study, history: History) -> dict[str, pl.DataFrame | go.Figure]:
    files: dict[str, pl.DataFrame | go.Figure] = {}
    for pictured in pictures_of_findings(study, history):
        files |= {
            pictured.name: pictured.figure,
            f"{pictured.name}.csv": _labelled(pictured.table, history),
        }
    if history.chronicle:
        files["company.csv"] = _labelled(history.chronicle.company.drop("places", "top"), history)
    return files


def _labelled(table: pl.DataFrame, history: History) -> pl.DataFrame:
    """An id says nothing in a spreadsheet. A table of several words has a `name` already."""
    if "name" in table:
        return table.with_columns(pl.col(pl.Float64).round(2))
    labels = {sense.id: sense.label for sense in history.senses}
    label = table["sense"].replace_strict(labels, default=None, return_dtype=pl.String)
    return table.clone().insert_column(table.columns.index("sense") + 1, label.alias("label"))


def interval_units(study: Study) -> str:
    """Say which uses a share's interval takes to be alike."""
    few = (study.sizes()["documents"] < FEWEST_DOCUMENTS).any()
    but = f" (of stretches of text, in a period with under {FEWEST_DOCUMENTS} documents)" * bool(
        few
    )
    return _whole_units(study) + but


def _whole_units(study: Study) -> str:
    if design_of(study.contents.texts).level != "group":
        return "documents"
    return f"groups of documents with the same “{study.settings.reading.group_column}”"


def finding_methods(study: Study, history: History) -> Iterator[str]:
    """Say how change was tested, dated and traced."""
    design = design_of(study.contents.texts)
    units = "stretches of text" if design.level == "stretch" else _whole_units(study)
    within = f" within each “{study.settings.reading.group_column}”" * design.within_groups
    yield (
        f"The p-value tests whether the pooled senses' shares changed over time, by up to "
        f"{PERMUTATIONS:,} random reassignments of dates to {units}{within}, with a fitted tail "
        "for small values; it is not corrected for testing many words."
    )
    if design.level == "stretch":
        yield (
            "The corpus has too few documents to test, so each period was cut into "
            f"{design.stretches} stretches, and the result speaks only for these texts."
        )
    if history.chronicle is None:
        return
    if any(sense.course for sense in history.senses):
        yield (
            "A sense's course joins periods whose shares do not differ, by penalised likelihood. "
            "The year of a rise or fall is the posterior median of the midpoint of a step or a "
            "linear change in the share, with a 95% credible interval."
        )
    if any(sense.earliest for sense in history.senses):
        yield (
            "An earliest use is given if the user confirmed it, or if all earlier uses were read "
            f"and it has the sense with an estimated probability of {SURE} or more, allowing for "
            "the sense's share at that time."
        )
    yield f"Collocates stand within {WINDOW} words, and are ranked by logDice ({RYCHLY})."
