"""Sequential vectors, and the numbers behind the pictures of neighbours."""

import io
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from semgraph.charts.labelling import fit, label_box
from semgraph.charts.neighbours.cloud import cloud_figure
from semgraph.charts.neighbours.cloud_layout import CANVAS, cloud_table
from semgraph.charts.neighbours.gif import cloud_gif
from semgraph.charts.neighbours.heatmap import heatmap_figure
from semgraph.charts.neighbours.map import map_figure
from semgraph.charts.neighbours.map_layout import map_table, steps
from semgraph.errors import SemgraphError, WordError
from semgraph.models import sequential
from semgraph.pipeline.stages.sequential import term_stream
from semgraph.settings import Vectors
from semgraph.store.vectors import read_sequential, write_sequential
from semgraph.temporal.anchor import Anchor
from semgraph.temporal.heatmap import heatmap_table, normalise
from semgraph.temporal.periods import KINDS, Space

SMALL = Vectors(dimensions=24, window=5, epochs=8)
seeded = settings(max_examples=30, derandomize=True, deadline=None)


def stream(seed, rail=(), road=()):
    """Sentences on six topics. The first two also take the given words."""
    topics = [[f"{name}{n}" for n in range(10)] for name in ("rail", "road", *"abcd")]
    topics[0] += rail
    topics[1] += road
    rng = np.random.default_rng(seed)
    terms = np.concatenate([rng.choice(topics[n % 6], 8) for n in range(1500)])
    return pl.DataFrame({"sentence": np.arange(len(terms)) // 8, "term": terms})


def streams():
    return [
        stream(0, rail=["car", "sleeping berth"]),
        stream(1).clear(),
        stream(2, road=["car", "<b>jeep"]),
        stream(3, rail=["sleeping berth"], road=["car"]),
    ]


@pytest.fixture(scope="module")
def planted():
    return Space(["1850", "1900", "1950", "2000"], list(sequential.train(streams(), SMALL, 0)))


def anchor_of(space, term):
    return Anchor(space, space.ids[term])


def noisy_space(noise, moved=None):
    """The same 600 words in every period, under a rotation and the noise of its size."""
    rng = np.random.default_rng(0)
    true = rng.normal(size=(30, 40)).repeat(20, 0) + 0.5 * rng.normal(size=(600, 40))
    trained = []
    for period, amount in enumerate(noise):
        uses = round(50 / amount**2)
        terms = pl.DataFrame({"term": [f"w{n:03}" for n in range(600)], "uses": uses})
        if period == moved:
            true[0] = true[-1]
        rotation = np.linalg.qr(rng.normal(size=(40, 40)))[0]
        vectors = (true + amount * rng.normal(size=true.shape)) @ rotation
        trained.append((terms, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)))
    return Space([str(period) for period in range(len(noise))], trained)


def assert_apart(labels, sizes, centres):
    boxes = np.array(list(map(label_box, labels, sizes)))
    for a, b in combinations(range(len(boxes)), 2):
        assert (np.abs(centres[a] - centres[b]) > (boxes[a] + boxes[b]) / 2 - 1).any()


def test_a_planted_change_is_followed(planted):
    car = anchor_of(planted, "car").similarities
    rail, road = car[:, planted.ids["rail0"]], car[:, planted.ids["road0"]]
    assert rail[0] > road[0] + 0.5
    assert road[3] > rail[3] + 0.5


def test_an_absent_word_is_a_gap_and_not_a_stale_vector(planted):
    assert anchor_of(planted, "sleeping berth").present.tolist() == [True, False, False, True]
    table = anchor_of(planted, "car").table([planted.ids["<b>jeep"]])
    assert table["similarity"].is_null().to_list() == [True, True, False, True]


def test_each_period_starts_from_the_one_before(planted):
    word = planted.ids["a0"]
    assert planted.of(0, word) @ planted.of(2, word) > 0.8


def test_training_repeats_exactly_and_survives_storage(planted, tmp_path):
    for period, (terms, vectors) in enumerate(sequential.train(streams(), SMALL, 0)):
        assert np.array_equal(vectors, planted.vectors[period])
        write_sequential(tmp_path, period, terms, vectors)
        stored = read_sequential(tmp_path, period)[1]
        assert np.allclose(stored @ stored.T, vectors @ vectors.T, atol=0.03)


def test_noisier_periods_do_not_look_like_drift():
    space = noisy_space([0.2, 0.5, 0.9])
    pairs = range(0, 600, 5)
    before = np.mean([space.cosines(term)[:, term + 1] for term in pairs], 0)
    after = np.mean([space.similarities(term)[:, term + 1] for term in pairs], 0)
    assert np.ptp(before) > 0.25
    assert np.ptp(after) < 0.05


def test_only_a_real_move_stands_out_once_periods_are_aligned():
    space = noisy_space([0.3, 0.3, 0.3], moved=2)
    moved, usual = steps(Anchor(space, 0)).T
    assert moved[1] < 0.2 and moved[2] > 3 * usual[2]
    alarms = [np.greater(*steps(Anchor(space, term))[1]) for term in range(1, 200)]
    assert np.mean(alarms) < 0.1


@seeded
@given(st.lists(st.floats(-1, 1).map(lambda x: round(x, 3)) | st.just(np.nan), min_size=1))
def test_gaps_and_negatives_do_not_distort_a_row(values):
    row = np.array(values)
    shares, known = normalise(row[None])[0], ~np.isnan(row)
    assert np.array_equal(np.isnan(shares), ~known)
    assert (shares[row <= 0] == 0).all()
    if (row > 0).any():
        assert shares[known].mean() == pytest.approx(1 / len(row))
        assert np.nanargmax(shares) == np.nanargmax(row)


@seeded
@given(
    st.lists(st.tuples(st.text("imWé ж", min_size=1, max_size=60), st.integers(9, 40)), min_size=1)
)
def test_labels_never_overlap_or_leave_the_canvas(words):
    labels, sizes = map(list, zip(*words, strict=True))
    centres, factor = fit(labels, np.array(sizes), np.zeros((len(words), 2)), CANVAS)
    assert_apart(labels, np.array(sizes) * factor, centres)
    assert ((centres > 0) & (centres < CANVAS)).all()


def test_the_heatmap_has_every_top_ten_in_order_of_peak(study):
    anchor = study.anchor("power")
    rows = heatmap_table(anchor)["similarity"].to_numpy().reshape(-1, len(study.periods))
    assert (np.diff(np.nanargmax(rows, 1)) >= 0).all()
    for shown, every in zip(rows.T, anchor.similarities, strict=True):
        assert np.sort(-shown)[:10] == pytest.approx(np.sort(-every)[1:11], abs=1e-4)


def test_cloud_words_keep_their_places_and_grow_with_similarity(study):
    table = cloud_table(study.anchor("power"))
    words = table.group_by("word", "x", "y").agg(pl.col("size").max())
    assert words["word"].is_unique().all()
    assert_apart(words["word"], words["size"], words["x", "y"].to_numpy())
    assert table.drop_nulls().sort("similarity", "size")["size"].is_sorted()
    assert table["size"].is_null().equals(table["similarity"].is_null())


def test_the_map_repeats_and_its_labels_are_apart(study):
    table = map_table(study.anchor("power"), 0)
    assert table.equals(map_table.__wrapped__(study.anchor("power"), 0))
    assert table.filter(kind="path")["period"].to_list() == study.periods
    near = table.filter(kind="neighbour")
    assert_apart(near["word"], near["size"], near["x", "y"].to_numpy())


@pytest.mark.parametrize("word", ["car", "<b>jeep"])
def test_pictures_survive_gaps_and_keep_text_as_text(planted, word):
    anchor, periods = anchor_of(planted, word), planted.periods
    cloud = cloud_table(anchor)
    assert Image.open(io.BytesIO(cloud_gif(cloud, periods, word))).n_frames == 4
    figures = [
        cloud_figure(cloud, periods),
        heatmap_figure(heatmap_table(anchor), periods),
        map_figure(map_table(anchor, 0), periods),
    ]
    for figure in figures:
        for part in (figure, *figure.frames):
            for trace in part.data:
                trace.customdata = None  # sent back on a click, and never shown
        assert "<b>jeep" not in str(figure.to_dict())


@pytest.mark.parametrize("vectors", KINDS)
def test_similarity_is_symmetric_and_beats_unrelated_words(study, vectors):
    def line(word, other):
        return study.similar(word, [other], vectors).table["similarity"].to_list()

    assert line("power", "war") == pytest.approx(line("war", "power"), abs=2e-4)
    assert line("power", "power") == [1, 1, 1]
    nearest = study.similar("power", vectors=vectors).table
    assert (
        nearest.group_by("word").agg(far=(pl.col("similarity") > pl.col("high")).any())["far"].all()
    )


@pytest.mark.parametrize("vectors", KINDS)
def test_a_phrase_is_an_anchor_and_a_neighbour(study, vectors):
    anchor = study.anchor("United States", vectors)
    assert anchor.name == "united states" and anchor.neighbours()
    assert study.similar("power", ["united states"], vectors).table["similarity"].count()


def test_streams_hold_forms_or_lemmas_and_the_phrases_asked_for(study):
    texts = study.contents.texts
    assert {"power", "powers"} <= set(term_stream(texts, 0, False).collect()["term"])
    assert "powers" not in term_stream(texts, 0, True).collect()["term"]
    asked = study.select("secretary of war")
    plain, joined = (
        term_stream(texts, 0, False, given).collect()["term"] for given in ([], [asked])
    )
    assert (joined == asked.name).sum() == len(plain) - len(joined) > 0


def test_a_word_without_a_vector_gets_a_plain_message(study):
    texts = study.contents.texts
    rare = texts.names[int(np.flatnonzero(texts.distinct.sum(1) == 1)[0])]
    for word, vectors, message in [
        (rare, "sequential", "too few uses"),
        ("secretary of war", "sequential", "phrase"),
        ("powers", "independent", "Ask for 'power'"),
    ]:
        with pytest.raises(WordError, match=message):
            study.anchor(word, vectors)
        lines = study.similar("power", [word], vectors)
        assert lines.to_json()["similarity"] == {word: [None] * 3} and message in lines.notes[0]
    with pytest.raises(SemgraphError, match="sequential or independent"):
        study.anchor("power", "other")
