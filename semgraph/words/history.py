"""A word's history: the plain values that commands, pages and charts show."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

import networkx as nx
import polars as pl

from semgraph.graphs.alignment import OVERLAP, PERSISTENCE, RESIDUAL, Link
from semgraph.senses.dating import Dated
from semgraph.senses.summary import called
from semgraph.settings import FEWEST_USES, Layers
from semgraph.words.later import Patient
from semgraph.words.own.checked import Checked
from semgraph.words.own.outcomes import Outcome
from semgraph.words.own.placing import Placed

if TYPE_CHECKING:
    from semgraph.words.chronicle import Chronicle

CONTEXT = 220  # characters quoted on each side of a use


@dataclass(frozen=True)
class Use:
    """One occurrence: `text[start:end]` is the word as it was written."""

    text: str
    start: int
    end: int
    date: str | None
    source: str
    sentence: int | None = field(default=None, compare=False)  # its number, where that is needed

    @property
    def parts(self) -> tuple[str, str, str]:
        """What comes before the word, the word, and what comes after, cut to a length to quote."""
        before, after = self.text[: self.start], self.text[self.end :]
        if len(before) > CONTEXT:
            before = "… " + before[-CONTEXT:].split(" ", 1)[-1]
        if len(after) > CONTEXT:
            after = after[:CONTEXT].rsplit(" ", 1)[0] + " …"
        return before, self.text[self.start : self.end], after

    @property
    def citation(self) -> str:
        """The date and the source, unless the source's name has the date already."""
        named = not self.date or self.source.startswith(self.date)
        return self.source if named else f"{self.date} · {self.source}"


@dataclass(frozen=True)
class Candidate:
    """A use that may be a sense's earliest, with the `chance` that it has the sense, if known."""

    use: Use
    chance: float | None


@dataclass(frozen=True)
class Sense(Patient):
    """`earliest` is named only if it is sure or confirmed, and `candidates` may be earlier.

    `earliest_of_all` says that every use before it was read. `stages` are the turning points of
    the `course`, and `rise` and `fall` date its largest moves.
    A sense is `unlisted` if it plainly fits none of the dictionary's entries. Its `label` is
    an example of it, unless it is `named`.
    """

    id: str
    label: str
    substitutes: tuple[str, ...]
    context: tuple[str, ...]
    earliest: Use | None = None
    earliest_of_all: bool = False
    note: str = ""
    phrase: str = ""
    definition: str | None = None
    unlisted: bool = False
    earliest_confirmed: bool = False
    candidates: tuple[Candidate, ...] = ()
    course: str | None = None
    stages: tuple[dict[str, Any], ...] = ()
    rise: Dated | None = None
    fall: Dated | None = None
    named: bool = False

    @property
    def called(self) -> str:
        """What follows "the sense" in a sentence that dates it."""
        return called(self.label, self.named)


@dataclass(frozen=True)
class Share(Patient):
    """A sense's part of a period. Only shares of uses have an interval.

    Once every use is sorted, a sense has a `count`, which includes repeated text.
    """

    sense: str
    share: float
    low: float | None
    high: float | None
    examples: tuple[Use, ...]
    count: int | None = None
    per_million: float | None = None


@dataclass(frozen=True)
class Cluster:
    """A group found within one period. `size` counts its nodes or its uses."""

    sense: str
    words: tuple[str, ...]
    size: int


@dataclass(frozen=True)
class Period(Patient):
    """A period with too few uses is a gap: it has no graph, no clusters and no shares.

    The graph's nodes carry `layer` and `sense`, and its edges `kind` and `similarity`. `sampled`
    leaves out the uses that the user has `hidden`. They are `sorted` if the user's sorter did it.
    """

    period: str
    uses: int
    sampled: int
    per_million: float
    graph: nx.Graph | None = None
    clusters: tuple[Cluster, ...] = ()
    shares: tuple[Share, ...] = ()
    hidden: int = 0
    sorted: bool = False

    @property
    def too_few(self) -> bool:
        """Whether it is a gap, which is known without making its graph."""
        return self.sampled < FEWEST_USES


@dataclass(frozen=True)
class Change(Patient):
    """`period` is the one in which the `finding`'s move was past halfway. `example` shows it.

    The figures are None if there are not two periods to compare.
    """

    score: float | None
    p: float | None
    period: str | None
    summary: str
    finding: dict[str, Any] | None = None
    example: Use | None = None


@dataclass(frozen=True)
class History(Patient):
    """`uses` has the sampled uses with their `sense`, the most typical first.

    `sample_size` is set if the word was refined. An `editable` history follows `edits`.
    """

    word: str
    key: str
    forms: dict[str, int]
    method: str
    align: str
    senses: tuple[Sense, ...]
    periods: tuple[Period, ...]
    links: tuple[Link, ...]
    change: Change | None
    uses: pl.DataFrame
    remarks: tuple[str, ...] = ()  # on its forms, as that their spelling changes
    layers: Layers = ()
    overlap: int = OVERLAP
    persistence: int = PERSISTENCE
    sample_size: int | None = None
    note: str = ""
    edits: tuple[Outcome, ...] = ()
    check: Checked | None = None
    placed: Placed | None = None  # what an editor needs
    chronicle: "Chronicle | None" = None  # only pooled senses of uses have one

    @property
    def editable(self) -> bool:
        return self.align == "pooled"

    @property
    def opening(self) -> str:
        """The period to show first: that of the change, or else the last with a graph."""
        drawn = [period for period in self.periods if not period.too_few] or self.periods[:1]
        return (self.change and self.change.period) or drawn[-1].period

    @property
    def corrections(self) -> tuple[str, ...]:
        """What the user changed in these senses, a sentence for each edit in force."""
        return tuple(edit.said for edit in self.edits if edit.applies)

    @property
    def sense_count(self) -> int:
        return sum(sense.id != RESIDUAL for sense in self.senses)

    @property
    def residual(self) -> float:
        """The residual's share, as a mean over the periods that are not gaps."""
        shown = [period for period in self.periods if period.shares]
        total = sum(s.share for period in shown for s in period.shares if s.sense == RESIDUAL)
        return total / max(1, len(shown))

    def shares(self) -> pl.DataFrame:
        """Return `period`, `sense`, `label`, `share`, `low`, `high`, `sampled` and `uses`.

        Once every use is sorted, there are also each sense's `count` and `per_million`.
        """
        labels = {sense.id: sense.label for sense in self.senses}
        rows = [
            (p.period, s.sense, labels[s.sense], s.share, s.low, s.high, p.sampled, p.uses)
            for p in self.periods
            for s in p.shares
        ]
        names = ("period", "sense", "label", "share", "low", "high", "sampled", "uses")
        types = (*[pl.String] * 3, *[pl.Float64] * 3, *[pl.Int64] * 2)
        table = pl.DataFrame(rows, dict(zip(names, types, strict=True)), orient="row")
        if not self.periods[0].sorted:
            return table
        counts = [(s.count, s.per_million) for p in self.periods for s in p.shares]
        return table.hstack(
            pl.DataFrame(counts, {"count": int, "per_million": float}, orient="row")
        )

    def to_json(self) -> dict[str, Any]:
        """Return what `semgraph show --json` prints."""
        return {
            "word": self.word,
            "key": self.key,
            "forms": self.forms,
            **({"remarks": list(self.remarks)} if self.remarks else {}),
            "method": self.method,
            "align": self.align,
            **({"change": asdict(self.change)} if self.change else {}),
            "senses": [
                asdict(sense) | (self.chronicle.sense_json(sense.id) if self.chronicle else {})
                for sense in self.senses
            ],
            **(self.chronicle.to_json() if self.chronicle else {}),
            "periods": [period_json(period) for period in self.periods],
            **({"note": self.note, "edits": list(map(asdict, self.edits))} if self.edits else {}),
            **({"check": asdict(self.check)} if self.check else {}),
        }


def period_json(period: Period) -> dict[str, Any]:
    graph = nx.Graph() if period.graph is None else period.graph
    return {
        "period": period.period,
        "uses": period.uses,
        "sampled": period.sampled,
        **({"hidden": period.hidden} if period.hidden else {}),
        **({"sorted": True} if period.sorted else {}),
        "per_million": period.per_million,
        "too_few": period.too_few,
        "nodes": [
            {"word": word, "layer": node["layer"], "sense": node["sense"]}
            for word, node in graph.nodes(data=True)
        ],
        "edges": [{"source": a, "target": b, **edge} for a, b, edge in graph.edges(data=True)],
        "shares": [
            {
                "sense": share.sense,
                "share": share.share,
                **({} if share.low is None else {"low": share.low, "high": share.high}),
                **(
                    {"count": share.count, "per_million": share.per_million}
                    if period.sorted
                    else {}
                ),
                "examples": [use.text for use in share.examples],
                "sources": [{"date": use.date, "source": use.source} for use in share.examples],
            }
            for share in period.shares
        ],
    }
