"""Put a word's history together, by either method and under any alignment."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np
import polars as pl

from semgraph.analysis.descriptions import (
    LABEL_WORDS,
    RESIDUAL_LABELS,
    SENSE_WORDS,
    Description,
    describe,
    sense_id,
)
from semgraph.analysis.neighbours import Neighbours
from semgraph.analysis.outline import Outline
from semgraph.analysis.selection import Selection, counts_of, forms_of, remarks_on
from semgraph.errors import SemgraphError
from semgraph.graphs.alignment import (
    RESIDUAL,
    Alignment,
    Link,
    align_to_history,
    align_to_previous,
    fold_residual,
    unaligned,
)
from semgraph.graphs.components import peripheral_clusters
from semgraph.graphs.shares import sense_shares
from semgraph.senses.intervals import shares_by_period
from semgraph.senses.substitutes import telling
from semgraph.senses.summary import SIGNIFICANT
from semgraph.settings import FEWEST_USES, Layers
from semgraph.store.contents import Contents
from semgraph.store.entries import Entries
from semgraph.store.labels.scheme import NO_SCHEME, Scheme
from semgraph.words.chronicle import Chronicle
from semgraph.words.firsts import centres_of
from semgraph.words.history import Cluster, History, Period, Sense, Share, Use
from semgraph.words.own.checked import checked
from semgraph.words.own.descriptions import still_stored, with_own
from semgraph.words.own.outcomes import outcomes
from semgraph.words.own.placing import HIDDEN, Placed
from semgraph.words.own.shares import own_scores, own_spans, sense_counts

ALIGNS = {"usage": ("pooled", "previous", "history"), "components": ("history", "previous")}
UNALIGNED = "unaligned"
EXAMPLES = 3
CLUSTER_WORDS = 6  # the substitutes by which a cluster of uses is aligned


@dataclass(frozen=True)
class Grouping:
    """One period before alignment: its graph, its clusters, and each use's cluster, or -1."""

    graph: nx.Graph | None
    words: list[tuple[str, ...]]
    members: np.ndarray


class Word:
    """One word's entries, and what has been worked out from them so far."""

    def __init__(
        self,
        contents: Contents,
        entries: Entries,
        chosen: Selection,
        sample_size: int | None = None,
        scheme: Scheme = NO_SCHEME,
    ) -> None:
        self.texts, self.chosen, self.periods = contents.texts, chosen, contents.periods
        self.entries, self.sample_size = entries, sample_size
        found, self.change = entries.senses(chosen.key, len(self.periods))
        self.placed = Placed(self.texts, chosen, found, self.change["joins"], scheme)
        self.sampled, self.uses, self.check = (
            self.placed.counted,
            self.placed.uses,
            checked(self.placed),
        )
        self.spans = own_spans(self.placed, self.check) if scheme.edits else None
        self.substitutes = self.uses["substitutes"].to_numpy()
        self.period = self.uses["period"].to_numpy()
        self.neighbours = [Neighbours(contents, entries, t) for t in range(len(self.periods))]
        self._groupings: dict[tuple[str, Layers], list[Grouping]] = {}

    @cached_property
    def chronicle(self) -> Chronicle:
        # Formats 1 and 2 found senses with the dates known, so only their own test is honest.
        least_p = 0 if self.placed.changed else self.change["p"]
        spans = None if self.spans is None else self.spans[:, :-1]
        centres = centres_of(self.change, self.placed.sampled, self.uses)
        outline = Outline(self.texts, self.chosen, self.uses, spans, least_p, centres)
        return Chronicle(outline, self.change, self.placed.sampled, self.placed.verdicts)

    @cached_property
    def outline(self) -> dict[str, Any]:
        """The word's row of changes, with the user's corrections."""
        if self.change["kind"] and self.spans is None:
            return self.change
        named = self.uses.with_columns(sense=pl.Series(map(sense_id, self.uses["sense"])))
        described, outline = self._described(named, True), self.chronicle.outline
        senses = [described.get(sense_id(s), Description("", (), ())) for s in range(outline.count)]
        row = self.change | outline.row([sense.label for sense in senses])
        row["named"] = [sense.named for sense in senses]
        if self.placed.changed and row["p"] >= SIGNIFICANT:
            row |= {"odds": None, "promise": None}  # the user has followed up that lead
        if self.spans is not None and (self.placed.changed or (self.check and self.check.corrects)):
            row |= own_scores(self.spans)
        return row

    def _described(self, uses: pl.DataFrame, pooled: bool) -> dict[str, Description]:
        stored = self.change if pooled else None
        if not (pooled and self.placed.scheme.edits):
            return describe(self.texts, self.chosen, uses, self.substitutes, stored)
        stored = still_stored(self.placed, self.change, self.chronicle.origins)
        described = describe(self.texts, self.chosen, uses, self.substitutes, stored)
        return with_own(self.placed, described)

    def history(
        self, method: str, align: str, layers: Layers, overlap: int, persistence: int
    ) -> History:
        """Return the word's graphs, senses and shares. `persistence` applies to components only."""
        if method not in ALIGNS:
            raise SemgraphError(f"The method must be usage or components, not {method!r}.")
        if align not in (*ALIGNS[method], UNALIGNED):
            raise SemgraphError(
                f"The {method} method aligns by {' or '.join(ALIGNS[method])}, not by {align!r}."
            )
        column = (
            "components" if method == "components" else "sense" if align == "pooled" else "local"
        )
        if (column, layers) not in self._groupings:
            self._groupings[column, layers] = list(self._group(column, layers))
        groupings = self._groupings[column, layers]
        alignment = _align(groupings, align, overlap)
        if method == "components" and align != UNALIGNED:
            alignment = fold_residual(alignment, persistence)

        # Under `pooled` a use has its sense even in a gap; otherwise it has none there.
        of_uses: list[str | None] = []
        for grouping, named in zip(groupings, alignment.senses, strict=True):
            sorted_here = method == "usage" and (align == "pooled" or grouping.graph is not None)
            outside = RESIDUAL if sorted_here else None
            of_uses += [named[c] if c >= 0 else outside for c in grouping.members.tolist()]
        typical = self.uses["typical"] if method == "usage" else self._votes_inside(groupings)
        uses = self.uses.with_columns(pl.Series("sense", of_uses, pl.String), typical=typical)
        ranked = uses.sort("typical", "sentence", "start", descending=[True, False, False])
        spans = self._spans(uses["sense"], align) if method == "usage" else {}
        periods = [
            self._period(t, method, grouping, senses, spans)
            for t, (grouping, senses) in enumerate(zip(groupings, alignment.senses, strict=True))
        ]
        senses = self._senses(method, align, uses, periods)
        forms = forms_of(self.texts, self.chosen).with_columns(pl.col("uses").arr.sum())
        return History(
            word=self.chosen.name,
            key=self.chosen.key,
            forms=dict(forms.iter_rows()),
            remarks=remarks_on(self.texts, self.chosen),
            method=method,
            align=align,
            senses=senses,
            periods=tuple(_with_every_sense(p, senses, ranked, t) for t, p in enumerate(periods)),
            links=tuple(alignment.links),
            change=self.chronicle.change(self.outline) if method == "usage" else None,
            chronicle=self.chronicle if align == "pooled" else None,
            uses=ranked.select(
                pl.Series("period", self.periods).gather(ranked["period"]),
                "sense", "text", "start", "end", "date", "source", "document", "sentence",
                *["probability"] * self.placed.sorted,
            ),
            layers=layers, overlap=overlap, persistence=persistence, sample_size=self.sample_size,
            note=self.placed.scheme.note, edits=outcomes(self.placed), check=self.check,
            placed=self.placed if align == "pooled" else None,
        )  # fmt: skip

    def _group(self, column: str, layers: Layers) -> Iterator[Grouping]:
        name = self.chosen.name
        for t, neighbours in enumerate(self.neighbours):
            substitutes = self.substitutes[self.period == t]
            members = np.full(len(substitutes), -1)
            if column != "components":
                members = self.uses[column].to_numpy()[self.period == t]
            graph = None
            if len(substitutes) >= FEWEST_USES:
                graph = self._graph(t, column, layers)
                neighbours.add_similarity(graph, self.chosen)
            if column == "components" and graph is not None:
                order = {word: place for place, word in enumerate(graph)}
                islands = peripheral_clusters(graph, name)
                words = [tuple(sorted(island, key=order.__getitem__)) for island in islands]
                of_word = {word: c for c, island in enumerate(islands) for word in island}
                nx.set_node_attributes(graph, of_word, "cluster")
                members = self._by_substitute(of_word, substitutes)
            else:
                words = [
                    self._names(
                        telling(substitutes, members == c, CLUSTER_WORDS, self.texts.rarity)
                    )
                    for c in range(members.max(initial=-1) + 1)
                ]
            yield Grouping(graph, words, members)

    def _graph(self, t: int, column: str, layers: Layers) -> nx.Graph:
        if column == "components":
            return self.neighbours[t].graph(self.chosen, layers)
        here = (self.sampled["period"] == t).to_numpy()
        members = self.sampled[column].to_numpy()[here]
        # Hidden uses still claim their neighbours, which would otherwise fall to other senses.
        hidden = max(0, int(members.max())) + 1
        members = np.where(members == HIDDEN, hidden, members)
        substitutes = self.sampled["substitutes"].to_numpy()[here]
        graph = self.neighbours[t].graph(self.chosen, layers, members, substitutes)
        graph.remove_nodes_from(
            [w for w, cluster in graph.nodes(data="cluster") if cluster == hidden]
        )
        graph.remove_nodes_from(set(graph) - nx.node_connected_component(graph, self.chosen.name))
        return graph

    def _by_substitute(self, cluster_of: dict[str, int], substitutes: np.ndarray) -> np.ndarray:
        """A use illustrates the component that holds its best-ranked substitute."""
        by_id = {self.texts.ids[word]: cluster for word, cluster in cluster_of.items()}
        rows = substitutes.tolist()
        return np.array([next((by_id[w] for w in row if w in by_id), -1) for row in rows], int)

    def _votes_inside(self, groupings: Sequence[Grouping]) -> pl.Series:
        """How many of each use's substitutes its component holds."""
        members = np.concatenate([grouping.members for grouping in groupings])
        inside = np.zeros(len(members), np.int64)
        for t, grouping in enumerate(groupings):
            for cluster, words in enumerate(grouping.words):
                rows = (self.period == t) & (members == cluster)
                ids = [self.texts.ids[word] for word in words]
                inside[rows] = np.isin(self.substitutes[rows], ids).sum(1)
        return pl.Series(inside)

    def _names(self, words: Sequence[int]) -> tuple[str, ...]:
        return tuple(self.texts.names[word] for word in words)

    @cached_property
    def counts(self) -> list[int]:
        return list(counts_of(self.texts, self.chosen).tolist())

    @cached_property
    def _sense_counts(self) -> dict[tuple[str, int], dict[str, Any]]:
        return sense_counts(self.placed)

    def _spans(self, senses: pl.Series, align: str) -> dict[str, np.ndarray]:
        """Each sense's share, low and high in each period."""
        outline, ids = self.chronicle.outline, sorted(set(senses.drop_nulls()))
        numbers = senses.replace_strict(ids, range(len(ids)), default=-1).to_numpy()
        shape = (len(ids), len(self.periods))
        found = shares_by_period(numbers, self.period, outline.units.intervals, shape)
        spans = {sense: found[:, s] for s, sense in enumerate(ids)}
        own = {sense_id(s): outline.spans[:, s] for s in range(outline.count) if align == "pooled"}
        if self.spans is not None:
            own[RESIDUAL] = self.spans[:, -1]
            listed = [*self.placed.shown, *[-1] * bool(np.nan_to_num(own[RESIDUAL][0]).any())]
            spans = dict.fromkeys(map(sense_id, listed), found) | spans
        return {sense: own.get(sense, span) for sense, span in spans.items()}

    def _period(
        self,
        t: int,
        method: str,
        grouping: Grouping,
        senses: list[str],
        spans: dict[str, np.ndarray],
    ) -> Period:
        per_million = round(1e6 * self.counts[t] / max(1, self.texts.periods["words"][t]), 2)
        read = int((self.period == t).sum())
        hidden = int((self.sampled["period"] == t).sum()) - read
        period = Period(self.periods[t], self.counts[t], read, per_million, hidden=hidden)
        period = replace(period, sorted=self.placed.sorted)
        if grouping.graph is None:
            return period
        graph = grouping.graph.copy()
        for _, node in graph.nodes(data=True):
            cluster = node.pop("cluster")
            node["sense"] = (
                (RESIDUAL if node["layer"] else None) if cluster is None else senses[cluster]
            )
        if method == "components":
            sizes = [len(words) for words in grouping.words]
            of_nodes = sense_shares(list(map(frozenset, grouping.words)), senses)
            shares = [Share(sense, share, None, None, ()) for sense, share in of_nodes.items()]
        else:
            sizes = [int((grouping.members == c).sum()) for c in range(len(senses))]
            shares = [
                Share(sense, share, low, high, ())
                for sense, span in spans.items()
                for share, low, high in [span[:, t].tolist()]
            ]
            shares = [replace(s, **self._sense_counts.get((s.sense, t), {})) for s in shares]
        clusters = tuple(map(Cluster, senses, grouping.words, sizes))
        return replace(period, graph=graph, clusters=clusters, shares=tuple(shares))

    def _senses(
        self, method: str, align: str, uses: pl.DataFrame, periods: Sequence[Period]
    ) -> tuple[Sense, ...]:
        found = {share.sense for period in periods for share in period.shares}
        if method == "usage":
            found |= set(uses["sense"].drop_nulls())
        described = self._described(uses, align == "pooled")
        notes = {sense_id(s): own.note for s, own in self.placed.senses.items()}
        notes[RESIDUAL] = self.placed.scheme.residual_note
        senses = []
        for sense in sorted(found, key=lambda s: (s == RESIDUAL, len(s), s)):
            about = described.get(sense, Description("", (), ()))
            if method == "components":
                words = _lasting_words(periods, sense)
                about = replace(about, label=", ".join(words[:LABEL_WORDS]), substitutes=words)
            label = RESIDUAL_LABELS[method] if sense == RESIDUAL else about.label
            senses.append(
                Sense(
                    sense, label, about.substitutes, about.context, note=notes.get(sense, ""),
                    phrase=about.phrase or label, definition=about.definition,
                    unlisted=about.unlisted, named=about.named or method == "components",
                    **(self.chronicle.about(sense) if align == "pooled" else {}),
                )
            )  # fmt: skip
        return tuple(senses)


def _align(groupings: Sequence[Grouping], align: str, overlap: int) -> Alignment:
    if align == "pooled":
        links, last = [], dict[int, int]()
        for t, grouping in enumerate(groupings):
            for cluster, words in enumerate(grouping.words):
                if words and grouping.graph is not None:
                    if (then := last.get(cluster)) is not None:
                        shared = len(set(words) & set(groupings[then].words[cluster]))
                        links.append(Link((then, cluster), (t, cluster), shared))
                    last[cluster] = t
        return Alignment([list(map(sense_id, range(len(g.words)))) for g in groupings], links)
    clusters = [list(map(frozenset, grouping.words)) for grouping in groupings]
    if align == UNALIGNED:
        return unaligned(clusters)
    return (align_to_previous if align == "previous" else align_to_history)(clusters, overlap)


def _lasting_words(periods: Sequence[Period], sense: str) -> tuple[str, ...]:
    """The words of a sense's components, with those that stay, and stay near the target, first."""
    weights: Counter[str] = Counter()
    for period in periods:
        for word, node in () if period.graph is None else period.graph.nodes(data=True):
            if node["sense"] == sense:
                weights[word] += 3 if node["layer"] == 1 else 1
    return tuple(word for word, _ in weights.most_common(SENSE_WORDS))


def _with_every_sense(
    period: Period, senses: Sequence[Sense], ranked: pl.DataFrame, t: int
) -> Period:
    """Give a period a share for each sense, zero where it is absent, and their examples."""
    if not period.shares:
        return period
    known = {share.sense: share for share in period.shares}
    best = ranked.filter(pl.col("period") == t).unique(
        ["sentence", "sense"], keep="first", maintain_order=True
    )
    examples: dict[str, list[Use]] = {sense.id: [] for sense in senses}
    best = best.drop_nulls("sense").filter(pl.int_range(pl.len()).over("sense") < EXAMPLES)
    for sense, use in zip(best["sense"], _as_uses(best), strict=True):
        examples[sense].append(use)
    shares = (known.get(sense.id, Share(sense.id, 0.0, None, None, ())) for sense in senses)
    return replace(
        period, shares=tuple(replace(s, examples=tuple(examples[s.sense])) for s in shares)
    )


def _as_uses(table: pl.DataFrame) -> Iterator[Use]:
    return (Use(*row) for row in table.select("text", "start", "end", "date", "source").iter_rows())
