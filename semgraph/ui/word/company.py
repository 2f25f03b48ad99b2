"""A sense's collocates and frames in each period. A click on one opens its sentences."""

from collections.abc import Iterable
from html import escape

import streamlit as st

from semgraph.charts.findings.wording import Companion, came_or_went, companions
from semgraph.charts.table import Column, table_markup
from semgraph.ui.component import mount
from semgraph.ui.figure import offer_table
from semgraph.ui.picking import Clicked, pick
from semgraph.ui.text import heading, note
from semgraph.ui.word.when import choose_sense
from semgraph.words.company import WINDOW
from semgraph.words.history import History

COLUMNS = (
    Column("Period"),
    Column(
        "Collocates (count · logDice)", hint="logDice is at most 14, and 1 more is twice as close"
    ),
    Column("Frames (count)", hint="The word with the function word before or after it"),
)


def show_company(history: History) -> None:
    if history.chronicle is None or not history.sense_count:
        return
    heading("In what company")
    sense = choose_sense(history, "company")
    table = history.chronicle.company
    own = table.filter(sense=sense.id)
    listed: list[Companion] = []

    def buttons(found: Iterable[Companion]) -> str:
        markup = ""
        for companion in found:
            markup += (
                f'<button data-at="{len(listed)}">{escape(companion.word)} '
                f"<small>{escape(companion.figures)}</small></button>"
            )
            listed.append(companion)
        return markup

    def read(asked: dict[str, str]) -> None:
        kind, word, _, period = listed[int(asked["at"]) % len(listed)]
        rows = own.filter(**{"kind": kind, "with": word})
        places = [
            (sentence, start) for found in rows["places"].to_list() for sentence, start in found
        ]
        title = f"with “{word}”" if kind == "collocate" else f"“{word}”"
        pick(Clicked(history.key, period, sense.id, history=history, among=(title, places)))

    rows = [
        (escape(p.period), *(buttons(companions(own, k, p.period)) for k in ("collocate", "frame")))
        for p in history.periods
    ]
    if not listed:
        note("This sense has too few uses for any word to stand near it twice in a period.")
        return
    moving = {which: buttons(came_or_went(own, which)) for which in ("came", "went")}
    markup = "".join(
        f"<p><b>{n.capitalize()}</b>{found}</p>" for n, found in moving.items() if found
    )
    markup += table_markup(COLUMNS, [row for row in rows if any(row[1:])])
    mount("actions", "company", {"markup": f'<div class="sg-company">{markup}</div>'}, act=read)
    with st.container(horizontal=True, vertical_alignment="center"):
        note(f"Counts are among the uses read. Collocates stand within {WINDOW} words.")
        offer_table(table.drop("places", "top"), f"{history.word} company")
