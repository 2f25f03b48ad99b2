"""Compute a word that the study has not indexed, while the page stays usable."""

from dataclasses import dataclass

import streamlit as st

from semgraph.build.tasks import Task
from semgraph.charts.timeline import counted
from semgraph.errors import SemgraphError
from semgraph.study import Study
from semgraph.ui import address
from semgraph.ui.network import Panel, show_networks
from semgraph.ui.text import heading, note, notice
from semgraph.words.history import History
from semgraph.words.selection import Selection

POLL = 0.7  # seconds
MOST_USES = 100_000


@dataclass
class Request:
    """What this session is waiting for. Other sessions may wait for the same task."""

    wanted: tuple[Study, str, int | None]
    task: Task
    stopped: bool = False
    period: str | None = None  # until the user moves the slider, it follows the work


def warm_up(study: Study) -> None:
    """Load the models, once a session has shown that it is about to need them."""
    if st.session_state.get("warm") is not study:
        st.session_state["warm"] = study
        study.warm_up()


def require(study: Study, chosen: Selection) -> int | None:
    """Return the `uses` to pass to `Study.history`, or end the page with the word's progress."""
    uses = address.recall_number("uses", 0, 0, MOST_USES) or None
    if study.ready(chosen.key, uses):
        return uses
    request = _request(study, chosen.key, uses)
    future = request.task.future
    heading(chosen.name, 1)
    if request.stopped:
        notice("Cancelled. This word is not in the index, so its uses have to be read first.")
    elif future.done() and not request.task.cancelled and (error := future.exception()):
        if not isinstance(error, SemgraphError):
            raise error
        notice(str(error), "problem")
    else:
        _progress(study, chosen, request, address.recall("word"))
        st.stop()
    st.button("Start again", type="primary", on_click=st.session_state.pop, args=("request",))
    st.stop()


def _request(study: Study, key: str, uses: int | None) -> Request:
    request: Request | None = st.session_state.get("request")
    if request and request.wanted == (study, key, uses):
        task = request.task
        # Another session cancelled it, or its result has been evicted from the cache.
        lost = task.cancelled or (task.future.done() and not task.future.exception())
        if request.stopped or not lost:
            return request
    elif request:
        request.task.cancel()  # words are computed in turn, and the user has left this one
    request = st.session_state["request"] = Request((study, key, uses), study.start(key, uses))
    return request


@st.fragment(run_every=POLL)
def _progress(study: Study, chosen: Selection, request: Request, typed: str) -> None:
    task = request.task
    if task.future.done() or task.cancelled or address.recall("word") != typed:
        st.rerun()
    picture, status = st.columns([3, 2], gap="medium")
    with status:
        st.space("medium")
        heading(f"{task.doing}…", 3)
        st.progress(task.fraction)
        note(
            "Each period's graph appears when it is ready, and the senses come last. The result "
            "is kept. You can browse the indexed words meanwhile."
        )
        if st.button("Cancel"):
            task.cancel()
            request.stopped = True
            if address.recall("uses"):
                address.remember(uses=None)
                del st.session_state["request"]
            st.rerun()
    ready, counts = dict(task.graphs), study.frequency([chosen.key])["uses"]
    graphs = [
        ready.get(t)
        or (f"{period} has too few uses." if t in ready else f"{period} has not been read yet.")
        for t, period in enumerate(study.periods)
    ]
    captions = {period: counted(n, "use") for period, n in zip(study.periods, counts, strict=True)}
    newest = max((t for t, graph in ready.items() if graph), default=0)
    with picture:
        show_networks(
            chosen.key, [Panel(graphs)], captions, request.period or study.periods[newest], "kind",
            on_period=lambda period: setattr(request, "period", period),
        )  # fmt: skip


def offer_refining(study: Study, history: History) -> None:
    """Offer a larger sample, if any period has uses that were not read."""
    sampled = max(period.sampled for period in history.periods)
    most = min(MOST_USES, max(period.uses for period in history.periods))
    quotas = study.settings.quotas
    quota = quotas.target if history.key in study.targets else quotas.indexed
    if address.recall("uses"):
        st.button(
            "Back to the usual sample",
            type="tertiary",
            on_click=lambda: address.remember(uses=None),
        )
    if quota is None or sampled < quota or sampled >= most:
        return
    with st.popover(
        "Refine with more uses",
        type="tertiary",
        key=f"refining-{history.key}-{sampled}",
        on_change=warm_up,
        args=(study,),
    ):
        suggested = min(most, max(2 * sampled, quotas.on_demand or 0))
        key = f"refine-{history.key}-{sampled}"
        st.number_input("Uses to read in each period", sampled + 1, most, suggested, 50, key=key)
        st.caption("More uses narrow the intervals and can bring out rarer senses.")
        st.button(
            "Refine", type="primary", on_click=lambda: address.remember(uses=st.session_state[key])
        )
