"""A sense's earliest use on its card, and the candidates that the user can confirm or reject."""

from collections.abc import Callable
from html import escape

import streamlit as st

from semgraph.charts.findings.wording import earliest_title, likelihood
from semgraph.study import Study
from semgraph.ui.word.correcting import may_correct, saving
from semgraph.words.history import History, Sense, Use

VERDICTS = {"confirm": "It has this sense", "reject": "Not this sense"}
UNSEARCHED = "Not all earlier uses were read. Sorting every use of the word searches them all."


def earliest_markup(history: History, sense: Sense, sentence: Callable[[Use], str]) -> str:
    """Return the folded part of a card. `sentence` writes a use."""
    if history.chronicle is None or not (sense.earliest or sense.candidates):
        return ""

    def buttons(at: int, verdicts: list[str]) -> str:
        return "".join(
            f'<button data-action="{verdict}" data-sense="{sense.id}" data-at="{at}">'
            f"{VERDICTS[verdict]}</button>"
            for verdict in verdicts * may_correct(history)
        )

    title, body = "Earliest use: not sure", ""
    if sense.earliest:
        title = earliest_title(sense) + f": {sense.earliest.date}" * bool(sense.earliest.date)
        verdicts = ["confirm"] * (not sense.earliest_confirmed) + ["reject"]
        body = f'<div class="sg-candidate">{sentence(sense.earliest)}{buttons(-1, verdicts)}</div>'
    for at, candidate in enumerate(sense.candidates):
        body += (
            f'<div class="sg-candidate"><h4>Candidate · {likelihood(candidate)}</h4>'
            f"{sentence(candidate.use)}{buttons(at, list(VERDICTS))}</div>"
        )
    if not history.chronicle.searched(sense.id):
        body += f"<h4>{UNSEARCHED}</h4>"
    opened = " open" * (st.session_state.get("attested") == (history.key, sense.id))
    return f"<details{opened}><summary>{escape(title)}</summary>{body}</details>"


def attest(study: Study, history: History, sense: Sense, asked: dict[str, str]) -> None:
    """Save the verdict of one of those buttons."""
    uses = {str(at): candidate.use for at, candidate in enumerate(sense.candidates)}
    use = (uses | {"-1": sense.earliest}).get(asked["at"])
    if use is not None and use.sentence is not None and may_correct(history):
        with saving():
            holds = asked["action"] == "confirm"
            study.edit(history).attest(sense.id, use.sentence, use.start, holds)
        st.session_state["attested"] = (history.key, sense.id)
