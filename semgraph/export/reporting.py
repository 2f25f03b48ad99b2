"""One HTML page about a word, which holds its pictures and needs no network."""

from collections.abc import Sequence

import plotly.graph_objects as go
import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from semgraph.charts.facts import sense_facts
from semgraph.charts.findings.own_senses import check_said, confusion_table, hidden_said
from semgraph.charts.findings.wording import (
    came_or_went,
    companions,
    earliest_title,
    headline_figures,
    likelihood,
)
from semgraph.charts.network.figure import network_figure
from semgraph.charts.palette import sense_palette
from semgraph.charts.printing.picture import picture
from semgraph.charts.shares import shares_chart
from semgraph.charts.style import printable
from semgraph.charts.table import probability
from semgraph.charts.timeline import sample_note, sense_name, too_few
from semgraph.export.describing import methods
from semgraph.export.findings import pictures_of_findings
from semgraph.study import Study
from semgraph.words.history import History, Sense, Use

SENTENCES = 6  # for each sense, where it has fewer periods than this
COLUMNS = 6  # periods in one table, so that it fits on paper
MOST_PICTURED = 24  # periods; a picture of each of hundreds would take many minutes


def report(study: Study, history: History) -> bytes:
    """Return the headline, shares, senses with their sentences, networks and methods."""
    templates = Environment(
        loader=PackageLoader("semgraph.export", ""), autoescape=True, undefined=StrictUndefined,
        trim_blocks=True, lstrip_blocks=True,
    )  # fmt: skip
    shown = (
        came_or_went,
        companions,
        earliest_title,
        headline_figures,
        likelihood,
        probability,
        sample_note,
        sense_facts,
        sense_name,
        too_few,
    )
    templates.filters |= {function.__name__: function for function in shown}
    templates.filters["sense_colour"] = sense_palette(history)
    page = templates.get_template("report.html").render(
        history=history,
        shares=_inline(shares_chart(history)),
        networks={
            period: _inline(network_figure(history, period))
            for period in pictured([p.period for p in history.periods if p.graph is not None])
        },
        examples={sense.id: _examples(history, sense) for sense in history.senses},
        findings=[(_inline(p.figure), p.caption) for p in pictures_of_findings(study, history)],
        company=_company(history),
        company_periods=pictured(study.periods, 2 * COLUMNS),
        columns=COLUMNS,
        hidden=hidden_said(history),
        checked=" ".join(check_said(history)),
        confusion=confusion_table(history),
        methods=methods(study, history),
    )
    return printable(page).encode()


def pictured(periods: Sequence[str], most: int = MOST_PICTURED) -> list[str]:
    """Return all periods, or `most` of them at even steps from the first to the last.

    >>> pictured("abc"), pictured("abcdefg", 3)
    (['a', 'b', 'c'], ['a', 'd', 'g'])
    """
    if len(periods) <= most:
        return list(periods)
    return [periods[round(step * (len(periods) - 1) / (most - 1))] for step in range(most)]


def _inline(figure: go.Figure) -> Markup:
    svg = picture(figure).decode()
    return Markup(svg[svg.index("<svg") :])


def _company(history: History) -> dict[str, pl.DataFrame]:
    parts = history.chronicle.company.partition_by("sense") if history.chronicle else []
    return {part["sense"][0]: part for part in parts}


def _examples(history: History, sense: Sense) -> dict[str, tuple[Use, ...]]:
    """A sense's most typical sentences, from across its periods, but for the earliest."""
    found = {
        period.period: others
        for period in history.periods
        for share in period.shares
        if share.sense == sense.id
        if (others := tuple(use for use in share.examples if use != sense.earliest))
    }
    shown = pictured(list(found), 2 * SENTENCES)
    return {period: found[period][: max(1, SENTENCES // len(found))] for period in shown}
