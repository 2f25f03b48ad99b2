"""A word's headline, and a card for each sense with the sentences behind it."""

from collections.abc import Iterable
from html import escape

import streamlit as st

from semgraph.charts.facts import sense_facts
from semgraph.charts.findings.own_senses import hidden_said
from semgraph.charts.findings.wording import headline_figures
from semgraph.charts.palette import sense_palette
from semgraph.charts.table import Column, probability, table_markup
from semgraph.charts.timeline import counted, sample_note, sense_name, too_few
from semgraph.study import Study
from semgraph.ui.component import mount
from semgraph.ui.picking import Clicked, pick
from semgraph.ui.word.correcting import may_correct
from semgraph.ui.word.earliest import VERDICTS, attest, earliest_markup
from semgraph.words.history import History, Period, Sense, Share, Use


def show_headline(history: History) -> None:
    """Show the word, what changed, and the figures behind that."""
    if (change := history.change) is None:
        summary = (
            "Senses are islands of the graph here, and shares count neighbours. "
            "This method has no test of change."
        )
        figures = {
            "Senses in all periods": str(history.sense_count),
            "Mean residual": f"{history.residual:.0%}",
        }
    elif change.p is None or change.period is None:
        summary, figures = change.summary, {}
    else:
        summary = change.summary
        figures = {
            "Change": f"{change.score:.2f}",
            "p": probability(change.p),
            **headline_figures(history),
        }
    summary += hidden_said(history)
    boxes = "".join(
        f'<div class="sg-figure"><small>{name}</small><b>{escape(value)}</b></div>'
        for name, value in figures.items()
    )
    st.html(
        f'<div class="sg-headline"><h1 class="sg-heading">{escape(history.word)}</h1>'
        f"<p>{escape(summary)}</p>{boxes}</div>"
    )


def show_samples(history: History) -> None:
    columns = (
        Column("Period"),
        Column("Sample", True),
        Column("Per million words", True),
        Column(""),
    )
    rows = [
        (
            escape(p.period),
            sample_note(p),
            f"{p.per_million:,.1f}",
            "too few for a graph" * p.too_few,
        )
        for p in history.periods
    ]
    st.html(table_markup(columns, rows))


def show_senses(study: Study, history: History, period: str) -> None:
    """Show each sense with its sentences from one period, and those of the others folded away."""
    now = next(p for p in history.periods if p.period == period)
    senses = {sense.id: sense for sense in history.senses}

    def act(asked: dict[str, str]) -> None:
        if (sense := senses.get(asked["sense"])) is None:
            return
        if asked["action"] in VERDICTS:
            attest(study, history, sense, asked)
        elif asked["action"] == "correct":
            st.session_state["correcting"] = (history, sense)
        else:
            here = len(history.uses.filter(sense=sense.id, period=period))
            pick(Clicked(history.key, period if here else None, sense.id, history=history))

    palette = sense_palette(history)
    cards = "".join(_card(history, sense, now, palette(sense.id)) for sense in history.senses)
    mount("actions", "senses", {"markup": cards}, act=act)


def sentence(use: Use) -> str:
    """Return a use as HTML, as it was written, with the word marked and with its source."""
    before, word, after = use.parts
    source = use.citation
    return (
        f'<p dir="auto">{escape(before)}<mark>{escape(word)}</mark>{escape(after)} '
        f"<cite>{escape(source)}</cite></p>"
    )


def _card(history: History, sense: Sense, now: Period, colour: str) -> str:
    listed = "".join(
        f"<dt>{name}</dt><dd>{escape(fact)}</dd>"
        for name, fact in sense_facts(history, sense).items()
    )
    sentences = _in_period(now, sense)
    sentences += _folded(
        "Sentences from every period", (_in_period(p, sense) for p in history.periods)
    )
    sentences += earliest_markup(history, sense, sentence)
    own_note = f'<p class="sg-own-note">{escape(sense.note)}</p>' * bool(sense.note)
    actions = {"read": "Read its sentences"} | (
        {"correct": "Correct"} if may_correct(history) else {}
    )
    buttons = "".join(
        f'<button data-action="{action}" data-sense="{sense.id}">{label}</button>'
        for action, label in actions.items()
    )
    return (
        f'<section class="sg-sense" style="--sense:{colour}">'
        f'<div><h3 class="sg-heading">{escape(sense_name(sense))}</h3>{own_note}'
        f"<dl>{listed}</dl>{buttons}</div><div>{sentences}</div></section>"
    )


def _share(period: Period, sense: Sense) -> Share | None:
    return next((share for share in period.shares if share.sense == sense.id), None)


def _in_period(period: Period, sense: Sense) -> str:
    share = _share(period, sense)
    if share is None:
        size = too_few(period) if period.too_few else "not found"
    elif share.low is None:
        size = f"{share.share:.0%} of the neighbours"
        if share.share and not share.examples:
            size += ", but no sampled sentence suggests one of them"
    else:
        size = f"{share.share:.0%} of uses (95% interval {share.low:.0%} to {share.high:.0%})"
        if share.count is not None:
            size += f" · {counted(share.count, 'use')}, {share.per_million:,.1f} per million words"
    examples = "".join(map(sentence, share.examples if share else ()))
    return f"<h4>{escape(period.period)} · {size}</h4>{examples}"


def _folded(title: str, parts: Iterable[str]) -> str:
    return f"<details><summary>{escape(title)}</summary>{''.join(parts)}</details>"
