"""Put a word's history together, by either method and under any alignment."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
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
    fold_residual,
)
from semgraph.graphs.shares import sense_shares
from semgraph.senses.intervals import shares_by_period
from semgraph.senses.summary import SIGNIFICANT
from semgraph.settings import FEWEST_USES, Layers
from semgraph.store.contents import Contents
from semgraph.store.entries import Entries, packed
from semgraph.store.labels.scheme import NO_SCHEME, Scheme
from semgraph.words.chronicle import Chronicle
from semgraph.words.firsts import centres_of
from semgraph.words.grouping import (
    UNALIGNED,
    Grouping,
    aligned,
    by_islands,
    cluster_words,
    pooled_links,
)
from semgraph.words.history import Cluster, History, Period, Sense, Share, Use
from semgraph.words.later import completed_later, later
from semgraph.words.own.checked import checked
from semgraph.words.own.descriptions import still_stored, with_own
from semgraph.words.own.outcomes import outcomes
from semgraph.words.own.placing import HIDDEN, Placed
from semgraph.words.own.shares import own_scores, own_spans, sense_counts

ALIGNS = {"usage": ("pooled", "previous", "history"), "components": ("history", "previous")}
EXAMPLES = 3
UNDEFINED = "WordNet could not be loaded when this word was read, so it did not define its senses."

Shares = dict[str, Sequence[Any]]  # one period's share, low and high, by sense
Examples = dict[tuple[int, str], tuple[Use, ...]]  # by period and sense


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
        self._undefined = bool(contents.manifest.dictionary) and self.change["definitions"] is None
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
        known = {sense: packed(centre[None])[0] for sense, centre in outline.centres.items()}
        row["centres"] = [known.get(sense) for sense in range(outline.count)]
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
        alignment = aligned(groupings, align, overlap)
        if method == "components" and align != UNALIGNED:
            alignment = fold_residual(alignment, persistence)

        # Under `pooled` a use has its sense even in a gap; otherwise it has none there.
        of_uses: list[str | None] = []
        for grouping, named in zip(groupings, alignment.senses, strict=True):
            sorted_here = method == "usage" and (align == "pooled" or not grouping.too_few)
            outside = RESIDUAL if sorted_here else None
            of_uses += [named[c] if c >= 0 else outside for c in grouping.members.tolist()]
        typical = self.uses["typical"] if method == "usage" else self._votes_inside(groupings)
        uses = self.uses.with_columns(pl.Series("sense", of_uses, pl.String), typical=typical)
        ranked = uses.sort("typical", "sentence", "start", descending=[True, False, False])
        shares, ids = self._shares(method, align, groupings, alignment, uses["sense"])
        examples = cache(partial(_examples, ranked))
        periods = tuple(
            self._period(t, method, grouping, alignment.senses[t], shares[t], ids, examples)
            for t, grouping in enumerate(groupings)
        )
        forms = forms_of(self.texts, self.chosen).with_columns(pl.col("uses").arr.sum())
        return History(
            word=self.chosen.name,
            key=self.chosen.key,
            forms=dict(forms.iter_rows()),
            remarks=remarks_on(self.texts, self.chosen) + (UNDEFINED,) * self._undefined,
            method=method,
            align=align,
            senses=self._senses(method, align, uses, periods, ids),
            periods=periods,
            links=later(pooled_links, groupings) if align == "pooled" else tuple(alignment.links),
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
        """Only the components method needs a period's graph to know its clusters."""
        of_uses = None if column == "components" else self.uses[column].to_numpy()
        for t in range(len(self.periods)):
            substitutes = self.substitutes[here := self.period == t]
            enough = len(substitutes) >= FEWEST_USES
            if of_uses is not None:
                graph = later(self._graph, t, column, layers) if enough else None
                words = later(cluster_words, self.texts, substitutes, of_uses[here])
                yield Grouping(graph, words, of_uses[here])
            elif enough:
                graph = self._graph(t, column, layers)
                yield by_islands(self.texts, graph, self.chosen.name, substitutes)
            else:
                yield Grouping(None, [], np.full(len(substitutes), -1))

    def _graph(self, t: int, column: str, layers: Layers) -> nx.Graph:
        neighbours = self.neighbours[t]
        if column == "components":
            graph = neighbours.graph(self.chosen, layers)
        else:
            graph = self._graph_of_uses(t, column, layers)
        neighbours.add_similarity(graph, self.chosen)
        return graph

    def _graph_of_uses(self, t: int, column: str, layers: Layers) -> nx.Graph:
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

    @cached_property
    def counts(self) -> list[int]:
        return list(counts_of(self.texts, self.chosen).tolist())

    @cached_property
    def _read(self) -> list[int]:
        """Each period's sampled uses, with the hidden ones."""
        return list(np.bincount(self.sampled["period"], minlength=len(self.periods)).tolist())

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

    def _shares(
        self, method: str, align: str, groupings: Sequence[Grouping], alignment: Alignment,
        of_uses: pl.Series,
    ) -> tuple[list[Shares], list[str]]:  # fmt: skip
        """Return each period's shares, and all senses in their order."""
        if method == "usage":
            spans = {s: span.T.tolist() for s, span in self._spans(of_uses, align).items()}
            shares = [
                {} if grouping.too_few else {sense: span[t] for sense, span in spans.items()}
                for t, grouping in enumerate(groupings)
            ]
        else:
            shares = [
                {
                    sense: (share, None, None)
                    for sense, share in sense_shares([*map(frozenset, g.words)], senses).items()
                }
                for g, senses in zip(groupings, alignment.senses, strict=True)
            ]
        found = set[str]().union(
            *shares, of_uses.drop_nulls().unique() if method == "usage" else ()
        )
        return shares, sorted(found, key=lambda sense: (sense == RESIDUAL, len(sense), sense))

    def _period(
        self, t: int, method: str, grouping: Grouping, senses: list[str], shares: Shares,
        ids: Sequence[str], examples: Callable[[], Examples],
    ) -> Period:  # fmt: skip
        """A period has a share for each sense, which is zero where that is absent."""

        def share(sense: str) -> Share:
            size, low, high = shares.get(sense, (0.0, None, None))
            best = later(lambda: examples().get((t, sense), ()))
            return Share(sense, size, low, high, best, **self._sense_counts.get((sense, t), {}))

        def clusters() -> tuple[Cluster, ...]:
            sizes = (
                int((grouping.members == c).sum()) if method == "usage" else len(words)
                for c, words in enumerate(grouping.words)
            )
            return tuple(map(Cluster, senses, grouping.words, sizes))

        read, shown = len(grouping.members), not grouping.too_few
        return Period(
            self.periods[t], self.counts[t], read,
            round(1e6 * self.counts[t] / max(1, self.texts.periods["words"][t]), 2),
            graph=later(grouping.with_senses, senses),
            clusters=later(clusters) if shown else (),
            shares=tuple(map(share, ids if shares else ())),
            hidden=self._read[t] - read,
            sorted=self.placed.sorted,
        )  # fmt: skip

    def _senses(
        self, method: str, align: str, uses: pl.DataFrame, periods: Sequence[Period],
        ids: Sequence[str],
    ) -> tuple[Sense, ...]:  # fmt: skip
        described = cache(partial(self._described, uses, align == "pooled"))
        notes = {sense_id(s): own.note for s, own in self.placed.senses.items()}
        notes[RESIDUAL] = self.placed.scheme.residual_note
        labels = {RESIDUAL: RESIDUAL_LABELS[method]}
        if align == "pooled" and not self.placed.scheme.edits:
            labels |= {sense_id(s): label for s, label in enumerate(self.change["labels"] or ())}

        def whole(sense: str) -> Sense:
            about = described().get(sense, Description("", (), ()))
            if method == "components":
                words = _lasting_words(periods, sense)
                about = replace(about, label=", ".join(words[:LABEL_WORDS]), substitutes=words)
            label = labels.get(sense, about.label)
            return Sense(
                sense, label, about.substitutes, about.context, note=notes.get(sense, ""),
                phrase=about.phrase or label, definition=about.definition, unlisted=about.unlisted,
                named=about.named or method == "components",
                **(self.chronicle.about(sense) if align == "pooled" else {}),
            )  # fmt: skip

        return tuple(
            completed_later(Sense, partial(whole, sense), id=sense, label=labels[sense])
            if sense in labels
            else completed_later(Sense, partial(whole, sense), id=sense)
            for sense in ids
        )


def _lasting_words(periods: Sequence[Period], sense: str) -> tuple[str, ...]:
    """The words of a sense's components, with those that stay, and stay near the target, first."""
    weights: Counter[str] = Counter()
    for period in periods:
        for word, node in () if period.graph is None else period.graph.nodes(data=True):
            if node["sense"] == sense:
                weights[word] += 3 if node["layer"] == 1 else 1
    return tuple(word for word, _ in weights.most_common(SENSE_WORDS))


def _examples(ranked: pl.DataFrame) -> Examples:
    """Return the first few uses of each period and sense, each from a sentence of its own."""
    best = ranked.drop_nulls("sense").unique(
        ["sentence", "sense"], keep="first", maintain_order=True
    )
    best = best.filter(pl.int_range(pl.len()).over("period", "sense") < EXAMPLES)
    found: Examples = {}
    for t, sense, *use in best["period", "sense", "text", "start", "end", "date", "source"].rows():
        found[t, sense] = (*found.get((t, sense), ()), Use(*use))
    return found
