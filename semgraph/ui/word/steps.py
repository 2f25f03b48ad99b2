"""The row above a word's senses: teach, sort and check, the corrections, and how far they are."""

from collections.abc import Iterator
from functools import lru_cache
from html import escape

import streamlit as st

from semgraph.charts.timeline import counted
from semgraph.graphs.alignment import RESIDUAL
from semgraph.study import Study
from semgraph.ui import address
from semgraph.ui.component import mount
from semgraph.ui.picking import Clicked, pick
from semgraph.ui.text import notice
from semgraph.ui.word.correcting import button, correct, may_correct, offer_attaching
from semgraph.ui.word.evidence import DOUBTFUL, EXAMPLES, HIDDEN, NO_SENSE
from semgraph.words.editing import Editor
from semgraph.words.history import History
from semgraph.words.own.finer import Finer, sharpest_split
from semgraph.words.own.placing import Placed
from semgraph.words.teaching.vectors import sorting_model

EDITS = {"coarser": Editor.coarser, "finer": Editor.finer, "undo": Editor.undo}
_sharpest_split = lru_cache(4)(sharpest_split)


def offer_steps(study: Study, history: History) -> None:
    """Draw, into the current row, the controls that act on all of a word's senses."""
    if not may_correct(history):
        return
    many, standing = history.sense_count > 1, not all(edit.undone for edit in history.edits)
    buttons = [
        button(
            "teach",
            "Teach",
            "Sort the uses into senses of your own, from a few answers.",
            main=True,
        ),
        button("sort", "Sort every use", "Give each use in the corpus one of these senses."),
        button("check", "Check", "Find out, blind, how often the senses are right."),
        '<span class="sg-gap"></span>',
        button("coarser", "Coarser", "Merge the two senses that are most alike.", many),
        button("finer", "Finer", "Split the most mixed sense in two."),
        button("undo", "Undo", "Take back the last correction.", standing),
        button("note", "Note", "Write a note on this word."),
    ]
    with st.container(width="content"):
        _mount(study, history, "steps", f'<div class="sg-steps">{"".join(buttons)}</div>')


def show_state(study: Study, history: History) -> None:
    """Say what the reader must know about the user's work before reading the senses."""
    if problem := st.session_state.pop("unsaved", None):
        notice(problem, "problem")
    if (placed := history.placed) is None:
        return
    offer_attaching(study, history)
    finer = _sharpest_split(placed) if history.method == "usage" else None
    markup = "".join(
        [*_warnings(study, history, placed), *_lists(study, history), *_hint(history, finer)]
    )
    if markup:
        _mount(study, history, "state", markup, finer)
    if history.note:
        st.html(f'<p class="sg-own-note">{escape(history.note)}</p>')


def _mount(
    study: Study, history: History, key: str, markup: str, finer: Finer | None = None
) -> None:
    def act(asked: dict[str, str]) -> None:
        action = asked["action"]
        if action in EDITS:
            correct(study, history, EDITS[action])
        elif action in ("teach", "check"):
            address.remember(**{action: history.key})
        elif action == "sort":
            st.session_state["sorting"] = history.key
        elif action == "note":
            st.session_state["correcting"] = (history, None)
        elif action == "split" and finer:
            correct(study, history, lambda editor: editor.split(finer.sense, finer.uses))
        elif action == "part" and finer:
            among = (f"“{finer.phrase}”", finer.uses["sentence", "start"].rows())
            pick(Clicked(history.key, history=history, among=among))
        else:
            pick(Clicked(history.key, history=history, listing=action))

    mount("actions", key, {"markup": markup}, act=act)


def _line(text: str, *buttons: str, kind: str = "") -> str:
    return f'<div class="sg-state {kind}"><span>{escape(text)}</span>{"".join(buttons)}</div>'


def _warnings(study: Study, history: History, placed: Placed) -> Iterator[str]:
    scheme, editing = placed.scheme, may_correct(history)
    again = button("sort", "Sort again" if scheme.sort else "Sort every use") * editing
    said = ""
    if scheme.sort and scheme.sorting is None:
        said = (
            "The file with this word's sorted uses is missing or damaged. Your examples are safe."
        )
    elif placed.unsorted:
        said = f"With {counted(placed.unsorted, 'new use')} unsorted, shares are of a sample again."
    elif scheme.sort and scheme.sort.basis != scheme.basis:
        said = "You have taught or corrected since sorting. The other uses have not followed yet."
    elif scheme.sort and scheme.sort.model not in ("", model := sorting_model(study.contents)):
        said = f"These uses were sorted with {scheme.sort.model}. The study now has {model}."
    elif scheme.answers and not scheme.sort:
        said = f"So far, your {counted(len(scheme.answers), 'answer')} moved no other uses."
    if said:
        yield _line(said, again, kind="sg-notice")
    if history.check and history.check.outdated and history.check.judged:
        said = "The blind check did not offer all these senses, so it no longer corrects shares."
        yield _line(said, button("check", "Check again") * editing, kind="sg-notice")


def _lists(study: Study, history: History) -> Iterator[str]:
    placed = history.placed
    if placed is None or not placed.scheme.edits:
        return
    sizes = {
        EXAMPLES: len(placed.examples),
        DOUBTFUL: len(study.concordance(history, only="doubtful")),
        NO_SENSE: int((history.uses["sense"] == RESIDUAL).sum()) * placed.sorted,
        HIDDEN: sum(period.hidden for period in history.periods),
    }
    lists = [button(title, f"{title} ({size:,})") for title, size in sizes.items() if size]
    total, said = sum(period.uses for period in history.periods), ""
    if placed.sorted:
        some = "All" if len(placed.rows) == total else f"A random {len(placed.rows):,} of the"
        said = f"{some} {counted(total, 'use')} are sorted into your senses."
    if (check := history.check) and check.corrects:
        said += f" The shares are corrected by a blind check of {counted(check.judged, 'use')}."
        said += " The counts are not." * placed.sorted
    if said or lists:
        yield _line(said.strip(), *lists)


def _hint(history: History, finer: Finer | None) -> Iterator[str]:
    if finer is None:
        return
    label = next(sense.label for sense in history.senses if sense.id == finer.sense)
    (then, before), (now, after) = finer.before, finer.after
    said = (
        f"A finer split may show more: uses like “{finer.phrase}” are {before:.0%} of “{label}” "
        f"in {then}, and {after:.0%} in {now}."
    )
    yield _line(
        said, button("part", "Read them"), button("split", "Split them off") * may_correct(history)
    )
