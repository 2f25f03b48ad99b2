"""A corpus that goes through in many parts gives what it gives in one."""

import gzip

import numpy as np
import polars as pl
import pytest

from precompute.demo import addresses
from semgraph.analysis import selection
from semgraph.analysis.selection import uses_of, whole_word
from semgraph.corpus import chunks, file_texts, rows
from semgraph.corpus.documents import read_documents
from semgraph.corpus.index import scanning
from semgraph.corpus.index.sampling import sample_uses
from semgraph.corpus.index.sentences import split_sentences
from semgraph.corpus.readers import delimited, files, sheets
from semgraph.errors import CorpusError, StudyError
from semgraph.models import word2vec
from semgraph.pipeline.stages import streams
from semgraph.pipeline.stages.corpus import corpus_fingerprint, index_corpus
from semgraph.progress import Progress
from semgraph.settings import Reading, Vectors, choose
from semgraph.store import texts as stored
from semgraph.store.texts import Texts


def shrink(patch):
    """Make a small corpus large: every part is tiny, and goes to disk."""
    for module, name, value in (
        (chunks, "HELD", 0), (chunks, "PART", 40_000), (chunks, "BUCKET", 60_000),
        (files, "BLOCK", 50_000), (delimited, "BATCH", 300), (sheets, "BATCH", 300),
        (file_texts, "BATCH", 7), (rows, "MANY_DATES", 1), (scanning, "CHUNK", 40_000),
        (stored, "IN_MEMORY", 0), (stored, "ROWS", dict.fromkeys(stored.ROWS, 500)),
        (selection, "HELD", 500), (streams, "TOKENS", 4000),
    ):  # fmt: skip
        patch.setattr(module, name, value)


@pytest.fixture(scope="module")
def corpus():
    """Sentences as documents, with duplicates, boilerplate, gaps and an accent near the end."""
    some = addresses().filter(pl.col("year").is_in([1901, 1990, 1991]))
    found = split_sentences(some, "en")
    found = found.select("text", some["year"][found["document"]]).with_row_index("n")
    n = pl.col("n")
    table = found.select(
        date=pl.when(n % 97 > 0).then(pl.format("{}-0{}-11T10:{}", "year", n % 9 + 1, n % 50 + 10)),
        text=pl.when(n % 11 == 0).then("Paid Notice: " + pl.col("text")).otherwise("text"),
        era=pl.format("era {}", n % 3),
    )
    accent = table.tail(1).with_columns(text=pl.lit("The café’s “post” came — naïvely late."))
    return pl.concat([table, table.gather_every(40), accent])


def indexed(folder, corpus):
    how = choose(group_column="era", periods="50y")
    index_corpus(folder, read_documents(corpus, how.reading, 0), how, Progress())
    return Texts(folder, "en", 0)


@pytest.fixture(scope="module")
def whole(corpus, tmp_path_factory):
    return indexed(tmp_path_factory.mktemp("whole"), corpus)


@pytest.fixture(scope="module")
def parted(corpus, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        shrink(patch)
        return indexed(tmp_path_factory.mktemp("parted"), corpus)


def write(path, corpus):
    if path.suffix == ".parquet":
        return corpus.write_parquet(path)
    if path.suffix == ".csv":
        return path.write_bytes(
            corpus.write_csv(line_terminator="\r\n").encode(path.stem, "replace")
        )
    if path.suffix == ".gz":
        return path.write_bytes(gzip.compress(corpus.write_ndjson().encode() + b"{broken\n"))
    path.mkdir()
    for number, (date, text, _) in enumerate(corpus.drop_nulls().head(60).iter_rows()):
        (path / f"{date[:10]} a{number}.txt").write_bytes(text.encode())


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("utf-16.csv", {"periods": "1901,1990"}),
        ("cp1252.csv", {"period_column": "era", "sample": 200}),
        ("a.jsonl.gz", {}),
        ("a.parquet", {"sample": 100}),
        ("folder", {"periods": "3m"}),
    ],
)
def test_documents_do_not_depend_on_the_parts(corpus, tmp_path, monkeypatch, name, options):
    write(tmp_path / name, corpus)
    small = read_documents(tmp_path / name, Reading(**options), 0)
    shrink(monkeypatch)
    large = read_documents(tmp_path / name, Reading(**options), 0)
    assert len(large.parts) > 1 or name == "folder"
    assert large.table.equals(small.table) and large.skipped.equals(small.skipped)
    assert (corpus_fingerprint(large), large.notes) == (corpus_fingerprint(small), small.notes)


def test_times_of_day_are_dropped_without_moving_a_date(monkeypatch):
    dates = ["1000079999", "1700006399", "1700006400123", "3/25/2020 11:59:59 PM", "20200325T1:00"]
    table = pl.DataFrame({"date": dates, "text": dates})
    small = read_documents(table, Reading(), 0).table
    shrink(monkeypatch)
    assert len(small) == 5 and read_documents(table, Reading(), 0).table.equals(small)


def test_a_stray_byte_in_a_late_part_is_named(tmp_path, monkeypatch):
    shrink(monkeypatch)
    (tmp_path / "a.csv").write_bytes(("year,text\n" + "1850,café\n" * 9000).encode() + b"1900,\xe9")
    with pytest.raises(CorpusError, match="not UTF-8 in row 9002"):
        read_documents(tmp_path / "a.csv", Reading(), 0)


@pytest.mark.parametrize("name", ["periods", "documents", "sentences", "words", "forms", "uses"])
def test_the_index_does_not_depend_on_the_parts(whole, parted, name):
    first, second = (pl.read_parquet(t.folder / f"{name}.parquet") for t in (whole, parted))
    assert first.equals(second)
    assert whole.uses()["repeat"].any() and "united states" in whole.names


def test_look_ups_find_what_a_scan_finds(whole, parted, monkeypatch):
    ids = pl.Series(np.random.default_rng(0).integers(whole.bounds[-1], size=300), dtype=pl.UInt32)
    ids = pl.concat([ids, pl.Series([0, whole.bounds[-1] - 1], dtype=pl.UInt32)])
    expected, every = whole.sentences(ids), whole.uses(range(len(whole.names)))
    shrink(monkeypatch)
    assert parted.sentences(ids).equals(expected)
    assert parted.sentences(ids.clear()).schema == expected.schema
    own = pl.read_parquet(whole.folder / "documents.parquet")[expected["document"]].drop("source")
    assert parted.own_columns(expected["document"]).equals(own)
    for words in ([], [0], [len(whole.names) - 1], every["word"].sample(40, seed=0).to_list()):
        found = every.filter(pl.col("word").is_in(words))
        assert parted.uses(words).equals(found)
        assert parted.uses(words, 1).equals(found.filter(period=1))
    assert sum(1 for _ in parted.use_parts([0])) == 1 < sum(1 for _ in parted.use_parts())


def test_damaged_blocks_say_so(parted, tmp_path, monkeypatch):
    shrink(monkeypatch)
    for path in parted.folder.iterdir():
        data = path.read_bytes()
        (tmp_path / path.name).write_bytes(data[:99] if path.suffix == ".zst" else data)
    with pytest.raises(StudyError, match="damaged"):
        Texts(tmp_path, "en", 0).sentences(pl.Series([500]))


def test_a_quota_bounds_what_is_held_and_keeps_the_sample(parted, monkeypatch):
    shrink(monkeypatch)
    words = [
        whole_word(parted, word) for word in np.flatnonzero(parted.distinct.sum(1) > 9).tolist()
    ]
    every, few = uses_of(parted, words), uses_of(parted, words, sample_size=2)
    first, second = (
        sample_uses(uses.with_columns(sample_size=2), parted.priority).sort(
            "key", "sentence", "start"
        )
        for uses in (every, few)
    )
    assert first.equals(second) and len(few) < len(every) / 2


def test_vectors_learn_as_much_from_parts_as_from_the_whole(whole, parted, monkeypatch):
    one = streams.shuffled(whole, 0, "word")
    shrink(monkeypatch)
    several, done = streams.shuffled(parted, 0, "word"), []
    assert len(several) > len(one) == 1 and several.collect().equals(one.collect())
    how = Vectors(dimensions=20, epochs=15)
    first, second = (word2vec.train(stream, how, 0, done.append)[1] for stream in (one, several))
    cosines = [(v.astype(float) @ v.T).ravel() for v in (first, second)]
    assert np.corrcoef(cosines)[0, 1] > 0.9 and sum(done) == pytest.approx(2)
