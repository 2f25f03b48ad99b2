"""Each use's final sense, from which shares, tests, graphs, pages and files are all made.

A use is in the sense where the user put it. Failing that, it is where the sorter put it, or in the
sense of the user's that it was drawn into or lies nearest to, or else in its automatic sense.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import count

import numpy as np
import polars as pl

from semgraph.analysis.selection import Selection, counts_of, uses_of
from semgraph.corpus.index.sampling import sample_uses
from semgraph.graphs.alignment import RESIDUAL
from semgraph.senses.carry import BESIDE, UNKNOWN, carry_over
from semgraph.senses.tree import Tree
from semgraph.store.entries import NONE, USES
from semgraph.store.labels.records import Origin, digest, joined, matched, use_ids
from semgraph.store.labels.scheme import OwnSense, Scheme
from semgraph.store.texts import Texts

HIDDEN = -2
MOST_SORTED = 100_000  # uses of one word; beyond that, a sample of this size is sorted
AT_ONCE = 50_000  # sentences in memory while uses are looked for
PLACE = ("period", "sentence", "start", "end", "repeat")


def identified(texts: Texts, uses: pl.DataFrame) -> pl.DataFrame:
    """Add the columns of each use's sentence, and its `id`."""
    uses = uses.hstack(texts.sentences(uses["sentence"]))
    return uses.with_columns(use_ids(uses))


def uses_up_to(texts: Texts, chosen: Selection, most: int) -> pl.DataFrame:
    """Return every use of a word, or else a sample of `most`, as even over periods as can be."""
    counts = counts_of(texts, chosen)
    if counts.sum() <= most:
        uses = uses_of(texts, [chosen])
    else:
        ordered = np.sort(counts)
        each = int(((most - ordered.cumsum() + ordered) // np.arange(len(counts), 0, -1)).max())
        uses = uses_of(texts, [chosen], None, each).with_columns(sample_size=each)
        uses = sample_uses(uses, texts.priority).with_columns(repeat=False)
    return identified(texts, uses.select(PLACE).sort("sentence", "start"))


def find_uses(texts: Texts, chosen: Selection, ids: set[str]) -> pl.DataFrame:
    """Return those uses of a word that have these ids, or the words of one that is gone."""
    every, wanted = uses_of(texts, [chosen]).select(PLACE), dict.fromkeys(ids, True)
    parts = (identified(texts, part) for part in every.iter_slices(AT_ONCE))
    return pl.concat(
        part.filter(pl.Series(matched(wanted, part["id"].to_list()), dtype=pl.Boolean))
        for part in parts
    )


class Placed:
    """A word's uses in the user's senses. Without labels, they stay in the automatic ones.

    `rows` has the sampled uses, or all once they are `sorted`. Each has its `sense` (-1 is the
    residual), the `machine`'s before the user's examples, and whether it was `taught`, is `hidden`
    or is a `repeat`. `senses` has every sense by its number, even if it has no uses here. `seen`
    is what an edit must save, for the senses in view to be known again after a rebuild.
    """

    def __init__(
        self, texts: Texts, chosen: Selection, sampled: pl.DataFrame, joins: list[int] | None,
        scheme: Scheme,
    ) -> None:  # fmt: skip
        self.texts, self.chosen, self.scheme = texts, chosen, scheme
        self.sampled = rows = identified(texts, sampled).with_columns(repeat=False)
        self.sorted, self.unsorted = False, 0
        if (sorting := scheme.sorting) is not None:
            every = self._with_sorting(uses_up_to(texts, chosen, MOST_SORTED), sorting)
            self.unsorted = every["probability"].null_count()
            if not self.unsorted:
                self.sorted, rows = True, every
                joins = sorting.unique("fine").sort("fine")["join"].to_list()[:-1]
        self.has_tree = joins is not None
        self.tree = Tree(rows["fine"].fill_null(0).to_numpy(), np.array(joins or [], int))
        self.seen: dict[str, Origin] = {}
        ids, found = rows["id"].to_list(), rows["sense"].fill_null(-1).to_numpy().astype(int)
        named = self._by_machine(ids, found)
        self.senses = self._numbered(named, found)
        self.numbers = {RESIDUAL: -1} | {m: n for n, s in self.senses.items() for m in s.members}
        self.rows = self._with_examples(rows, np.array([self.numbers[s] for s in named], int))
        final = self.rows.select(pl.when("hidden").then(HIDDEN).otherwise("sense")).to_series()
        self.changed = self.sorted or bool((final.to_numpy() != found).any())
        # The uses that shares are parts of, and the hidden ones: repeated text counts once.
        self.counted = self.rows.with_columns(sense=final).filter(~pl.col("repeat"))
        self.uses = self.counted.filter(pl.col("sense") != HIDDEN)

    def _with_sorting(self, every: pl.DataFrame, sorting: pl.DataFrame) -> pl.DataFrame:
        places = dict(zip(sorting["id"], range(len(sorting)), strict=True))
        at = pl.Series(matched(places, every["id"].to_list()), dtype=pl.UInt32)
        read = self.sampled.select("sentence", "start", "substitutes", "sense")
        return (
            every.hstack(sorting.select(pl.col("probability", "typical", "fine").gather(at)))
            .join(read, ["sentence", "start"], "left", maintain_order="left")
            .with_columns(pl.col("substitutes").fill_null(pl.lit(NONE, USES["substitutes"])))
        )

    def _by_machine(self, ids: list[str], found: np.ndarray) -> list[str]:
        """Return the id of each use's sense before the examples, and note what is `seen`."""
        scheme = self.scheme
        said = scheme.drawn
        if scheme.sorting is not None:
            said = said | dict(scheme.sorting.select("id", "sense").iter_rows()) | scheme.parted
        senses = [*scheme.owner, RESIDUAL]
        places = {sense: n for n, sense in enumerate(senses)}
        known = np.array([places.get(sense or "", UNKNOWN) for sense in matched(said, ids)], int)
        beside = np.array([sense is not None for sense in matched(scheme.beside, ids)], bool)
        carried = carry_over(np.where(beside & (known < 0), BESIDE, known), found, self.tree)
        named, uses = np.array(senses, object)[carried], np.array(ids, object)
        for place in np.unique(carried[(known < 0) & (carried >= 0) & (named != RESIDUAL)]):
            self.seen[senses[place]] = Origin(uses=joined(uses[(known < 0) & (carried == place)]))
        for number in np.unique(found[(carried < 0) & (found >= 0)]).tolist():
            inside = (carried < 0) & (found == number)
            origin = Origin(number=number, uses=joined(uses[inside]))
            named[inside] = sense = digest(origin.uses)
            self.seen[sense] = origin
        return list(named)

    def _numbered(self, named: list[str], found: np.ndarray) -> dict[int, OwnSense]:
        """A sense keeps its number, and so its colour, unless one of the user's has that."""
        automatic = [
            OwnSense([s], o.number) for s, o in self.seen.items() if s not in self.scheme.owner
        ]
        senses: dict[int, OwnSense] = {}
        waiting = []
        for sense in [*self.scheme.senses, *automatic]:
            number = sense.number
            if number is None:  # labels of format 1 kept none
                held = found[np.isin(np.array(named, object), sense.members) & (found >= 0)]
                whole = [n for n in set(held.tolist()) if 2 * sum(held == n) > sum(found == n)]
                number = min(whole, default=None)
            if number is None or number in senses:
                waiting.append(sense)
            else:
                senses[number] = sense
        for sense in waiting:
            senses[next(n for n in count() if n not in senses)] = sense
        return {number: replace(senses[number], number=number) for number in sorted(senses)}

    def _with_examples(self, rows: pl.DataFrame, machine: np.ndarray) -> pl.DataFrame:
        ids, scheme = rows["id"].to_list(), self.scheme
        put = matched(scheme.examples, ids)
        taught = np.array([sense is not None for sense in put], bool)
        sense = np.where(taught, [self.numbers[s or RESIDUAL] for s in put], machine).astype(int)
        for use, left in scheme.rejected:
            wrong = np.array(matched({use: True}, ids), bool) & (sense == self.numbers[left])
            sense[wrong], taught[wrong] = -1, True
        hidden = [n for n, own in self.senses.items() if own.hidden] + [-1] * scheme.residual_hidden
        unseen = np.isin(sense, hidden)
        rows = rows.with_columns(
            sense=sense, machine=machine, taught=taught, hidden=unseen & ~unseen.all()
        )
        if not self.sorted:
            return rows
        return rows.with_columns(probability=pl.when("taught").then(1.0).otherwise("probability"))

    def in_corpus(self, ids: set[str]) -> pl.DataFrame:
        """Return the uses with these ids, from among the rows if they all are there."""
        if ids <= set(self.rows["id"]):
            return self.rows.filter(pl.col("id").is_in(list(ids)))
        return find_uses(self.texts, self.chosen, ids)

    @cached_property
    def examples(self) -> pl.DataFrame:
        """The uses that the user put in a `sense`, sampled or not."""
        uses = self.in_corpus(set(self.scheme.examples))
        put = matched(self.scheme.examples, uses["id"].to_list())
        return uses.with_columns(
            pl.Series("sense", [self.numbers[s or RESIDUAL] for s in put], pl.Int64)
        )

    @cached_property
    def verdicts(self) -> dict[tuple[int, int, int], bool]:
        """Whether the user says that a use is in a sense, by the sense, `sentence` and `start`."""
        said: dict[tuple[int, int, int], bool] = {}
        for sense, sentence, start in self.examples["sense", "sentence", "start"].rows():
            said |= {(n, sentence, start): n == sense for n in self.senses}
        uses = self.in_corpus({use for use, _ in self.scheme.rejected})
        for use, left in self.scheme.rejected:
            wrong = uses.filter(np.array(matched({use: True}, uses["id"].to_list()), bool))
            for sentence, start in wrong["sentence", "start"].rows():
                said[self.numbers[left], sentence, start] = False
        return said

    @cached_property
    def absent(self) -> dict[int, bool]:
        """For each sense that has example uses, but none among the rows: whether the corpus has."""
        scheme, here = self.scheme, {*self.rows["sense"], *self.rows["machine"]}
        said = [*scheme.drawn.items(), *scheme.examples.items()]
        lacking = {use: self.numbers[s] for use, s in said if self.numbers[s] not in {-1, *here}}
        if not lacking:
            return {}
        ids = self.in_corpus(set(lacking))["id"].to_list()
        sampled = set(matched(lacking, self.rows["id"].to_list()))
        left = set(matched(lacking, ids))
        return {n: n in left for n in sorted(set(lacking.values()) - sampled)}

    @property
    def loose(self) -> list[int]:
        """The senses whose texts have all left the corpus, and which can be attached again."""
        return [number for number, left in self.absent.items() if not left]

    @cached_property
    def shown(self) -> list[int]:
        """The senses that a history lists: those with uses, even if none of them is sampled."""
        unsampled = [n for n, left in self.absent.items() if left and not self.senses[n].hidden]
        return sorted({*self.counted["sense"].to_list(), *unsampled} - {-1, HIDDEN})

    def names(self, automatic: Mapping[int, str]) -> dict[int, str]:
        """Return what each sense is called, given the machine's labels. No two are alike."""
        names: dict[int, str] = {}
        for number, own in sorted(self.senses.items(), key=lambda item: not item[1].name):
            name = own.name or automatic.get(number) or own.title
            taken = {other.casefold() for other in names.values()}
            variants = (name + f" ({n})" * (n > 1) for n in count(1))
            names[number] = next(free for free in variants if free.casefold() not in taken)
        return names
