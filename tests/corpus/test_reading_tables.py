import csv
import gzip
import io
import json
from contextlib import suppress
from datetime import date

import pandas
import polars as pl
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semgraph.corpus import limits
from semgraph.corpus.documents import read_documents
from semgraph.errors import CorpusError, SemgraphError
from semgraph.settings import Reading, choose

SEEDED = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
HEADER = ("date", "speaker", "text")
ROWS = [
    ("1990-03-02", "Müller", "The post came late, and the café was shut."),
    ("1990-11-25", "Smith", 'She said "no" to the post;\nhe took it.'),
    ("2001-05-06", "Brown", "He wrote a naïve post on his blog — twice."),
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
FRAME = pl.DataFrame(RECORDS)
OTHER_SCRIPTS = {
    "Poczta przyszła późno, a żołnierz czekał na list od matki.": "cp1250",
    "Письмо пришло по почте только сегодня утром.": "cp1251",
    "郵便は今朝やっと届きました。": "cp932",
}


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_documents(tmp_path / name, Reading(**options), 0)

    return read


def as_csv(rows=(HEADER, *ROWS), **options):
    out = io.StringIO()
    csv.writer(out, **options).writerows(rows)
    return out.getvalue()


def as_lines(records=RECORDS):
    return "".join(json.dumps(record) + "\n" for record in records)


def as_xlsx(**sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return out.getvalue()


def as_parquet(frame):
    out = io.BytesIO()
    frame.write_parquet(out)
    return out.getvalue()


FILES = {
    "plain.csv": as_csv(),
    "semicolons.CSV": "sep=;\n" + as_csv(delimiter=";"),
    "pipes.csv": as_csv(delimiter="|", quoting=csv.QUOTE_ALL),
    "excel.txt": as_csv(delimiter="\t").encode("utf-16"),
    "windows.csv": as_csv().encode("cp1252"),
    "marked.csv": as_csv().encode("utf-8-sig"),
    "old-mac.csv": as_csv().replace("\r\n", "\n").replace("\n", "\r"),
    "escaped.csv": as_csv().replace('""', '\\"'),
    "decomposed.csv": as_csv().replace("é", "e\u0301").replace("shut.", "shut.\0"),
    "titled.csv": as_csv([["Letters, 1990 on"], [], HEADER, ROWS[0], ["", ""], *ROWS[1:]]),
    "shuffled.csv": as_csv([(" TEXT", "speaker ", "Date"), *(row[::-1] for row in ROWS[::-1])]),
    "from-r.tsv": as_csv([HEADER, *((n, *r) for n, r in enumerate(ROWS, 1))], delimiter="\t"),
    "by-year.json": json.dumps({"1990": RECORDS[:2], "2001": RECORDS[2:]}),
    "unusual-names.csv": as_csv([("when", "speaker", "what"), *ROWS]),
    "lines.jsonl.gz": gzip.compress(as_lines().encode()),
    "lines.json": "\n" + as_lines(),
    "old-mac.jsonl": as_lines().replace("\n", "\r"),
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"count": 3, "results": RECORDS}),
    "by-id.json": json.dumps({f"d{n}": record for n, record in enumerate(RECORDS)}),
    "columns.json": json.dumps(FRAME.to_dict(as_series=False)),
    "pandas.json": FRAME.to_pandas().to_json(),
    "typed.parquet": as_parquet(FRAME.with_columns(pl.col("date").str.to_date())),
    "book.xlsx": as_xlsx(
        letters=[[], ["Letters"], HEADER, *((date.fromisoformat(d), *rest) for d, *rest in ROWS)],
        about=[["Collected in the archive"]],
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_documents(read, name):
    found = read(name, FILES[name])
    assert found.table.select("date", "column:speaker", "text").rows() == ROWS
    assert found.periods == ["1990", "2001"]


def test_the_table(read):
    table = read("a.csv", as_csv(), group_column="Speaker").table
    assert table.columns == ["period", "date", "source", "text", "group", "column:speaker"]
    assert table.dtypes == [pl.UInt16] + [pl.String] * 5
    assert table.row(2) == (1, "2001-05-06", "a.csv:4", ROWS[2][2], "Brown", "Brown")


def test_pandas_with_dates_as_its_index_and_mixed_columns():
    index = pandas.to_datetime([row[0] for row in ROWS])
    frame = pandas.DataFrame({"text": FRAME["text"].to_list(), 7: [1, "a", None]}, index=index)
    table = read_documents(frame, Reading(), 0).table
    assert table["date"].to_list() == FRAME["date"].to_list()
    assert table["column:7"].to_list() == ["1", "a", None]


def test_skipped_rows_have_the_numbers_that_a_spreadsheet_shows(read):
    rows = [[], ["Title"], ("year", "text"), (1990, "One"), [], ("", "Two"), ("soon", "Three")]
    rows += [(1990, ""), (1990, "One"), (2000, "One")]
    for name, content in (("a.csv", as_csv(rows)), ("a.xlsx", as_xlsx(only=rows))):
        found = read(name, content)
        assert found.table["source"].to_list() == [f"{name}:4", f"{name}:10"]
        assert found.skipped.rows() == [
            (f"{name}:6", "no date"),
            (f"{name}:7", "unreadable date: soon"),
            (f"{name}:8", "no text"),
            (f"{name}:9", f"duplicate of {name}:4"),
        ]


def test_broken_rows_are_listed_and_the_rest_read(read):
    found = read("a.jsonl", as_lines() + '\n{"date": 2002, "text": "Half \\ud83d"}\n{"date": "20')
    assert found.table["source"][-1] == "a.jsonl:5"
    assert found.skipped.rows() == [("a.jsonl:6", "not a valid JSON record")]
    found = read("a.csv", "year,text\n1990,One\n1995,Two, three\n2000,Four\n")
    assert found.skipped["where"].to_list() == ["a.csv:3"]


def test_quotation_marks_in_unquoted_tsv_are_text(read):
    found = read("a.tsv", 'year\ttext\n1990\t"No," he said\n2000\t"And so on\n')
    assert found.table["text"].to_list() == ['"No," he said', '"And so on']


@SEEDED
@given(st.lists(st.text('ab" ', min_size=1).map(lambda text: f"{text}."), min_size=2, max_size=6))
def test_no_quotation_joins_the_rows_of_unquoted_tsv(read, texts):
    rows = "".join(f"{year}\t{text}\n" + "\n" * (year % 2) for year, text in enumerate(texts, 1990))
    assert read("a.tsv", f"year\ttext\n{rows}").table["text"].to_list() == [*map(str.strip, texts)]


def test_nested_fields_split_dates_and_no_header(read):
    nested = as_lines([{"meta": {"year": y}, "body": f"Text of {y}"} for y in (1605, 1700)])
    assert read("a.jsonl", nested).periods == ["1605", "1700"]
    found = read("a.csv", "Year,Month,Day,Text\n1990,3,2,One\n1991,May,,Two\n1992,,,Three\n")
    assert found.table["date"].to_list() == ["1990-03-02", "1991-05", "1992"]
    assert read("a.csv", as_csv(ROWS)).table.height == 3


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("诲痹盗饯" * 9, "utf-8"),
        ("ſchoͤn vnd gut, £5", "utf-8"),
        pytest.param("It was late. " * 900 + "The people’s post.", "cp1252", id="one apostrophe"),
        pytest.param("It was late. " * 900 + "A naïve post for £5.", "cp1252", id="two signs"),
        ("Größere Städte haben öfter eine Post.", "cp1252"),
        ("Письмо пришло по почте только сегодня утром.", "cp1251"),
        ("Poczta przyszła późno, a żołnierz czekał na list od matki.", "cp1250"),
        ("Pošťák přišel včera večer, když už všichni čekali před domem.", "iso8859-2"),
        ("Größere Städte haben öfter eine Post.", "mac-roman"),
        ("郵便は今朝やっと届きました。", "cp932"),
        ("邮递员每天早上把信送到村里。", "gb18030"),
    ],
)
def test_accents_and_other_scripts_survive(read, text, encoding):
    found = read("a.csv", as_csv([("year", "text"), (1990, text), (2000, text)]).encode(encoding))
    assert found.table["text"][0] == text
    assert any("not UTF-8" in note for note in found.notes) == (encoding != "utf-8")


@pytest.mark.parametrize("stray", [b"\x92", b"\xe9", b"\xa0 \x93so\x94 \x96 \x93so\x94"])
def test_a_stray_byte_is_refused_by_its_row(read, stray):
    content = as_csv().encode().replace(b"blog", b"blog" + stray)
    with pytest.raises(CorpusError, match=r"not UTF-8 in row 4, after .*his blog.*--encoding"):
        read("a.csv", content)


@pytest.mark.parametrize("encoding", [None, "cp1252"])
@pytest.mark.parametrize("text", OTHER_SCRIPTS)
def test_a_stray_byte_garbles_no_script(read, text, encoding):
    content = as_csv([("year", "text"), (1990, text), (1995, text), (2000, "a?b")]).encode()
    with pytest.raises(CorpusError, match="not UTF-8 in row 4"):
        read("a.csv", content.replace(b"?", b"\x92"), encoding=encoding)


def test_a_row_of_utf8_in_another_encoding_is_refused(read):
    content = ("year,text\n" + "1990,Größere Städte\n" * 50).encode("cp1252")
    with pytest.raises(CorpusError, match="would give “BÃ¼rger”"):
        read("a.csv", content + "2000,Die Bürger\n".encode())


@pytest.mark.parametrize("text", OTHER_SCRIPTS)
def test_letters_that_come_late_settle_the_encoding(read, text):
    rows = [("year", "text"), (1990, "It was late. " * 3000), (2000, text * 20)]
    assert read("a.csv", as_csv(rows).encode(OTHER_SCRIPTS[text])).table["text"][1] == text * 20


def test_ascii_is_read_as_it_stands(read):
    found = read("a.csv", "year,text\n1990,a +ZeVnLIqe- b\n2000,c ~{<:Ky~} d\x1a")
    assert found.table["text"][0] == "a +ZeVnLIqe- b" and "UTF-8" not in "".join(found.notes)


def test_a_given_encoding_settles_doubt_and_spares_unicode(read):
    text = "year,text\n1990,Łza\n2000,Już"
    for content in (text.encode("cp852"), text.encode()):
        assert read("a.csv", content, encoding="cp852").table["text"].to_list() == ["Łza", "Już"]
    with pytest.raises(SemgraphError, match="encoding cannot be 'polish'"):
        choose(encoding="polish")


def test_a_very_long_cell(read):
    text = "word, " * 100_000 + "end"
    assert read("a.csv", as_csv([HEADER, ("1850", "", text), *ROWS])).table["text"][0] == text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,speaker,body\n1,Ann,Hello\n", r"no date column \(found: id, speaker, body"),
        ("a.csv", "year,speaker\n1990,Ann\n2000,Bo\n", "no text column.*--text-column"),
        ("a.csv", "born,died,text\n1850,1900,One\n", r"several columns \(born, died\)"),
        ("a.csv", f"year,en,de\n1990,{'word ' * 9},{'Wort ' * 9}\n", "text in several columns"),
        ("a.csv", "date,text\n3/2/90,One\n", "four digits"),
        ("a.csv", 'year,text\n1990,"One\n2000,Two\n', "quotation mark .* row 2"),
        ("a.csv", "year,text\n1990,One\n1990,Two\n", "single period"),
        ("a.csv", "date,text\n", "no rows"),
        ("a.csv", "", "is empty"),
        ("a.csv", bytes(range(256)) * 20, "not readable text"),
        ("a.json", '[\n{"date": 1990,,', "not valid JSON at line 2"),
        ("a.jsonl.gz", FILES["lines.jsonl.gz"][:-20], "damaged"),
        ("a.zip", "junk", "damaged"),
        ("a.xlsx", "junk", "not a readable spreadsheet"),
        ("a.parquet", "junk", "not a readable Parquet"),
        ("a.png", "PNG", "not a kind of file"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_input(read, name, content, message):
    with pytest.raises(CorpusError, match=message):
        read(name, content)


def test_a_missing_path_or_column(tmp_path):
    with pytest.raises(CorpusError, match="does not exist"):
        read_documents(tmp_path / "a.csv", Reading(), 0)
    for option in ("date_column", "text_column", "group_column", "period_column"):
        with pytest.raises(CorpusError, match=f"no column x .*--{option.replace('_', '-')}"):
            read_documents(FRAME, Reading(**{option: "x"}), 0)


def test_limits(read, monkeypatch):
    monkeypatch.setattr(limits, "LONGEST_DOCUMENT", 41)
    for name, content, where in (
        ("a.csv", as_csv(), "a.csv:2"),
        ("a.jsonl", as_lines(), "a.jsonl:1"),
        ("1850.txt", ROWS[0][2], "1850.txt"),
        ("a.csv.gz", gzip.compress(b"word " * 99), "A line of a.csv.gz"),
    ):
        with pytest.raises(CorpusError, match=f"{where} has more than 41 characters"):
            read(name, content)
    monkeypatch.setattr(limits, "LARGEST_WHOLE", 100)
    for name in ("list.json", "book.xlsx"):
        with pytest.raises(CorpusError, match="save it as CSV"):
            read(name, FILES[name])
    monkeypatch.setattr(limits, "LARGEST_UNPACKED", 100)
    with pytest.raises(CorpusError, match="unpacks to more than"):
        read("a.jsonl.gz", FILES["lines.jsonl.gz"])


TEXTS = st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]) | st.sampled_from('\n",;'))


@SEEDED
@given(st.lists(st.tuples(st.sampled_from(["1990", "2001-05"]), TEXTS, TEXTS), max_size=6))
def test_format_and_row_order_change_nothing(read, extra):
    rows = ROWS + extra
    records = [dict(zip(HEADER, row, strict=True)) for row in rows[::-1]]
    first, second = read("a.csv", as_csv([HEADER, *rows])), read("a.jsonl", as_lines(records))
    assert first.table.drop("source").equals(second.table.drop("source"))
    assert second.table.height + second.skipped.height == len(rows)


@pytest.mark.parametrize("name", ["plain.csv", "lines.json", "wrapped.json", "book.xlsx"])
@SEEDED
@given(start=st.floats(0, 1), length=st.integers(0, 200), junk=st.binary(max_size=4))
def test_damage_raises_no_other_error(read, name, start, length, junk):
    data = FILES[name].encode() if isinstance(FILES[name], str) else FILES[name]
    cut = int(start * len(data))
    with suppress(CorpusError):
        read(name, data[:cut] + junk + data[cut + length :])
