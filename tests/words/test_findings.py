"""The ranking, earliest uses, company and rivals, in a corpus whose changes are known."""

from math import log2
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from invented import analysed, document, indexed, sorted_part, sorted_uses, with_vectors

from semgraph.analysis import earliest
from semgraph.analysis.outline import Outline
from semgraph.analysis.sampling import in_sentences, sample
from semgraph.analysis.selection import select
from semgraph.errors import SemgraphError, WordError
from semgraph.words.chronicle import Chronicle
from semgraph.words.discovery import ranking
from semgraph.words.firsts import centres_of
from semgraph.words.history import Period, Sense
from semgraph.words.rivals import suggest_rivals, trends

# Each word's uses a year, how its second sense is written, and that sense's share.
WORDS = {
    "plant": (4, "plant", lambda year: 0.4),
    "market": (4, "market", lambda year: 0.3 * (year >= 1950)),
    "post": (4, "post office", lambda year: year >= 1950),
    "want": (4, "want", lambda year: year >= 1960),
    "station": (4, "station", lambda year: 0.6 * (year >= 1950)),
    "harbor": (4, "harbor", lambda year: 0),
}
MEANINGS = {word: [2 * n, 2 * n + 1] for n, word in enumerate(WORDS)}
MEANINGS["lack"] = MEANINGS["want"][:1]


@pytest.fixture(scope="module")
def contents(tmp_path_factory):
    rng, texts = np.random.default_rng(0), []
    for year in range(1900, 2000):
        words = [("lack", 0)] * (5 if year >= 1960 else 1)
        for word, (uses, second, share) in WORDS.items():
            words += [(second, 1) if x < share(year) else (word, 0) for x in rng.random(uses)]
        texts.append(
            document(rng, words).replace("harbor,", "harbor of" if year < 1950 else "harbor crane,")
        )
    corpus = pl.DataFrame({"year": range(1900, 2000), "text": texts})
    return analysed(indexed(tmp_path_factory.mktemp("texts"), corpus), MEANINGS)


def chronicle_of(contents, word, verdicts=None):
    uses, row = contents.entries.senses(word, len(contents.periods))
    uses = in_sentences(contents.texts, uses)
    outline = Outline(
        contents.texts, select(contents.texts, word), uses, centres=centres_of(row, uses, uses)
    )
    return Chronicle(outline, row, uses, verdicts)


def history_of(contents, word):
    chronicle, row = chronicle_of(contents, word), contents.entries.senses(word, 4)[1]
    counts = contents.texts.words["uses"][contents.texts.ids[word]]
    return SimpleNamespace(
        word=word,
        chronicle=chronicle,
        senses=[Sense(f"s{n + 1}", label, (), ()) for n, label in enumerate(row["labels"])],
        periods=[Period(name, n, n, 0) for name, n in zip(contents.periods, counts, strict=True)],
    )


def test_sure_changes_of_meaning_rank_first_by_size_then_other_kinds_then_the_rest(contents):
    changes = contents.entries.changes()
    ranked = ranking(contents, changes, None, 0, "include")
    assert ranked["word"].to_list()[:4] == ["want", "station", "market", "post"]
    assert ranked["kind"].to_list()[:4] == ["meaning"] * 3 + ["phrase"]
    assert (ranked["q"] < 0.05).to_list() == [True] * 4 + [False] * 3
    for between, names in ((None, "x"), ((*contents.periods[:2], contents.periods[0]), "only")):
        with pytest.raises(SemgraphError):
            ranking(contents, changes, between, 0, names)
    assert ranking(contents, changes, None, 0, "include", "phrase")["word"].to_list() == ["post"]
    with pytest.raises(SemgraphError, match="kind must be one of"):
        ranking(contents, changes, None, 0, "include", "topic")


def test_two_periods_are_ranked_by_what_differs_between_them(contents):
    late = ranking(contents, contents.entries.changes(), contents.periods[2:], 0, "include")
    assert late["word"][0] == "want" and late["rose"].count() == 1


def test_the_earliest_use_is_found_outside_the_sample_and_named_only_then(contents):
    texts = contents.texts
    word, every = select(texts, "station"), sorted_uses(texts, "station")
    first = every.filter(sense=1).row(0, named=True)
    vectors = with_vectors(every, [0, 1])
    drawn = pl.concat(sample(texts, [word], t, 30) for t in range(4))
    drawn = drawn.filter(~pl.col("sentence").is_between(first["sentence"], first["sentence"] + 60))
    seen = vectors.join(drawn, on=earliest.PLACE, how="semi")
    part = sorted_part(texts, seen)

    def found(part, verdicts=None):
        uses = in_sentences(texts, part.uses)
        row = part.changes.row(0, named=True)
        return Chronicle(Outline(texts, word, uses), row, uses, verdicts).about("s2")

    assert found(part)["earliest"] is None and found(part)["candidates"]
    further, until = earliest.to_search(texts, [word], part, 1000)
    read = vectors.join(further, on=earliest.PLACE, how="semi")
    searched = earliest.with_search(part, pl.concat([seen, read]), until)
    about = found(searched)
    assert about["earliest"].text == first["text"] and about["earliest_of_all"]
    assert not len(earliest.to_search(texts, [word], part)[0].filter(pl.col("period") > 0))

    place = (1, first["sentence"], first["start"])
    assert found(searched, {place: False})["earliest"] != about["earliest"]
    confirmed = found(part, {place: True})
    assert confirmed["earliest"] == about["earliest"] and confirmed["earliest_confirmed"]
    assert not confirmed["earliest_of_all"]


def test_collocates_and_frames_have_their_counts_and_come_and_go(contents):
    company = chronicle_of(contents, "harbor").company
    crane = company.filter(pl.col("with") == "crane")
    assert crane.select("period", "count", "log_dice", "came", "went").rows() == [
        (period, 100, 14.0, "1950-1974", None) for period in contents.periods[2:]
    ]
    frame = company.filter(pl.col("with") == "harbor of")
    assert frame["count"].sum() == 200 and set(frame["went"]) == {"1950-1974"}
    sentence, start = frame["places"][0][0]
    text = contents.texts.sentences(pl.Series([sentence]))["text"][0]
    assert text[start:].startswith("harbor of")
    other = company.filter(pl.col("with") != "crane", kind="collocate").row(0, named=True)
    own = contents.texts.words["uses"][contents.texts.ids[other["with"]]][0]
    assert other["log_dice"] == round(14 + log2(2 * other["count"] / (100 + own)), 1)


def test_a_rival_is_suggested_and_its_overtaking_is_dated(contents):
    def pooled(word):
        return history_of(contents, word)

    assert suggest_rivals(contents, pooled("want"), set())["sense", "rival"].rows() == [
        ("s1", "lack:s1")
    ]
    assert suggest_rivals(contents, pooled("want"), {"lack"}).is_empty()
    found = trends(contents, pooled, ["want:s1", "lack"])
    (overtaking,) = found.overtakings
    assert overtaking.ahead == "lack" and overtaking.date.low <= 1960 <= overtaking.date.high
    assert overtaking.date.high - overtaking.date.low <= 6
    assert found.table.filter(word="want")["uses"].to_list() == [100, 100, 40, 0]
    assert not trends(contents, pooled, ["plant", "harbor"]).overtakings
    with pytest.raises(WordError, match="no sense s9"):
        trends(contents, pooled, ["want:s9"])
