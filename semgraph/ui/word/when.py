"""When a word's senses rose and fell, and what else changed at the time."""

from html import escape

import streamlit as st

from semgraph.charts.findings.curves import curves_chart
from semgraph.charts.findings.held import held_chart
from semgraph.charts.findings.wording import HELD, shift_said
from semgraph.charts.palette import sense_palette
from semgraph.charts.table import Column, table_markup
from semgraph.graphs.alignment import RESIDUAL
from semgraph.senses.dating import Dated
from semgraph.ui import address
from semgraph.ui.figure import show_figure
from semgraph.ui.text import heading, note
from semgraph.ui.word.senses import sentence
from semgraph.words.chronicle import Chronicle
from semgraph.words.history import History, Sense

NOTHING = "Nothing"
HALFWAY = "The first year in which it was past halfway, with its 95% interval"
COLUMNS = (
    Column("Sense"),
    Column("Course"),
    Column("Rose about", hint=HALFWAY),
    Column("Fell about", hint=HALFWAY),
)


def choose_sense(history: History, name: str) -> Sense:
    """Draw a list of the senses, which starts at the finding's."""
    senses = {sense.id: sense for sense in history.senses if sense.id != RESIDUAL}
    found = history.change.finding if history.change else None
    # A sense's id means something else for the next word.
    word, _, kept = address.recall(name).rpartition(":")
    chosen = kept if word == history.key and kept in senses else found and found["sense"]
    chosen = chosen or next(iter(senses))
    st.selectbox(
        "Sense", senses, format_func=lambda id: senses[id].label, width=320,
        **address.bound(name, chosen, lambda id: address.remember(**{name: f"{history.key}:{id}"})),
    )  # fmt: skip
    return senses[chosen]


def show_when(history: History) -> None:
    if (chronicle := history.chronicle) is None or history.sense_count < 2:
        return
    heading("When")
    chart, facts = st.columns([3, 2], gap="medium")
    with facts:
        _show_courses(history)
        column = _choose_column(chronicle)
        sense = choose_sense(history, "held-sense") if column else None
    with chart:
        if column and sense:
            held = chronicle.held_constant(column)
            figure = held_chart(history, held, sense.id)
            show_figure(figure, f"{history.word} shares by {column}", held)
            note(HELD)
        elif len(chronicle.curves):
            name = f"{history.word} shares by year"
            show_figure(curves_chart(history), name, chronicle.curves, history)
            note("Curves are moving averages, with 95% intervals. Marks are the periods' shares.")
        else:
            note("The uses have too few different dates for curves by year.")


def _show_courses(history: History) -> None:
    palette = sense_palette(history)
    rows = [
        (
            f'<i class="sg-box" style="color:{palette(sense.id)}"></i>{escape(sense.called)}',
            sense.course or "<small>no clear move</small>",
            *(
                _year(date) or "<small>undated</small>" * (verb in (sense.course or ""))
                for verb, date in (("rose", sense.rise), ("fell", sense.fall))
            ),
        )
        for sense in history.senses
        if sense.id != RESIDUAL
    ]
    st.html(table_markup(COLUMNS, rows))
    if history.change and history.change.example and (found := history.change.finding):
        st.html(
            f'<div class="sg-example" style="--sense:{palette(found["sense"])}">'
            f"{sentence(history.change.example)}</div>"
        )


def _year(date: Dated | None) -> str:
    return f'{date.year}<br><small class="sg-course">{date.interval}</small>' if date else ""


def _choose_column(chronicle: Chronicle) -> str | None:
    outline = chronicle.outline
    if not (columns := [*(chronicle.columns | outline.design.columns)]):
        return None
    if shifts := outline.design.shifts:
        note(f"The texts change too: {shift_said(shifts[0], outline.periods)}.")
    chosen = address.recall_option("held", [NOTHING, *columns])
    st.selectbox("Hold constant", [NOTHING, *columns], width=320, **address.bound("held", chosen))
    return None if chosen == NOTHING else chosen
