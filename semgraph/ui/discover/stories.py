"""The demo's stories. Their words are in `stories.toml`, and their figures come from the study."""

import tomllib
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import polars as pl

from semgraph.charts.sparkline import shares_sparkline
from semgraph.charts.style import sense_colour
from semgraph.charts.timeline import counted
from semgraph.graphs.alignment import RESIDUAL
from semgraph.study import Study
from semgraph.ui.component import mount
from semgraph.ui.discover.ranking import follow_link, word_address
from semgraph.words.history import History


@dataclass(frozen=True)
class Turn:
    """A sense's rise or fall between two periods. As text it is its gloss, in its colour."""

    sense: str
    gloss: str
    quote: str
    first: str
    second: str
    before: str
    after: str

    def __str__(self) -> str:
        return f'<mark style="--sense:{sense_colour(self.sense)}">{self.gloss}</mark>'


@dataclass(frozen=True)
class Story:
    title: str
    text: str  # markup
    period: str
    history: History
    moves: tuple[Turn, ...]


@cache
def written() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def stories_of(study: Study) -> list[Story]:
    """Return the stories that were written for a study's corpus, and that the study bears out."""
    if study.manifest.corpus != written()["corpus"]:
        return []
    stories = []
    for story in written()["stories"]:
        if not study.contents.entries.has_senses(story["word"]):
            continue
        history = study.history(story["word"], "usage")
        moves = tuple(filter(None, (_move(history, **move) for move in story["moves"])))
        if len({move.sense for move in moves}) == len(story["moves"]):
            text = story["text"].format(*moves)
            stories.append(Story(story["title"], text, story["period"], history, moves))
    return stories


def _move(
    history: History, gloss: str, quote: str, source: str, way: str, first: str, second: str
) -> Turn | None:
    """Return a move, unless its sentence is gone or the two intervals do not lie that way apart."""
    quoted = history.uses.filter(pl.col("text").str.contains(quote, literal=True), source=source)
    sense = next(iter(quoted["sense"]), None)
    shares = {p.period: s for p in history.periods for s in p.shares if s.sense == sense}
    if sense is None or not {first, second} <= shares.keys():
        return None
    before, after = shares[first], shares[second]
    lower, higher = (before, after) if way == "rose" else (after, before)
    if lower.high is None or higher.low is None or lower.high >= higher.low:
        return None
    return Turn(sense, gloss, quote, first, second, f"{before.share:.0%}", f"{after.share:.0%}")


def show_stories(study: Study) -> None:
    if cards := "".join(map(_card, stories_of(study))):
        markup = f'<div class="sg-stories">{cards}</div>'
        mount("links", "stories", {"markup": markup}, follow=follow_link)


def _card(story: Story) -> str:
    history = story.history
    address = word_address(history.key, period=story.period, method="usage")
    sampled = counted(sum(period.sampled for period in history.periods), "use")
    return (
        f'<article><h2 class="sg-heading">{story.title}</h2><p>{story.text}</p>'
        f'<footer>{_plot(history)}<div><a href="{address}">Open “{escape(history.word)}”</a>'
        f"<small>{sampled} read</small></div></footer></article>"
    )


def _plot(history: History) -> str:
    # A sparkline colours by position, and a correction can leave an id unused.
    labels = {sense.id: sense.label for sense in history.senses if sense.id != RESIDUAL}
    ids = [f"s{n + 1}" for n in range(max(int(sense[1:]) for sense in labels))]
    known = [{share.sense: share.share for share in period.shares} for period in history.periods]
    return shares_sparkline(
        [[shares.get(sense) for shares in known] for sense in ids],
        [labels.get(sense, "") for sense in ids],
        [period.period for period in history.periods],
    )
