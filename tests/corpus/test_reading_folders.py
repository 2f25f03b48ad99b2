import gzip
import shutil

import pytest

from semgraph.corpus.documents import read_documents
from semgraph.errors import CorpusError
from semgraph.settings import Reading

TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
  <titleStmt><title>A letter</title><author>Ann</author></titleStmt>
  <publicationStmt><date when="2019"/></publicationStmt>
  <sourceDesc><bibl><date when="{}"/></bibl></sourceDesc></fileDesc></teiHeader>
<text><body><p>The <hi>p</hi>ost<note>Editor's note</note> came
  <choice><orig>to-daye</orig> <reg>today</reg></choice>.</p>
  <p>It was de-<lb break="no"/>layed<lb/>again.</p></body></text></TEI>"""


@pytest.fixture
def folder(tmp_path):
    def folder(files):
        root = tmp_path / "export 2024"
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return root

    return folder


def read(sources, **options):
    return read_documents(sources, Reading(**options), 0)


def test_nested_folders_and_their_zip(folder, tmp_path):
    root = folder(
        {
            "1850/letter 0017.txt": "By post.\r\nYours,\r\n",
            "1900/letter 0018.TXT.gz": gzip.compress("Заметка в блоге".encode("utf-16")),
            "1900/blank.txt": "",
            "1900/scan.pdf": b"%PDF",
            "1900/.DS_Store": b"\0\1",
            "1900/Thumbs.db": b"\0\1",
            "__MACOSX/1850/._a.txt": b"\0\1",
            "README.txt": "About these letters",
        }
    )
    for source in (root, shutil.make_archive(tmp_path / "letters", "zip", root)):
        found = read(source)
        assert found.table.select("date", "source", "text").rows() == [
            ("1850", "1850/letter 0017.txt", "By post.\nYours,"),
            ("1900", "1900/letter 0018.TXT.gz", "Заметка в блоге"),
        ]
        assert sorted(found.skipped["where"]) == ["1900/blank.txt", "1900/scan.pdf", "README.txt"]


def test_several_sources_keep_the_folder_that_dates_them(folder):
    root = folder({"1850/a.txt": "One", "1900/a.txt": "Two"})
    for sources in ([root / "1900", root / "1850"], list(root.glob("*/a.txt"))):
        assert read(sources).table["source"].to_list() == ["1850/a.txt", "1900/a.txt"]


def test_tables_may_differ_in_columns_or_take_their_date_from_their_name(folder):
    root = folder({"1850.csv": "text\nOne\n", "b.jsonl": '{"year": 1900, "body": "Two", "n": 1}'})
    assert read(root).table.select("date", "text", "column:n").rows() == [
        ("1850", "One", None),
        ("1900", "Two", "1"),
    ]


def test_a_metadata_table(folder):
    table = "id;Date;genre\na;1850;letter\ntexts\\B.txt;1900;novel\nc;1950;play\nd_1700;1750;play\n"
    texts = {"texts/a.txt": "One", "texts/b.txt": "Two", "texts/d_1700.txt": "Three"}
    found = read(folder({"list.csv": table, "e_1800.txt": "Four", **texts}), group_column="genre")
    assert found.table.select("date", "text", "group").rows() == [
        ("1750", "Three", "play"),
        ("1800", "Four", None),
        ("1850", "One", "letter"),
        ("1900", "Two", "novel"),
    ]
    assert found.skipped.rows() == [("list.csv:4", "its file is missing")]


def test_tei(folder):
    corpus = f"<teiCorpus>{TEI.format('1700')}{TEI.format('1800')}</teiCorpus>"
    entities = '<!DOCTYPE TEI [<!ENTITY a "aaa">]>' + TEI.format("1900")
    root = folder({"a.xml": TEI.format("1605-11-05"), "b.xml": corpus, "c.xml": entities})
    found = read(root, group_column="author")
    assert found.table.select("date", "source", "group").rows() == [
        ("1605-11-05", "a.xml", "Ann"),
        ("1700", "b.xml:1", "Ann"),
        ("1800", "b.xml:2", "Ann"),
    ]
    assert found.table["text"][0] == "The post came today.\n\nIt was delayed again."
    assert "entities" in found.skipped["why"][0]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({".DS_Store": "x"}, "holds no files"),
        ({"a.txt": "One", "b.txt": "Two"}, "year in each file's name"),
        ({"README.md": "About", "a.csv": "id,text\n1,One\n"}, "a.csv has no date column"),
        ({"1850.doc": "PK", "1900.txt": ""}, "1850.doc is not a kind of file.* 1900.txt is empty"),
        ({"a.xml": "<html/>"}, "not TEI"),
    ],
)
def test_bad_folders(folder, files, message):
    with pytest.raises(CorpusError, match=message):
        read(folder(files))
