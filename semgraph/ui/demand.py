"""Compute a word that the study has not indexed, while the page stays usable."""

from dataclasses import dataclass
from itertools import accumulate
from operator import mul

import streamlit as st

from semgraph.analysis.selection import Selection
from semgraph.charts.network.panels import Panel
from semgraph.charts.timeline import counted
from semgraph.errors import OutdatedStudyError, SemgraphError
from semgraph.settings import parse_layers
from semgraph.store.manifest import Manifest
from semgraph.study import Study
from semgraph.ui import address, hosting
from semgraph.ui.network import open_neighbour, show_networks
from semgraph.ui.text import heading, note, notice, plain_errors
from semgraph.ui.updating import offer_update
from semgraph.words.history import History
from semgraph.words.tasks import QUEUE, Task

POLL = 0.7  # seconds
MOST_USES = 100_000


@dataclass(eq=False)
class Request:
    """What this session is waiting for. Other sessions may wait for the same task."""

    wanted: tuple[Manifest, str, int | None]  # not the study, which would then stay in memory
    task: Task
    stopped: bool = False
    moved_on: bool = False  # to a neighbour; a late poll brings an old URL, so that cannot tell
    period: str | None = None  # until the user moves the slider, it follows the work


def warm_up(study: Study) -> None:
    """Load the models, once a session has shown that it is about to need them."""
    if st.session_state.get("warm") is not study.manifest:
        st.session_state["warm"] = study.manifest
        study.warm_up()


def require(study: Study, chosen: Selection, refinable: bool = True) -> int | None:
    """Return the `sample_size` for `Study.history`, or end the page with the word's progress.

    Only the page's own word is `refinable`: a larger sample was not asked for any other.
    """
    sample_size = (refinable and address.recall_number("uses", 0, 0, _most_uses())) or None
    with plain_errors():
        _check_graph(study)
        if study.ready(chosen.key, sample_size):
            return sample_size
    heading(chosen.name, 1)
    try:
        request = _request(study, chosen.key, sample_size)
    except OutdatedStudyError as refusal:
        offer_update(study, refusal)
        st.stop()
    except SemgraphError as refusal:
        notice(hosting.told(refusal), "problem")
        st.button("Try again", type="primary")
        st.stop()
    future = request.task.future
    if request.stopped:
        notice("Cancelled. This word is not in the index, so its uses have to be read first.")
    elif future.done() and not request.task.cancelled and (error := future.exception()):
        if not isinstance(error, SemgraphError):
            raise error
        notice(hosting.told(error), "problem")
    else:
        request.moved_on = False
        _progress(study, chosen, request)
        st.stop()
    st.button("Start again", type="primary", on_click=leave)
    st.stop()


def leave() -> None:
    """Stop waiting for this session's word. It goes on if another session waits for it."""
    if request := st.session_state.pop("request", None):
        request.task.leave(request)


def _most_uses() -> int:
    return hosting.MOST_USES if hosting.read_only() else MOST_USES


def _check_graph(study: Study) -> None:
    """Refuse a graph that would keep a public server from its other visitors."""
    if not hosting.read_only():
        return
    try:
        layers = parse_layers(address.recall("layers")) or ()
    except SemgraphError:
        return  # the page ignores what it cannot read
    asked, usual = (1 + sum(accumulate(map(sum, x), mul)) for x in (layers, study.settings.layers))
    if asked > (most := max(usual, hosting.LARGEST_GRAPH)):
        raise SemgraphError(
            f"These layers allow a graph of {asked:,} words, and on this server the limit is "
            f"{most:,}. Choose fewer under “Graph size”."
        )


def _request(study: Study, key: str, sample_size: int | None) -> Request:
    request: Request | None = st.session_state.get("request")
    if request and request.wanted == (study.manifest, key, sample_size):
        task = request.task
        # It was cancelled just as this session joined, or the cache has dropped its result.
        lost = task.cancelled or (task.future.done() and not task.future.exception())
        if request.stopped or not lost:
            return request
    leave()  # words are computed in turn, and the user has left the last one
    if hosting.read_only():
        most = int(study.frequency([key])["uses"].to_numpy().max())
        if study.settings.sample_sizes.on_demand is None and most > hosting.MOST_USES:
            raise SemgraphError(
                f"This study reads every use of a word, and this one has {most:,} in a period. "
                f"On this server the limit is {hosting.MOST_USES:,}."
            )
    request = Request((study.manifest, key, sample_size), study.start(key, sample_size))
    request.task.join(request)
    st.session_state["request"] = request
    return request


@st.fragment(run_every=POLL)
def _progress(study: Study, chosen: Selection, request: Request) -> None:
    task = request.task
    if task.future.done() or task.cancelled or request.moved_on:
        st.rerun()
    picture, status = st.columns([3, 2], gap="medium")
    with status:
        st.space("medium")
        ahead = QUEUE.ahead_of(task)
        heading(f"Waiting for {counted(ahead, 'other word')}…" if ahead else f"{task.doing}…", 3)
        st.progress(task.fraction)
        note(
            "Each period's graph appears when it is ready, and the result is kept. "
            "You can browse the indexed words meanwhile."
        )
        if st.button("Cancel"):
            task.leave(request)
            request.stopped = True
            if request.wanted[2]:  # a larger sample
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

    def move_on(panel: int, word: str) -> None:
        open_neighbour(panel, word)
        request.moved_on = True

    with picture:
        show_networks(
            chosen.key, [Panel(graphs)], captions, request.period or study.periods[newest], "kind",
            on_period=lambda period: setattr(request, "period", period), on_open=move_on,
        )  # fmt: skip


def offer_refining(study: Study, history: History) -> None:
    """Offer a larger sample, if any period has uses that were not read."""
    sampled = max(period.sampled + period.hidden for period in history.periods)
    most = min(_most_uses(), max(period.uses for period in history.periods))
    sample_size = study.manifest.sample_size(history.key)
    if address.recall("uses"):
        st.button(
            "Back to the usual sample",
            type="tertiary",
            on_click=lambda: address.remember(uses=None),
        )
    if sample_size is None or sampled < sample_size or sampled >= most or history.periods[0].sorted:
        return
    with st.popover(
        "Refine with more uses",
        type="tertiary",
        key=f"refining-{history.key}-{sampled}",
        on_change=warm_up,
        args=(study,),
    ):
        suggested = min(most, max(2 * sampled, study.settings.sample_sizes.on_demand or 0))
        key = f"refine-{history.key}-{sampled}"
        st.number_input("Uses to read in each period", sampled + 1, most, suggested, 50, key=key)
        st.caption("More uses narrow the intervals and can bring out rarer senses.")
        st.button(
            "Refine", type="primary", on_click=lambda: address.remember(uses=st.session_state[key])
        )
