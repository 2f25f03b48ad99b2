"""See the forms that a word covers, leave some out, or keep only one."""

import streamlit as st

from semgraph.analysis.selection import Selection
from semgraph.corpus.index.query import Query
from semgraph.study import Study
from semgraph.ui.demand import warm_up
from semgraph.ui.text import literal
from semgraph.ui.word_box import go_to


def choose_forms(study: Study, chosen: Selection) -> None:
    whole = chosen.key if chosen.word is None else study.contents.texts.names[chosen.word]
    every = dict(study.forms(whole).iter_rows())
    covered = [form for form in every if form in study.forms(chosen.key)["form"]]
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
        left_out = tuple(sorted(set(every) - set(kept)))
        query = (
            Query(kept[0], True) if left_out and len(kept) == 1 else Query(whole, False, left_out)
        )
        changed = bool(kept) and kept != covered
        if changed and not study.ready(str(query)):
            warm_up(study)
        st.button("Use these forms", disabled=not changed, on_click=go_to, args=(str(query),))
        st.caption(
            "You can also type `=media` for one exact form,  \n`aid -aids` to leave a form out,"
            "  \nor a phrase such as `white house`."
        )
