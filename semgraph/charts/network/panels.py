"""Several networks that are shown together. A page and its downloads draw the same `Scene`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import networkx as nx
import plotly.graph_objects as go
from pyvis.network import Network

from semgraph.charts.network.figure import Cell, networks_figure, placed_first
from semgraph.charts.network.interactive import Key, legend, network, similarity_span
from semgraph.charts.network.layout import USUAL, Canvas, place_words
from semgraph.charts.palette import Palette, sense_palette
from semgraph.charts.style import plain, sense_colour
from semgraph.charts.timeline import few_uses, sense_name
from semgraph.settings import FEWEST_USES
from semgraph.words.history import History, Period

UNDER_WAY = "Drawing…"


@dataclass(frozen=True)
class Panel:
    """A graph for each period, or else the reason why there is none, and perhaps a subtitle.

    Only with a `history` does it have sentences and downloads. A node's `word`, where it has one,
    is what its name stands for.
    """

    graphs: Sequence[nx.Graph | str]
    labels: Mapping[str, str] = field(default_factory=dict)
    title: str = ""
    subtitles: Sequence[str] = ()
    history: History | None = None
    palette: Palette = sense_colour

    @property
    def key(self) -> str:
        return self.history.key if self.history else ""

    @property
    def drawn(self) -> list[nx.Graph]:
        return [graph for graph in self.graphs if not isinstance(graph, str)]


def panel_of(
    history: History, title: str = "", subtitles: Sequence[str] = (), only: int | None = None
) -> Panel:
    """Return a history's graphs, or `only` that of one period while the others are made."""

    def graph(t: int, p: Period) -> nx.Graph | str:
        if p.too_few:
            return f"{p.period} has {few_uses(p)}: too few for a graph, which needs {FEWEST_USES}."
        return (only in (None, t) and p.graph) or UNDER_WAY

    graphs = [graph(t, period) for t, period in enumerate(history.periods)]
    labels = {sense.id: sense_name(sense) for sense in history.senses}
    return Panel(graphs, labels, title, subtitles, history, sense_palette(history))


class Scene:
    """Panels in which a word has one place. `stills` are the periods of one history."""

    def __init__(
        self,
        panels: Sequence[Panel],
        colouring: str = "sense",
        canvas: Canvas = USUAL,
        stills: bool = False,
    ) -> None:
        self.panels, self.colouring, self.canvas = panels, colouring, canvas
        # A word's place must not depend on the sliders, which change the senses of later panels.
        of_word, firsts = defaultdict[str, list[nx.Graph]](list), dict[str, nx.Graph]()
        for panel in panels:
            known = of_word[panel.key]
            t = placed_first(panel.history) if panel.history and not (known or stills) else None
            if t is not None and isinstance(first := panel.graphs[t], nx.Graph):
                firsts[panel.key] = first
            known += map(_without_senses, panel.drawn) if known and not stills else panel.drawn
        self.places = {k: place_words(own, canvas, firsts.get(k)) for k, own in of_word.items()}
        self.span = similarity_span(graph for panel in panels for graph in panel.drawn)

    def network(self, k: int, t: int) -> Network | str:
        """Return panel k in period t, or the reason why it has no graph."""
        panel = self.panels[k]
        if isinstance(graph := panel.graphs[t], str):
            return graph
        places = self.places[panel.key]
        return network(graph, self.colouring, places, self.span, self.canvas, panel.palette)

    def legend(self, k: int, t: int) -> list[Key]:
        panel = self.panels[k]
        if isinstance(graph := panel.graphs[t], str):
            return []
        return legend(graph, self.colouring, panel.labels, self.span, panel.palette)

    def figure(self, shown: Sequence[int], t: int, period: str) -> go.Figure:
        """Return some panels side by side in one period. Each of several words names its senses."""
        words = [(panel.history.word if panel.history else "") for panel in self.panels]
        several = len(shown) > 1
        cells = [Cell(self.network(k, t), f"<b>{plain(words[k])}</b>" * several) for k in shown]
        keys = [
            key._replace(label=f"{words[k]}: {key.label}") if several and key.sense else key
            for k in shown
            for key in self.legend(k, t)
        ]
        keys = sorted(dict.fromkeys(keys), key=lambda key: not key.sense)
        title = [" and ".join(words[k] for k in shown), period, self.panels[shown[0]].title.lower()]
        return networks_figure(cells, ", ".join(filter(None, title)), keys, self.canvas, len(shown))


def _without_senses(graph: nx.Graph) -> nx.Graph:
    bare = graph.copy()
    nx.set_node_attributes(bare, None, "sense")
    return bare
