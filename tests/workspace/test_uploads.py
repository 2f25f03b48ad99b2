"""Uploaded files: what is kept of them, and the limits."""

import gzip
import io
import struct
import tomllib
import zipfile

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semgraph import CorpusError, SemgraphError
from semgraph.corpus.documents import read_documents
from semgraph.corpus.readers.files import find_files
from semgraph.paths import bundled
from semgraph.settings import Reading
from semgraph.workspace import builds, studies, uploads
from semgraph.workspace.choices import Choices
from semgraph.workspace.preview import preview
from semgraph.workspace.uploads import MB

TABLE = b"when,speaker,body\n1850-02-01,Li,The post was late again today.\n"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMGRAPH_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return data.getvalue()


def receive(*files):
    return uploads.receive([(name, io.BytesIO(data)) for name, data in files])


def kept(listed):
    return {file.name: file.read() for file in find_files([uploads.corpus_of(listed.upload)])}


def test_archives_within_archives_are_unpacked():
    inner = zipped({"b.txt.gz": gzip.compress(b"two")})
    listed = receive(("letters.zip", zipped({"1850/a.txt": "one", "1900.zip": inner, "e/": ""})))
    assert listed.name == "letters"
    assert kept(listed) == {"1850/a.txt": b"one", "1900.zip/b.txt": b"two"}


def test_files_of_one_name_are_all_kept():
    listed = receive(("a.txt", b"1"), ("a.txt", b"2"), ("a.txt.gz", gzip.compress(b"3")))
    assert kept(listed) == {"a.txt": b"1", "a (2).txt": b"2", "a (3).txt": b"3"}


@settings(
    max_examples=60, derandomize=True, deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)  # fmt: skip
@given(
    st.lists(st.sampled_from(["..", "/", "\\", ".", "C:", "con", "é", "<b>", " ", "*"]), max_size=8)
)
def test_no_name_leads_out_of_the_upload(home, parts):
    name = "".join(parts) + "x.txt"
    listed = receive((name, b"sent"), (f"{name}.zip", zipped({name: "packed"})))
    assert {path.name for path in listed.upload.iterdir()} == {"corpus.zip", "name.txt"}
    assert len(zipfile.ZipFile(uploads.corpus_of(listed.upload)).namelist()) == 2
    studies.remove(listed)
    assert [path for path in home.parent.rglob("*") if not path.is_dir()] == []


def understated(data):
    """Return a zip of one member that claims to unpack to ten bytes."""
    data = bytearray(data)
    struct.pack_into("<I", data, 22, 10)
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 10)
    return bytes(data)


LARGE = b"a " * MB
HALF = gzip.compress(LARGE[: MB // 2 + 1])
REFUSED = {
    "sent": ([("a.txt", LARGE[:MB]), ("b.txt", b"a")], "the limit is 1 MB"),
    "zip": ([("a.zip", zipped({"a.txt": LARGE}))], "unpacks to more than 1 MB"),
    "gzip": ([("a.csv.gz", gzip.compress(LARGE))], "unpacks to more"),
    "disguised gzip": ([("a.csv", gzip.compress(gzip.compress(LARGE)))], "unpacks to more"),
    "gzip in zip": ([("a.zip", zipped({"a.gz": HALF, "b.gz": HALF}))], "unpacks to more"),
    "zip in zip": ([("a.zip", zipped({"b.zip": zipped({"a.txt": LARGE})}))], "unpacks to more"),
    "together": ([("a.gz", HALF), ("b.gz", HALF)], "unpacks to more"),
    "spreadsheet": ([("a.xlsx", zipped({"xl/sheet.xml": LARGE}))], "unpacks to more"),
    "false size": ([("a.zip", understated(zipped({"a.txt": LARGE})))], "damaged"),
    "false spreadsheet": ([("a.xlsx", understated(zipped({"a.xml": LARGE})))], "damaged"),
    "many": ([("a.zip", zipped({f"{n}.txt": "a" for n in range(21)}))], "more than 20 files"),
    "many sent": ([(f"{n}.txt", b"a") for n in range(21)], "more than 20 files"),
    "deep": ([("a.zip", zipped({"b.zip": zipped({"c.zip": zipped({"d.gz": HALF})})}))], "too deep"),
    "bzip2": ([("a.zip", zipped({"a.txt": "a"}, zipfile.ZIP_BZIP2))], "unusual method"),
    "cut short": ([("a.zip", zipped({"a.txt": "a"})[:-9])], "a.zip cannot be opened"),
    "cut gzip": ([("a.gz", HALF[:-9])], "a.gz cannot be opened"),
    "no zip": ([("a.zip", b"hello")], "a.zip cannot be opened"),
    "empty": ([("a.zip", zipped({}))], "holds no files"),
    "long name": ([("a.zip", zipped({"a" * 2000: "a"}))], "characters long"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_an_upload_past_a_limit_is_refused_and_leaves_nothing(case, home, monkeypatch):
    for limit, value in (("LARGEST_UPLOAD", MB), ("LARGEST_UNPACKED", MB), ("MOST_FILES", 20)):
        monkeypatch.setattr(uploads, limit, value)
    files, message = REFUSED[case]
    with pytest.raises(CorpusError, match=message):
        receive(*files)
    assert list(home.glob("*/*")) == []


def test_the_server_takes_as_much_as_the_page_says():
    config = tomllib.loads((bundled(".streamlit") / "config.toml").read_text())
    assert config["server"]["maxUploadSize"] * MB == uploads.LARGEST_UPLOAD


def test_a_taken_name_never_overwrites():
    first, second = receive(("a.csv", b"1")), receive(("A.csv", b"2"))
    assert (first.name, second.name) == ("a", "A (2)")
    assert studies.rename(second, studies.DEMO_NAME).name == f"{studies.DEMO_NAME} (2)"
    assert studies.rename(first, "a").name == "a"
    assert (kept(first), kept(second)) == ({"a.csv": b"1"}, {"A.csv": b"2"})


def test_a_build_is_running_only_while_its_lock_is_held():
    listed = receive(("a.csv", TABLE))
    assert builds.status_of(listed).state == "new"
    (listed.upload / builds.PLAN).write_text(builds.Plan(choices=Choices()).model_dump_json())
    (listed.upload / builds.STATUS).write_text(builds.Status(state="running").model_dump_json())
    with FileLock(listed.upload / builds.ALIVE):
        for action in (builds.delete, builds.resume):
            with pytest.raises(SemgraphError, match="is being built"):
                action(listed)
    assert builds.status_of(listed).state == "interrupted"
    builds.delete(listed)
    assert not listed.upload.exists()


def shown(*files):
    return preview(uploads.corpus_of(receive(*files).upload))


def test_the_preview_of_a_table_has_its_rows_and_the_guessed_columns():
    found = shown(("a.csv", TABLE))
    (table,) = found.excerpts
    assert (table.source, table.date_column, table.text_column) == ("a.csv", "when", "body")
    assert table.rows == [["1850-02-01", "Li", "The post was late again today."]]
    assert found.sentence_length == 6


def test_the_preview_of_texts_has_their_dates_and_language_whatever_lies_beside_them():
    text = b"Er ging mit ihr in die Stadt und sah das Haus. " * 9
    files = [("brief 1850.txt", text), ("brief 1900.txt", text), ("a.txt", text)]
    files += [("IMG_0042.png", b"\x89PNG"), ("todo.csv", b"task,who\nscan,Ann\n")]
    found = shown(*files)
    (texts,) = found.excerpts
    assert [row[:2] for row in texts.rows] == [[name, name[6:10]] for name, _ in files[:2]]
    assert (texts.source, found.columns, found.language) == (None, [], "de")
    found = shown(*files, ("list.csv", b"file,year\nbrief 1850.txt,1851\n"))
    (table,) = found.excerpts
    assert (table.describes, table.date_column, found.language) == (True, "year", "de")


def test_the_columns_of_every_table_of_texts_can_be_chosen():
    other = b"sent,received,letter\n1900-01-05,1901-01-05,The mail was early for once.\n"
    listed = receive(("0.csv", b"field,meaning\nsent,When\n"), ("a.csv", TABLE), ("b.csv", other))
    found = preview(corpus := uploads.corpus_of(listed.upload))
    assert [excerpt.source for excerpt in found.excerpts] == ["a.csv", "b.csv"]
    assert found.columns == ["when", "speaker", "body", "sent", "received", "letter"]
    assert read_documents(corpus, Reading(date_column="sent"), 0).periods == ["1850", "1900"]


def test_a_damaged_file_is_skipped_and_the_rest_kept():
    members = {"1850.txt": "One", "1900.txt": "Two", "a.txt.gz": HALF[:-9], "b.zip": b"PK\3"}
    listed = receive(("a.zip", zipped(members)), ("c.xlsx", understated(zipped({"a": LARGE}))))
    found = read_documents(uploads.corpus_of(listed.upload), Reading(), 0)
    assert found.periods == ["1850", "1900"]
    assert found.skipped["where"].to_list() == ["a.zip/a.txt.gz", "a.zip/b.zip", "c.xlsx"]
    assert all("damaged" in why for why in found.skipped["why"])


def test_an_upload_of_which_nothing_can_be_read_names_each_cause():
    with pytest.raises(CorpusError, match=r"a\.png is not a kind of file.* b\.txt is empty"):
        shown(("a.png", b"PNG"), ("b.txt", b""))


def test_the_preview_leaves_out_notes_that_have_no_date():
    files = {"a.csv": "date,text\nsee b,The notes\n", "b.csv": TABLE, "notes.txt": "About it"}
    found = preview(uploads.corpus_of(receive(("a.zip", zipped(files))).upload))
    assert [excerpt.source for excerpt in found.excerpts] == ["b.csv"]


def test_files_are_added_all_or_none_and_can_be_taken_out(monkeypatch):
    listed = receive(("a.txt", b"1"))
    builds.add_texts(listed, [("a.txt", io.BytesIO(b"2"))])
    builds.add_texts(listed, [("b.zip", io.BytesIO(zipped({"1900/b.txt": "3"})))])
    monkeypatch.setattr(uploads, "MOST_FILES", 4)
    for files, fault in [(["c.txt", "d.txt"], "more than 4 files"), (["e.zip"], "cannot be open")]:
        with pytest.raises(CorpusError, match=fault):
            builds.add_texts(listed, [(name, io.BytesIO(b"4")) for name in files])
    assert kept(listed) == {"a.txt": b"1", "a (2).txt": b"2", "1900/b.txt": b"3"}
    builds.take_out_texts(listed)
    assert kept(listed) == {"a.txt": b"1"} and not uploads.has_additions(listed.upload)
