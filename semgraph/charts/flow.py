"""How clusters continue, merge and end from one period to the next."""

from collections import defaultdict

import numpy as np
import plotly.graph_objects as go

from semgraph.charts.style import GREY, new_figure, plain, sense_colour, translucent
from semgraph.charts.timeline import counted, gaps, period_axis, sense_name
from semgraph.graphs.alignment import Place
from semgraph.words.history import History

HALF_WIDTH = 0.04  # of a cluster's bar, in periods
SPACING = 0.2  # the part of a column that is left empty between its clusters
MOST_LABELLED = 10  # periods; with more there is no room for the clusters' words
Extent = tuple[float, float]
Outline = list[tuple[float | None, float | None]]


def flow_chart(history: History, height: int = 440) -> go.Figure:
    """Return a column of clusters for each period, with a ribbon for each link.

    A cluster that nothing continues either ends, or merges: its words are in a cluster of the
    next period that continues another.
    """
    extents = _extents(history)
    clusters = {(t, c): history.periods[t].clusters[c] for t, c in extents}
    links = [link for link in history.links if link.earlier in extents and link.later in extents]
    ribbons, bars = defaultdict[str, Outline](list), defaultdict[str, Outline](list)
    for earlier, later, _ in links:
        # Clusters that continue the same one divide its height between them.
        heirs = sorted((k.later for k in links if k.earlier == earlier), key=extents.__getitem__)
        cuts = np.linspace(*extents[earlier], len(heirs) + 1)[heirs.index(later) :]
        ribbons[clusters[later].sense] += _ribbon(
            earlier[0], (cuts[0], cuts[1]), later[0], extents[later]
        )
    for (t, c), (top, bottom) in extents.items():
        left, right = t - HALF_WIDTH, t + HALF_WIDTH
        corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        bars[clusters[t, c].sense] += [*corners, (None, None)]

    last = max((t for t, _ in extents), default=0)
    merges, ends = Outline(), Outline()
    for place in sorted(extents.keys() - {link.earlier for link in links}):
        t, middle = place[0], sum(extents[place]) / 2
        words = set(clusters[place].words)
        shared = {p: len(words & set(c.words)) for p, c in clusters.items() if p[0] == t + 1}
        if history.align != "pooled" and any(shared.values()):
            heir = max(shared, key=shared.__getitem__)
            # Near the foot of each bar, where the line does not strike out the bar's words.
            start, stop = (0.1 * extents[p][0] + 0.9 * extents[p][1] for p in (place, heir))
            merges += [*_curve(t, start, t + 1, stop), (None, None)]
        elif t < last:
            ends.append((t + 2 * HALF_WIDTH, middle))

    names = {sense.id: plain(sense_name(sense)) for sense in history.senses}
    unit = "use" if history.method == "usage" else "neighbour"
    labelled = len(history.periods) <= MOST_LABELLED
    traces = [
        *(_filled(line, translucent(sense_colour(s), 0.3)) for s, line in ribbons.items()),
        _trace(
            merges, name="merges into another", mode="lines", line={"color": GREY, "dash": "dot"}
        ),
        *(_filled(line, sense_colour(s)) for s, line in bars.items()),
        _trace(ends, name="ends", mode="markers", marker={"color": GREY, "symbol": "x", "size": 9}),
        go.Scatter(
            x=[t + 2.5 * HALF_WIDTH * labelled for t, _ in extents],
            y=[sum(extent) / 2 for extent in extents.values()],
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
            showlegend=False,
        ),
    ]
    periods = [period.period for period in history.periods]
    figure = new_figure(
        height,
        xaxis=period_axis(periods) | {"range": [-0.45, len(periods) - 0.3], "showline": False},
        yaxis={"visible": False, "range": [1.02, -0.02]},
        showlegend=True,
        hoverdistance=80,
        **gaps(history.periods),
    )
    return figure.add_traces(traces)


def _extents(history: History) -> dict[Place, Extent]:
    """Each cluster's top and bottom, with senses in the same order in every column."""
    order = {sense.id: number for number, sense in enumerate(history.senses)}
    extents = {}
    for t, period in enumerate(history.periods):
        shown = [
            (order[c.sense], number, c.size) for number, c in enumerate(period.clusters) if c.size
        ]
        total, top = sum(size for _, _, size in shown), 0.0
        for _, number, size in sorted(shown):
            top += SPACING / len(shown) / 2
            extents[t, number] = (top, top + (1 - SPACING) * size / total)
            top = extents[t, number][1] + SPACING / len(shown) / 2
    return extents


def _curve(start: int, y0: float, stop: int, y1: float) -> Outline:
    steps = np.linspace(0, 1, 17)
    xs = start + HALF_WIDTH + steps * (stop - start - 2 * HALF_WIDTH)
    ys = y0 + (y1 - y0) * steps**2 * (3 - 2 * steps)
    return list(zip(xs.round(3).tolist(), ys.round(4).tolist(), strict=True))


def _ribbon(start: int, before: Extent, stop: int, after: Extent) -> Outline:
    upper, lower = (_curve(start, before[side], stop, after[side]) for side in (0, 1))
    return [*upper, *lower[::-1], (None, None)]


def _trace(points: Outline, **style: object) -> go.Scatter:
    return go.Scatter(x=[x for x, _ in points], y=[y for _, y in points], hoverinfo="skip", **style)


def _filled(outline: Outline, colour: str) -> go.Scatter:
    return _trace(outline, mode="none", fill="toself", fillcolor=colour, showlegend=False)
