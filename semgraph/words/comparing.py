"""Compare two periods of a word, two words, or the groups of documents that use a word."""

from collections import Counter

import networkx as nx
import polars as pl

from semgraph.analysis.units import design_of
from semgraph.errors import SemgraphError
from semgraph.senses.intervals import shares_by_period
from semgraph.settings import FEWEST_USES
from semgraph.store.contents import Contents
from semgraph.store.texts import OWN
from semgraph.words.history import History, Period

CHANGES = ("lost", "kept", "gained")
NOT_GIVEN = "(not given)"
FEW_VALUES = 12  # a column with no more than these divides any corpus usefully
MOST_VALUES = 60  # of any other, these must cover half of the documents


def period_of(history: History, period: str) -> Period:
    """Return a period by its name. Raises `SemgraphError` if there is none such."""
    for known in history.periods:
        if known.period == period:
            return known
    names = ", ".join(known.period for known in history.periods)
    raise SemgraphError(f"There is no period {period}. There are {names}.")


def first_layer(graph: nx.Graph) -> nx.Graph:
    """Return the target and its own neighbours, with the edges among them."""
    near = graph.copy()
    near.remove_nodes_from([word for word, layer in graph.nodes(data="layer") if layer > 1])
    return near


def joined_graph(history: History, first: str, second: str) -> nx.Graph:
    """Return two periods' graphs as one.

    Each node and edge has a `change`: `lost` if only the first period has it, `gained` if only
    the second, and else `kept`. Its `period` is the one that its other attributes come from,
    which for what was kept is the second. A node has the nearer of its layers.

    Raises `SemgraphError` if either period has too few uses for a graph.
    """
    before, after = (_graph(history, period) for period in (first, second))
    joined = nx.compose(before, after)
    for word, node in joined.nodes(data=True):
        node |= _change(word in before, word in after, first, second)
        node["layer"] = min(g.nodes[word]["layer"] for g in (before, after) if word in g)
    for one, other, edge in joined.edges(data=True):
        edge |= _change(before.has_edge(one, other), after.has_edge(one, other), first, second)
    return joined


def _graph(history: History, period: str) -> nx.Graph:
    if (graph := period_of(history, period).graph) is None:
        raise SemgraphError(f"“{history.word}” has too few uses in {period} for a graph.")
    return graph


def _change(before: bool, after: bool, first: str, second: str) -> dict[str, str]:
    change = "kept" if before and after else "gained" if after else "lost"
    return {"change": change, "period": second if after else first}


def neighbour_changes(history: History, first: str, second: str) -> pl.DataFrame:
    """Return each `neighbour` of `joined_graph`: `change`, `layer`, `period`, `sense`, `label`."""
    labels = {sense.id: sense.label for sense in history.senses}
    rows = [
        (word, n["change"], n["layer"], n["period"], n["sense"], labels.get(n["sense"]))
        for word, n in joined_graph(history, first, second).nodes(data=True)
        if n["layer"]
    ]
    schema = dict.fromkeys(("neighbour", "change", "layer", "period", "sense", "label"), pl.String)
    table = pl.DataFrame(rows, schema | {"layer": pl.Int64}, orient="row")
    return table.sort(pl.col("change").cast(pl.Enum(CHANGES)), "layer", maintain_order=True)


def shared_neighbours(one: History, other: History) -> pl.DataFrame:
    """Return each `period` and `neighbour` in both words' graphs, with its `layer` in each."""
    rows = [
        (a.period, word, layer, b.graph.nodes[word]["layer"])
        for a, b in zip(one.periods, other.periods, strict=True)
        if a.graph is not None and b.graph is not None
        for word, layer in a.graph.nodes(data="layer")
        if layer and word in b.graph and b.graph.nodes[word]["layer"]
    ]
    schema = {"period": pl.String, "neighbour": pl.String}
    return pl.DataFrame(rows, schema | {"layer": pl.Int64, "other_layer": pl.Int64}, orient="row")


def lasting_neighbours(history: History) -> list[str]:
    """Return the first-layer neighbours, with those of most periods first."""
    graphs = (period.graph for period in history.periods if period.graph is not None)
    periods = Counter(w for graph in graphs for w, layer in graph.nodes(data="layer") if layer == 1)
    return [word for word, _ in periods.most_common()]


def grouping_columns(documents: pl.DataFrame) -> pl.DataFrame:
    """Return those of a corpus's own columns that divide it into groups, under their own names.

    That leaves out a column with one value, and one whose values mostly name single documents.

    >>> files = [f"{number}.txt" for number in range(20)]
    >>> table = {"column:file": files, "column:party": ["Whig", ""] * 10, "column:land": "US"}
    >>> grouping_columns(pl.DataFrame(table)).head(2).to_dict(as_series=False)
    {'party': ['Whig', '(not given)']}
    """
    columns = []
    for column in documents.select(pl.col(f"^{OWN}.*$")):
        values = column.cast(pl.String).str.strip_chars().replace("", None)
        filled = values.fill_null(NOT_GIVEN).alias(column.name.removeprefix(OWN))
        counts = values.drop_nulls().unique_counts().sort(descending=True)
        recurring = counts.filter(counts > 1).head(MOST_VALUES)
        groups = len(counts) <= FEW_VALUES or 2 * recurring.sum() >= counts.sum()
        if groups and filled.n_unique() > 1:
            columns.append(filled)
    return pl.DataFrame(columns)


def units_in(contents: Contents, history: History, column: str) -> pl.Series:
    """Return the unit of each of `history.uses`, for intervals within the groups of a column."""
    design, sentences = design_of(contents.texts), history.uses["sentence"]
    if design.level == "group" and column == contents.settings.reading.group_column:
        return history.uses["document"]  # or each group would be one piece of evidence
    return pl.Series(
        design.units(contents.texts.sentences(sentences).hstack([sentences])).intervals
    )


def split_shares(history: History, groups: pl.Series, units: pl.Series) -> pl.DataFrame:
    """Return each sense's share of each group's sampled uses, period by period.

    `groups` and `units` have a value for each row of `history.uses`. Uses of one unit, as a rule
    a document, are not independent, and that widens the 95% interval. The columns are `period`,
    `group`, `sense`, `label`, `share`, `low`, `high`, `sampled` and `documents`. A group with too
    few uses in a period has no share there, and one with none has no row.
    """
    if history.method != "usage":
        raise SemgraphError("Only shares of uses can be split: choose the usage method.")
    uses = history.uses.select("period", "sense", "document", group=groups, unit=units)
    uses = uses.filter(pl.col("sense").is_in([sense.id for sense in history.senses]))
    order = {period.period: t for t, period in enumerate(history.periods)}
    numbers = {sense.id: s for s, sense in enumerate(history.senses)}
    uses = uses.with_columns(
        t=pl.col("period").replace_strict(order), s=pl.col("sense").replace_strict(numbers)
    )
    rows = []
    for (group,), own in uses.group_by("group"):
        senses, periods, of_uses = (own[name].to_numpy().astype(int) for name in ("s", "t", "unit"))
        spans = shares_by_period(senses, periods, of_uses, (len(numbers), len(order)))
        for (period, t), part in own.group_by("period", "t"):
            sizes = (len(part), part["document"].n_unique())
            for s, sense in enumerate(history.senses):
                share = spans[:, s, t].tolist() if len(part) >= FEWEST_USES else (None,) * 3
                rows.append((period, group, sense.id, sense.label, *share, *sizes))
    rows.sort(key=lambda row: (order[str(row[0])], row[1]))
    names = ("period", "group", "sense", "label", "share", "low", "high", "sampled", "documents")
    types = (*[pl.String] * 4, *[pl.Float64] * 3, *[pl.Int64] * 2)
    return pl.DataFrame(rows, dict(zip(names, types, strict=True)), orient="row")
