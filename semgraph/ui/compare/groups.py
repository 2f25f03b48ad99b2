"""A word's senses in the groups of a corpus, such as parties."""

import json
from contextlib import suppress
from dataclasses import replace

import polars as pl
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from semgraph.charts.groups import group_shares_chart
from semgraph.charts.palette import sense_palette
from semgraph.settings import FEWEST_USES
from semgraph.study import Study
from semgraph.ui import address
from semgraph.ui.compare.controls import after_label, choose_periods
from semgraph.ui.figure import show_figure
from semgraph.ui.picking import pick, take
from semgraph.ui.text import note, notice
from semgraph.words import comparing
from semgraph.words.history import History

GROUPS_SHOWN = 8  # in a period, until the user chooses
NO_COLUMNS = (
    "This corpus has no column that divides its documents into groups. To compare parties, genres "
    "or authors, build it from a table that has such a column beside the date and the text."
)


@st.cache_resource(max_entries=2, show_spinner=False)
def _columns(folder: str, _study: Study) -> pl.DataFrame:
    return comparing.grouping_columns(_study.contents.texts.own_columns())


def show_groups(study: Study, history: History, row: DeltaGenerator) -> None:
    texts = study.contents.texts
    columns = _columns(str(texts.folder), study)
    if not columns.width:
        notice(NO_COLUMNS)
        return
    name = address.recall_option("column", columns.columns)
    with row:
        by = after_label(
            "by", "column", name, lambda name: address.remember(column=name, groups=None)
        )
        st.selectbox(options=columns.columns, width=170, **by)
    groups = columns[name].gather(history.uses["document"])
    shares = comparing.split_shares(
        history, groups, comparing.units_in(study.contents, history, name)
    )
    periods = [period.period for period in choose_periods(history, row)]
    shown = _choose_groups(shares, row).filter(pl.col("period").is_in(periods))
    if shown["share"].is_null().all():
        notice(f"No group has {FEWEST_USES} sampled uses of “{history.word}” in any one period.")
        return
    show_figure(
        group_shares_chart(shown, history.key, sense_palette(history)),
        f"{history.word} by {name}",
        shares,
        history,
    )
    if (picked := take()) and picked.neighbour:
        # This chart's points name a group where others name a neighbour.
        theirs = history.uses["document"].filter(groups == picked.neighbour).to_list()
        pick(replace(picked, neighbour=None, group=(picked.neighbour, theirs)))
    note(
        "A point is a sense’s share of a group’s sampled uses, and its line the 95% interval. The "
        "interval allows for uses that come from one document. Groups may also differ in their "
        "years within a period."
    )


def _choose_groups(shares: pl.DataFrame, row: DeltaGenerator) -> pl.DataFrame:
    """Return the rows of the groups chosen, or else of each period's largest."""
    known, chosen = sorted(set(shares["group"])), []
    with suppress(ValueError, TypeError):
        asked = list(json.loads(address.recall("groups")))
        chosen = [group for group in known if group in asked]

    def record(groups: list[str]) -> None:
        address.remember(groups=json.dumps(groups, ensure_ascii=False) if groups else None)

    sizes = shares.unique(["period", "group"], maintain_order=True)
    rank = pl.col("sampled").rank("ordinal", descending=True).over("period")
    largest = sizes.filter(rank <= GROUPS_SHOWN)
    hint = (
        "All groups" if len(largest) == len(sizes) else f"The {GROUPS_SHOWN} largest of each period"
    )
    with row:
        st.multiselect(
            options=known, placeholder=hint, **after_label("for", "groups", chosen, record)
        )
    if chosen:
        return shares.filter(pl.col("group").is_in(chosen))
    return shares.join(largest, ["period", "group"], "semi", maintain_order="left")
