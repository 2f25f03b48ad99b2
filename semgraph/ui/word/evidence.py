"""The dialog with the sentences behind whatever was clicked."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl
import streamlit as st

from semgraph.charts.palette import sense_palette
from semgraph.charts.spreadsheet import safe_csv
from semgraph.charts.style import sense_colour
from semgraph.charts.timeline import sense_name
from semgraph.errors import SemgraphError
from semgraph.graphs.alignment import RESIDUAL
from semgraph.store.texts import OWN
from semgraph.study import Study
from semgraph.ui import picking
from semgraph.ui.component import mount
from semgraph.ui.figure import offer_file
from semgraph.ui.hosting import read_only, told
from semgraph.ui.picking import Clicked
from semgraph.ui.text import heading, literal, note, notice
from semgraph.ui.word.correcting import may_correct, saving
from semgraph.ui.word_box import follow_word, open_word
from semgraph.words import evidence
from semgraph.words.history import History

MOST_ROWS = 3000  # sent to the browser
MOST_PUBLIC = 50_000  # rows that a read-only dashboard searches or saves
MOST_VALUES = 300  # of a column that is offered as a filter
ALL, NEW = "All periods", "new"
EXAMPLES, DOUBTFUL, NO_SENSE, HIDDEN = "Your examples", "Doubtful", "Fit no sense", "Hidden"


class Listing(NamedTuple):
    """`total` counts the uses. If `uses` is a sample of them, `whole` may read them all."""

    title: str
    uses: pl.DataFrame
    total: int
    remark: str = ""
    whole: Callable[[], pl.DataFrame] | None = None


def show_evidence(study: Study) -> None:
    """Open the dialog if something was just clicked. A page calls this last."""
    follow_word()
    if picked := picking.take():
        st.session_state["evidence"] = st.session_state.get("evidence", 0) + 1
        _dialog(study, picked, f"evidence-{st.session_state['evidence']}")


@st.dialog("Sentences", width="large", on_dismiss="rerun")
def _dialog(study: Study, picked: Clicked, key: str) -> None:
    if "opening" in st.session_state:
        st.rerun()
    try:
        _show(study, picked, key)
    except SemgraphError as error:
        notice(told(error), "problem")


def _show(study: Study, picked: Clicked, key: str) -> None:
    history, word = picked.history, study.select(picked.word)
    if history and history.editable and st.session_state.get(f"{key}-moved"):
        history = study.history(history.key, "usage", sample_size=history.sample_size)
    picked = replace(picked, word=word.key, history=history)
    own = history if history and history.key == word.key else None
    sense = next((s for s in own.senses if s.id == picked.sense), None) if own else None
    named = f" and {picked.neighbour}" if picked.neighbour else ""
    with st.container(key="evidence-head", horizontal=True, vertical_alignment="center"):
        among = "".join(f" · {part[0]}" for part in (picked.group, picked.among) if part)
        heading(word.name + (f": {sense_name(sense)}" if sense else named) + among)
        for other in dict.fromkeys(filter(None, (picked.neighbour, None if own else word.key))):
            label = f"Open “{literal(other)}”"
            st.button(label, on_click=open_word, args=(other,), icon=":material/hub:")
        periods = [ALL, *study.periods]
        chosen = st.selectbox(
            "Period", periods, periods.index(picked.period) if picked.period in periods else 0,
            key=f"{key}-period", width=150, label_visibility="collapsed",
        )  # fmt: skip
    listings = _listings(study, replace(picked, period=None if chosen == ALL else chosen), own)
    asked = st.session_state.get(f"{key}-listing", picked.listing)
    found = {one.title: one for one in listings if one.total or one.title == asked}
    listing = found.get(asked) or next(iter(found.values()), listings[0])
    if len(found) > 1:
        widget = f"{key}-{[(one.title, one.total) for one in found.values()]}"
        st.segmented_control(
            "Show", found, default=listing.title, required=True, key=widget,
            format_func=lambda title: f"{literal(title)} ({found[title].total:,})",
            on_change=lambda: st.session_state.update({f"{key}-listing": st.session_state[widget]}),
            label_visibility="collapsed",
        )  # fmt: skip
    _list(study, listing, own, key, word.name)


def _listings(study: Study, picked: Clicked, history: History | None) -> list[Listing]:
    period, name = picked.period, study.select(picked.word).name

    def every(word: str, title: str) -> Listing:
        counts = study.frequency([word])
        total = int((counts.filter(period=period) if period else counts)["uses"].sum())
        most = MOST_PUBLIC if read_only() else None
        limit = f"This server searches and saves {MOST_PUBLIC:,}." * (total > (most or total))
        uses = study.concordance(word, period, MOST_ROWS)
        return Listing(title, uses, total, limit, lambda: study.concordance(word, period, most))

    def listed(title: str, uses: pl.DataFrame, remark: str) -> Listing:
        return Listing(title, uses, len(uses), remark)

    if other := picked.neighbour:
        links = study.links(picked.word, other, period, picked.history)
        stands, (forward, backward, together) = "“{}” could stand for “{}”", links.totals
        offered = "Sampled uses where the model, with the word hidden, suggests “{}”."
        return [
            Listing(stands.format(other, name), links.forward, forward, offered.format(other)),
            Listing(stands.format(name, other), links.backward, backward, offered.format(name)),
            Listing("In one sentence", links.together, together, "Sentences that hold both words."),
            every(other, f"All “{other}”"),
            every(picked.word, f"All “{name}”"),
        ]
    if history is None:
        return [every(picked.word, "Every use")]

    def uses(only: evidence.Only | None = None) -> pl.DataFrame:
        found = study.concordance(history, period, only=only)
        if picked.group:
            found = found.filter(pl.col("document").is_in(picked.group[1]))
        if picked.among:
            found = _at(found, picked.among[1])
        return found.filter(sense=picked.sense) if picked.sense else found

    is_sorted, order = history.periods[0].sorted, "The most typical come first."
    title = "This sense" if picked.sense else "Sorted" if is_sorted else "Sampled, with senses"
    found = [
        listed(title, counted := uses(), order),
        listed(EXAMPLES, uses("examples"), "The uses that you put in a sense yourself."),
        listed(DOUBTFUL, uses("doubtful"), "The sorter is least sure of the first."),
    ]
    if picked.sense or picked.among:
        return found
    return [
        *found,
        listed(NO_SENSE, counted.filter(sense=RESIDUAL), "These form the residual."),
        listed(HIDDEN, uses("hidden"), "Shares leave these out. Move one to bring it back."),
        every(picked.word, "Every use"),
    ]


def _at(uses: pl.DataFrame, places: list[Any]) -> pl.DataFrame:
    wanted = pl.DataFrame(places, uses.select("sentence", "start").schema, orient="row")
    return uses.join(wanted, on=["sentence", "start"], how="semi", maintain_order="left")


def _list(study: Study, listing: Listing, history: History | None, key: str, word: str) -> None:
    """The browser narrows the rows that it has. The server does so too, for all the others."""
    narrowing = st.session_state.get(f"{key}-narrowing", {"search": "", "filters": {}})
    filters = _filters(listing.uses)
    wanted = (
        narrowing["search"],
        {c: v for c, v in narrowing["filters"].items() if v in filters.get(c, ())},
    )

    def shown() -> pl.DataFrame:
        whole = listing.whole if listing.total > len(listing.uses) else None
        return evidence.narrowed(whole() if whole else listing.uses, *wanted)

    uses, matching = listing.uses, listing.total
    if listing.total > MOST_ROWS and any(wanted):
        matching = len(uses := shown())
    data = {"narrowing": narrowing, "filters": filters, "total": listing.total}
    table = st.container()
    with st.container(key="evidence-foot", horizontal=True, vertical_alignment="center"):
        rows = min(MOST_ROWS, len(uses))
        complete = listing.whole or len(listing.uses) == listing.total
        part = f" {rows:,} of {matching:,} are listed" + (
            ", and Save takes all." if complete else "."
        )
        note(listing.remark + part * (rows < matching))
        offer_file(
            "Save (CSV)",
            lambda: safe_csv(evidence.for_spreadsheet(shown())),
            f"{word} sentences",
            "csv",
        )
    # The table's arrival lets Save be pressed, so the button for its rows must be there before it.
    with table:
        _table(study, uses.head(MOST_ROWS), history, key, data)


def _filters(uses: pl.DataFrame) -> dict[str, list[str]]:
    """Return the values of each column that is worth narrowing by."""
    names = [name for name in uses.columns if name in ("label", "source") or name.startswith(OWN)]
    values = {name: uses[name].cast(pl.String).drop_nulls().unique().sort() for name in names}
    offered: dict[str, list[str]] = {}
    for name, of in values.items():
        if 1 < len(of) <= MOST_VALUES and of.to_list() not in offered.values():
            offered[name] = of.to_list()
    return offered


def _table(
    study: Study, uses: pl.DataFrame, history: History | None, key: str, data: dict[str, Any]
) -> None:
    targets = {}
    if history and "sense" in uses.columns and may_correct(history):
        targets = {sense.id: sense_name(sense) for sense in history.senses}
        targets |= {RESIDUAL: "residual: uses that fit no sense", NEW: "a new sense"}

    def move(asked: dict[str, Any]) -> None:
        if history and asked["to"] in targets:
            to = None if asked["to"] == NEW else asked["to"]
            with saving():
                study.edit(history).move(_at(uses, asked["uses"]), to, asked["name"])
                st.session_state[f"{key}-moved"] = st.session_state.get(f"{key}-moved", 0) + 1

    def keep(name: str) -> Callable[[Any], None]:
        return lambda value: st.session_state.update({f"{key}-{name}": value})

    if problem := st.session_state.pop("unsaved", None):
        notice(problem, "problem")
    opened = st.session_state.get(f"{key}-passage")
    colour = sense_palette(history) if history else sense_colour
    data |= {
        "rows": uses.drop("text", "end", "document").to_dict(as_series=False),
        "columns": {name: name.removeprefix(OWN) for name in uses.columns if name.startswith(OWN)},
        "colours": {s: colour(s) for s in set(uses.get_column("sense", default=[])) - {None}},
        "targets": targets,
        "moved": st.session_state.get(f"{key}-moved", 0),
        "passage": None if opened is None else {"of": opened, "rows": study.passage(opened).rows()},
        "empty": "There are no such sentences in this period.",
    }
    mount("concordance", key, data, move=move, passage=keep("passage"), narrow=keep("narrowing"))
