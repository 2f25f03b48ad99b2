"""What a sense's card says of it, in the page and in the report."""

from semgraph.charts.findings.wording import course_facts
from semgraph.graphs.alignment import RESIDUAL
from semgraph.words.history import History, Sense


def sense_facts(history: History, sense: Sense) -> dict[str, str]:
    unlisted = "It fits none of the dictionary's entries." * sense.unlisted
    near = "Words used in its place" if history.method == "usage" else "Neighbours"
    facts = {
        "Definition": sense.definition or unlisted,
        "Typical phrase": "" if sense.phrase in sense.label else sense.phrase,
        near: ", ".join(sense.substitutes),
        "Typical context": ", ".join(sense.context),
        **course_facts(history, sense),
    }
    return {name: fact for name, fact in facts.items() if fact and sense.id != RESIDUAL}
