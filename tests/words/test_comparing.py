"""Comparisons and the demo's stories, on the demo."""

import shutil
from dataclasses import replace
from itertools import combinations

import polars as pl
import pytest
from streamlit.testing.v1 import AppTest

import semgraph
from semgraph.charts.compare_networks import (
    WIDE,
    all_periods_figure,
    marked_graph,
    two_periods_figure,
)
from semgraph.charts.groups import group_shares_chart
from semgraph.charts.network.layout import label_size, place_words
from semgraph.paths import bundled
from semgraph.ui.discover.stories import stories_of, written
from semgraph.ui.network import pick_in
from semgraph.words import comparing
from semgraph.words.history import Period

MARKUP = '<a href="/x">%{y}</a>'


@pytest.fixture(scope="module")
def demo():
    return semgraph.open()


@pytest.fixture(scope="module")
def power(demo):
    return demo.history("power")


def split(demo, history, groups):
    return comparing.split_shares(history, groups, comparing.units_in(demo.contents, history, ""))


def test_two_periods_are_lost_kept_and_gained(demo, power):
    first, second = demo.periods[0], demo.periods[-1]
    before, after = (demo.graph("power", period) for period in (first, second))
    table = comparing.neighbour_changes(power, first, second)
    assert {c: set(table.filter(change=c)["neighbour"]) for c in comparing.CHANGES} == {
        "lost": set(before) - set(after),
        "kept": set(before) & set(after) - {"power"},
        "gained": set(after) - set(before),
    }
    for one, other, edge in comparing.joined_graph(power, first, second).edges(data=True):
        assert (edge["change"] != "gained") == before.has_edge(one, other)
        assert (edge["change"] != "lost") == after.has_edge(one, other)
        assert edge["period"] == (first if edge["change"] == "lost" else second)
    assert "change" not in power.periods[0].graph.nodes["power"]


def test_a_gap_cannot_be_compared(demo, power):
    gap = demo.periods[-1]
    history = replace(power, periods=(*power.periods[:-1], Period(gap, 1, 1, 0.1)))
    with pytest.raises(semgraph.SemgraphError, match=f"too few uses in {gap}"):
        comparing.joined_graph(history, demo.periods[0], gap)
    assert "too few: 1 use" in str(all_periods_figure(history).layout.annotations)


def test_what_was_lost_lies_left_with_a_sign(demo, power):
    graph = marked_graph(power, demo.periods[1], demo.periods[4])
    places = place_words([graph], WIDE)
    for name, change in graph.nodes(data="change"):
        assert (name[0] == "−", name[0] == "+") == (change == "lost", change == "gained")
        assert {"lost": -1, "kept": 0, "gained": 1}[change] * places[name][0] >= 0
    boxes = [(*places[w], *label_size(w, layer, WIDE)) for w, layer in graph.nodes(data="layer")]
    for (x, y, w, h), (x2, y2, w2, h2) in combinations(boxes, 2):
        assert abs(x - x2) >= (w + w2) / 2 or abs(y - y2) >= (h + h2) / 2
    figure = two_periods_figure(power, demo.periods[1], demo.periods[4])
    assert {note.text for note in figure.layout.annotations} == set(graph)


def test_a_click_asks_for_the_right_sentences(demo, power):
    period = demo.periods[0]
    graph = power.periods[0].graph

    def asked(graph, *names):
        picked = pick_in(power, graph, period, names)
        return picked.word, picked.period, picked.neighbour

    outer = next(word for word, layer in graph.nodes(data="layer") if layer == 2)
    inner = next(word for word in graph[outer] if graph.nodes[word]["layer"] == 1)
    assert asked(graph, "power") == ("power", period, None)
    assert asked(graph, outer) == ("power", period, outer)
    assert asked(graph, inner, "power") == ("power", period, inner)
    assert asked(graph, outer, inner) == asked(graph, inner, outer) == (inner, period, outer)
    joined = marked_graph(power, period, demo.periods[-1])
    gained = next(name for name in joined if name.startswith("+"))
    assert asked(joined, gained) == ("power", demo.periods[-1], gained[2:])


def test_shared_neighbours_are_in_both_graphs(demo, power):
    other = demo.history("energy")
    shared = comparing.shared_neighbours(power, other)
    assert len(shared)
    for a, b in zip(power.periods, other.periods, strict=True):
        both = set(a.graph) & set(b.graph) - {"power", "energy"}
        assert set(shared.filter(period=a.period)["neighbour"]) == both


def test_columns_that_name_documents_are_not_offered(demo):
    columns = comparing.grouping_columns(demo.contents.texts.own_columns())
    assert columns.columns == ["party", "president", "sotu_type"]
    assert not comparing.grouping_columns(pl.DataFrame({"source": ["a", "b"]})).width


def test_one_group_has_the_shares_of_the_whole(demo, power):
    whole = split(demo, power, pl.Series(["all"] * len(power.uses)))
    columns = ("period", "sense", "label", "share", "low", "high", "sampled")
    for ours, theirs in zip(
        *(t.select(columns).rows() for t in (whole, power.shares())), strict=True
    ):
        assert ours == pytest.approx(theirs)


def test_groups_have_gaps_and_intervals_that_respect_documents(demo, power):
    presidents = demo.contents.texts.own_columns()["column:president"].gather(
        power.uses["document"]
    )
    shares = split(demo, power, presidents + MARKUP)
    assert shares["share"].is_null().to_list() == (shares["sampled"] < 5).to_list()
    first = shares.filter(sense=power.senses[0].id)
    assert first["sampled"].sum() == len(power.uses)
    alone = comparing.split_shares(power, presidents, pl.Series(range(len(presidents))))
    widening = (shares["high"] - shares["low"]) - (alone["high"] - alone["low"])
    assert widening.mean() > 0 and widening.max() > 0.1

    figure = group_shares_chart(shares, "power")
    gaps = [note for note in figure.layout.annotations if note.text.startswith("too few")]
    assert len(gaps) == first["share"].null_count() > 0
    figure.update_traces(customdata=None)
    assert "<a " not in str(figure.to_dict())
    with pytest.raises(semgraph.SemgraphError, match="usage"):
        split(demo, replace(power, method="components"), presidents)


def test_what_cannot_be_compared_gets_a_message(demo, tmp_path, monkeypatch):
    copy = shutil.copytree(demo.path, tmp_path / "study")
    [file] = copy.glob("corpus-*/documents.parquet")
    pl.read_parquet(file.read_bytes()).select("source").write_parquet(file)
    monkeypatch.setenv("SEMGRAPH_STUDY", str(copy))
    app = AppTest.from_file(str(bundled("app.py")), default_timeout=120)
    for choices, message in [
        ({"across": "groups"}, "no column that divides"),
        ({"across": "words", "other": "Power"}, "Type another word"),
        ({"across": "words", "other": "powre"}, "not in this corpus"),
        ({"across": "periods", "first": "never", "method": "components"}, "Lost, kept and gained"),
    ]:
        app.query_params = {"word": "power", **choices}
        app.switch_page("pages/3_Compare.py").run()
        assert not app.exception
        assert message in " ".join(element.proto.body for element in app.get("html")[1:])


def test_a_refinement_is_not_extended_to_the_second_word(demo, monkeypatch):
    asked, history = [], semgraph.Study.history

    def usual(study, word, *how, sample_size=None, **more):
        asked.append((word, sample_size))
        return history(study, word, *how, **more)

    monkeypatch.setattr(semgraph.Study, "history", usual)
    monkeypatch.setattr(semgraph.Study, "ready", lambda _, word, size: word == "power" or not size)
    monkeypatch.setenv("SEMGRAPH_STUDY", str(demo.path))
    app = AppTest.from_file(str(bundled("app.py")), default_timeout=120)
    app.query_params = {"word": "power", "across": "words", "other": "energy", "uses": "900"}
    assert not app.switch_page("pages/3_Compare.py").run().exception
    assert asked == [("power", 900), ("energy", None)]


def test_many_periods_are_shown_a_run_at_a_time(demo, monkeypatch):
    monkeypatch.setattr("semgraph.ui.compare.controls.PERIODS_SHOWN", 4)
    monkeypatch.setenv("SEMGRAPH_STUDY", str(demo.path))
    app = AppTest.from_file(str(bundled("app.py")), default_timeout=120)
    for view, element in (("all", "bidi_component"), ("groups", "plotly_chart")):
        app.query_params = {"word": "power", "across": view, "start": demo.periods[4]}
        drawn = str(app.switch_page("pages/3_Compare.py").run().get(element)[0].proto)
        assert [period for period in demo.periods if period in drawn] == demo.periods[4:]


def test_the_demo_bears_out_every_story(demo):
    stories = stories_of(demo)
    assert len(stories) == 3
    for story, claims in zip(stories, written()["stories"], strict=True):
        history, shares = story.history, story.history.shares()
        assert demo.changes().filter(word=history.word)["q"].item() < 0.05
        assert comparing.period_of(history, story.period).graph is not None
        assert not any(c.isdigit() for c in claims["title"] + claims["text"].format(*[Blank()] * 3))
        for move, claim in zip(story.moves, claims["moves"], strict=True):
            uses = history.uses.filter(sense=move.sense)
            assert uses["text"].str.contains(move.quote, literal=True).any()
            before, after = (
                shares.filter(sense=move.sense, period=claim[end]).row(0, named=True)
                for end in ("first", "second")
            )
            lower, higher = (before, after) if claim["way"] == "rose" else (after, before)
            assert lower["high"] < higher["low"]
            assert (move.before, move.after) == tuple(f"{s['share']:.0%}" for s in (before, after))


class Blank:
    """A move with no figures, which leaves only what was typed."""

    def __getattr__(self, name):
        return ""

    def __str__(self):
        return ""


def test_a_story_goes_when_the_study_no_longer_bears_it_out(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMGRAPH_HOME", str(tmp_path))
    demo = semgraph.open()
    demo.edit("sensible").merge("s1", "s2")
    assert [story.history.word for story in stories_of(demo)] == ["power", "uniform"]
    demo.manifest = demo.manifest.model_copy(update={"corpus": "another"})
    assert stories_of(demo) == []
