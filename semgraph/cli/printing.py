"""A word's history, as the command line prints it."""

from semgraph.charts.facts import sense_facts
from semgraph.charts.findings.own_senses import check_said, hidden_said
from semgraph.charts.findings.wording import came_or_went, dated, headline_figures
from semgraph.terminal import say, table
from semgraph.words.history import History


def print_history(history: History) -> None:
    """Print a word's senses, shares, neighbours and best sentences."""
    forms = ", ".join(f"{form} ({uses:,})" for form, uses in history.forms.items())
    say(f"{history.word}: {history.method} method, {history.align} alignment", "bold")
    say(f"Forms: {forms}")
    for remark in history.remarks:
        say(remark)
    if change := history.change:
        if change.period:
            say(f"Change: {change.score:.2f} (p = {change.p:.2g})")
        say(change.summary + hidden_said(history))
        for name, when in headline_figures(history).items():
            say(f"{name} {when}")
    if checked := " ".join(check_said(history)):
        say(checked)
    for edit in history.edits:
        if not edit.undone:
            say(f"{'Corrected' if edit.applies else 'Not applied'}: {edit.said}. {edit.remark}")
    rows = []
    for sense in history.senses:
        first = sense.earliest
        earliest = (first.date or first.source) if first else "not sure" * bool(sense.candidates)
        context = ", ".join(sense.context[:5])
        rows.append(
            (sense.id, sense.called, context, earliest, dated(sense.rise), dated(sense.fall))
        )
    table(["Sense", "Label", "Typical context", "Earliest use", "Rose", "Fell"], rows)
    if history.chronicle:
        for (id,), company in history.chronicle.company.group_by("sense", maintain_order=True):
            for which in ("came", "went"):
                if words := [companion.word for companion in came_or_went(company, which)]:
                    say(f"{id}, company that {which}: {', '.join(words)}")
    for sense in history.senses:
        if definition := sense_facts(history, sense).get("Definition"):
            say(f"{sense.id}: {definition}")

    shares = []
    for period in history.periods:
        cells = [
            f"{s.share:.0%}"
            + ("" if s.low is None else f" ({100 * s.low:.0f}-{s.high:.0%})")
            + ("" if s.count is None else f", n = {s.count:,}, {s.per_million:,.1f} per million")
            for s in period.shares
        ]
        gap = ["too few uses"] + [""] * (len(history.senses) - 1)
        shares.append(
            [
                period.period,
                period.uses,
                period.sampled,
                f"{period.per_million:,.0f}",
                *(cells or gap),
            ]
        )
    senses = [sense.id for sense in history.senses] or [""]
    table(
        [
            "Period",
            "Uses",
            "Sorted" if history.periods[0].sorted else "Sampled",
            "Per million",
            *senses,
        ],
        shares,
    )
    near = [
        (p.period, ", ".join(word for word, layer in p.graph.nodes(data="layer") if layer == 1))
        for p in history.periods
        if p.graph is not None
    ]
    table(["Period", "Nearest neighbours"], near)
    for sense in history.senses:
        own = (s for p in history.periods for s in p.shares if s.sense == sense.id and s.examples)
        if best := max(own, key=lambda share: share.share, default=None):
            use = best.examples[0]
            say(f"{sense.id}: {use.text} ({use.citation})")
