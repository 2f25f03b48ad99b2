"""The Discover page's filters and lists. A click on a row opens its word."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any, NamedTuple, cast

import polars as pl
import streamlit as st

from semgraph.charts.sparkline import frequency_sparkline, shares_sparkline
from semgraph.charts.style import GREY, colour
from semgraph.charts.table import Column, probability, table_markup
from semgraph.senses.summary import SIGNIFICANT
from semgraph.study import Study
from semgraph.ui import address
from semgraph.ui.component import mount
from semgraph.ui.figure import offer_table
from semgraph.ui.word_box import open_word
from semgraph.words.discovery import Names

ROWS = 40  # shown at first, and added by each "Show more"
ALL = "All periods"
NAMES = {"include": "Include names", "exclude": "Leave out names", "only": "Only names"}
MOVES = {"rose": ("▲", "grew", "gained"), "fell": ("▼", "shrank", "lost")}
CHANGE_COLUMNS = (
    Column("", True),
    Column("Word"),
    Column("Senses over time", hint="One bar a period, divided among the word's senses"),
    Column("What changed"),
    Column("Changed most in", hint="The period that differs most from the one before it"),
    Column(
        "Change",
        True,
        "0 is no change. Words are ranked by the change that their samples make sure of.",
    ),
    Column("q", True, "The p-value, corrected for the number of words tested"),
    Column("Uses", True),
)


class Filters(NamedTuple):
    between: tuple[str, str] | None
    min_uses: int
    names: Names


def choose_filters(study: Study) -> Filters:
    """Draw the filters into the current row."""
    periods = study.periods
    since = address.recall_option("since", [ALL, *periods[:-1]])
    st.selectbox("Compare", [ALL, *periods[:-1]], width=140, **address.bound("since", since))
    later = periods[periods.index(since) + 1 :] if since != ALL else [ALL]
    until = address.recall_option("until", later, later[-1])
    st.selectbox("with", later, width=140, disabled=since == ALL, **address.bound("until", until))
    least = address.recall_number("least", 0, 0, 10**8)
    st.number_input("Fewest uses", 0, 10**8, step=50, width=140, **address.bound("least", least))
    names = address.recall_option("names", list(NAMES))
    st.selectbox(
        "Proper names", NAMES, format_func=NAMES.__getitem__, width=170,
        **address.bound("names", names),
    )  # fmt: skip
    return Filters(None if since == ALL else (since, until), least, cast(Names, names))


def show_changes(study: Study, changes: pl.DataFrame) -> None:
    """List the rows of `Study.changes`."""
    rows = (
        (
            f"<small>{rank}</small>",
            # The ranking is by uses, whichever method the word's page last showed.
            _link(row["word"], period=row["period"], method="usage"),
            shares_sparkline(row["shares"], row["labels"], study.periods),
            _what_changed(row),
            escape(row["period"]),
            f"{row['score']:.2f}",
            escape(probability(row["q"])),
            f"{row['uses']:,}",
        )
        for rank, row in enumerate(_first_rows(changes), 1)
    )
    _show(CHANGE_COLUMNS, rows, changes.drop("labels", "shares"), "changes")


def show_arrivals(study: Study, words: pl.DataFrame, kind: str) -> None:
    """List the `new` or the `vanished` rows of `Study.new_and_vanished`."""
    sizes = study.sizes()["words"].to_list()
    columns = (
        Column("Word"),
        Column("Frequency over time", hint="One bar a period: uses per million words"),
        Column("In use from" if kind == "new" else "Gone by"),
        Column("Per million words, while in use", True),
        Column("Uses", True),
    )
    rows = (
        (
            _link(row["word"]),
            frequency_sparkline(
                [
                    1e6 * uses / max(1, size)
                    for uses, size in zip(row["counts"], sizes, strict=True)
                ],
                study.periods,
            ),
            escape(row["period"]),
            f"{row['per_million']:,.1f}",
            f"{row['uses']:,}",
        )
        for row in _first_rows(words)
    )
    _show(columns, rows, words.drop("counts"), f"{kind} words")


def _first_rows(table: pl.DataFrame) -> list[dict[str, Any]]:
    return table.head(st.session_state.setdefault("rows", ROWS)).to_dicts()


def word_address(word: str, **choices: str) -> str:
    """Return a word's page, escaped for an `href`."""
    return escape(address.link("Word", word=word, **choices))


def follow_link(choices: dict[str, str]) -> None:
    """Open the word of a `word_address` within the session."""
    open_word(choices.get("word"), align=None, **{n: choices.get(n) for n in ("period", "method")})


def _link(word: str, **choices: str) -> str:
    return f'<a href="{word_address(word, **choices)}">{escape(word)}</a>'


def _what_changed(row: Mapping[str, Any]) -> str:
    def move(label: str, arrow: str, verb: str, outright: str) -> str:
        if f"“{label}” was {outright}" in row["summary"]:
            verb = outright
        fill = colour(row["labels"].index(label)) if label in row["labels"] else GREY
        swatch = f'<i class="sg-box" style="color:{fill}"></i>'
        return f'<small class="sg-move">{arrow} {verb}</small>{swatch}{escape(label)}'

    moves = [move(row[column], *words) for column, words in MOVES.items() if row[column]]
    if row["p"] >= SIGNIFICANT:
        text = "<small>No clear evidence of change</small>"
    elif row["q"] >= SIGNIFICANT:
        text = "<small>Could be chance, among this many words</small>"
    else:
        text = "<br>".join(moves) or "<small>No one sense clearly grew or shrank</small>"
    return f'<div title="{escape(row["summary"])}">{text}</div>'


def _show(
    columns: Sequence[Column], rows: Iterable[Sequence[str]], numbers: pl.DataFrame, name: str
) -> None:
    def more() -> None:
        st.session_state["rows"] += ROWS

    mount("links", "ranking", {"markup": table_markup(columns, rows)}, follow=follow_link)
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(numbers) > st.session_state["rows"]:
            st.button(f"Show more of the {len(numbers):,} words", on_click=more)
        offer_table(numbers, name, "The whole list (CSV)")
