"""How clusters continue, merge and end from one period to the next."""

from collections import defaultdict
from itertools import groupby, pairwise

import numpy as np
import plotly.graph_objects as go
import polars as pl

from semgraph.charts.palette import sense_palette
from semgraph.charts.style import GREY, add_key, new_figure, plain, translucent
from semgraph.charts.timeline import counted, gaps, period_axis, sense_name, senses_title
from semgraph.graphs.alignment import Link, Place
from semgraph.words.history import Cluster, History

HALF_WIDTH = 0.04  # of a cluster's bar, in periods
SPACING = 0.2  # the part of a column that is left empty between its clusters
LANE, MOST_LANES = 0.015, 0.15  # of a column, for a ribbon that passes by and for all of them
MOST_LABELLED = 10  # periods; with more there is no room for the clusters' words
WIDTH, COLUMN = 720, 190  # pixels, in a file or a notebook; a column has room for two words
Extent = tuple[float, float]
Outline = list[tuple[float | None, float | None]]


def flow_chart(history: History, height: int = 440) -> go.Figure:
    """Return a column of clusters for each period, with a ribbon for each link.

    A cluster that nothing continues either ends, or merges: its words are in a cluster of the
    next period that continues another. A ribbon that skips a period passes between its clusters.
    """
    clusters, links = _shown(history)
    (extents, lanes), palette = _extents(history, clusters, links), sense_palette(history)
    ribbons, bars = defaultdict[str, Outline](list), defaultdict[str, Outline](list)
    for link in links:
        earlier, later, _ = link
        # Clusters that continue the same one divide its height between them.
        heirs = sorted((k.later for k in links if k.earlier == earlier), key=extents.__getitem__)
        cuts = np.linspace(*extents[earlier], len(heirs) + 1)[heirs.index(later) :]
        stops = [(earlier[0], (cuts[0], cuts[1])), *lanes[link], (later[0], extents[later])]
        ribbons[clusters[later].sense] += _ribbon(stops)
    for (t, c), (top, bottom) in extents.items():
        left, right = t - HALF_WIDTH, t + HALF_WIDTH
        corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        bars[clusters[t, c].sense] += [*corners, (None, None)]

    last = max((t for t, _ in extents), default=0)
    merges, ends = Outline(), Outline()
    for place in sorted(extents.keys() - {link.earlier for link in links}):
        t, middle = place[0], sum(extents[place]) / 2
        if heir := _merges_into(history, clusters, place):
            # Near the foot of each bar, where the line does not strike out the bar's words.
            start, stop = (0.1 * extents[p][0] + 0.9 * extents[p][1] for p in (place, heir))
            merges += [*_curve(t, start, t + 1, stop), (None, None)]
        elif t < last:
            ends.append((t + 2 * HALF_WIDTH, middle))

    names = {sense.id: plain(sense_name(sense)) for sense in history.senses}
    unit = "use" if history.method == "usage" else "neighbour"
    labelled = len(history.periods) <= MOST_LABELLED
    traces = [
        *(_filled(line, translucent(palette(s), 0.3)) for s, line in ribbons.items()),
        _trace(
            merges, name="merges into another", mode="lines", line={"color": GREY, "dash": "dot"}
        ),
        *(_filled(line, palette(s)) for s, line in bars.items()),
        _trace(ends, name="ends", mode="markers", marker={"color": GREY, "symbol": "x", "size": 9}),
        go.Scatter(
            x=[t + 2.5 * HALF_WIDTH * labelled for t, _ in clusters],
            y=[sum(extents[place]) / 2 for place in clusters],
            mode="markers+text" if labelled else "markers",
            marker={"opacity": 0},
            text=[plain(", ".join(cluster.words[:2])) for cluster in clusters.values()],
            textposition="middle right",
            textfont={"size": 13},
            cliponaxis=False,
            hovertext=[
                f"<b>{names.get(c.sense, '')}</b><br>{counted(c.size, unit)}<br>"
                + plain(", ".join(c.words[:10]))
                for c in clusters.values()
            ],
            hoverinfo="text",
            customdata=[
                [history.key, history.periods[t].period, cluster.sense, None]
                for (t, _), cluster in clusters.items()
            ],
            showlegend=False,
        ),
    ]
    periods = [period.period for period in history.periods]
    figure = new_figure(
        height,
        xaxis=period_axis(periods) | {"range": [-0.25, len(periods) - 0.1], "showline": False},
        yaxis={"visible": False, "range": [1.02, -0.02]},
        width=max(WIDTH, COLUMN * len(periods) * labelled),
        showlegend=True,
        meta=senses_title(history),
        hoverdistance=80,
        **gaps(history.periods),
    )
    figure.add_traces(traces)
    for sense in history.senses:
        if sense.id in bars:
            add_key(figure, sense_name(sense), "box", palette(sense.id))
    return figure


def flow_table(history: History) -> pl.DataFrame:
    """Return a row for each cluster, with the earlier one it continues and what becomes of it.

    Clusters are numbered from 1 in each period. `size` counts uses or neighbours. `fate` is
    `continues`, `merges` (into the next period's cluster `merges_into`) or `ends`, and null in
    the last period.
    """
    clusters, links = _shown(history)
    labels = {sense.id: sense.label for sense in history.senses}
    before, continued = {link.later: link.earlier for link in links}, {k.earlier for k in links}
    last, rows = max((t for t, _ in clusters), default=0), []
    for (t, c), cluster in clusters.items():
        earlier = before.get((t, c))
        heir = None if (t, c) in continued else _merges_into(history, clusters, (t, c))
        fate = "continues" if (t, c) in continued else "merges" if heir else "ends"
        rows.append((
            history.periods[t].period, c + 1, cluster.sense, labels.get(cluster.sense),
            cluster.size, ", ".join(cluster.words), earlier and history.periods[earlier[0]].period,
            earlier and earlier[1] + 1, fate if t < last else None, heir and heir[1] + 1,
        ))  # fmt: skip
    names = "period cluster sense label size words from_period from_cluster fate merges_into"
    numbers = ("cluster", "size", "from_cluster", "merges_into")
    schema = {name: pl.Int64 if name in numbers else pl.String for name in names.split()}
    return pl.DataFrame(rows, schema, orient="row")


def _shown(history: History) -> tuple[dict[Place, Cluster], list[Link]]:
    """The clusters that have a size, with senses in the same order in every period."""
    order = {sense.id: number for number, sense in enumerate(history.senses)}
    clusters = {
        (t, c): cluster
        for t, period in enumerate(history.periods)
        for c, cluster in sorted(
            ((c, cluster) for c, cluster in enumerate(period.clusters) if cluster.size),
            key=lambda numbered: order[numbered[1].sense],
        )
    }
    return clusters, [k for k in history.links if k.earlier in clusters and k.later in clusters]


def _merges_into(history: History, clusters: dict[Place, Cluster], place: Place) -> Place | None:
    words = set(clusters[place].words)
    shared = {p: len(words & set(c.words)) for p, c in clusters.items() if p[0] == place[0] + 1}
    if history.align == "pooled" or not any(shared.values()):
        return None
    return max(shared, key=shared.__getitem__)


def _extents(
    history: History, clusters: dict[Place, Cluster], links: list[Link]
) -> tuple[dict[Place, Extent], dict[Link, list[tuple[int, Extent]]]]:
    """Each cluster's top and bottom, and each link's in the periods that it skips."""
    order = {sense.id: number for number, sense in enumerate(history.senses)}
    extents, lanes = {}, {link: list[tuple[int, Extent]]() for link in links}
    for t, here in groupby(clusters, lambda place: place[0]):
        places = list(here)
        passing = [link for link in links if link.earlier[0] < t < link.later[0]]
        lane = min(LANE, MOST_LANES / max(1, len(passing)))
        unit = (1 - SPACING - lane * len(passing)) / sum(clusters[p].size for p in places)
        slots: list[tuple[Place, Link | None]] = [(place, None) for place in places]
        slots += [(link.later, link) for link in passing]
        top, gap = 0.0, SPACING / len(slots)
        for place, link in sorted(slots, key=lambda slot: order[clusters[slot[0]].sense]):
            height = lane if link else unit * clusters[place].size
            extent = (top + gap / 2, top + gap / 2 + height)
            if link:
                lanes[link].append((t, extent))
            else:
                extents[place] = extent
            top += gap + height
    return extents, lanes


def _curve(start: int, y0: float, stop: int, y1: float) -> Outline:
    steps = np.linspace(0, 1, 17)
    xs = start + HALF_WIDTH + steps * (stop - start - 2 * HALF_WIDTH)
    ys = y0 + (y1 - y0) * steps**2 * (3 - 2 * steps)
    return list(zip(xs.round(3).tolist(), ys.round(4).tolist(), strict=True))


def _ribbon(stops: list[tuple[int, Extent]]) -> Outline:
    upper, lower = (
        [
            point
            for (start, before), (stop, after) in pairwise(stops)
            for point in _curve(start, before[side], stop, after[side])
        ]
        for side in (0, 1)
    )
    return [*upper, *lower[::-1], (None, None)]


def _trace(points: Outline, **style: object) -> go.Scatter:
    return go.Scatter(x=[x for x, _ in points], y=[y for _, y in points], hoverinfo="skip", **style)


def _filled(outline: Outline, colour: str) -> go.Scatter:
    return _trace(outline, mode="none", fill="toself", fillcolor=colour, showlegend=False)
