"""What an upload holds: its first rows, the size of each period, and the time to build it."""

from html import escape
from typing import Any

import streamlit as st

from semgraph.charts.table import Column, table_markup
from semgraph.charts.timeline import counted
from semgraph.pipeline.durations import roughly
from semgraph.pipeline.forecast import Timed, forecast, until_ready
from semgraph.settings import Settings
from semgraph.ui.text import heading, note
from semgraph.workspace import checking
from semgraph.workspace.choices import Choices
from semgraph.workspace.preview import Excerpt, Preview

ROWS = (5, 2, 1)  # of each excerpt, by how many excerpts there are
OTHER_COLUMNS = 3
TOP_WORDS = 5
THIN = 20_000  # words in a period
REASONS = 3


def show_rows(preview: Preview, choices: Choices) -> None:
    """Show real rows of each kind of table, and of the texts that are files."""
    files, count = counted(preview.files, "file"), ROWS[len(preview.excerpts) - 1]
    parts = []
    for excerpt in preview.excerpts:
        caption = f"From your {files}."
        if excerpt.source:
            caption = f"The first rows of {excerpt.source}"
            caption += f", one of {files}" * (preview.files > 1)
            caption += ". It describes the text files." if excerpt.describes else "."
        parts.append(f'<p class="sg-note">{escape(caption)}</p>{_rows(excerpt, choices, count)}')
    st.html(f'<div class="sg-preview">{"".join(parts)}</div>')


def _rows(excerpt: Excerpt, choices: Choices, count: int) -> str:
    """The date and the text come first. A choice applies to the tables that have its column."""
    choosable = excerpt.columns if excerpt.source else []
    date = choices.date_column if choices.date_column in choosable else excerpt.date_column
    text = choices.text_column if choices.text_column in choosable else excerpt.text_column
    roles = [(role, name) for role, name in (("Date", date), ("Text", text)) if name]
    others = [name for name in excerpt.columns if name not in (date, text)]
    shown = [*roles, *(("", name) for name in others[: OTHER_COLUMNS + 3 * (2 - len(roles))])]
    columns = [
        Column(f"{role}: {name}" if role and excerpt.source else name) for role, name in shown
    ]
    rows = (
        [
            f'<div class="sg-cell sg-{role.lower() or "other"}">'
            f"{escape(row[excerpt.columns.index(name)] or '–')}</div>"
            for role, name in shown
        ]
        for row in excerpt.rows[:count]
    )
    return table_markup(columns, rows)


def show_sizes(found: dict[str, Any]) -> None:
    """Show the periods, what was skipped, and the reader's notes."""
    periods = found["periods"]
    most = max(1, *(period["words"] for period in periods))
    columns = (
        Column("Period"), Column("Documents", True), Column("Words", True), Column(""),
        Column("Commonest words"),
    )  # fmt: skip
    rows = (
        (
            escape(period["period"]),
            f"{period['documents']:,}",
            f"{period['words']:,}",
            f'<div class="sg-size"><i style="width:{period["words"] / most:.1%}"></i></div>',
            f"<small>{escape(', '.join(period['top_words'][:TOP_WORDS]))}</small>",
        )
        for period in periods
    )
    st.html(f'<div class="sg-sizes">{table_markup(columns, rows)}</div>')
    if reasons := found["reasons"]:
        total = sum(count for _, count in reasons)
        common = "; ".join(f"{why} ({count:,})" for why, count in reasons[:REASONS])
        common = common if len(reasons) > 1 else reasons[0][0]
        listed = table_markup(
            (Column("Where"), Column("Why")),
            ((escape(row["where"]), escape(row["why"])) for row in found["skipped"]),
        )
        cut = f'<p class="sg-note">These are the first {len(found["skipped"]):,}.</p>'
        st.html(
            f'<details class="sg-skipped"><summary><b>{total:,} skipped:</b> {escape(common)}'
            f"{'; and others' * (len(reasons) > REASONS)}</summary>"
            f"<div>{listed}{cut * (total > len(found['skipped']))}</div></details>"
        )
    notes = list(found["notes"])
    if min(period["words"] for period in periods) < THIN:
        notes.append(f"In a period of under {THIN:,} words, only the commonest can be studied.")
    with st.container(gap="xxsmall"):
        for remark in notes:
            note(remark)


def show_forecast(
    found: dict[str, Any], preview: Preview, settings: Settings, again: bool
) -> list[Timed]:
    """Say how long the build will take, and return its steps."""
    with st.spinner("Working out the time…"):
        machine = checking.machine()
    words = [period["words"] for period in found["periods"]]
    steps = forecast(words, preview.sentence_length, settings, machine)
    whole, first = roughly(sum(step.seconds for step in steps)), roughly(until_ready(steps))
    heading(f"Building will take {whole}" + ", or less" * again, 3)
    if again:
        note("Only what the changes affect is done again, and your corrections are kept.")
    elif first != whole:
        note(f"The senses and the ranking can be opened after {first}.")
    if machine.gpu:
        note("That is without the graphics processor, which should make it quicker.")
    if missing := checking.downloads(settings):
        note(f"It first downloads {counted(missing, 'language model')}, each of up to 1.1 GB.")
    return steps
