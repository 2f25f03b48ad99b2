"""The Discover page's filters and lists. A click on a row opens its word."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from html import escape
from typing import Any, NamedTuple, cast

import polars as pl
import streamlit as st

from semgraph.analysis.kinds import Kind
from semgraph.charts.findings.wording import KINDS
from semgraph.charts.sparkline import frequency_sparkline, shares_sparkline
from semgraph.charts.style import GREY, colour
from semgraph.charts.table import Column, probability, table_markup
from semgraph.senses.dating import Dated
from semgraph.senses.summary import GIVING_WAY, SIGNIFICANT, called_in, displaced, is_close
from semgraph.study import Study
from semgraph.ui import address
from semgraph.ui.component import mount
from semgraph.ui.figure import offer_table
from semgraph.ui.word_box import open_word
from semgraph.words.discovery import Names, for_spreadsheet

ROWS = 40  # shown at first, and added by each "Show more"
MOST_ROWS = 10_000
GOOD_ODDS = 10  # chance gives such odds to under one word in a hundred
ALL = "All periods"
NAMES = {"include": "Include names", "exclude": "Leave out names", "only": "Only names"}
ARROWS = {"rose": "▲", "fell": "▼"}
ANY_KIND = {"all": "All, meaning first"} | KINDS
CHANGE_COLUMNS = (
    Column("", True),
    Column("Word"),
    Column("Senses over time", hint="One bar a period, divided among the word's senses"),
    Column("What changed", hint="The sense that moved most, and its share of the word's uses"),
    Column("When", hint="The year in which its largest move was halfway, with its 95% interval"),
    Column(
        "Change",
        True,
        "0 is no change. Words are ranked by how far a sense surely moved, and how unlike it is.",
    ),
    Column("q", True, "How likely chance is to move shares so, among this many words"),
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
    st.selectbox("Compare", [ALL, *periods[:-1]], width=135, **address.bound("since", since))
    later = periods[periods.index(since) + 1 :] if since != ALL else [ALL]
    until = address.recall_option("until", later, later[-1])
    st.selectbox("with", later, width=135, disabled=since == ALL, **address.bound("until", until))
    least = address.recall_number("least", 0, 0, 10**8)
    st.number_input("Fewest uses", 0, 10**8, step=50, width=105, **address.bound("least", least))
    names = address.recall_option("names", list(NAMES))
    st.selectbox(
        "Proper names", NAMES, format_func=NAMES.__getitem__, width=160,
        **address.bound("names", names),
    )  # fmt: skip
    return Filters(None if since == ALL else (since, until), least, cast(Names, names))


def choose_kind() -> Kind | None:
    kind = address.recall_option("kind", list(ANY_KIND))
    st.selectbox(
        "Kind of change", ANY_KIND, format_func=ANY_KIND.__getitem__, width=175,
        **address.bound("kind", kind),
    )  # fmt: skip
    return None if kind == "all" else cast(Kind, kind)


def show_changes(study: Study, changes: pl.DataFrame) -> None:
    """List the rows of `Study.changes`."""
    rows = (
        (
            f"<small>{rank}</small>",
            # The ranking is by uses, whichever method the word's page last showed.
            _link(row["word"], period=row["period"], method="usage"),
            shares_sparkline(row["shares"], row["labels"], study.periods),
            _what_changed(row),
            _when(row),
            f"{row['score']:.2f}",
            escape(probability(row["q"])),
            f"{row['uses']:,}",
        )
        for rank, row in enumerate(_first_rows(changes), 1)
    )
    _show(CHANGE_COLUMNS, rows, for_spreadsheet(changes), "changes")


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
    return table.head(_rows_shown()).to_dicts()


def _rows_shown() -> int:
    """It is in the address, so that the browser's Back finds the list as it was left."""
    return address.recall_number("rows", ROWS, ROWS, MOST_ROWS)


def word_address(word: str, **choices: str) -> str:
    """Return a word's page, escaped for an `href`."""
    return escape(address.link("Word", word=word, **choices))


def follow_link(choices: dict[str, str]) -> None:
    """Open the word of a `word_address` within the session."""
    open_word(choices.get("word"), align=None, **{n: choices.get(n) for n in ("period", "method")})


def _link(word: str, **choices: str) -> str:
    return f'<a href="{word_address(word, **choices)}">{escape(word)}</a>'


def _what_changed(row: Mapping[str, Any]) -> str:
    def sense(label: str) -> str:
        fill = colour(row["labels"].index(label)) if label in row["labels"] else GREY
        return f'<i class="sg-box" style="color:{fill}"></i>{escape(called_in(row, label))}'

    tags = [KINDS[row["kind"]].lower()] * (row["kind"] != "meaning")
    tags += ["could be chance"] * (row["q"] >= SIGNIFICANT)
    if found := row["finding"]:
        tags += ["may be topic"] * is_close(row)
        tags += ["one source"] * bool(found["source"] and not found["confound"])
        tags += [f"follows {found['confound']['column']}"] if found["confound"] else []
        shares = " → ".join(f"{stage['share']:.0%}" for stage in found["stages"])
        course = f'{found["course"]} <span class="sg-course">{shares}</span>'
        if other := displaced(row):
            course += f", {GIVING_WAY[found['move']]} the sense {escape(called_in(row, other))}"
        text = f"{sense(found['label'])}{_tags(tags)}<br><small>{course}</small>"
    else:
        moves = [
            f'<small class="sg-move">{arrow} {verb}</small>{sense(row[verb])}'
            for verb, arrow in ARROWS.items()
            if row[verb]
        ]
        text = "<br>".join(moves) + _tags(tags) * bool(moves)
    if row["p"] >= SIGNIFICANT:
        lead = ", but a finer sense may have come or gone" * ((row["odds"] or 0) >= GOOD_ODDS)
        text = f"<small>No clear evidence of change{lead}</small>"
    elif row["q"] >= SIGNIFICANT:
        text = text or "<small>Could be chance, among this many words</small>"
    text = text or "<small>No one sense clearly rose or fell</small>"
    return f'<div title="{escape(row["summary"])}">{text}</div>'


def _tags(tags: Iterable[str]) -> str:
    return "".join(f'<span class="sg-tag">{escape(tag)}</span>' for tag in tags)


def _when(row: Mapping[str, Any]) -> str:
    if not (found := row["finding"]) or row["q"] >= SIGNIFICANT:
        return ""
    if not found["date"]:
        return f"{found['move']} by {escape(row['period'])}"
    date = Dated(**found["date"])
    return f"{found['move']} about {date.year} <br><small>{date.interval}</small>"


def _show(
    columns: Sequence[Column], rows: Iterable[Sequence[str]], numbers: pl.DataFrame, name: str
) -> None:
    markup = f'<div class="sg-{name.split()[-1]}">{table_markup(columns, rows)}</div>'
    mount("links", "ranking", {"markup": markup, "keeps_place": True}, follow=follow_link)
    with st.container(horizontal=True, vertical_alignment="center"):
        if _rows_shown() < min(len(numbers), MOST_ROWS):
            more = partial(address.remember, rows=_rows_shown() + ROWS)
            st.button(f"Show more of the {len(numbers):,} words", on_click=more)
        offer_table(numbers, name, "The whole list (CSV)")
