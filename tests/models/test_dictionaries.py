"""WordNet and the user's table, on small files in their formats."""

import io
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from semgraph.errors import CorpusError, ModelError
from semgraph.models.dictionaries.entries import Entry
from semgraph.models.dictionaries.table import Table, read_table
from semgraph.models.dictionaries.wordnet import FILES, load_wordnet

NOTICE = "  1 A notice stands first.\n"
GLOSS = 'land by water; "go"; "steep banks"'
SHORE = f"{len(NOTICE):08} 17 n 03 bank 0 slope 0 river_side 0 000 | {GLOSS}  \n"
LENDER = f"{len(NOTICE + SHORE):08} 14 n 01 Bank 0 001 @ {SHORE[:8]} n 0000 | a lender  \n"
ENTRIES = [
    Entry("bank", "a lender", pos="noun"),
    Entry("bank", "land by water", "steep banks", ("river side",), "noun"),
]


def archive():
    files = {f"{kind}.{part}": NOTICE for kind in ("data", "index") for part in FILES.values()}
    files["data.noun"] += SHORE + LENDER
    files["index.noun"] += f"bank n 2 1 @ 2 0 {LENDER[:8]} {SHORE[:8]}  \n"
    files["index.noun"] += f"river_side n 1 0 1 0 {SHORE[:8]}  \n"
    files["index.noun"] += f"slope n 2 0 2 0 {LENDER[:8]} {SHORE[:8]}  \n"  # mostly something else
    with zipfile.ZipFile(data := io.BytesIO(), "w") as zipped:
        for name, text in files.items():
            zipped.writestr(f"wordnet/{name}", text)
    return data.getvalue()


@pytest.fixture
def bare(monkeypatch, tmp_path):
    """A machine without WordNet."""
    for name in ("HOME", "USERPROFILE", "SEMGRAPH_HOME", "NLTK_DATA"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("SEMGRAPH_WORDNET_URL", "")
    (tmp_path / "corpora").mkdir()
    return tmp_path


@pytest.mark.parametrize("unpacked", [False, True])
def test_wordnet_is_found_through_nltk_data(bare, unpacked):
    if unpacked:
        zipfile.ZipFile(io.BytesIO(archive())).extractall(bare / "corpora")
    else:
        (bare / "corpora/wordnet.zip").write_bytes(archive())
    wordnet = load_wordnet()
    assert wordnet.entries("bank") == ENTRIES and not wordnet.entries("absent")
    assert wordnet.synset(f"n{LENDER[:8]}").links == (("@", f"n{SHORE[:8]}"),)


def test_wordnet_is_fetched_once_and_a_wrong_answer_is_not_kept(bare, monkeypatch):
    with pytest.raises(ModelError, match="NLTK_DATA"):
        load_wordnet()
    handler = partial(SimpleHTTPRequestHandler, directory=bare)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("SEMGRAPH_WORDNET_URL", f"http://127.0.0.1:{server.server_port}/w.zip")
        (bare / "w.zip").write_text("Sign in to this network")
        with pytest.raises(ModelError, match="could not be downloaded"):
            load_wordnet()
        (bare / "w.zip").write_bytes(archive())
        assert load_wordnet().entries("bank") == ENTRIES
        server.shutdown()
    assert load_wordnet().entries("bank") == ENTRIES


def test_a_damaged_wordnet_is_named(bare):
    (bare / "corpora/wordnet.zip").write_bytes(archive()[:200])
    with pytest.raises(ModelError, match=r"wordnet\.zip is damaged"):
        load_wordnet()


@pytest.mark.parametrize(
    ("cut", "encoding"), [(",", "utf-8-sig"), (";", "utf-8"), ("\t", "utf-16")]
)
def test_a_table_is_read_as_spreadsheets_save_it(tmp_path, cut, encoding):
    text = (
        'Definition|Word|Example\r\n"Gebäude, groß"|Schloss|Das Schloss\r\n\r\nRiegel|Schloss\r\n'
    )
    (tmp_path / "own.csv").write_bytes(text.replace("|", cut).encode(encoding))
    assert Table(read_table(tmp_path / "own.csv")).entries("schloss") == [
        Entry("schloss", "Gebäude, groß", "Das Schloss"),
        Entry("schloss", "Riegel"),
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("bank,a lender\n", "names the columns"),
        ("word,definition\n", "no entries"),
        ("word,definition\nbank,\n", "line 2"),
        ("word,definition\nbank,land, by water\n", "line 2"),
        ('word,definition\nbank,"land\n', "line 2"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, text, said):
    (tmp_path / "own.csv").write_text(text)
    with pytest.raises(CorpusError, match=said):
        read_table(tmp_path / "own.csv")
