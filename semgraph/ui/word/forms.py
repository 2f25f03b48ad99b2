"""See the forms that a word covers, change them, and choose a part of speech."""

from dataclasses import replace

import polars as pl
import streamlit as st

from semgraph.analysis.selection import Selection, form_rows, forms_of, whole_word
from semgraph.corpus.index.query import Query
from semgraph.errors import SemgraphError
from semgraph.settings import FEWEST_USES, split_words
from semgraph.study import Study
from semgraph.ui import address, hosting
from semgraph.ui.demand import warm_up
from semgraph.ui.text import literal, notice
from semgraph.ui.word_box import go_to

ANY = "any"


def choose_forms(study: Study, chosen: Selection) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        _choose_pos(study, chosen)
        _tick_forms(study, chosen)


def _choose_pos(study: Study, chosen: Selection) -> None:
    """Offer the parts of speech, if more than one has enough uses."""
    if chosen.word is None:
        return
    texts = study.contents.texts
    pos = chosen.name.removeprefix(chosen.citation).removeprefix("/") or ANY
    query = replace(Query.parse(chosen.key, texts.language), text=chosen.citation, pos=None)
    try:
        forms = form_rows(texts, study.select(str(query)))
    except SemgraphError:  # a word such as left/noun, less a form that only it has
        return
    counts = forms.drop_nulls("pos").group_by("pos").agg(pl.col("uses").arr.sum().sum())
    found = counts.filter(pl.col("uses") >= FEWEST_USES).sort("uses", "pos", descending=True)["pos"]
    if len(found) < 2 and pos == ANY:
        return

    def record(picked: str) -> None:
        go_to(str(replace(query, pos=None if picked == ANY else picked)))

    st.selectbox(
        "Part of speech", list(dict.fromkeys([ANY, *found, pos])), width=108,
        **address.bound("pos", pos, record),
    )  # fmt: skip


def _tick_forms(study: Study, chosen: Selection) -> None:
    texts, asked = study.contents.texts, Query.parse(chosen.key, study.settings.language)
    covered = dict(study.forms(chosen.key).iter_rows())
    whole = chosen if chosen.word is None else whole_word(texts, chosen.word)
    own = dict(forms_of(texts, whole).with_columns(pl.col("uses").arr.sum()).iter_rows())
    every = own | covered
    some = f"{len(covered)} of " * (len(covered) < len(every))
    with st.popover(f"Forms: {some}{len(every)}", key=f"forms-{chosen.key}"):
        kept = [
            form
            for form, uses in every.items()
            if st.checkbox(
                f"{literal(form)} ({uses:,})", form in covered, f"form-{chosen.key}-{form}",
                disabled=len(every) == 1,
            )
        ]  # fmt: skip
        if chosen.word is not None:
            typed = st.text_input("Add forms", key=f"add-{chosen.key}", placeholder="shew, shews")
            kept += split_words(typed) or ()
        if kept and set(kept) != set(covered):
            left_out, added = sorted(set(own) - set(kept)), sorted(set(kept) - set(own))
            pos = asked.pos if "/" not in whole.name else None
            query = Query(whole.key, False, tuple(left_out), tuple(added), pos)
            _offer(study, whole, query, kept)
        else:
            st.button("Use these forms", disabled=True)
            if not hosting.read_only() and whole.key in study.own_forms():
                st.button("Back to the usual forms", on_click=_keep, args=(study, Query(whole.key)))
            elif not hosting.read_only() and (asked.excluded or asked.added) and not asked.exact:
                _offer_keeping(study, whole, replace(asked, text=whole.key, pos=None))
        if problem := st.session_state.pop("forms-problem", None):
            notice(problem, "problem")
        st.caption(
            "You can also type `=media` for one exact form,  \n`aid -aids` to leave a form out,"
            "  \n`show +shew` to add one,  \nor a phrase such as `white house`."
        )


def _offer(study: Study, whole: Selection, query: Query, kept: list[str]) -> None:
    """Offer to use other forms for now, or from now on."""
    once = Query(kept[0], True, pos=query.pos) if query.excluded and len(kept) == 1 else query
    try:
        if not study.ready(str(once)):
            warm_up(study)
    except SemgraphError as error:
        notice(hosting.told(error), "problem")
        return
    # The bare word stands for the forms that are kept for it, so only keeping can undo those.
    undoes = whole.key in study.own_forms() and not (query.excluded or query.added)
    st.button("Use these forms", disabled=undoes, on_click=go_to, args=(str(once),))
    if not hosting.read_only():
        _offer_keeping(study, whole, query)


def _offer_keeping(study: Study, whole: Selection, query: Query) -> None:
    st.button(
        f"Keep them for “{literal(whole.name)}”", on_click=_keep, args=(study, query),
        help="The word then always opens with these forms. Corrections of senses stay with the "
        "forms that they were made for.",
    )  # fmt: skip


def _keep(study: Study, query: Query) -> None:
    try:
        study.keep_forms(query.text, add=query.added, remove=query.excluded)
    except SemgraphError as error:
        st.session_state["forms-problem"] = hosting.told(error)
    else:
        go_to(query.name)
